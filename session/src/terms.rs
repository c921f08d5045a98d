//! The limits that a GUI sets for a whole game, turned into those of one move.

use std::time::Duration;

use reedswitch_engine::{Clock, Limits};

/// With time counted in nodes, sudden death is spread over this many moves.
const HORIZON: u32 = 30;
/// The part of a fixed move time that is used. GUIs allow no overstep, and a search that is
/// descheduled at its deadline would make one.
const FIXED_TIME_SHARE: f64 = 0.95;

/// One of a GUI's limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Term {
    /// A repeating period, or sudden death, that starts with the next move.
    Periods(Clock),
    /// A fixed time for each move. Zero leaves it to `TimeLeft`.
    MoveTime(Duration),
    /// The engine's clock.
    TimeLeft(Duration),
    /// A depth in plies, or none.
    Depth(Option<u32>),
    /// The nodes that count as a second, or none for real time.
    NodeRate(Option<u64>),
}

#[derive(Clone, Copy, Debug, Default)]
enum Pace {
    #[default]
    Free,
    /// Each period starts as `start`, and the first did so at this ply of the game.
    Periods {
        start: Clock,
        first_ply: usize,
    },
    PerMove(Duration),
}

/// They apply on top of the level.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Terms {
    pace: Pace,
    /// The engine's clock as the GUI last gave it, carried forward by the moves since.
    pub(crate) time_left: Option<Duration>,
    depth: Option<u32>,
    /// A second is this many nodes, whatever the time.
    node_rate: Option<u64>,
}

impl Terms {
    /// Takes in a limit that is given at this ply of the game.
    pub(crate) fn set(&mut self, term: Term, ply: usize) {
        match term {
            Term::Periods(start) => {
                let start = Clock { moves_to_go: start.moves_to_go.filter(|&n| n > 0), ..start };
                (self.pace, self.time_left) = (Pace::Periods { start, first_ply: ply }, None);
            }
            Term::MoveTime(time) => (self.pace, self.time_left) = (Pace::PerMove(time), None),
            Term::TimeLeft(time) => self.time_left = Some(time),
            Term::Depth(depth) => self.depth = depth,
            Term::NodeRate(rate) => self.node_rate = rate.filter(|&rate| rate > 0),
        }
    }

    /// Winds the clock for a new game, and drops the limits that last for one.
    pub(crate) fn restart(&mut self) {
        *self = Self { pace: self.pace, ..Self::default() };
        if let Pace::Periods { first_ply, .. } = &mut self.pace {
            *first_ply = 0;
        }
    }

    fn clock(&self, ply: usize) -> Option<Clock> {
        match self.pace {
            Pace::Free => self.time_left.map(|remaining| Clock { remaining, ..Clock::default() }),
            Pace::Periods { start, first_ply } => {
                let made = (ply.saturating_sub(first_ply) / 2) as u32;
                Some(Clock {
                    remaining: self.time_left.unwrap_or(start.remaining),
                    moves_to_go: start.moves_to_go.map(|moves| moves - made % moves),
                    ..start
                })
            }
            Pace::PerMove(_) => None,
        }
    }

    fn move_time(&self) -> Option<Duration> {
        let Pace::PerMove(time) = self.pace else { return None };
        Some(match self.time_left {
            Some(left) if time.is_zero() => left,
            Some(left) if self.node_rate.is_none() => time.min(left),
            _ => time,
        })
    }

    /// The limits for the engine's move at this ply of the game.
    pub(crate) fn limits(&self, ply: usize, overhead: Duration) -> Limits {
        let (mut limits, clock) = (Limits::default(), self.clock(ply));
        limits.depth = self.depth;
        if let Some(rate) = self.node_rate {
            let time = self.move_time().or(clock.map(even_share));
            limits.nodes = time.map(|time| (time.as_secs_f64() * rate as f64) as u64);
        } else {
            let usable = |time: Duration| {
                time.mul_f64(FIXED_TIME_SHARE).saturating_sub(overhead).max(time / 2)
            };
            (limits.clock, limits.move_time) = (clock, self.move_time().map(usable));
        }
        limits
    }

    /// The time that passes on the GUI's clock during a search.
    pub(crate) fn time_of(&self, elapsed: Duration, nodes: u64) -> Duration {
        self.node_rate.map_or(elapsed, |rate| Duration::from_secs_f64(nodes as f64 / rate as f64))
    }

    /// Carries the clock past a move made at this ply. Pondering starts before the GUI gives the
    /// new reading, and some GUIs never do.
    pub(crate) fn charge(&mut self, ply: usize, spent: Duration) {
        let Some(clock) = self.clock(ply) else { return };
        let next_period = match self.pace {
            Pace::Periods { start, .. } if clock.moves_to_go == Some(1) => start.remaining,
            _ => Duration::ZERO,
        };
        let left = clock.remaining.saturating_sub(spent);
        self.time_left = Some(left.saturating_add(clock.increment + next_period));
    }
}

fn even_share(clock: Clock) -> Duration {
    let moves = clock.moves_to_go.unwrap_or(HORIZON);
    (clock.remaining / moves.saturating_add(1) + clock.increment).min(clock.remaining / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn seconds(seconds: u64) -> Duration {
        Duration::from_secs(seconds)
    }

    fn periods(moves: u32, time: u64, increment: u64, first_ply: usize) -> Terms {
        let (remaining, increment) = (seconds(time), seconds(increment));
        let mut terms = Terms::default();
        terms.set(
            Term::Periods(Clock { remaining, increment, moves_to_go: Some(moves) }),
            first_ply,
        );
        terms
    }

    #[test]
    fn a_period_is_counted_from_where_it_was_set_and_repeats() {
        let to_go = |terms: &Terms, ply| terms.clock(ply).unwrap().moves_to_go.unwrap();
        let mut terms = periods(7, 60, 0, 66);
        assert_eq!([66, 67, 68, 78, 80, 10].map(|ply| to_go(&terms, ply)), [7, 7, 6, 1, 7, 7]);
        terms.restart();
        assert_eq!(to_go(&terms, 4), 5);
    }

    #[test]
    fn the_clock_is_carried_forward_without_the_gui() {
        let mut terms = periods(2, 60, 1, 0);
        terms.charge(1, seconds(21));
        assert_eq!(terms.time_left, Some(seconds(40)));
        terms.charge(3, seconds(31));
        assert_eq!(terms.time_left, Some(seconds(70)));
    }

    #[test]
    fn a_fixed_time_yields_to_the_clock_unless_it_counts_nodes() {
        let mut terms = Terms::default();
        for (fixed, left, expected) in [(0, 2, 2), (9, 2, 2), (1, 2, 1)] {
            terms.set(Term::MoveTime(seconds(fixed)), 0);
            terms.time_left = Some(seconds(left));
            assert_eq!(terms.move_time(), Some(seconds(expected)));
        }
        terms.set(Term::MoveTime(seconds(5000)), 0);
        (terms.node_rate, terms.time_left) = (Some(2), Some(seconds(1)));
        assert_eq!(terms.limits(0, Duration::ZERO), Limits::nodes(10_000));
    }
}
