//! A person's results, and the rating that follows from them. `docs/authors/session.md` describes
//! the file.

use std::f64::consts::{LN_10, PI};
use std::fmt;

use reedswitch_base::dialogue::first_word;
use reedswitch_chess::Color;

use crate::{Sides, read_color};

const MAGIC: &str = "reedswitch-record";
const VERSION: u32 = 1;
const RESULTS: [&str; 3] = ["win", "draw", "loss"];

/// The level that a game was played against.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Opponent {
    /// As `level` takes it.
    pub(crate) level: String,
    pub(crate) rating: Option<u32>,
}

impl Opponent {
    pub(crate) fn read(text: &str) -> Option<Self> {
        let (rating, level) = first_word(text);
        let rating = if rating == "-" { None } else { Some(rating.parse::<u16>().ok()?.into()) };
        let is_name = !level.is_empty() && level.chars().all(|c| c.is_ascii_graphic() || c == ' ');
        is_name.then(|| Self { level: level.to_owned(), rating })
    }
}

impl fmt::Display for Opponent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.rating {
            Some(rating) => write!(f, "{rating} {}", self.level),
            None => write!(f, "- {}", self.level),
        }
    }
}

/// One finished game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The same in every program that plays on with the game, so that it counts once.
    pub(crate) id: u64,
    pub(crate) date: String,
    pub(crate) person: Color,
    /// An index into [`RESULTS`].
    pub(crate) result: usize,
    pub(crate) is_apart: bool,
    pub(crate) opponent: Opponent,
}

impl Entry {
    /// Whether it moves the rating: a game without help, against a level that has a rating.
    pub fn is_rated(&self) -> bool {
        !self.is_apart && self.opponent.rating.is_some()
    }

    fn read(line: &str) -> Option<Self> {
        let ["game", id, date, person, result, help, opponent] =
            line.splitn(7, ' ').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Some(Self {
            id: u64::from_str_radix(id, 16).ok()?,
            date: date.to_owned(),
            person: read_color(person)?,
            result: RESULTS.iter().position(|&known| known == result)?,
            is_apart: ["unaided", "apart"].iter().position(|&known| known == help)? == 1,
            opponent: Opponent::read(opponent)?,
        })
    }
}

/// A person's strength on the scale of `UCI_Elo`. It displays as `1480 +/- 220`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "Glicko")]
#[non_exhaustive]
pub struct Rating {
    /// The best estimate.
    pub value: f64,
    /// Its standard deviation.
    pub deviation: f64,
    /// The games that it rests on.
    pub games: usize,
}

impl Rating {
    const UNKNOWN: Self = Self { value: 1500.0, deviation: 350.0, games: 0 };
    /// How far a person's strength may move from one game to the next.
    const DRIFT: f64 = 15.0;
    /// How far a level may be from its nominal rating.
    const LEVEL_DEVIATION: f64 = 50.0;

    /// Half the width of its 95% interval.
    pub fn uncertainty(self) -> f64 {
        1.96 * self.deviation
    }

    /// Glickman's update for one game.
    fn after(self, opponent: f64, points: f64) -> Self {
        const Q: f64 = LN_10 / 400.0;
        let slope = Q / (1.0 + 3.0 * (Q * Self::LEVEL_DEVIATION / PI).powi(2)).sqrt();
        let expected = 1.0 / (1.0 + (slope * (opponent - self.value)).exp());
        let known = 1.0 / (self.deviation.powi(2) + Self::DRIFT.powi(2));
        let variance = 1.0 / (known + slope.powi(2) * expected * (1.0 - expected));
        let value = self.value + variance * slope * (points - expected);
        Self { value, deviation: variance.sqrt(), games: self.games + 1 }
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.0} +/- {:.0}", self.value, self.uncertainty())
    }
}

/// A person's results at one level.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// As `level` takes it.
    pub level: String,
    /// Wins, draws and losses.
    pub results: [usize; 3],
}

/// Why a text is not a sound record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RecordFault {
    /// It has this later version, and is not ours to change.
    Newer(u32),
    /// Some of it cannot be read.
    Damaged {
        /// For the user.
        cause: String,
        /// The games that can.
        rest: Record,
    },
}

/// Every game that a person has finished. It displays as the file `record`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record(Vec<Entry>);

