//! The two clocks beside the board, and the reading of the one that a level keeps for itself.

use std::time::{Duration, Instant};

use reedswitch_chess::{Color, Game};
use reedswitch_engine::{Clock, Level, Setting, TimeControl};

use crate::{ClockChoice, Ending, Event, Mode, Refusal, Session, Thinker};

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

/// Where a side stands in its time control.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub(crate) control: TimeControl,
    pub(crate) period: usize,
    /// The number of the side's moves in the game that ends this period, unless it is the last.
    /// It is no countdown, so that a move which is taken back is not counted twice.
    pub(crate) ends_at: Option<usize>,
}

impl Schedule {
    /// From the start of a period, after this many of the side's moves.
    fn new(control: TimeControl, period: usize, moves_made: usize) -> Self {
        let ends_at = control.period(period).moves_to_go.map(|moves| moves_made + moves as usize);
        Self { control, period, ends_at }
    }
}

fn moves_made(color: Color, game: &Game) -> usize {
    usize::midpoint(game.moves().len(), usize::from(game.positions()[0].turn() == color))
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Clocks {
    /// Without the time of the move being thought about.
    dials: [Dial; 2],
    running: Option<(Color, Instant)>,
    pub(crate) schedules: [Option<Schedule>; 2],
    /// None until the engine has moved at a level with a time control.
    pub(crate) level: Option<LevelTime>,
}

impl Clocks {
    /// Clocks that stand at these readings.
    pub(crate) fn new(
        dials: [Dial; 2],
        schedules: [Option<Schedule>; 2],
        level: Option<LevelTime>,
    ) -> Self {
        Self { dials, running: None, schedules, level }
    }

    /// A side's clock as the engine is told it, if it counts down.
    pub(crate) fn reading(&self, color: Color, game: &Game, now: Instant) -> Option<Clock> {
        let (remaining, schedule) = (self.dial(color, now).left()?, self.schedules[color].as_ref());
        let increment = schedule.map(|it| it.control.period(it.period).increment);
        let to_go = |end: usize| end.saturating_sub(moves_made(color, game)).max(1) as u32;
        let moves_to_go = schedule.and_then(|it| it.ends_at).map(to_go);
        Some(Clock { remaining, increment: increment.unwrap_or_default(), moves_to_go })
    }

    /// A side has made the game's last move, and gets its increment and perhaps its next period.
    pub(crate) fn press(&mut self, color: Color, game: &Game) {
        let (Some(schedule), Some(limit)) =
            (&mut self.schedules[color], &mut self.dials[color].limit)
        else {
            return;
        };
        *limit += schedule.control.period(schedule.period).increment;
        let made = moves_made(color, game);
        if schedule.ends_at.is_some_and(|end| made >= end) {
            *schedule = Schedule::new(schedule.control.clone(), schedule.period + 1, made);
            *limit += schedule.control.period(schedule.period).remaining;
        }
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

    /// Starts a side on a time control from now on, or gives it as long as it likes.
    fn wind(&mut self, color: Color, control: Option<TimeControl>, game: &Game, now: Instant) {
        let time = control.as_ref().map(|control| control.period(0).remaining);
        self.dials[color].limit = time.map(|time| self.dial(color, now).used + time);
        self.schedules[color] = control.map(|it| Schedule::new(it, 0, moves_made(color, game)));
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

    /// The clock that was chosen, which is off at level B2.
    pub fn clock(&self) -> ClockChoice {
        ClockChoice(self.clock.clone())
    }

    /// The time controls for a game, by `clock` or by level B2: the person's, and the computer's.
    pub fn time_controls(&self) -> Option<[TimeControl; 2]> {
        let countdown = || Some(self.countdown()?.map(|time| TimeControl::single(None, time)));
        self.clock.clone().or_else(countdown)
    }

    /// The moves that a side has to make before it gets more time, if it will.
    pub fn moves_to_control(&self, color: Color, now: Instant) -> Option<u32> {
        self.clocks.reading(color, &self.game, now)?.moves_to_go
    }

    pub(crate) fn choose_clock(
        &mut self,
        choice: ClockChoice,
        now: Instant,
    ) -> Result<(), Refusal> {
        // B2 is nothing but a clock.
        if self.options.level() == Level::B2 {
            let level = if choice.0.is_some() { Level::Off } else { Level::A1 };
            self.set(&Setting::level(level), now)?;
        }
        self.abandon_search();
        self.clock = choice.0;
        self.wind_clocks(now);
        Ok(())
    }

    /// Gives each side its time from now on. With two people or none, White has the person's.
    pub(crate) fn wind_clocks(&mut self, now: Instant) {
        let person = self.sides.person().unwrap_or(Color::White);
        let [theirs, ours] = self.time_controls().map_or([None, None], |both| both.map(Some));
        if self.is_counting_down() && !self.game.moves().is_empty() {
            self.card.note_help();
        }
        self.clocks.wind(person, theirs, &self.game, now);
        self.clocks.wind(!person, ours, &self.game, now);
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
                self.clocks.dials[color].limit = None;
                self.events.push(Event::FlagRaised(color));
                if let Some([_, remaining]) = self.countdown().filter(|_| self.sides.has(color)) {
                    self.clocks.level = Some(LevelTime { remaining, moves_made: 0 });
                }
            }
        }
    }
}
