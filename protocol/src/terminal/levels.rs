//! `level`: reading, listing and describing the levels.

use std::str::FromStr;
use std::time::Duration;

use reedswitch_chess::{Color, excerpt};
use reedswitch_engine::{Level, Setting};

use super::{Answer, Terminal, commands, words};
use crate::input::first_word;
use crate::session::Sides;

const EASY_ELO: &str = "800";
/// `level average` keeps to its time over this many moves, as Clock Chess did.
const AVERAGE_MOVES: u32 = 20;
const LONGEST_SECONDS: u64 = 38_340;

pub(super) const LEVEL_WORDS: [&str; 19] = [
    "easy", "elo", "average", "match", "A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8", "B1", "B2",
    "B3", "B4", "B5", "B6", "B7",
];
const LIST: [&str; 16] = [
    "easy              for beginners",
    "elo 1500          like a person with this rating, from 600 to 2800, or 'off'",
    "A1 A2 A3 A4       60 moves in 5, 15, 30 or 60 minutes",
    "A5                30 moves in an hour",
    "A6 A7             40 moves in 2 or 2.5 hours",
    "A8                30 moves in 3 hours",
    "average 3         3 seconds a move on average",
    "match             as fast as you play",
    "B1                analysis: it thinks until you press Enter",
    "B2 5:00 3:00      blitz: your time for the game, then its time",
    "B3 40/7200:1800   tournament: up to three periods of moves/seconds+increment",
    "B4 6              full width, deepening to 6 plies",
    "B5 6              full width, one pass of 6 plies",
    "B6 4              solves mates in up to 4 moves",
    "B7 5              5 seconds for each move",
    "Type 'level' and one of these, as in 'level A3' or 'level B4 6'.",
];

/// A level with its numbers, as a person writes it: `A3`, `B4 6`, `B2 5:00 3:00` or `easy`.
#[derive(Clone, Debug)]
pub struct LevelChoice {
    settings: Vec<Setting>,
    person_time: Option<Duration>,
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
    seconds.map(Duration::from_secs).ok_or_else(|| {
        let longest = words::time(Duration::from_secs(LONGEST_SECONDS));
        format!("'{}' is not a time such as 5:00, 5m or 90s, up to {longest}.", excerpt(text))
    })
}

impl FromStr for LevelChoice {
    /// The cause, for the user.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (word, rest) = first_word(text.trim());
        let Some(name) = LEVEL_WORDS.into_iter().find(|name| name.eq_ignore_ascii_case(word))
        else {
            let guess = commands::suggestion(word, LEVEL_WORDS.into_iter().take(4));
            let known = "easy, elo N, average N, match, A1 to A8 and B1 to B7";
            return Err(format!("There is no level '{}', only {known}.{guess}", excerpt(word)));
        };
        let at_level =
            |option, value: &str| vec![(option, value.to_owned()), ("Level", name.into())];
        let limited =
            |elo: &str| vec![("UCI_Elo", elo.into()), ("UCI_LimitStrength", "true".into())];
        let mut person_time = None;
        let pairs = match (name, rest) {
            ("easy", "") => [limited(EASY_ELO), vec![("Level", "A1".into())]].concat(),
            ("elo", "off") => vec![("UCI_LimitStrength", "false".into())],
            ("elo", _) => limited(rest),
            ("average", _) => {
                let seconds = rest.parse::<f64>().ok().filter(|&seconds| seconds > 0.0);
                let seconds = seconds.ok_or("'level average' takes the seconds for a move.")?;
                let period = format!("{AVERAGE_MOVES}/{}", seconds * f64::from(AVERAGE_MOVES));
                vec![("B3_TimeControl", period), ("Level", "B3".into())]
            }
            (_, "") => vec![("Level", name.into())],
            ("B2", _) => {
                let (first, second) = first_word(rest);
                let first = read_time(first)?;
                let second = if second.is_empty() { first } else { read_time(second)? };
                person_time = Some(first).filter(|_| first != second);
                at_level("B2_GameSeconds", &second.as_secs().to_string())
            }
            ("B3", _) => at_level("B3_TimeControl", rest),
            ("B4", _) => at_level("B4_Depth", rest),
            ("B5", _) => at_level("B5_Depth", rest),
            ("B6", _) => at_level("B6_MateIn", rest),
            ("B7", _) => at_level("B7_MoveSeconds", rest),
            _ => return Err(format!("Level {name} takes nothing after its name.")),
        };
        let check = |(name, value): (_, String)| Setting::new(name, &value);
        let settings = pairs.into_iter().map(check).collect::<Result<_, _>>();
        Ok(Self { settings: settings.map_err(|error| format!("{error}."))?, person_time })
    }
}

