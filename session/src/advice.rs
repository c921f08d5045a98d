//! Questions that the engine answers by its opinion: a hint, the expected line, and a draw offer.

use std::time::{Duration, Instant};

use reedswitch_engine::Limits;

use crate::search::Task;
use crate::{Ending, Event, Refusal, Session, Sides, Thinker};

/// The time for a look at a position that no search has judged.
const GLANCE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Hint,
    Line,
    Draw,
}

impl<T: Thinker> Session<T> {
    /// Whether a hint, a line or the answer to a draw offer is yet to come.
    pub fn is_advising(&self) -> bool {
        self.search.is_some_and(|search| matches!(search.task, Task::Glance { .. }))
    }

    pub(crate) fn glance_ends_at(&self) -> Option<Instant> {
        if let Task::Glance { until, .. } = self.search?.task { until } else { None }
    }

    /// Answers at once if the engine has an opinion that is fit to give, or is busy with its move.
    /// Otherwise it looks first: at full strength, because advice should be good at any level, and
    /// off the level's clock.
    pub(crate) fn advise(&mut self, question: Question, now: Instant) {
        let has_line = !self.opinion.expected.is_empty() && self.options.elo_limit().is_none();
        if self.is_thinking() || has_line && question != Question::Draw {
            return self.answer(question);
        }
        let book = if self.options.own_book() { self.book_moves() } else { Vec::new() };
        let main_line = book.first().filter(|&&(_, weight)| weight > 0);
        let mut limits = Limits::default();
        (limits.infinite, limits.full_strength) = (true, true);
        limits.search_moves.extend(main_line.map(|&(mv, _)| mv));
        self.abandon_search();
        let task = Task::Glance { question, until: Some(now + GLANCE) };
        self.start(self.game.clone(), limits, task, now);
    }

    pub(crate) fn answer(&mut self, question: Question) {
        match question {
            Question::Hint => self.events.push(Event::Hint(self.opinion.expected_move())),
            Question::Line => self.events.push(Event::Expected(self.opinion.expected.clone())),
            Question::Draw if self.wants_draw() => self.declare(Ending::Agreed),
            Question::Draw => self.events.push(Event::DrawDeclined),
        }
    }

    pub(crate) fn offer_draw(&mut self, now: Instant) -> Result<(), Refusal> {
        self.require_play()?;
        if !self.is_arbiter() {
            // A client may be in force mode between moves, where the engine has no side to ask for.
            self.draw_offered_at = Some(self.game.moves().len());
            self.consider_offer();
        } else if self.sides.person().is_some() {
            self.advise(Question::Draw, now);
        } else {
            self.declare(Ending::Agreed);
        }
        Ok(())
    }

    /// An offer that came through a GUI stands until the engine has moved. It comes just before or
    /// just after the opponent's move.
    pub(crate) fn consider_offer(&mut self) {
        let stands = self.draw_offered_at.is_some_and(|ply| self.game.moves().len() <= ply + 1);
        if stands && self.wants_draw() {
            self.draw_offered_at = None;
            self.events.push(Event::DrawOffered);
        }
    }

    fn wants_draw(&self) -> bool {
        let Sides::One(ours) = self.sides else { return false };
        self.opinion.welcomes_draw(ours, self.options.draw_score())
    }
}
