//! What a person plays against: a level, and perhaps a rating.

use std::fmt;
use std::time::Duration;

use reedswitch_engine::{Level, Options};

use crate::level::Persona;
use crate::record::Opponent;
use crate::words;

/// These study a position or search to a rule, whatever the limit on strength.
pub(crate) fn ignores_rating(level: Level) -> bool {
    matches!(level, Level::B1 | Level::B4 | Level::B5 | Level::B6)
}

/// What the person plays against. It displays as `A1, 60 moves in 5 minutes`.
pub(crate) struct Pairing<'a> {
    pub(crate) options: &'a Options,
    pub(crate) persona: Option<Persona>,
    pub(crate) person_time: Option<Duration>,
    pub(crate) has_clock: bool,
}

impl Pairing<'_> {
    pub(crate) fn rating(&self) -> Option<u32> {
        self.options.elo_limit().filter(|_| !ignores_rating(self.options.level()))
    }

    pub(crate) fn value(&self, option: &str) -> String {
        self.options.get(option).map(|it| it.value().to_owned()).unwrap_or_default()
    }

    /// What the record files a game under.
    pub(crate) fn opponent(&self) -> Opponent {
        let level = match (self.rating(), self.persona, self.options.level()) {
            (Some(rating), None | Some(Persona::Rated), _) => rating.to_string(),
            (Some(_), Some(persona), _) => persona.name().to_owned(),
            (None, _, Level::B2) => format!("B2 {}", self.countdown().join(" ")),
            (None, _, Level::B3) => {
                format!("B3 {}", self.options.time_control().unwrap_or_default())
            }
            (None, _, Level::B4) => format!("B4 {}", self.value("B4_Depth")),
            (None, _, Level::B5) => format!("B5 {}", self.value("B5_Depth")),
            (None, _, Level::B6) => format!("B6 {}", self.value("B6_MateIn")),
            (None, _, Level::B7) => format!("B7 {}", self.value("B7_MoveSeconds")),
            (None, _, level) => format!("{level:?}"),
        };
        Opponent { level, rating: self.rating() }
    }

    /// The person's time at level B2, and the computer's.
    fn countdown(&self) -> [String; 2] {
        let time = self.options.time_control().unwrap_or_default().period(0).remaining;
        [self.person_time.unwrap_or(time), time].map(words::time)
    }

    fn rule(&self) -> String {
        let period = self.options.time_control().unwrap_or_default().period(0);
        match self.options.level() {
            Level::Off if self.has_clock => "as the clock allows".to_owned(),
            Level::Off => "a few seconds a move".to_owned(),
            Level::B1 => "it thinks until it is told to move".to_owned(),
            Level::B2 => format!("{} for the game", self.countdown().join(" against ")),
            Level::B3 => format!("time control {}", self.value("B3_TimeControl")),
            Level::B4 => format!("full width to depth {}", self.value("B4_Depth")),
            Level::B5 => format!("one pass at depth {}", self.value("B5_Depth")),
            Level::B6 => format!("mate in up to {}", self.value("B6_MateIn")),
            Level::B7 => format!("{} s a move", self.value("B7_MoveSeconds")),
            Level::Match => "as fast as you play".to_owned(),
            _ => {
                let minutes = period.remaining.as_secs() / 60;
                format!("{} moves in {minutes} minutes", period.moves_to_go.unwrap_or(0))
            }
        }
    }
}

impl fmt::Display for Pairing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (level, rule) = (self.options.level(), self.rule());
        match (self.rating(), self.persona) {
            (None, _) => return write!(f, "{level:?}, {rule}"),
            (Some(elo), None) => return write!(f, "{level:?}, {rule}, at about {elo} Elo"),
            (Some(elo), Some(Persona::Rated)) => write!(f, "{elo} Elo")?,
            (Some(elo), Some(persona)) => write!(f, "{}, about {elo} Elo", persona.name())?,
        }
        if level == Level::A1 { Ok(()) } else { write!(f, ", {rule}") }
    }
}
