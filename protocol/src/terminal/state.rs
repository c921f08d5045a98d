//! The file that `--resume` reads. `docs/playing.md` describes its format.

use std::fmt;
use std::time::Duration;

use reedswitch_chess::{Color, Game, Pgn, Position, excerpt};
use reedswitch_engine::Setting;

use super::obey::{read_color, read_sides};
use super::preferences::Preference;
use crate::input::first_word;
use crate::session::{Dial, Ending, LevelTime, Sides};

const MAGIC: &str = "reedswitch-state";
const VERSION: u32 = 1;
/// No level's clock has counted more moves than this.
const MOST_MOVES: u32 = 1 << 20;

/// All that it takes to go on with a game.
pub(super) struct State {
    /// It includes the plies that have been taken back.
    pub(super) game: Game,
    pub(super) taken_back: usize,
    pub(super) declared: Option<Ending>,
    pub(super) sides: Sides,
    pub(super) usual_sides: Sides,
    pub(super) is_paused: bool,
    pub(super) dials: [Dial; 2],
    pub(super) level_time: Option<LevelTime>,
    pub(super) person_time: Option<Duration>,
    pub(super) settings: Vec<Setting>,
    pub(super) preferences: Vec<(&'static str, &'static str)>,
    pub(super) tags: Vec<(String, String)>,
}

fn read_time(milliseconds: &str) -> Option<Duration> {
    /// About thirty years, so that no sum of times overflows.
    const LONGEST: u64 = 1 << 40;
    milliseconds.parse().ok().filter(|&time| time <= LONGEST).map(Duration::from_millis)
}

fn sides_word(sides: Sides) -> &'static str {
    match sides {
        Sides::Neither => "none",
        Sides::One(color) => ["white", "black"][color],
        Sides::Both => "both",
    }
}

impl State {
    pub(super) fn ending(&self) -> Option<Ending> {
        self.declared.or_else(|| Ending::on_the_board(&self.game))
    }

    pub(super) fn pgn(&self) -> Pgn {
        let mut pgn = Pgn::new(self.game.clone());
        pgn.tags.clone_from(&self.tags);
        if self.tags.is_empty() {
            pgn.set_tag("Event", "Casual game");
            pgn.set_tag("Date", chrono::Local::now().format("%Y.%m.%d").to_string());
            for color in Color::ALL {
                let player = if self.sides.has(color) { crate::NAME } else { "Player" };
                pgn.set_tag(&color.to_string(), player);
            }
        }
        if let Some(ending) = self.ending() {
            let is_on_time = matches!(ending, Ending::LostOnTime(_) | Ending::DrawnOnTime(_));
            pgn.result = ending.result();
            pgn.set_tag("Termination", if is_on_time { "time forfeit" } else { "normal" });
        }
        pgn
    }

    pub(super) fn read(text: &str) -> Result<Self, String> {
        let mut lines = text.trim_start_matches('\u{FEFF}').lines().map(str::trim).zip(1..);
        match lines.next().map(|(line, _)| first_word(line)) {
            Some((MAGIC, version)) if version.parse() == Ok(VERSION) => {}
            Some((MAGIC, version)) => {
                let version = excerpt(version);
                return Err(format!("it has version {version}, and this program reads {VERSION}"));
            }
            _ => return Err("it is not a saved game".to_owned()),
        }
        let mut state = Self::default();
        for (line, number) in lines {
            if line == "end" {
                return Ok(state);
            }
            let (key, value) = first_word(line);
            state.take(key, value).ok_or_else(|| format!("line {number} is damaged"))?;
        }
        Err("it is cut off".to_owned())
    }

    fn take(&mut self, key: &str, value: &str) -> Option<()> {
        let (first, rest) = first_word(value);
        match key {
            "start" => self.game = Game::new(Position::from_fen(value).ok()?),
            "moves" => value.split_whitespace().try_for_each(|text| self.replay(text))?,
            "taken-back" => {
                self.taken_back =
                    value.parse().ok().filter(|&plies| plies <= self.game.moves().len())?;
            }
            "computer" => (self.sides, self.usual_sides) = (read_sides(first)?, read_sides(rest)?),
            "paused" => self.is_paused = true,
            "resigned" => self.declared = Some(Ending::Resigned(read_color(value)?)),
            "agreed" => self.declared = Some(Ending::Agreed),
            "flag" => {
                self.declared = Some(Ending::on_time(read_color(value)?, self.game.position()));
            }
            "used" => self.dials[read_color(first)?].used = read_time(rest)?,
            "limit" => self.dials[read_color(first)?].limit = Some(read_time(rest)?),
            "level-clock" => {
                let moves_made = rest.parse().ok().filter(|&moves| moves <= MOST_MOVES)?;
                self.level_time = Some(LevelTime { remaining: read_time(first)?, moves_made });
            }
            "person-time" => self.person_time = Some(read_time(value)?),
            // A setting that another release lacks is no reason to lose the game.
            "option" => self.settings.extend(value.parse::<Setting>()),
            "set" => {
                let known = Preference::named(first);
                self.preferences.extend(known.and_then(|it| Some((it.name, it.read(rest).ok()?))));
            }
            "tag" => self.tags.push((first.to_owned(), rest.to_owned())),
            _ => return None,
        }
        Some(())
    }

