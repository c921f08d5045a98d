//! From what the page asks for to the session's commands.

use std::time::Instant;

use reedswitch_chess::{Move, Position, excerpt};
use reedswitch_session::{
    ClockChoice, Command, LevelChoice, Preference, Sides, read_switch, words,
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Play, settings, tell};
use crate::board::pages::Pages;
use crate::board::{Answer, scene};

/// Texts are what `play` takes after the command of the same name.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::board) enum Request {
    /// In the position that the page saw as `fen`.
    Move {
        text: String,
        fen: String,
    },
    New {
        computer: String,
    },
    /// Each that is given, once all have been read.
    Terms {
        level: Option<String>,
        clock: Option<String>,
        practice: Option<String>,
    },
    Computer(String),
    Set {
        name: String,
        value: String,
    },
    /// To the position after this many plies.
    Goto(usize),
    Reset,
    Go,
    MoveNow,
    Next,
    Hint,
    Line,
    Eval,
    Undo,
    Redo,
    Pass,
    Pause,
    Draw,
    Resign,
    Book,
    Record,
}

fn read_sides(text: &str) -> Answer<Sides> {
    Sides::read(text).ok_or_else(|| format!("'{}' is not a side.", excerpt(text)))
}

impl Play {
    pub(in crate::board) fn obey(&mut self, request: Request, pages: &mut Pages) -> Answer<Value> {
        let command = match request {
            Request::Move { text, fen } => {
                self.session.may_move().map_err(|refusal| tell::explain(&refusal))?;
                scene::require_unchanged(self.session.position(), &fen)?;
                Command::Play(scene::read_move(self.session.position(), &text)?)
            }
            Request::New { computer } => {
                let sides = read_sides(&computer)?;
                self.replace_game(Command::NewGame(sides.person()), pages)?;
                Command::Seat(sides)
            }
            Request::Terms { level, clock, practice } => {
                return self.agree(level, clock, practice, pages).map(|()| Value::Null);
            }
            Request::Computer(sides) => Command::Seat(read_sides(&sides)?),
            Request::Set { name, value } => match Preference::named(&name) {
                Some(preference) => Command::Prefer(preference, value),
                None => Command::Set(settings::read(&name, &value)?),
            },
            Request::Goto(plies) => Command::GoTo(plies),
            Request::Reset => {
                return self.replace_game(Command::Reset, pages).map(|()| Value::Null);
            }
            Request::Go => Command::Go,
            Request::MoveNow => Command::MoveNow,
            Request::Next => Command::Next,
            Request::Hint => Command::Hint,
            Request::Line => Command::Line,
            Request::Eval => Command::Judge,
            Request::Undo => Command::Undo,
            Request::Redo => Command::Replay(1),
            Request::Pass => Command::Play(Move::NONE),
            Request::Pause => Command::Pause,
            Request::Draw => Command::OfferDraw,
            Request::Resign => Command::Resign,
            Request::Book => {
                let moves = self.session.book_moves();
                return Ok(json!(scene::book(self.session.position(), &moves, self.notation())));
            }
            Request::Record => {
                tell::relay(self.store.recall(&mut self.session, Instant::now()), pages);
                return Ok(super::show::record(self.session.record()));
            }
        };
        self.order(command, pages).map(|()| Value::Null)
    }

    fn agree(
        &mut self,
        level: Option<String>,
        clock: Option<String>,
        practice: Option<String>,
        pages: &mut Pages,
    ) -> Answer {
        let level = level.map(|text| text.parse::<LevelChoice>()).transpose()?;
        let clock = clock.map(|text| text.parse::<ClockChoice>()).transpose()?;
        let is_change = level.is_some() || clock.is_some() || practice.is_some();
        // It goes first because it alone may yet be refused.
        if let Some(name) = practice {
            self.practise(name, pages)?;
        }
        let commands = clock.map(Command::Clock).into_iter().chain(level.map(Command::Level));
        commands.into_iter().try_for_each(|command| self.order(command, pages))?;
        // The computer has opened under other terms, which would keep the game out of the rating.
        if is_change && self.is_fresh() && !self.session.game().moves().is_empty() {
            self.replace_game(Command::NewGame(self.session.sides().person()), pages)?;
        }
        Ok(())
    }

    fn practise(&mut self, name: String, pages: &mut Pages) -> Answer {
        let switch = read_switch(&name);
        self.order(switch.map_or(Command::PracticeOpening(name), Command::Practice), pages)?;
        if let Some(routes) = self.session.practised() {
            let line =
                words::spell_line(&Position::default(), &routes.main_line(), self.notation());
            pages.say(format!("Practising {}: {line}", routes.opening()));
        }
        Ok(())
    }
}
