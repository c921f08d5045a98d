//! The levels as a person names them.

use std::str::FromStr;
use std::time::{Duration, Instant};

use reedswitch_base::dialogue::{first_word, suggestion};
use reedswitch_chess::excerpt;
use reedswitch_engine::{Level, Setting};

use crate::{Refusal, Session, Thinker, words};

pub(crate) const EASY_ELO: u32 = 800;
/// `level average` keeps to its time over this many moves, as Clock Chess did.
const AVERAGE_MOVES: u32 = 20;
/// The most that `B2_GameSeconds` takes, 10:39:00.
const LONGEST_SECONDS: u64 = 38_340;

/// A level with its numbers, as a person writes it: `A3`, `B4 6`, `B2 5:00 3:00` or `easy`.
#[derive(Clone, Debug)]
pub struct LevelChoice {
    kind: Kind,
    settings: Vec<Setting>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Easy,
    /// A rating, or the end of one, which leaves the level as it is.
    Rating,
    Level,
    /// B2 with its times. The person's is given if it is not the computer's.
    Countdown {
        person_time: Option<Duration>,
    },
}

impl LevelChoice {
    /// The words that one may start with.
    pub const WORDS: &[&str] = &[
        "easy", "elo", "average", "match", "A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8", "B1",
        "B2", "B3", "B4", "B5", "B6", "B7",
    ];
}

/// `5:00`, `1:30:00`, `90s`, `5m` or `2h`.
fn read_time(text: &str) -> Result<Duration, String> {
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

fn setting(option: &str, value: &str) -> Result<Setting, String> {
    Setting::new(option, value).map_err(|error| format!("{error}."))
}

impl FromStr for LevelChoice {
    /// The cause, for the user.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (word, rest) = first_word(text.trim());
        let Some(&name) = Self::WORDS.iter().find(|name| name.eq_ignore_ascii_case(word)) else {
            let guess = suggestion(word, Self::WORDS.iter().copied().take(4));
            let known = "easy, elo N, average N, match, A1 to A8 and B1 to B7";
            return Err(format!("There is no level '{}', only {known}.{guess}", excerpt(word)));
        };
        let at_level = |level, option, value: &str| {
            setting(option, value).map(|number| vec![number, Setting::level(level)])
        };
        let limited = Setting::limit_strength;
        let (kind, settings) = match (name, rest) {
            ("easy", "") => {
                (Kind::Easy, vec![Setting::elo(EASY_ELO), limited(true), Setting::level(Level::A1)])
            }
            ("elo", "off") => (Kind::Rating, vec![limited(false)]),
            ("elo", _) => (Kind::Rating, vec![setting("UCI_Elo", rest)?, limited(true)]),
            ("average", _) => {
                let seconds = rest.parse::<f64>().ok().filter(|&seconds| seconds > 0.0);
                let seconds = seconds.ok_or("'level average' takes the seconds for a move.")?;
                let period = format!("{AVERAGE_MOVES}/{}", seconds * f64::from(AVERAGE_MOVES));
                (Kind::Level, at_level(Level::B3, "B3_TimeControl", &period)?)
            }
            (_, "") => (Kind::Level, vec![setting("Level", name)?]),
            ("B2", _) => {
                let (first, second) = first_word(rest);
                let first = read_time(first)?;
                let second = if second.is_empty() { first } else { read_time(second)? };
                let kind = Kind::Countdown { person_time: (first != second).then_some(first) };
                (kind, at_level(Level::B2, "B2_GameSeconds", &second.as_secs().to_string())?)
            }
            ("B3", _) => (Kind::Level, at_level(Level::B3, "B3_TimeControl", rest)?),
            ("B4", _) => (Kind::Level, at_level(Level::B4, "B4_Depth", rest)?),
            ("B5", _) => (Kind::Level, at_level(Level::B5, "B5_Depth", rest)?),
            ("B6", _) => (Kind::Level, at_level(Level::B6, "B6_MateIn", rest)?),
            ("B7", _) => (Kind::Level, at_level(Level::B7, "B7_MoveSeconds", rest)?),
            _ => return Err(format!("Level {name} takes nothing after its name.")),
        };
        Ok(Self { kind, settings })
    }
}

impl<T: Thinker> Session<T> {
    /// Whether the level is `easy`.
    pub fn is_easy(&self) -> bool {
        self.is_easy && self.options.level() == Level::A1
    }

    pub(crate) fn choose_level(
        &mut self,
        choice: &LevelChoice,
        now: Instant,
    ) -> Result<(), Refusal> {
        if self.is_easy && choice.kind != Kind::Rating {
            self.set(&Setting::limit_strength(false), now)?;
        }
        choice.settings.iter().try_for_each(|setting| self.set(setting, now))?;
        self.is_easy = choice.kind == Kind::Easy;
        if let Kind::Countdown { person_time } = choice.kind {
            self.person_time = person_time;
            self.wind_clocks(now);
        }
        Ok(())
    }

    /// The level in words, such as `Level A1, 60 moves in 5 minutes`.
    pub fn describe_level(&self) -> String {
        let (options, value) = (&self.options, |name| {
            self.options.get(name).map(|it| it.value().to_owned()).unwrap_or_default()
        });
        let level = options.level();
        let rule = match level {
            Level::Off => "a few seconds a move".to_owned(),
            Level::B1 => "it thinks until you press Enter".to_owned(),
            Level::B2 => {
                let [yours, its] = self.countdown().unwrap_or_default().map(words::time);
                format!("{yours} against {its} for the game")
            }
            Level::B3 => format!("time control {}", value("B3_TimeControl")),
            Level::B4 => format!("full width to depth {}", value("B4_Depth")),
            Level::B5 => format!("one pass at depth {}", value("B5_Depth")),
            Level::B6 => format!("mate in up to {}", value("B6_MateIn")),
            Level::B7 => format!("{} s a move", value("B7_MoveSeconds")),
            Level::Match => "as fast as you play".to_owned(),
            _ => {
                let period = options.time_control().unwrap_or_default().period(0);
                let minutes = period.remaining.as_secs() / 60;
                format!("{} moves in {minutes} minutes", period.moves_to_go.unwrap_or(0))
            }
        };
        match options.elo_limit().filter(|_| !matches!(level, Level::B4 | Level::B5 | Level::B6)) {
            Some(elo) if self.is_easy() => format!("Level easy, about {elo} Elo"),
            Some(elo) => format!("Level {level:?}, {rule}, at about {elo} Elo"),
            None => format!("Level {level:?}, {rule}"),
        }
    }
}
