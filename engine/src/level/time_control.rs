//! Time controls in the syntax of PGN's `TimeControl` tag.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use arrayvec::ArrayVec;
use reedswitch_chess::excerpt;

use crate::Clock;

const MOST_PERIODS: usize = 3;
const LONGEST_SECONDS: f64 = 1e7;

/// One to three periods. The last repeats if it has a move count and is sudden death if not.
///
/// ```
/// let control: reedswitch_engine::TimeControl = "40/5400+30:1800+30".parse()?;
/// assert_eq!(control.period(0).moves_to_go, Some(40));
/// assert_eq!(control.period(1).remaining.as_secs(), 1800);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TimeControl(ArrayVec<Clock, MOST_PERIODS>);

impl TimeControl {
    /// One period: repeating if it has a count of moves, and else sudden death.
    pub fn single(moves_to_go: Option<u32>, remaining: Duration) -> Self {
        Self([Clock { remaining, increment: Duration::ZERO, moves_to_go }].into_iter().collect())
    }

    /// The periods, as they were given.
    pub fn periods(&self) -> &[Clock] {
        &self.0
    }

    /// The clock at the start of a period, counted from 0.
    pub fn period(&self, index: usize) -> Clock {
        self.0.get(index).or(self.0.last()).copied().unwrap_or_default()
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, period) in self.0.iter().enumerate() {
            f.write_str(if index > 0 { ":" } else { "" })?;
            period.moves_to_go.iter().try_for_each(|moves| write!(f, "{moves}/"))?;
            write!(f, "{}", period.remaining.as_secs_f64())?;
            if !period.increment.is_zero() {
                write!(f, "+{}", period.increment.as_secs_f64())?;
            }
        }
        Ok(())
    }
}

fn read_seconds(text: &str) -> Result<Duration, String> {
    let seconds =
        text.trim().parse().ok().filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds));
    let refusal =
        || format!("'{}' is not a number of seconds up to {LONGEST_SECONDS}", excerpt(text));
    seconds.map(Duration::from_secs_f64).ok_or_else(refusal)
}

fn read_period(text: &str) -> Result<Clock, String> {
    let (moves, time) =
        text.split_once('/').map_or((None, text), |(moves, time)| (Some(moves), time));
    let read_moves = |moves: &str| {
        let count = moves.trim().parse().ok().filter(|&count| count > 0);
        count.ok_or_else(|| format!("'{}' is not a number of moves", excerpt(moves)))
    };
    let (time, increment) = time.split_once('+').unwrap_or((time, "0"));
    let clock = Clock {
        moves_to_go: moves.map(read_moves).transpose()?,
        remaining: read_seconds(time)?,
        increment: read_seconds(increment)?,
    };
    if clock.remaining.is_zero() { Err("a period has no time".to_owned()) } else { Ok(clock) }
}

impl FromStr for TimeControl {
    /// The cause, for the user.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut periods = ArrayVec::<Clock, MOST_PERIODS>::new();
        for period in text.split(':') {
            if periods.last().is_some_and(|last| last.moves_to_go.is_none()) {
                return Err(
                    "only the last period may lack a move count, as in 40/7200:1800".to_owned()
                );
            }
            let too_many = |_| format!("it has more than {MOST_PERIODS} periods");
            periods.try_push(read_period(period)?).map_err(too_many)?;
        }
        Ok(Self(periods))
    }
}

#[test]
fn bad_controls_are_refused_with_the_cause() {
    for (text, cause) in [
        ("", "'' is not a number of seconds"),
        ("40/", "'' is not a number of seconds"),
        ("0/60", "'0' is not a number of moves"),
        ("40/-5", "'-5' is not a number of seconds"),
        ("60+nan", "'nan' is not a number of seconds"),
        ("40/0", "a period has no time"),
        ("5:00", "only the last period"),
        ("1/1:1/1:1/1:1/1", "it has more than 3 periods"),
    ] {
        let error = text.parse::<TimeControl>().unwrap_err();
        assert!(error.starts_with(cause), "{text}: {error}");
    }
}