impl Record {
    /// Reads what it displays as.
    pub fn read(text: &str) -> Result<Self, RecordFault> {
        let lines = text.trim_start_matches('\u{FEFF}').lines().map(str::trim).zip(1..);
        let lines: Vec<(&str, usize)> = lines.filter(|(line, _)| !line.is_empty()).collect();
        let heading = lines.first().and_then(|(line, _)| line.strip_prefix(MAGIC));
        let rest = Self(lines.iter().filter_map(|(line, _)| Entry::read(line)).collect());
        let cause = match (heading.and_then(|version| version.trim().parse().ok()), &lines[..]) {
            (Some(version), _) if version > VERSION => return Err(RecordFault::Newer(version)),
            (Some(VERSION), [_, games @ .., ("end", _)]) => {
                match games.iter().find(|(line, _)| Entry::read(line).is_none()) {
                    Some((_, number)) => format!("line {number} is damaged"),
                    None => return Ok(rest),
                }
            }
            (Some(VERSION), _) => "its end is cut off or damaged".to_owned(),
            _ => "its first line is missing or damaged".to_owned(),
        };
        Err(RecordFault::Damaged { cause, rest })
    }

    /// Adds a game unless it is there already. `today` is in PGN's form, such as `1989.10.31`.
    pub fn add(&mut self, entry: &Entry, today: &str) {
        if self.0.iter().all(|known| known.id != entry.id) {
            self.0.push(Entry { date: today.to_owned(), ..entry.clone() });
        }
    }

    /// The number of its games.
    pub fn games(&self) -> usize {
        self.0.len()
    }

    /// The rating by all its [rated](Entry::is_rated) games.
    pub fn rating(&self) -> Rating {
        let unaided = self.0.iter().filter(|entry| !entry.is_apart);
        let rated = unaided.filter_map(|entry| Some((entry.opponent.rating?, entry.result)));
        rated.fold(Rating::UNKNOWN, |rating, (opponent, result)| {
            rating.after(opponent.into(), [1.0, 0.5, 0.0][result])
        })
    }

    /// The results by level, the weakest first: of the games that are listed apart because of hints,
    /// take-backs and the like, or of the others.
    pub fn tallies(&self, apart: bool) -> Vec<Tally> {
        let mut entries: Vec<&Entry> = self.0.iter().filter(|it| it.is_apart == apart).collect();
        entries.sort_by_key(|it| (it.opponent.rating.unwrap_or(u32::MAX), &it.opponent.level));
        let mut tallies: Vec<Tally> = Vec::new();
        for Entry { opponent: Opponent { level, .. }, result, .. } in entries {
            let index = tallies.iter().position(|it| it.level == *level).unwrap_or_else(|| {
                tallies.push(Tally { level: level.clone(), results: [0; 3] });
                tallies.len() - 1
            });
            tallies[index].results[*result] += 1;
        }
        tallies
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{MAGIC} {VERSION}")?;
        for Entry { id, date, person, result, is_apart, opponent } in &self.0 {
            let (person, result) = (Sides::One(*person), RESULTS[*result]);
            let help = if *is_apart { "apart" } else { "unaided" };
            writeln!(f, "game {id:016x} {date} {person} {result} {help} {opponent}")?;
        }
        writeln!(f, "end")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It must open for as long as the program lives.
    const VERSION_1: &str = "reedswitch-record 1
game 00000000000000a1 2026.12.01 white win unaided 1500 auto
game 00000000000000a2 2026.12.01 black loss unaided - B4 6
game 00000000000000a3 2026.12.02 white draw apart 800 easy
end
";

    #[test]
    fn version_1_opens_whole_however_an_editor_saved_it() {
        let record = Record::read(&format!("\u{FEFF}{}", VERSION_1.replace('\n', " \r\n\r\n")));
        let record = record.unwrap();
        assert_eq!(record.to_string(), VERSION_1);
        assert_eq!(record.rating().to_string(), "1675 +/- 487");
        assert_eq!(record.tallies(false)[1], Tally { level: "B4 6".into(), results: [0, 0, 1] });
    }

    #[test]
    fn damage_is_named_and_costs_only_its_own_lines() {
        let fault = |text: &str| Record::read(text).unwrap_err();
        (0..VERSION_1.len() - 1).for_each(|end| drop(fault(&VERSION_1[..end])));
        let RecordFault::Damaged { cause, rest } = fault(&VERSION_1.replace("loss", "l0ss")) else {
            panic!()
        };
        assert_eq!((cause.as_str(), rest.games()), ("line 3 is damaged", 2));
        assert_eq!(fault(&VERSION_1.replace("record 1", "record 2")), RecordFault::Newer(2));
    }

    #[test]
    fn three_points_in_four_settle_191_above_the_opponent() {
        let results = [1.0, 0.5].into_iter().cycle().take(200);
        let rating = results.fold(Rating::UNKNOWN, |rating, points| rating.after(900.0, points));
        assert!((rating.value - 1091.0).abs() < 10.0 && rating.deviation < 80.0, "{rating:?}");
    }
}
