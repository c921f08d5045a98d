//! Asking the engine, which owns the options, and keeping its answer.

use std::time::Instant;

use reedswitch_chess::Move;
use reedswitch_engine::{Engine, Level, Options, Setting};

use crate::{Event, Refusal, Session, Thinker};

impl<T: Thinker> Session<T> {
    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The book's moves in this position with their weights, the heaviest first. A search that is
    /// under way starts anew.
    pub fn book_moves(&mut self) -> Vec<(Move, u32)> {
        let game = self.game.clone();
        self.ask(move |engine| engine.book_moves(&game)).unwrap_or_default()
    }

    pub(crate) fn set(&mut self, setting: &Setting, now: Instant) -> Result<(), Refusal> {
        let pace = |options: &Options| (options.level(), options.time_control());
        let (pace_before, limit_before) = (pace(&self.options), self.options.elo_limit());
        self.abandon_search();
        let notices = self.thinker.set(setting).map_err(Refusal::Option)?;
        self.ask(Engine::get_ready);
        self.events.extend(setting.warning().into_iter().chain(notices).map(Event::Notice));
        self.persona.take_if(|_| self.options.elo_limit() != limit_before);
        if pace(&self.options) != pace_before {
            self.clocks.level = None;
            // B2 is a clock of its own, and any other level leaves the person's alone.
            self.clock.take_if(|_| self.options.level() == Level::B2);
            if self.clock.is_none() {
                self.wind_clocks(now);
            }
        }
        Ok(())
    }

    pub(crate) fn preset(&mut self, presets: Vec<Setting>) {
        if let Some(Err(error)) = self.ask(move |engine| engine.preset(&presets)) {
            self.events.push(Event::Notice(error.to_string()));
        }
    }

    pub(crate) fn reset_options(&mut self) -> Result<(), Refusal> {
        if let Some(Err(error)) = self.ask(Engine::reset_options) {
            return Err(Refusal::Option(error.to_string()));
        }
        (self.persona, self.person_time, self.clock, self.syllabus) = (None, None, None, None);
        Ok(())
    }

    /// Abandons the search and has the engine do something; none if it has died.
    pub(crate) fn ask<R: Send + 'static>(
        &mut self,
        task: impl FnOnce(&mut Engine) -> R + Send + 'static,
    ) -> Option<R> {
        self.abandon_search();
        let answer;
        (answer, self.options) =
            self.thinker.ask(move |engine| (task(engine), engine.options().clone()))?;
        Some(answer)
    }
}
