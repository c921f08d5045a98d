//! The levels as a person names them.

use std::str::FromStr;
use std::time::{Duration, Instant};

use reedswitch_base::dialogue::{first_word, suggestion};
use reedswitch_chess::excerpt;
use reedswitch_engine::{Level, Setting, read_integer};

use crate::control::read_time;
use crate::pairing::{Pairing, ignores_rating};
use crate::{Refusal, Session, Thinker};

pub(crate) const EASY_ELO: u32 = 800;
const MEDIUM_ELO: u32 = 1400;
const HARD_ELO: u32 = 2000;
/// `level average` keeps to its time over this many moves, as Clock Chess did.
const AVERAGE_MOVES: u32 = 20;

/// A level with its numbers, as a person writes it: `A3`, `B4 6`, `B2 5:00 3:00`, `1500` or `easy`.
#[derive(Clone, Debug)]
pub struct LevelChoice {
    kind: Kind,
    settings: Vec<Setting>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Persona(Persona),
    /// `elo`: a rating, or the end of one, which leaves the level as it is and outlasts it.
    Rating,
    Level,
    /// B2 with its times. The person's is given if it is not the computer's.
    Countdown {
        person_time: Option<Duration>,
    },
}

/// A level that is a rating. The limit on strength ends with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Persona {
    Easy,
    Medium,
    Hard,
    /// The person's own rating, game by game.
    Auto,
    /// A number.
    Rated,
}

impl Persona {
    const ALL: [Self; 5] = [Self::Easy, Self::Medium, Self::Hard, Self::Auto, Self::Rated];

    pub(crate) fn name(self) -> &'static str {
        ["easy", "medium", "hard", "auto", "rated"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|persona| persona.name() == name)
    }
}

impl LevelChoice {
    /// The words that one may start with. So may a rating.
    pub const WORDS: &[&str] = &[
        "easy", "medium", "hard", "auto", "elo", "average", "match", "off", "A1", "A2", "A3", "A4",
        "A5", "A6", "A7", "A8", "B1", "B2", "B3", "B4", "B5", "B6", "B7",
    ];
}

/// A level, for a list to choose from.
#[derive(Debug)]
#[non_exhaustive]
pub struct LevelEntry {
    /// As [`LevelChoice`] reads it.
    pub word: &'static str,
    /// An example of what follows the word, if anything does.
    pub argument: &'static str,
    /// What that example means.
    pub meaning: &'static str,
}

const fn entry(word: &'static str, argument: &'static str, meaning: &'static str) -> LevelEntry {
    LevelEntry { word, argument, meaning }
}

/// Every level.
pub static LEVELS: &[LevelEntry] = &[
    entry("easy", "", "for beginners: like a person rated 800"),
    entry("medium", "", "like a person rated 1400"),
    entry("hard", "", "like a person rated 2000"),
    entry("auto", "", "like a person with your own rating"),
    entry("", "1500", "like a person with this rating, from 600 to 2800"),
    entry("elo", "1500", "a rating that stays when the level changes, or 'off'"),
    entry("A1", "", "60 moves in 5 minutes"),
    entry("A2", "", "60 moves in 15 minutes"),
    entry("A3", "", "60 moves in 30 minutes"),
    entry("A4", "", "60 moves in an hour"),
    entry("A5", "", "30 moves in an hour"),
    entry("A6", "", "40 moves in 2 hours"),
    entry("A7", "", "40 moves in 2.5 hours"),
    entry("A8", "", "30 moves in 3 hours"),
    entry("average", "3", "3 seconds a move on average"),
    entry("match", "", "as fast as you play"),
    entry("off", "", "as the clock allows"),
    entry("B1", "", "analysis: it thinks until it is told to move"),
    entry("B2", "5:00 3:00", "blitz: your time for the game, then its time"),
    entry("B3", "40/7200:1800", "tournament: up to three periods of moves/seconds+increment"),
    entry("B4", "6", "full width, deepening to 6 plies"),
    entry("B5", "6", "full width, one pass of 6 plies"),
    entry("B6", "4", "solves mates in up to 4 moves"),
    entry("B7", "5", "5 seconds for each move"),
];