    fn replay(&mut self, text: &str) -> Option<()> {
        if text == "0000" {
            return self.game.pass().then_some(());
        }
        self.game.play(self.game.position().parse_uci(text).ok()?);
        Some(())
    }
}

impl Default for State {
    fn default() -> Self {
        Self {
            game: Game::default(),
            taken_back: 0,
            declared: None,
            sides: Sides::One(Color::Black),
            usual_sides: Sides::One(Color::Black),
            is_paused: false,
            dials: [Dial::default(); 2],
            level_time: None,
            person_time: None,
            settings: Vec::new(),
            preferences: Vec::new(),
            tags: Vec::new(),
        }
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut line =
            |text: String| writeln!(f, "{}", text.replace(char::is_control, " ").trim_end());
        let start = &self.game.positions()[0];
        let moves: Vec<String> =
            self.game.moves().iter().map(|mv| mv.uci(start.needs_chess960())).collect();
        line(format!("{MAGIC} {VERSION}"))?;
        line(format!("start {}", start.fen()))?;
        line(format!("moves {}", moves.join(" ")))?;
        if self.taken_back > 0 {
            line(format!("taken-back {}", self.taken_back))?;
        }
        line(format!("computer {} {}", sides_word(self.sides), sides_word(self.usual_sides)))?;
        if self.is_paused {
            line("paused".to_owned())?;
        }
        let side = |color| sides_word(Sides::One(color));
        match self.declared {
            Some(Ending::Resigned(loser)) => line(format!("resigned {}", side(loser)))?,
            Some(Ending::Agreed) => line("agreed".to_owned())?,
            Some(Ending::LostOnTime(late) | Ending::DrawnOnTime(late)) => {
                line(format!("flag {}", side(late)))?;
            }
            _ => {}
        }
        for (color, Dial { used, limit }) in Color::ALL.into_iter().zip(self.dials) {
            line(format!("used {} {}", side(color), used.as_millis()))?;
            if let Some(limit) = limit {
                line(format!("limit {} {}", side(color), limit.as_millis()))?;
            }
        }
        if let Some(LevelTime { remaining, moves_made }) = self.level_time {
            line(format!("level-clock {} {moves_made}", remaining.as_millis()))?;
        }
        if let Some(time) = self.person_time {
            line(format!("person-time {}", time.as_millis()))?;
        }
        self.settings.iter().try_for_each(|setting| line(format!("option {setting}")))?;
        self.preferences
            .iter()
            .try_for_each(|(name, value)| line(format!("set {name} {value}")))?;
        self.tags.iter().try_for_each(|(name, value)| line(format!("tag {name} {value}")))?;
        line("end".to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every kind of line that version 1 has. It must open for as long as the program lives.
    const VERSION_1: &str = "reedswitch-state 1
start rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha - 0 1
moves b1h1 0000 e2e4
taken-back 1
computer white black
paused
resigned black
used white 1500
limit white 180000
used black 61000
limit black 300000
level-clock 178500 2
person-time 300000
option Level=B2
option Move Overhead=30
set notation long
tag White Ann Other
end
";

    #[test]
    fn version_1_opens_and_is_written_back_as_it_was() {
        let state = State::read(VERSION_1).unwrap();
        assert_eq!(state.game.position().epd(), "rk5r/pppppppp/8/8/4P3/8/PPPP1PPP/R4RK1 b ha -");
        assert_eq!(state.dials[Color::Black].left(), Some(Duration::from_secs(239)));
        assert_eq!(state.to_string(), VERSION_1);
        assert_eq!(State::read(&VERSION_1.replace('\n', "\r\n")).unwrap().to_string(), VERSION_1);
    }

    #[test]
    fn a_cut_damaged_or_newer_file_is_refused_with_the_cause() {
        let refusal = |text: &str| State::read(text).err().unwrap();
        (0..VERSION_1.len() - 1).for_each(|end| drop(refusal(&VERSION_1[..end])));
        assert_eq!(refusal(&VERSION_1.replace("e2e4", "e2e5")), "line 3 is damaged");
        assert!(refusal(&VERSION_1.replace("state 1", "state 2")).contains("version 2"));
    }
}
