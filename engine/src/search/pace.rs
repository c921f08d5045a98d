//! Time management inside a search: the soft limit scaled by best-move stability, by the share of
//! the nodes, and by a falling score.

use reedswitch_chess::Move;

use super::{Control, RootMoves};
use crate::plan::Ending;
use crate::value::Value;

/// The effort for a best move that has just changed, and after each iteration that has kept it.
const BY_STABILITY: [f64; 6] = [1.7, 1.3, 1.1, 1.0, 0.9, 0.82];
/// The effort is this, less the next times the share of all nodes that the best move took: rivals
/// that are refuted quickly are no rivals.
const BY_SHARE: (f64, f64) = (2.15, 1.5);
/// The extra effort for each unit by which the value has fallen, and the limits of the factor.
const BY_FALL: (f64, f64, f64) = (0.012, 0.85, 1.5);
/// The first iterations say too little to go by.
const TRUSTED_DEPTH: u32 = 5;
/// A forced move is searched only for its score and its reply: for this many nodes at most, and
/// with this effort.
const FORCED_MOVE: (u64, f64) = (50_000, 0.05);

pub(crate) struct Pace {
    /// A mate that has stood for this many plies beyond its length will not get shorter.
    mate_confirmation: u32,
    best: Move,
    stability: usize,
    /// A running mean of the iterations' values.
    usual_value: Option<Value>,
}

impl Pace {
    pub(crate) fn new(mate_confirmation: u32) -> Self {
        Self { mate_confirmation, best: Move::NONE, stability: 0, usual_value: None }
    }

    /// Takes in a finished iteration and tells whether to stop.
    pub(crate) fn is_done(&mut self, control: &Control, moves: &RootMoves) -> bool {
        let best = &moves[0];
        self.stability = if best.mv == self.best { self.stability + 1 } else { 0 };
        self.best = best.mv;
        let usual_value = self.usual_value.unwrap_or(best.value);
        self.usual_value = Some(best.value.towards(usual_value));

        let mate = best.value.plies_to_mate().map(|plies| plies as u32);
        let is_wanted_mate =
            mate.zip(control.plan.mate).is_some_and(|(plies, moves)| plies.div_ceil(2) <= moves);
        let is_sure_mate = mate.is_some_and(|plies| best.depth >= plies + self.mate_confirmation);
        let is_forced = moves.len() == 1 && control.plan.ending == Ending::WhenObvious;
        let is_obvious = match control.plan.ending {
            Ending::WhenObvious => is_sure_mate || (is_forced && best.nodes >= FORCED_MOVE.0),
            Ending::AtMate => is_sure_mate,
            Ending::AtLimit | Ending::AtStop => false,
        };
        let effort = if is_forced {
            FORCED_MOVE.1
        } else if best.depth < TRUSTED_DEPTH {
            1.0
        } else {
            let share =
                best.nodes as f64 / moves.iter().map(|mv| mv.nodes).sum::<u64>().max(1) as f64;
            BY_STABILITY[self.stability.min(BY_STABILITY.len() - 1)]
                * (BY_SHARE.0 - BY_SHARE.1 * share)
                * (1.0 + BY_FALL.0 * f64::from(usual_value - best.value))
                    .clamp(BY_FALL.1, BY_FALL.2)
        };
        (is_wanted_mate && best.value.is_win())
            || control.has_thought_enough((!is_obvious).then_some(effort))
    }
}
