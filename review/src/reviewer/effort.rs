//! How long a search may take.

use std::time::Duration;

use reedswitch_chess::{Move, Position};
use reedswitch_engine::Limits;

/// What a review spends on each position, roughly and on average: less on the plain ones, and more
/// where a verdict is at stake.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// The review is then the same on every machine and any number of threads.
    Nodes(u64),
    /// Of one thread.
    Time(Duration),
}

impl Default for Effort {
    /// A few seconds for a game.
    fn default() -> Self {
        Self::Nodes(150_000)
    }
}

impl Effort {
    /// A multiple of it. Nodes run out between iterations if they can, since a broken-off one is
    /// mostly wasted.
    pub(super) fn times(self, factor: f64) -> Limits {
        const SOFT: f64 = 0.7;
        const HARD: f64 = 1.6;
        let mut limits = Limits::default();
        match self {
            Self::Nodes(nodes) => {
                let share = |part: f64| Some((nodes as f64 * factor * part).ceil() as u64);
                (limits.soft_nodes, limits.nodes) = (share(SOFT), share(HARD));
            }
            Self::Time(time) => limits.move_time = Some(time.mul_f64(factor)),
        }
        limits
    }

    /// The same for all moves but these; none if that leaves no move.
    pub(super) fn without(
        self,
        factor: f64,
        position: &Position,
        moves: &[Move],
    ) -> Option<Limits> {
        let mut limits = self.times(factor);
        limits.search_moves = position.legal_moves().to_vec();
        limits.search_moves.retain(|mv| !moves.contains(mv));
        (!limits.search_moves.is_empty()).then_some(limits)
    }
}
