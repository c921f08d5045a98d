//! The clock that a level keeps for itself. It never reads the time, so tests can make it up.

use std::time::{Duration, Instant};

use super::{Level, TimeControl};
use crate::time::Allowance;
use crate::{Clock, Options};

/// What a level allows for a move's way out of the engine. The GUI's lag is not its concern.
const OVERHEAD: Duration = Duration::from_millis(5);
/// `Match` assumes this pace until the opponent has shown one.
const FIRST_PACE: Duration = Duration::from_secs(1);
/// `Match` makes up a difference in the time used over this many moves.
const CATCH_UP_MOVES: u32 = 8;

#[derive(Clone, Debug)]
pub(crate) enum LevelClock {
    None,
    /// Each period stands alone: what is saved is spent within it.
    Periods {
        control: TimeControl,
        period: usize,
        clock: Clock,
    },
    Match {
        ours: Pace,
        theirs: Pace,
        moved_at: Option<Instant>,
    },
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pace {
    time: Duration,
    moves: u32,
}

impl Pace {
    fn add(&mut self, time: Duration) {
        (self.time, self.moves) = (self.time + time, self.moves + 1);
    }
}

impl LevelClock {
    /// The clock at the start of a game.
    pub(crate) fn new(options: &Options) -> Self {
        match options.time_control() {
            Some(control) => Self::Periods { clock: control.period(0), period: 0, control },
            None if options.level == Level::Match => {
                Self::Match { ours: Pace::default(), theirs: Pace::default(), moved_at: None }
            }
            None => Self::None,
        }
    }

    /// What is left of a period.
    pub(crate) fn reading(&self) -> Option<Clock> {
        if let Self::Periods { clock, .. } = self { Some(*clock) } else { None }
    }

    /// Winds a new clock forward by some moves, and sets what is left of its period.
    pub(crate) fn restore(&mut self, remaining: Duration, moves_made: u32) {
        if self.reading().is_some() {
            let any_time = Instant::now();
            (0..moves_made).for_each(|_| self.charge(any_time, any_time));
        }
        if let Self::Periods { clock, .. } = self {
            clock.remaining = remaining;
        }
    }

    /// The time for a move that is asked for at `now`, or `None` if it is only pondered.
    pub(crate) fn allowance(&self, now: Option<Instant>) -> Option<Allowance> {
        let clock = match *self {
            Self::None => return None,
            Self::Periods { clock, .. } => clock,
            Self::Match { ours, mut theirs, moved_at } => {
                if let Some((now, moved_at)) = now.zip(moved_at) {
                    theirs.add(now.saturating_duration_since(moved_at));
                }
                let pace = theirs.time.checked_div(theirs.moves).unwrap_or(FIRST_PACE);
                // What would level the averages in a few moves, as if that were a period.
                let remaining = (pace * (ours.moves + CATCH_UP_MOVES)).saturating_sub(ours.time);
                let remaining =
                    remaining.clamp(pace * CATCH_UP_MOVES / 4, pace * CATCH_UP_MOVES * 2);
                Clock { remaining, increment: OVERHEAD, moves_to_go: Some(CATCH_UP_MOVES) }
            }
        };
        Some(Allowance::from_clock(clock, OVERHEAD, false))
    }

    /// Counts a move that was thought about from `start` to `end`.
    pub(crate) fn charge(&mut self, start: Instant, end: Instant) {
        let spent = end.saturating_duration_since(start);
        match self {
            Self::None => {}
            Self::Periods { control, period, clock } => {
                clock.remaining = clock.remaining.saturating_sub(spent) + clock.increment;
                clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
                if clock.moves_to_go == Some(0) {
                    *period += 1;
                    *clock = control.period(*period);
                }
            }
            Self::Match { ours, theirs, moved_at } => {
                ours.add(spent);
                if let Some(moved_at) = moved_at.replace(end) {
                    theirs.add(start.saturating_duration_since(moved_at));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn clock(settings: &[&str]) -> LevelClock {
        LevelClock::new(&Options::with(settings))
    }

    /// Makes one move, as a search of random difficulty would, and returns its time.
    fn think(clock: &mut LevelClock, now: &mut Instant, rng: &mut Rng) -> Duration {
        let Allowance { target, deadline } = clock.allowance(Some(*now)).unwrap();
        let spent = match rng.u32(..20) {
            0 => Duration::ZERO,
            1 => deadline,
            _ => target.mul_f64(0.6 + 1.2 * rng.f64()).min(deadline),
        } + Duration::from_millis(1);
        clock.charge(*now, *now + spent);
        *now += spent;
        spent
    }

    fn game(mut clock: LevelClock, moves: usize, seed: u64) -> Vec<Duration> {
        let (mut now, mut rng) = (Instant::now(), Rng::with_seed(seed));
        (0..moves).map(|_| think(&mut clock, &mut now, &mut rng)).collect()
    }

    fn assert_uses_its_period(times: &[Duration], seconds: u64) {
        let share = times.iter().sum::<Duration>().as_secs_f64() / seconds as f64;
        assert!((0.7..1.0).contains(&share), "{share} of {seconds} s");
    }

    #[test]
    fn each_a_level_is_its_b3_and_uses_each_period_without_overrun() {
        let controls =
            [(60, 5), (60, 15), (60, 30), (60, 60), (30, 60), (40, 120), (40, 150), (30, 180)];
        for (number, (moves, minutes)) in (1..).zip(controls) {
            for seed in 0..20 {
                let times = game(clock(&[&format!("Level=A{number}")]), 4 * moves, seed);
                let b3 = clock(&["Level=B3", &format!("B3_TimeControl={moves}/{}", minutes * 60)]);
                assert_eq!(times, game(b3, 4 * moves, seed));
                times.chunks(moves).for_each(|period| assert_uses_its_period(period, minutes * 60));
            }
        }
    }

    #[test]
    fn later_periods_increments_and_sudden_death_hold() {
        for seed in 0..20 {
            let times = game(clock(&["Level=B3", "B3_TimeControl=40/600+2:20/300:120"]), 160, seed);
            assert_uses_its_period(&times[..40], 600 + 39 * 2);
            assert_uses_its_period(&times[40..60], 300);
            assert_uses_its_period(&times[60..], 120);
            assert_uses_its_period(&game(clock(&["Level=B2", "B2_GameSeconds=60"]), 200, seed), 60);
        }
    }

    #[test]
    fn time_saved_in_the_book_is_spread_over_the_rest() {
        let (mut clock, now) = (clock(&["Level=A5"]), Instant::now());
        let usual = clock.allowance(None).unwrap().target.as_secs_f64();
        (0..15).for_each(|_| clock.charge(now, now));
        let after_book = clock.allowance(None).unwrap().target.as_secs_f64();
        assert!((after_book / usual - 2.0).abs() < 0.01, "{after_book} after {usual}");
    }

    #[test]
    fn match_follows_the_opponents_average() {
        for pace in [0.2, 3.0, 90.0] {
            let (mut clock, mut now, mut rng) =
                (clock(&["Level=Match"]), Instant::now(), Rng::with_seed(1));
            let mut ours = Duration::ZERO;
            for turn in 0..60 {
                ours += think(&mut clock, &mut now, &mut rng);
                now += Duration::from_secs_f64(pace * [0.5, 1.5][turn % 2]);
            }
            let ratio = ours.as_secs_f64() / (60.0 * pace);
            assert!((0.9..1.1).contains(&ratio), "{ratio} at {pace} s a move");
        }
    }
}
