//! The saved game. `docs/authors/session.md` describes its format.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use reedswitch_base::dialogue::first_word;
use reedswitch_chess::{Color, Game, GameTree, Position, excerpt};
use reedswitch_engine::{Options, Setting, TimeControl};

use crate::clocks::{LevelTime, Schedule};
use crate::level::{EASY_ELO, Persona};
use crate::scorecard::Scorecard;
use crate::{Dial, Ending, Preferences, Sides, read_color};

const MAGIC: &str = "reedswitch-state";
/// Version 1 has `tag` lines where this has `pgn`, and no `persona`.
const VERSION: u32 = 2;
/// No level's clock has counted more moves than this.
const MOST_MOVES: u32 = 1 << 20;

/// All that it takes to go on with a game. It displays and parses as the file `game.state`.
#[derive(Clone, Debug, Default)]
pub struct State {
    /// It includes the plies that have been taken back.
    pub(crate) game: Game,
    pub(crate) taken_back: usize,
    pub(crate) loaded: Option<Arc<GameTree>>,
    /// It follows the last of them too.
    pub(crate) declared: Option<Ending>,
    pub(crate) card: Scorecard,
    pub(crate) sides: Sides,
    pub(crate) usual_sides: Sides,
    pub(crate) is_paused: bool,
    pub(crate) dials: [Dial; 2],
    pub(crate) level_time: Option<LevelTime>,
    pub(crate) person_time: Option<Duration>,
    pub(crate) clock: Option<[TimeControl; 2]>,
    pub(crate) schedules: [Option<Schedule>; 2],
    pub(crate) persona: Option<Persona>,
    pub(crate) opening: Option<String>,
    pub(crate) settings: Vec<Setting>,
    pub(crate) preferences: Preferences,
}

impl State {
    /// The game, with the moves that have been taken back and could be replayed.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Why that game is over, if it is.
    pub fn ending(&self) -> Option<Ending> {
        self.declared.or_else(|| Ending::on_the_board(&self.game))
    }

    /// Whether a person could miss it: it is more than the standard position.
    pub fn is_worth_keeping(&self) -> bool {
        self.game != Game::default()
    }

    /// The same, less the moves that have been taken back.
    pub fn on_the_board(mut self) -> Self {
        for _ in 0..std::mem::take(&mut self.taken_back) {
            self.game.undo();
            self.declared = None;
        }
        self
    }

    pub(crate) fn options(&self) -> Options {
        let mut options = Options::new();
        self.settings.iter().for_each(|setting| options.apply(setting));
        options
    }
}

fn read_time(milliseconds: &str) -> Option<Duration> {
    /// About thirty years, so that no sum of times overflows.
    const LONGEST: u64 = 1 << 40;
    milliseconds.parse().ok().filter(|&time| time <= LONGEST).map(Duration::from_millis)
}

fn read_schedule(text: &str) -> Option<Schedule> {
    let count = |text: &str| text.parse().ok().filter(|&count| count <= usize::MAX / 2);
    let (control, rest) = first_word(text);
    let (period, end) = first_word(rest);
    let ends_at = if end.is_empty() { None } else { Some(count(end)?) };
    Some(Schedule { control: control.parse().ok()?, period: count(period)?, ends_at })
}

/// A state as far as it has been read.
#[derive(Default)]
struct Reading {
    state: State,
    tags: Vec<(String, String)>,
    pgn: String,
}

impl FromStr for State {
    /// The cause, for the user.
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut lines = text.trim_start_matches('\u{FEFF}').lines().zip(1..);
        let Some((MAGIC, version)) = lines.next().map(|(line, _)| first_word(line.trim())) else {
            return Err("it is not a saved game".to_owned());
        };
        let Ok(version @ 1..=VERSION) = version.parse() else {
            let version = excerpt(version);
            return Err(format!(
                "it has version {version}, and this program reads up to {VERSION}"
            ));
        };
        let mut reading = Reading::default();
        for (line, number) in lines {
            match first_word(line.trim()) {
                ("end", "") => return reading.finish(version),
                // The spaces in a comment are its author's.
                ("pgn", _) => reading.pgn.extend([line.strip_prefix("pgn ").unwrap_or(""), "\n"]),
                (key, value) => {
                    reading.take(key, value).ok_or_else(|| format!("line {number} is damaged"))?;
                }
            }
        }
        Err("it is cut off".to_owned())
    }
}

impl Reading {
    fn take(&mut self, key: &str, value: &str) -> Option<()> {
        let (state, (first, rest)) = (&mut self.state, first_word(value));
        match key {
            "start" => state.game = Game::new(Position::from_fen(value).ok()?),
            "moves" => {
                value.split_whitespace().try_for_each(|text| replay(&mut state.game, text))?;
            }
            "taken-back" => {
                state.taken_back =
                    value.parse().ok().filter(|&plies| plies <= state.game.moves().len())?;
            }
            "computer" => {
                (state.sides, state.usual_sides) = (Sides::read(first)?, Sides::read(rest)?);
            }
            "paused" => state.is_paused = true,
            "resigned" => state.declared = Some(Ending::Resigned(read_color(value)?)),
            "agreed" => state.declared = Some(Ending::Agreed),
            "flag" => {
                state.declared = Some(Ending::on_time(read_color(value)?, state.game.position()));
            }
            "used" => state.dials[read_color(first)?].used = read_time(rest)?,
            "limit" => state.dials[read_color(first)?].limit = Some(read_time(rest)?),
            "level-clock" => {
                let moves_made = rest.parse().ok().filter(|&moves| moves <= MOST_MOVES)?;
                state.level_time = Some(LevelTime { remaining: read_time(first)?, moves_made });
            }
            "person-time" => state.person_time = Some(read_time(value)?),
            // A setting that another release lacks is no reason to lose the game.
            "option" => state.settings.extend(value.parse::<Setting>()),
            "set" => state.preferences.restore(first, rest),
            "persona" => state.persona = Some(Persona::named(value)?),
            "clock" => state.clock = Some([first.parse().ok()?, rest.parse().ok()?]),
            "period" => state.schedules[read_color(first)?] = Some(read_schedule(rest)?),
            "opening" => state.opening = Some(value.to_owned()),
            "card" => state.card.read_line(value)?,
            "tag" => self.tags.push((first.to_owned(), rest.to_owned())),
            _ => return None,
        }
        Some(())
    }

