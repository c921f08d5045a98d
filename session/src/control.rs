//! Time controls as a person writes them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use reedswitch_chess::excerpt;
use reedswitch_engine::{Clock, TimeControl};

/// The most that `B2_GameSeconds` takes, 10:39:00.
const LONGEST_SECONDS: u64 = 38_340;

/// A clock for both sides, in minutes and seconds of increment: `10+5`, `40/90:30+30` or `off`. A
/// second value is the computer's. It displays as it is read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClockChoice(pub(crate) Option<[TimeControl; 2]>);

/// `5:00`, `1:30:00`, `90s`, `5m` or `2h`.
pub(crate) fn read_time(text: &str) -> Result<Duration, String> {
    let units = [('s', 1), ('m', 60), ('h', 3600)];
    let unit = units.iter().find_map(|&(letter, size)| Some((text.strip_suffix(letter)?, size)));
    let carry = |sum: u64, part: &str| sum.checked_mul(60)?.checked_add(part.parse().ok()?);
    let seconds = match unit {
        Some((number, size)) => number.parse::<u64>().ok().and_then(|n| n.checked_mul(size)),
        // A bare number could as well be minutes as seconds.
        None => text.split(':').try_fold(0, carry).filter(|_| text.contains(':')),
    };
    let seconds = seconds.filter(|seconds| (1..=LONGEST_SECONDS).contains(seconds));
    let refusal =
        || format!("'{}' is not a time such as 5:00, 5m or 90s, up to 10:39:00.", excerpt(text));
    seconds.map(Duration::from_secs).ok_or_else(refusal)
}

/// A period's time in seconds, to the millisecond, from minutes or from a time with its unit.
fn read_minutes(text: &str) -> Result<f64, String> {
    match text.parse::<f64>().map(|minutes| (minutes * 60_000.0).round() / 1000.0) {
        Ok(seconds) if (0.1..=LONGEST_SECONDS as f64).contains(&seconds) => Ok(seconds),
        Ok(_) => Err(format!("a period is over 0 and up to 639 minutes, not '{}'", excerpt(text))),
        Err(_) => read_time(text)
            .map(|time| time.as_secs_f64())
            .map_err(|_| format!("'{}' is not a number of minutes", excerpt(text))),
    }
}

fn read_control(text: &str) -> Result<TimeControl, String> {
    // With no count of moves there is one period, and a colon is that of `2:30`.
    let periods: Vec<&str> =
        if text.contains('/') { text.split(':').collect() } else { vec![text] };
    // As in FIDE's "90 minutes for 40 moves, then 30, with 30 seconds a move from the first".
    let general = periods.last().and_then(|last| last.split_once('+')).map_or("0", |it| it.1);
    let in_seconds = |period: &&str| {
        let (period, increment) = period.split_once('+').unwrap_or((period, general));
        let (moves, time) = period.split_at(period.find('/').map_or(0, |slash| slash + 1));
        Ok(format!("{moves}{}+{}", read_minutes(time)?, increment.trim_end_matches('s')))
    };
    periods.iter().map(in_seconds).collect::<Result<Vec<_>, String>>()?.join(":").parse()
}

impl FromStr for ClockChoice {
    /// The cause, for the user.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // Chess servers write `10|5` and `10 + 5`.
        let text = text.to_ascii_lowercase().replace('|', "+");
        // Tournaments are announced as `40/90, SD/30+30` or `G/15`.
        let has_periods = text.starts_with(|c: char| c.is_ascii_digit()) && text.contains('/');
        let text = text.replace(", ", if has_periods { ":" } else { " " }).replace(',', ".");
        let text = text.replace("sd/", "").replace("g/", "");
        let text = text.split('+').map(str::trim).collect::<Vec<_>>().join("+");
        let controls = match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["off" | "none"] => return Ok(Self(None)),
            [both] => read_control(both).map(|control| [control.clone(), control]),
            [person, computer] => {
                read_control(person).and_then(|first| Ok([first, read_control(computer)?]))
            }
            _ => Err("it takes one time for both sides, or yours and the computer's".to_owned()),
        };
        let refusal = |cause| format!("That is no clock such as 10+5 or 40/90:30+30: {cause}.");
        controls.map(|controls| Self(Some(controls))).map_err(refusal)
    }
}

impl fmt::Display for ClockChoice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let period = |clock: &Clock| {
            let moves = clock.moves_to_go.map(|moves| format!("{moves}/")).unwrap_or_default();
            let minutes = (clock.remaining.as_secs_f64() / 60.0) as f32;
            format!("{moves}{minutes}+{}", clock.increment.as_secs_f64())
        };
        let spell =
            |it: &TimeControl| it.periods().iter().map(period).collect::<Vec<_>>().join(":");
        match &self.0 {
            None => f.write_str("off"),
            Some([person, computer]) if person == computer => f.write_str(&spell(person)),
            Some([person, computer]) => write!(f, "{} {}", spell(person), spell(computer)),
        }
    }
}

#[test]
fn a_clock_is_in_minutes_and_its_last_increment_is_for_every_period() {
    let read = |text: &str| {
        text.parse::<ClockChoice>().map(|it| it.0.unwrap().map(|it| it.to_string()).join(" "))
    };
    for (text, expected) in [
        ("10+5", "600+5 600+5"),
        ("10 + 5  0,1|2s", "600+5 6+2"),
        ("2:30+1 100S", "150+1 100"),
        ("40/90, SD/30+30", "40/5400+30:1800+30 40/5400+30:1800+30"),
        ("G/15, 3+2", "900 180+2"),
        ("40/90:30+30 40/90+0:30+30", "40/5400+30:1800+30 40/5400:1800+30"),
    ] {
        assert_eq!(read(text).as_deref(), Ok(expected));
        assert_eq!(
            read(&text.parse::<ClockChoice>().unwrap().to_string()).as_deref(),
            Ok(expected)
        );
    }
    for bad in ["", "0", "-1", "nan", "1e9", "5+", "5+x", "0/5", "5 5 5", "40/", "1/1:1/1:1/1:1"] {
        assert!(read(bad).is_err(), "{bad}");
    }
}