fn setting(option: &str, value: &str) -> Result<Setting, String> {
    Setting::new(option, value).map_err(|error| format!("{error}."))
}

impl FromStr for LevelChoice {
    /// The cause, for the user.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lowercase = text.trim().to_ascii_lowercase();
        let (word, rest) = first_word(&lowercase);
        let limited = Setting::limit_strength;
        if read_integer(word).is_some() && matches!(rest, "" | "elo") {
            let settings = vec![setting("UCI_Elo", word)?, limited(true)];
            return Ok(Self { kind: Kind::Persona(Persona::Rated), settings });
        }
        let Some(&name) = Self::WORDS.iter().find(|name| name.eq_ignore_ascii_case(word)) else {
            let guess = suggestion(word, Self::WORDS.iter().copied().filter(|it| it.len() > 2));
            let known = "easy, medium, hard, auto, a rating, elo N, average N, match, A1 to A8 and B1 to B7";
            return Err(format!("There is no level '{}', only {known}.{guess}", excerpt(text)));
        };
        let at_level = |level, option, value: &str| {
            setting(option, value).map(|number| vec![number, Setting::level(level)])
        };
        let rated = |elo| vec![Setting::elo(elo), limited(true)];
        let (kind, settings) = match (name, rest) {
            ("easy", "") => {
                let settings = [rated(EASY_ELO), vec![Setting::level(Level::A1)]].concat();
                (Kind::Persona(Persona::Easy), settings)
            }
            ("medium", "") => (Kind::Persona(Persona::Medium), rated(MEDIUM_ELO)),
            ("hard", "") => (Kind::Persona(Persona::Hard), rated(HARD_ELO)),
            ("auto", "") => (Kind::Persona(Persona::Auto), vec![limited(true)]),
            ("elo", "off") => (Kind::Rating, vec![limited(false), setting("Skill Level", "20")?]),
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
        self.persona == Some(Persona::Easy) && self.options.level() == Level::A1
    }

    /// The level in words, such as `Level A1, 60 moves in 5 minutes`.
    pub fn describe_level(&self) -> String {
        format!("Level {}", self.pairing())
    }

    /// The level as [`LevelChoice`] reads it. A rating, if there is one, stands for the level.
    pub fn level_text(&self) -> String {
        self.pairing().opponent().level
    }

    pub(crate) fn pairing(&self) -> Pairing<'_> {
        let Self { options, persona, person_time, clock, .. } = self;
        Pairing {
            options,
            persona: *persona,
            person_time: *person_time,
            has_clock: clock.is_some(),
        }
    }

    pub(crate) fn choose_level(
        &mut self,
        choice: &LevelChoice,
        now: Instant,
    ) -> Result<(), Refusal> {
        if self.persona.is_some() && matches!(choice.kind, Kind::Level | Kind::Countdown { .. }) {
            self.set(&Setting::limit_strength(false), now)?;
        }
        choice.settings.iter().try_for_each(|setting| self.set(setting, now))?;
        self.persona = None;
        match choice.kind {
            Kind::Persona(persona) => {
                if ignores_rating(self.options.level()) {
                    self.set(&Setting::level(Level::A1), now)?;
                }
                self.persona = Some(persona);
                self.follow_rating(now);
            }
            Kind::Countdown { person_time } => {
                self.person_time = person_time;
                self.wind_clocks(now);
            }
            Kind::Rating | Kind::Level => {}
        }
        Ok(())
    }

    /// At level `auto`, gives the engine the person's rating, to the nearest ten.
    pub(crate) fn follow_rating(&mut self, now: Instant) {
        if self.persona != Some(Persona::Auto) {
            return;
        }
        let asked = Setting::elo((self.record.rating().value / 10.0).round() as u32 * 10);
        // Read again, a rating beyond the engine's range is no longer a slip to be warned of.
        if let Ok(setting) = Setting::new(asked.name(), asked.value())
            && self.pairing().value(asked.name()) != asked.value()
            && self.set(&setting, now).is_ok()
        {
            self.persona = Some(Persona::Auto);
            self.revision += 1;
        }
    }
}
