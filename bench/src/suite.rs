//! Test suites: positions with a known answer, and how soon the engine settles on it.

use std::time::Duration;

use reedswitch_chess::{Epd, EpdError, Game, Move, Position};
use reedswitch_engine::{Engine, Event, Limits, Line, Score, Signals};

use crate::BenchError;

/// What the BT tests count for a position that is not solved, or not solved by then.
const UNSOLVED_TIME: Duration = Duration::from_mins(15);

/// One position of a suite.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Its `id`, or else its line number.
    pub id: String,
    /// The position.
    pub position: Position,
    best: Vec<Move>,
    avoided: Vec<Move>,
    mate_in: Option<i32>,
    /// The Strategic Test Suite's partial credit.
    points: Vec<(Move, u32)>,
}

/// How the engine did on one problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attempt {
    /// Its last word.
    pub line: Line,
    /// The report with which the right answer last became best, if it stayed so.
    pub solution: Option<Line>,
    /// The points earned and the most there were, if the problem has any.
    pub points: Option<(u32, u32)>,
}

/// The sum of a suite's attempts.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Totals {
    pub problems: usize,
    pub solved: usize,
    pub nodes: u64,
    pub points: Option<(u32, u32)>,
    /// To the solutions, with fifteen minutes for each problem not solved.
    pub time: Duration,
}

/// Moves in `c9` or `c7` with their points in `c8`, or `MOVE=POINTS` pairs in `c0`. These opcodes
/// are free comments, so anything else in them is no error.
fn read_points(epd: &Epd) -> Option<Vec<(Move, u32)>> {
    if let Some(points) = epd.text("c8") {
        let moves = epd.moves(if epd.operands("c9").is_some() { "c9" } else { "c7" }).ok()?;
        let points: Vec<u32> =
            points.split_whitespace().map(|text| text.parse().ok()).collect::<Option<_>>()?;
        return (moves.len() == points.len()).then(|| moves.into_iter().zip(points).collect());
    }
    let read_pair = |pair: &str| {
        let (mv, points) = pair.rsplit_once('=')?;
        epd.position.parse_move(mv).ok().zip(points.trim().parse().ok())
    };
    epd.text("c0")?.split(',').map(read_pair).collect()
}

impl Problem {
    /// Reads `bm`, `am`, `dm` and the points of the Strategic Test Suite.
    pub fn new(epd: &Epd) -> Result<Self, BenchError> {
        let refuse = |error: EpdError| BenchError(error.to_string());
        let problem = Self {
            id: epd.text("id").unwrap_or_else(|| format!("line {}", epd.line)),
            position: epd.position,
            best: epd.moves("bm").map_err(refuse)?,
            avoided: epd.moves("am").map_err(refuse)?,
            mate_in: epd.mate_in().map_err(refuse)?,
            points: read_points(epd).unwrap_or_default(),
        };
        if problem.answer().is_empty() {
            return Err(BenchError("there is no bm, am or dm to test".to_owned()));
        }
        Ok(problem)
    }

    /// What is asked for: `Nf3 e4`, `not Qxb2` or `#3`.
    pub fn answer(&self) -> String {
        let best = self.best.iter().map(|&mv| self.position.san(mv));
        let avoided = self.avoided.iter().map(|&mv| format!("not {}", self.position.san(mv)));
        let mate = self.mate_in.map(|moves| Score::Mate(moves).to_string());
        best.chain(avoided).chain(mate).collect::<Vec<_>>().join(" ")
    }

    fn is_solved_by(&self, line: &Line) -> bool {
        let is_right_move =
            |mv| (self.best.is_empty() || self.best.contains(mv)) && !self.avoided.contains(mv);
        let is_quick_enough = |wanted: i32| matches!(line.score, Score::Mate(found) if (found > 0) == (wanted > 0) && found.abs() <= wanted.saturating_abs());
        line.moves.first().is_some_and(is_right_move) && self.mate_in.is_none_or(is_quick_enough)
    }

    /// Searches it from a fresh start.
    pub fn attempt(&self, engine: &mut Engine, limits: &Limits) -> Attempt {
        engine.new_game();
        let mut solution = None;
        let mut listen = |event: Event| match event {
            Event::Line(line) if line.rank == 1 && self.is_solved_by(line) => {
                solution.get_or_insert_with(|| line.clone());
            }
            Event::Line(line) if line.rank == 1 => solution = None,
            _ => {}
        };
        let decision =
            engine.think(&Game::new(self.position), limits, &Signals::default(), &mut listen);
        let earned = self
            .points
            .iter()
            .find(|(mv, _)| Some(*mv) == decision.best_move())
            .map_or(0, |&(_, points)| points);
        let most = self.points.iter().map(|&(_, points)| points).max();
        Attempt { line: decision.line, solution, points: most.map(|most| (earned, most)) }
    }
}

impl Totals {
    /// Counts one attempt.
    pub fn add(&mut self, attempt: &Attempt) {
        self.problems += 1;
        self.solved += usize::from(attempt.solution.is_some());
        self.nodes += attempt.line.nodes;
        self.time +=
            attempt.solution.as_ref().map_or(UNSOLVED_TIME, |line| line.elapsed.min(UNSOLVED_TIME));
        if let Some((earned, most)) = attempt.points {
            let sum = self.points.get_or_insert_default();
            *sum = (sum.0.saturating_add(earned), sum.1.saturating_add(most));
        }
    }

    /// The formula of Bednorz and Tönissen: `base` less twice the minutes taken.
    pub fn rating(&self, base: i32) -> i64 {
        (f64::from(base) - 2.0 * self.time.as_secs_f64() / 60.0).round() as i64
    }
}