impl LevelChoice {
    fn sets(&self, name: &str) -> bool {
        self.settings.iter().any(|setting| setting.name() == name)
    }
}

impl Terminal {
    pub(super) fn level(&mut self, arguments: &str) -> Answer {
        if arguments.is_empty() {
            let now = format!("Now: {}.", self.level_text());
            self.view.list([now].into_iter().chain(LIST.map(str::to_owned)).collect());
        } else {
            self.choose_level(&arguments.parse()?)?;
            self.view.say(&format!("{}.", self.level_text()));
        }
        Ok(())
    }

    pub(super) fn choose_level(&mut self, choice: &LevelChoice) -> Answer {
        if choice.sets("Level") && self.session.value("UCI_Elo") == EASY_ELO {
            self.change_one("UCI_LimitStrength", "false")?;
        }
        self.change(&choice.settings)?;
        if choice.sets("B2_GameSeconds") {
            self.person_time = choice.person_time;
            self.wind_clocks();
        }
        Ok(())
    }

    pub(super) fn level_text(&self) -> String {
        let (level, value) = (self.session.options().level(), |name| self.session.value(name));
        let period = self.session.options().time_control().map(|control| control.period(0));
        let (time, moves) =
            period.map(|clock| (clock.remaining, clock.moves_to_go)).unwrap_or_default();
        let rule = match level {
            Level::Off => "a few seconds a move".to_owned(),
            Level::B1 => "it thinks until you press Enter".to_owned(),
            Level::B2 => {
                let [yours, its] = [self.person_time.unwrap_or(time), time].map(words::time);
                format!("{yours} against {its} for the game")
            }
            Level::B3 => format!("time control {}", value("B3_TimeControl")),
            Level::B4 => format!("full width to depth {}", value("B4_Depth")),
            Level::B5 => format!("one pass at depth {}", value("B5_Depth")),
            Level::B6 => format!("mate in up to {}", value("B6_MateIn")),
            Level::B7 => format!("{} s a move", value("B7_MoveSeconds")),
            Level::Match => "as fast as you play".to_owned(),
            _ => format!("{} moves in {} minutes", moves.unwrap_or(0), time.as_secs() / 60),
        };
        let is_limited = self.session.is_on("UCI_LimitStrength")
            && !matches!(level, Level::B4 | Level::B5 | Level::B6);
        match value("UCI_Elo") {
            elo if is_limited && elo == EASY_ELO && level == Level::A1 => {
                format!("Level easy, about {elo} Elo")
            }
            elo if is_limited => format!("Level {level:?}, {rule}, at about {elo} Elo"),
            _ => format!("Level {level:?}, {rule}"),
        }
    }

    /// At level B2, gives each side its time from now on. With two people or none, White's is the
    /// first that `level` was given.
    pub(super) fn wind_clocks(&mut self) {
        let options = self.session.options();
        let control = options.time_control().filter(|_| options.level() == Level::B2);
        let time = control.map(|control| control.period(0).remaining);
        let person = match self.session.sides() {
            Sides::One(computer) => !computer,
            Sides::Neither | Sides::Both => Color::White,
        };
        self.session.clocks.count_down(person, time.map(|time| self.person_time.unwrap_or(time)));
        self.session.clocks.count_down(!person, time);
    }
}
