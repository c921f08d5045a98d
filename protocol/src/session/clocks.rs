//! The two clocks beside the board, and the reading of the one that a level keeps for itself.

use std::time::{Duration, Instant};

use reedswitch_chess::Color;

/// One side's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dial {
    pub(crate) used: Duration,
    /// The time used at which its flag falls, if it counts down.
    pub(crate) limit: Option<Duration>,
}

impl Dial {
    pub(crate) fn left(self) -> Option<Duration> {
        self.limit.map(|limit| limit.saturating_sub(self.used))
    }
}

/// The level's clock after the engine's last move. It is put back before each search, so that one
/// which is abandoned costs nothing, and it is what a saved game keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LevelTime {
    pub(crate) remaining: Duration,
    pub(crate) moves_made: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clocks {
    /// Without the time of the move being thought about.
    dials: [Dial; 2],
    running: Option<(Color, Instant)>,
    /// None until the engine has moved at a level with a time control.
    pub(crate) level: Option<LevelTime>,
}

impl Clocks {
    /// Clocks that stand at these readings.
    pub(crate) fn new(dials: [Dial; 2], level: Option<LevelTime>) -> Self {
        Self { dials, running: None, level }
    }

    /// A side's clock as it reads now.
    pub(crate) fn dial(&self, color: Color) -> Dial {
        let dial = self.dials[color];
        Dial { used: dial.used + self.this_move(color).unwrap_or_default(), ..dial }
    }

    /// How long a side's clock has been running, if it is.
    pub(crate) fn this_move(&self, color: Color) -> Option<Duration> {
        self.running.filter(|&(side, _)| side == color).map(|(_, since)| since.elapsed())
    }

    /// Gives a side this much time from now on, or as much as it likes.
    pub(crate) fn count_down(&mut self, color: Color, time: Option<Duration>) {
        self.dials[color].limit = time.map(|time| self.dial(color).used + time);
    }

    /// Lets one side's clock run, or neither.
    pub(super) fn run(&mut self, side: Option<Color>) {
        if side != self.running.map(|(side, _)| side) {
            self.dials = Color::ALL.map(|color| self.dial(color));
            self.running = side.map(|side| (side, Instant::now()));
        }
    }
}
