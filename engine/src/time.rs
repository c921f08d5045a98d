//! Time management: how much of a clock one move may use.

use std::time::Duration;

use crate::Clock;

/// The moves over which sudden-death time is spread; each move spends a share of what is left.
const HORIZON: u32 = 22;
/// A long repeating control is planned no further ahead than this.
const LONGEST_HORIZON: u32 = 50;
/// An iteration begun just before the target runs well past it, so the target is set short.
const TARGET_SHARE: f64 = 0.8;
/// A difficult move may take this many even shares, or the second if no time will ever be added.
const LONGEST_IN_SHARES: [f64; 2] = [7.0, 4.0];
/// No move takes more than this much of the clock; the last before a control may take the second.
const LARGEST_PART: [f64; 2] = [0.6, 0.85];
/// Ponder hits win time back.
const PONDER_BONUS: f64 = 1.2;

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Allowance {
    /// The soft limit: no iteration starts after it. A search scales it by how hard the move is.
    pub(crate) target: Duration,
    /// The hard limit: stop here whatever happens.
    pub(crate) deadline: Duration,
}

impl Allowance {
    /// `overhead` is what each move loses on its way to the clock.
    pub(crate) fn from_clock(clock: Clock, overhead: Duration, may_ponder: bool) -> Self {
        let moves = clock.moves_to_go.map_or(HORIZON, |moves| moves.clamp(1, LONGEST_HORIZON));
        let usable = clock.remaining.saturating_sub(overhead).as_secs_f64();
        let gain_per_move = clock.increment.as_secs_f64() - overhead.as_secs_f64();
        // The floor keeps a huge overhead from eating a clock that is in no danger.
        let pool = (usable + gain_per_move * f64::from(moves - 1)).max(usable / 4.0);
        let share = pool / f64::from(moves) * if may_ponder { PONDER_BONUS } else { 1.0 };
        let is_sudden_death = clock.moves_to_go.is_none() && gain_per_move <= 0.0;
        // An increment arrives after the move, so only what is on the clock bounds the deadline.
        let deadline = (share * LONGEST_IN_SHARES[usize::from(is_sudden_death)])
            .min(usable * LARGEST_PART[usize::from(moves == 1)]);
        Self {
            target: Duration::from_secs_f64((share * TARGET_SHARE).min(deadline)),
            deadline: Duration::from_secs_f64(deadline),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    #[test]
    fn an_increment_is_never_spent_before_it_is_given() {
        let clock = Clock { remaining: ms(1), increment: ms(60_000), moves_to_go: None };
        assert_eq!(Allowance::from_clock(clock, ms(10), true).deadline, Duration::ZERO);
    }

    #[test]
    fn the_flag_stays_up_although_every_move_runs_to_its_deadline() {
        for (start, increment, period, overhead) in
            [(1000, 10, None, 10), (10_000, 0, Some(40), 10), (900_000, 10_000, None, 5000)]
        {
            let mut clock =
                Clock { remaining: ms(start), increment: ms(increment), moves_to_go: period };
            for _ in 0..300 {
                let spent = Allowance::from_clock(clock, ms(overhead), true).deadline + ms(1);
                assert!(spent < clock.remaining, "{clock:?}");
                clock.remaining = clock.remaining.saturating_sub(spent) + clock.increment;
                clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
                if clock.moves_to_go == Some(0) {
                    (clock.remaining, clock.moves_to_go) = (clock.remaining + ms(start), period);
                }
            }
        }
    }
}
