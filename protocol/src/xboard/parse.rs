//! Reading the arguments of commands. Each error is the cause, as `Error (CAUSE): ...` wants it.

use std::time::Duration;

use reedswitch_engine::{Clock, read_integer};

/// Longer times are cut to this, about thirty years, so that no sum of them overflows.
const LONGEST_SECONDS: f64 = 1e9;

/// A number of units that are each this many seconds long. A negative time is none.
fn time(text: &str, unit: f64) -> Result<Duration, String> {
    let number = text.parse::<f64>().ok().filter(|number| !number.is_nan());
    let seconds = number.ok_or("a time must be a number")? * unit;
    Ok(Duration::from_secs_f64(seconds.clamp(0.0, LONGEST_SECONDS)))
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    time(text, 1.0)
}

pub(super) fn centiseconds(text: &str) -> Result<Duration, String> {
    time(text, 0.01)
}

/// A count, of which zero means none.
pub(super) fn count(text: &str) -> Result<Option<u32>, String> {
    let number = read_integer(text).filter(|&number| number >= 0);
    let number = number.ok_or("a count must be a whole number, not below zero")?;
    Ok((number > 0).then(|| number.try_into().unwrap_or(u32::MAX)))
}

/// `MOVES MINUTES[:SECONDS] INCREMENT`.
pub(super) fn level(arguments: &str) -> Result<Clock, String> {
    let [moves, base, increment] = arguments.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err("level takes moves, minutes and an increment".to_owned());
    };
    // The protocol keeps whatever follows the time for later periods, which a new `level` brings.
    let base = base.split(['+', '/']).next().unwrap_or(base);
    let (minutes, extra) = base.split_once(':').unwrap_or((base, "0"));
    Ok(Clock {
        moves_to_go: count(moves)?,
        remaining: time(minutes, 60.0)? + seconds(extra)?,
        increment: seconds(increment)?,
    })
}

#[test]
fn a_level_has_minutes_seconds_and_fractions() {
    let clock = |moves_to_go, seconds, millis| Clock {
        moves_to_go,
        remaining: Duration::from_secs(seconds),
        increment: Duration::from_millis(millis),
    };
    assert_eq!(level("40 5 0"), Ok(clock(Some(40), 300, 0)));
    assert_eq!(level("0  1:05 0.25"), Ok(clock(None, 65, 250)));
    assert_eq!(level("40 25+5 0"), Ok(clock(Some(40), 1500, 0)));
    for bad in ["", "40 5", "-1 5 0", "0 nan 0", "0 5:x 0"] {
        assert!(level(bad).is_err(), "{bad}");
    }
}
