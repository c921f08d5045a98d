//! The levels of the Fidelity Elite A/S, and the clocks that the timed ones keep.

mod clock;
mod time_control;

use std::time::Duration;

pub(crate) use clock::LevelClock;
pub use time_control::TimeControl;

use crate::Options;
use crate::options::choices;

choices! {
    /// How the engine thinks: see `docs/levels.md`.
    pub Level { Off, A1, A2, A3, A4, A5, A6, A7, A8, B1, B2, B3, B4, B5, B6, B7, Match }
}

impl Options {
    /// The time for each move, at level B7.
    pub fn move_time(&self) -> Option<Duration> {
        (self.level == Level::B7).then_some(self.b7_move_time)
    }

    /// The control that the level plays to: an A level's, B2's or B3's.
    pub fn time_control(&self) -> Option<TimeControl> {
        let repeating =
            |moves, minutes| TimeControl::single(Some(moves), Duration::from_mins(minutes));
        Some(match self.level {
            Level::A1 => repeating(60, 5),
            Level::A2 => repeating(60, 15),
            Level::A3 => repeating(60, 30),
            Level::A4 => repeating(60, 60),
            Level::A5 => repeating(30, 60),
            Level::A6 => repeating(40, 120),
            Level::A7 => repeating(40, 150),
            Level::A8 => repeating(30, 180),
            Level::B2 => TimeControl::single(None, self.b2_game_time),
            Level::B3 => self.b3_time_control.clone(),
            _ => return None,
        })
    }
}
