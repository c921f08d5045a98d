//! Who plays which side.

use std::fmt;
use std::time::Instant;

use reedswitch_chess::{Color, Game};

use crate::{Mode, Refusal, Session, Thinker};

/// The sides that the engine plays. It displays as [`read`](Self::read) takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    /// It referees.
    Neither,
    /// It plays against someone.
    One(Color),
    /// It plays itself.
    Both,
}

/// `white`, `black`, `w` or `b`, in any letter case.
pub fn read_color(text: &str) -> Option<Color> {
    match text.to_ascii_lowercase().as_str() {
        "white" | "w" => Some(Color::White),
        "black" | "b" => Some(Color::Black),
        _ => None,
    }
}

impl Sides {
    /// A colour, `both` or `none`, in any letter case.
    pub fn read(text: &str) -> Option<Self> {
        match text.to_ascii_lowercase().as_str() {
            "both" => Some(Self::Both),
            "none" => Some(Self::Neither),
            other => read_color(other).map(Self::One),
        }
    }

    /// Whether the engine plays this side.
    pub fn has(self, color: Color) -> bool {
        self == Self::Both || self == Self::One(color)
    }

    /// The side of the engine's opponent, if it has one.
    pub fn person(self) -> Option<Color> {
        if let Self::One(computer) = self { Some(!computer) } else { None }
    }
}

impl Default for Sides {
    /// Black.
    fn default() -> Self {
        Self::One(Color::Black)
    }
}

impl fmt::Display for Sides {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match *self {
            Self::Neither => "none",
            Self::One(color) => ["white", "black"][color],
            Self::Both => "both",
        })
    }
}

impl<T: Thinker> Session<T> {
    pub(crate) fn set_sides(&mut self, sides: Sides) {
        self.abandon_search();
        self.sides = sides;
    }

    pub(crate) fn set_mode(&mut self, mode: Mode) {
        self.abandon_search();
        self.mode = mode;
    }

    pub(crate) fn end_pause(&mut self) {
        if self.mode == Mode::Paused {
            self.mode = Mode::Playing;
        }
    }

    pub(crate) fn seat(&mut self, sides: Sides, now: Instant) {
        self.usual_sides = sides;
        self.set_sides(sides);
        self.end_pause();
        self.turn_board();
        if self.game.moves().is_empty() {
            self.wind_clocks(now);
        }
    }

    pub(crate) fn go(&mut self, now: Instant) -> Result<(), Refusal> {
        self.require_play()?;
        if !self.is_arbiter() {
            (self.declared, self.is_announced, self.must_move) = (None, false, true);
            self.take_the_move();
        } else if self.is_thinking() {
            self.move_now(now);
        } else if self.sides == Sides::Both {
            self.set_mode(Mode::Playing);
        } else {
            self.take_the_move();
            // Before the first move this is a choice of colour, and the person's time goes along.
            if self.game == Game::default() {
                self.turn_board();
                self.wind_clocks(now);
            }
        }
        Ok(())
    }

    /// Gives the engine the side to move, and only that.
    pub(crate) fn take_the_move(&mut self) {
        self.set_sides(Sides::One(self.position().turn()));
        self.set_mode(Mode::Playing);
    }
}