    fn finish(self, version: u32) -> Result<State, String> {
        let Self { mut state, tags, pgn } = self;
        if version == 1 && state.options().elo_limit() == Some(EASY_ELO) {
            state.persona = Some(Persona::Easy);
        }
        if !pgn.is_empty() {
            let damaged = |cause| format!("its PGN is damaged: {cause}");
            state.loaded = Some(Arc::new(pgn.parse().map_err(damaged)?));
        } else if !tags.is_empty() {
            let mut tree = GameTree::new(state.game.positions()[0]);
            tree.tags = tags;
            // Version 1 does not say whether the moves are still those of the tags' result.
            tree.set_main_line(state.game.moves());
            state.loaded = Some(Arc::new(tree));
        }
        Ok(state)
    }
}

fn replay(game: &mut Game, text: &str) -> Option<()> {
    if text == "0000" {
        return game.pass().then_some(());
    }
    game.play(game.position().parse_uci(text).ok()?);
    Some(())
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
        line(format!("computer {} {}", self.sides, self.usual_sides))?;
        if self.is_paused {
            line("paused".to_owned())?;
        }
        let side = Sides::One;
        match self.declared {
            Some(Ending::Resigned(loser)) => line(format!("resigned {}", side(loser)))?,
            Some(Ending::Agreed) => line("agreed".to_owned())?,
            Some(Ending::LostOnTime(late) | Ending::DrawnOnTime { late, .. }) => {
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
        if let Some([person, computer]) = &self.clock {
            line(format!("clock {person} {computer}"))?;
        }
        for (color, schedule) in Color::ALL.into_iter().zip(&self.schedules) {
            if let Some(Schedule { control, period, ends_at }) = schedule {
                let end = ends_at.map(|end| end.to_string()).unwrap_or_default();
                line(format!("period {} {control} {period} {end}", side(color)))?;
            }
        }
        self.persona.iter().try_for_each(|it| line(format!("persona {}", it.name())))?;
        self.opening.iter().try_for_each(|name| line(format!("opening {name}")))?;
        self.card.lines().try_for_each(|text| line(format!("card {text}")))?;
        self.settings.iter().try_for_each(|setting| line(format!("option {setting}")))?;
        self.preferences
            .iter()
            .try_for_each(|(name, value)| line(format!("set {name} {value}")))?;
        let pgn = self.loaded.as_ref().map(ToString::to_string).unwrap_or_default();
        pgn.trim_end().lines().try_for_each(|row| writeln!(f, "pgn {row}"))?;
        writeln!(f, "end")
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

    fn read(text: &str) -> State {
        text.parse().unwrap()
    }

    #[test]
    fn version_1_opens_whole_and_so_does_what_it_is_written_back_as() {
        let state = read(VERSION_1);
        assert_eq!(state.game.position().epd(), "rk5r/pppppppp/8/8/4P3/8/PPPP1PPP/R4RK1 b ha -");
        assert_eq!(state.dials[Color::Black].left(), Some(Duration::from_secs(239)));
        let written = state.to_string();
        let is_common = |line: &&str| !["tag", "pgn", MAGIC].contains(&first_word(line).0);
        assert!(written.lines().filter(is_common).eq(VERSION_1.lines().filter(is_common)));
        assert_eq!(read(&written).pgn("?").tag("White"), Some("Ann Other"));
        assert_eq!(read(&written).to_string(), written);
        assert_eq!(read(&VERSION_1.replace('\n', "\r\n")).to_string(), written);
    }

    #[test]
    fn in_version_1_a_limit_of_800_is_the_easy_level() {
        let limited = VERSION_1.replace("Level=B2", "UCI_Elo=800\noption UCI_LimitStrength=true");
        let is_easy = |text: &str| read(text).persona == Some(Persona::Easy);
        assert!(is_easy(&limited) && is_easy(&read(&limited).to_string()));
        assert!(!is_easy(VERSION_1) && !is_easy(&limited.replace("state 1", "state 2")));
    }

    #[test]
    fn a_cut_damaged_or_newer_file_is_refused_with_the_cause() {
        let refusal = |text: &str| text.parse::<State>().unwrap_err();
        (0..VERSION_1.len() - 1).for_each(|end| drop(refusal(&VERSION_1[..end])));
        assert_eq!(refusal(&VERSION_1.replace("e2e4", "e2e5")), "line 3 is damaged");
        assert!(refusal(&VERSION_1.replace("state 1", "state 3")).contains("version 3"));
        assert!(refusal(&VERSION_1.replace("tag White", "pgn 1. e5")).contains("PGN is damaged"));
    }
}
