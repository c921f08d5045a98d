//! The built-in endings, whose tables are made in the background: when a search may use them, and
//! how long it waits for one.

use std::time::Duration;

use reedswitch_chess::{Game, Position};
use reedswitch_endings::{self as endings, Zeroing};

use super::root::Outlook;
use super::{Ruling, Verdict};
use crate::plan::{Ending, MAX_DEPTH, Plan};
use crate::search::{Control, FIFTY_MOVES, RootMoves};
use crate::value::Value;

/// From this many men on, the endings are in view. Further off, a table would not earn its making.
const IN_VIEW: usize = 8;
/// The share of a move's time for which it waits for the root's table. The rest is for a search, in
/// case the table does not come.
const WAITING_SHARE: f64 = 0.75;

/// How the nodes below the root use the built-in endings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OwnEndings {
    Unused,
    /// A missing table is ordered, and the search goes on without it.
    WhenReady,
    /// A missing table is waited for, so that the search repeats.
    Awaited,
}

impl OwnEndings {
    pub(crate) fn new(plan: &Plan, root: &Position) -> Self {
        let must_repeat = plan.depth < MAX_DEPTH || plan.nodes.min(plan.soft_nodes) < u64::MAX;
        let is_in_view = root.occupied().len() <= IN_VIEW;
        // A soft limit marks one search of many, as in a review.
        let is_hurried = plan.deadline.is_some() || plan.soft_nodes < u64::MAX;
        if !must_repeat && (is_in_view || plan.is_analysis) {
            Self::WhenReady
        } else if is_in_view && plan.is_analysis && !is_hurried {
            Self::Awaited
        } else {
            Self::Unused
        }
    }

    #[inline(always)]
    pub(crate) fn covers(self, position: &Position) -> bool {
        self != Self::Unused && endings::covers(position)
    }

    /// The value of a node that a capture or a pawn move has just reached, so that any mate is in
    /// time.
    #[cold]
    pub(crate) fn value(
        self,
        position: &Position,
        (ply, draw): (usize, Value),
        control: &Control,
    ) -> Option<Value> {
        let verdict = endings::probe(position).or_else(|| {
            if self == Self::WhenReady {
                endings::request(position);
                return None;
            }
            endings::prepare(position, || !control.must_stop());
            endings::probe(position)
        })?;
        Some(match verdict {
            endings::Verdict::Win(plies) => Value::mate_in(ply + usize::from(plies)),
            endings::Verdict::Draw => draw,
            endings::Verdict::Loss(plies) => Value::mated_in(ply + usize::from(plies)),
        })
    }

    /// How far off the mate is, for a node that [`value`](Self::value) has scored as one.
    pub(crate) fn plies_to_mate(self, position: &Position) -> Option<usize> {
        if !self.covers(position) || position.halfmove_clock() != 0 {
            return None;
        }
        match endings::probe(position)? {
            endings::Verdict::Win(plies) | endings::Verdict::Loss(plies) => Some(plies.into()),
            endings::Verdict::Draw => None,
        }
    }

    /// None unless the root's table is there. It waits for that while the move's time allows: with
    /// no clock, for as long as it takes, and with a forced move not at all.
    pub(crate) fn rule(game: &Game, moves: &RootMoves, control: &Control) -> Option<Ruling> {
        let is_forced = moves.len() == 1 && control.plan.ending == Ending::WhenObvious;
        let time = control.plan.target.or(control.plan.deadline);
        let time = if is_forced { Some(Duration::ZERO) } else { time };
        let is_impatient = || {
            let waited = control.clock_start().map(|start| start.elapsed());
            waited.zip(time).is_some_and(|(waited, time)| waited >= time.mul_f64(WAITING_SHARE))
        };
        let zeroing = endings::prepare(game.position(), || !control.must_stop() && !is_impatient());
        endings::probe(game.position())?;
        Ruling::new(game, moves, |next| outlook(next, &zeroing))
    }
}

fn outlook(next: &Position, zeroing: &Zeroing) -> Option<Outlook> {
    let result = |verdict: endings::Verdict| match verdict.earlier() {
        endings::Verdict::Win(plies) => Some((Verdict::Win, plies)),
        endings::Verdict::Draw => None,
        endings::Verdict::Loss(plies) => Some((Verdict::Loss, plies)),
    };
    let mate = endings::probe(next)?;
    let has_moves_left = usize::from(next.halfmove_clock()) < FIFTY_MOVES;
    let Some((verdict, plies)) = result(mate).filter(|_| has_moves_left) else {
        return Some(Outlook::DRAW);
    };
    if mate.is_in_time(next) {
        return Some(Outlook { verdict, plies: Some(plies.into()), mate: Some(plies.into()) });
    }
    // The quickest mate is too slow, but a capture or a pawn move may start the count again.
    let zeroing = zeroing.probe(next);
    let converts = zeroing.is_some_and(|zeroing| zeroing.is_in_time(next));
    Some(Outlook {
        verdict: if converts { verdict } else { verdict.spoilt() },
        plies: Some(zeroing.and_then(result).map_or(plies, |(_, plies)| plies).into()),
        mate: None,
    })
}

/// `REEDSWITCH_SAMPLES` sets the number of positions in each ending.
#[test]
#[cfg_attr(not(shared_data), ignore = "needs REEDSWITCH_SHARED")]
fn results_and_distances_agree_with_the_syzygy_tables() {
    use reedswitch_chess::{Color, Piece, Setup};

    let shared = std::path::PathBuf::from(std::env::var_os("REEDSWITCH_SHARED").unwrap());
    let (folder, mut rng) = (shared.join("data/syzygy/3-4"), fastrand::Rng::with_seed(1983));
    let syzygy = super::Tablebase::open(&folder).0.unwrap();
    let samples = std::env::var("REEDSWITCH_SAMPLES").map_or(200, |text| text.parse().unwrap());
    let names = folder.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| name.contains(".rtbw")).collect();
    names.sort();
    assert_eq!(names.len(), 35);
    let mut distances = 0;
    for name in names {
        let (white, black) = name.trim_end_matches(".rtbw").split_once('v').unwrap();
        let men = white.to_owned() + &black.to_lowercase();
        let placings = std::iter::repeat_with(|| {
            let (mut board, turn) = ([None; 64], Color::ALL[rng.usize(..2)]);
            men.chars().for_each(|letter| board[rng.usize(..64)] = Piece::from_letter(letter));
            Position::from_setup(&Setup { board, turn, halfmove_clock: 99, ..Setup::default() })
        });
        let is_whole = |it: &Position| it.occupied().len() == men.len() && it.count_moves() > 0;
        for position in placings.flatten().filter(is_whole).take(samples) {
            let read = |verdict| match verdict {
                endings::Verdict::Win(plies) => (Verdict::Win, i32::from(plies)),
                endings::Verdict::Draw => (Verdict::Draw, 0),
                endings::Verdict::Loss(plies) => (Verdict::Loss, i32::from(plies)),
            };
            let zeroing = endings::prepare(&position, || true);
            let verdict = read(endings::probe(&position).unwrap()).0;
            assert_eq!(syzygy.verdict(&position), Some(verdict), "{position:?}");
            if let Some((_, plies)) = zeroing.probe(&position).map(read) {
                let gap = plies - syzygy.distance(&position).unwrap().abs();
                assert!(gap == 0 || (gap == 1 && syzygy.may_be_rounded(&position)), "{position:?}");
                distances += 1;
            }
        }
    }
    // Endings that are all draws need no distances.
    assert!(distances > 25 * samples, "{distances}");
}
