//! The two clocks beside the board, and the reading of the one that a level keeps for itself.

use std::time::{Duration, Instant};

use reedswitch_chess::Color;
use reedswitch_engine::Level;

use crate::{Ending, Event, Mode, Session, Thinker};

/// One side's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dial {
    /// The time that it has run.
    pub used: Duration,
    /// The time used at which its flag falls, if it counts down.
    pub limit: Option<Duration>,
}

impl Dial {
    /// The time until its flag falls, if it counts down.
    pub fn left(self) -> Option<Duration> {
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

    pub(crate) fn dial(&self, color: Color, now: Instant) -> Dial {
        let dial = self.dials[color];
        Dial { used: dial.used + self.this_move(color, now).unwrap_or_default(), ..dial }
    }

    pub(crate) fn this_move(&self, color: Color, now: Instant) -> Option<Duration> {
        let (_, since) = self.running.filter(|&(side, _)| side == color)?;
        Some(now.saturating_duration_since(since))
    }

    pub(crate) fn flag_falls_at(&self) -> Option<Instant> {
        let (side, since) = self.running?;
        since.checked_add(self.dials[side].left()?)
    }

    fn is_flag_down(&self, color: Color, now: Instant) -> bool {
        self.dial(color, now).left().is_some_and(|left| left.is_zero())
    }

    /// Gives a side this much time from now on, or as much as it likes.
    fn count_down(&mut self, color: Color, time: Option<Duration>, now: Instant) {
        self.dials[color].limit = time.map(|time| self.dial(color, now).used + time);
    }

    /// Lets one side's clock run, or neither.
    pub(crate) fn run(&mut self, side: Option<Color>, now: Instant) {
        if side != self.running.map(|(side, _)| side) {
            self.dials = Color::ALL.map(|color| self.dial(color, now));
            self.running = side.map(|side| (side, now));
        }
    }
}

impl<T: Thinker> Session<T> {
    /// The times for a game at level B2: the person's, and the computer's.
    pub fn countdown(&self) -> Option<[Duration; 2]> {
        let is_countdown = self.is_arbiter() && self.options.level() == Level::B2;
        let time = self.options.time_control().filter(|_| is_countdown)?.period(0).remaining;
        Some([self.person_time.unwrap_or(time), time])
    }

    /// Whether a clock is running towards the fall of its flag.
    pub fn is_counting_down(&self) -> bool {
        self.clocks.flag_falls_at().is_some()
    }

    /// Gives each side the level's time from now on. With two people or none, White has the
    /// person's.
    pub(crate) fn wind_clocks(&mut self, now: Instant) {
        let (person, times) = (self.sides.person().unwrap_or(Color::White), self.countdown());
        self.clocks.count_down(person, times.map(|[theirs, _]| theirs), now);
        self.clocks.count_down(!person, times.map(|[_, ours]| ours), now);
    }

    pub(crate) fn run_clock(&mut self, now: Instant) {
        let is_live = self.mode == Mode::Playing && !self.is_held && self.ending().is_none();
        // As at a real board, a person's clock does not run before the first move.
        let has_begun = !self.game.moves().is_empty() || self.is_engine_to_move();
        self.clocks.run((is_live && has_begun).then(|| self.position().turn()), now);
    }

    /// Ends the game if a countdown has run out.
    pub(crate) fn check_flag(&mut self, now: Instant) {
        let turn = self.position().turn();
        if self.clocks.is_flag_down(turn, now) && self.ending().is_none() {
            self.declare(Ending::on_time(turn, self.position()));
        }
    }

    /// A game that goes on after a flag has fallen does so without that side's countdown. Any time
    /// given instead would be made up, and the least would only have the flag fall again.
    pub(crate) fn raise_flags(&mut self, now: Instant) {
        for color in Color::ALL {
            if self.clocks.is_flag_down(color, now) {
                self.clocks.count_down(color, None, now);
                self.events.push(Event::FlagRaised(color));
                if let Some([_, remaining]) = self.countdown().filter(|_| self.sides.has(color)) {
                    self.clocks.level = Some(LevelTime { remaining, moves_made: 0 });
                }
            }
        }
    }
}
