//! A problem of any genre, and how much of it is wanted.

use std::time::Duration;

use reedswitch_chess::{Move, Position};

use crate::query::Goal;
use crate::stipulation::Stipulation;

/// The solutions that are listed unless a problem says otherwise.
const MOST_SOLUTIONS: usize = 10_000;

/// The play that is wanted beside the solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Phases {
    /// What would happen if the other side had to begin.
    pub set_play: bool,
    /// The first moves that fail to exactly one defence.
    pub tries: bool,
    /// The threats and variations after each key.
    pub variations: bool,
}

impl Phases {
    /// The whole tree.
    pub const ALL: Self = Self { set_play: true, tries: true, variations: true };

    /// Whether any is wanted.
    pub fn any(self) -> bool {
        self != Self::default()
    }
}

/// A position with its stipulation. A [`Reader`](crate::Reader) makes one for each twin.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Its side to move makes the first move.
    pub position: Position,
    /// What is asked. Its length is the limit of the search.
    pub stipulation: Stipulation,
    /// The length that the composer claims, so that a shorter solution is a cook.
    pub stated_length: Option<u8>,
    /// [`Goal::EveryKey`] asks for all solutions within the limit, the others for the shortest.
    pub goal: Goal,
    /// The play that is wanted beside the solutions.
    pub phases: Phases,
    /// The search ends when it finds more solutions than this.
    pub most_solutions: usize,
    /// The time that its file allows it.
    pub time: Option<Duration>,
    /// The EPD's `id`, `line 7` or `problem 2b`; empty for a lone position.
    pub id: String,
    /// Its authors, source and title. They are the user's text.
    pub credits: Vec<String>,
    /// How a twin differs, such as `b) Move h7 a6`.
    pub twin: Option<String>,
    /// Whether its castling rights come from problem convention, as the input did not say.
    pub assumes_castling: bool,
    /// Whether a knight is written `S`, as its input had it.
    pub knight_is_s: bool,
    /// What the user should know of how it was read.
    pub warnings: Vec<String>,
}

impl Problem {
    /// Asks for the shortest direct mate with all its keys, and in other genres for all solutions.
    pub fn new(position: Position, stipulation: Stipulation) -> Self {
        Self {
            position,
            stipulation,
            stated_length: Some(stipulation.moves()),
            goal: if stipulation.is_direct_mate() { Goal::Shortest } else { Goal::EveryKey },
            phases: Phases::default(),
            most_solutions: MOST_SOLUTIONS,
            time: None,
            id: String::new(),
            credits: Vec::new(),
            twin: None,
            assumes_castling: false,
            knight_is_s: false,
            warnings: Vec::new(),
        }
    }

    /// The set play of a helpmate or series helpmate, as a problem in which the other side begins.
    pub fn set_play(&self) -> Option<Self> {
        let stipulation = self.stipulation.set_play()?;
        Some(Self { position: self.position.pass()?, stipulation, ..self.clone() })
    }

    /// Each move of a solution with the position before it. In a series the other side passes.
    pub fn replay<'a>(&self, line: &'a [Move]) -> impl Iterator<Item = (Position, Move)> + use<'a> {
        line.iter().scan(self.position, |next, &mv| {
            let before = if next.side(next.turn()).has(mv.from()) { *next } else { next.pass()? };
            *next = before.is_legal(mv).then(|| before.play(mv))?;
            Some((before, mv))
        })
    }
}
