//! Questions that the engine answers by its opinion: a hint, the line, the score, and a draw offer.

use std::time::{Duration, Instant};

use reedswitch_engine::{Bound, Decision, Level, Limits, Line, Score};

use crate::search::Task;
use crate::{Ending, Event, Refusal, Session, Thinker};

/// The time for a look at a position that no search has judged.
const GLANCE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    Hint,
    Line,
    Score,
    Draw,
}

impl<T: Thinker> Session<T> {
    /// Whether a face may show the engine's score and line as it thinks. In a game against a person
    /// they are hidden, unless the person has turned `thinking` on.
    pub fn shows_score(&self) -> bool {
        self.preferences.get("thinking") == "on"
            || self.sides.person().is_none()
            || self.ending().is_some()
            || matches!(self.options.level(), Level::B1 | Level::B6)
    }

    /// Whether a face may show the engine's depth, nodes and the move that it tries. At a limited
    /// strength they would give away a move that is being held back, so they go with the score.
    pub fn shows_search(&self) -> bool {
        self.preferences.get("thinking") != "off"
            && (self.shows_score() || self.pairing().rating().is_none())
    }

    /// The length of the mate that the engine announces with this move, if it does. At a limited
    /// strength it keeps quiet, because it may yet miss that mate.
    pub fn announced_mate(&self, decision: &Decision) -> Option<i32> {
        let Score::Mate(moves @ 2..) = decision.line.score else { return None };
        (decision.line.bound != Bound::Upper && self.pairing().rating().is_none()).then_some(moves)
    }

    /// A game that ended off the board still has a position to judge.
    pub(crate) fn may_judge(&self) -> Result<(), Refusal> {
        match Ending::on_the_board(&self.game) {
            Some(ending) => Err(Refusal::Over(ending)),
            None if self.is_thinking() => Err(Refusal::Thinking),
            None => Ok(()),
        }
    }

    /// Whether a hint, a line, a score or the answer to a draw offer is yet to come.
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
        if question != Question::Draw {
            self.card.note_help();
        }
        let wants_move = matches!(question, Question::Hint | Question::Line);
        let steering = self.steering(&self.game);
        let has_line = !self.opinion.expected.is_empty()
            && self.options.elo_limit().is_none()
            && steering.is_empty();
        if self.is_thinking() || has_line && wants_move {
            return self.answer(question, None);
        }
        let book = if self.options.own_book() { self.book_moves() } else { Vec::new() };
        let main_line = book.first().filter(|&&(_, weight)| weight > 0).map(|&(mv, _)| mv);
        let main_line = steering.first().copied().or(main_line);
        let mut limits = Limits::default();
        (limits.infinite, limits.full_strength) = (true, true);
        limits.search_moves.extend(main_line.filter(|_| question != Question::Score));
        self.abandon_search();
        let task = Task::Glance { question, until: Some(now + GLANCE) };
        self.start(self.game.clone(), limits, task, now);
    }

    /// `glance` is what a look at the position has just found.
    pub(crate) fn answer(&mut self, question: Question, glance: Option<&Line>) {
        match question {
            Question::Hint => self.events.push(Event::Hint(self.opinion.expected_move())),
            Question::Line => self.events.push(Event::Expected(self.opinion.expected.clone())),
            Question::Score => {
                let sign = self.position().turn().sign();
                self.events.extend(glance.map(|line| {
                    let score = match line.score {
                        Score::Centipawns(centipawns) => Score::Centipawns(sign * centipawns),
                        Score::Mate(moves) => Score::Mate(sign * moves),
                    };
                    Event::Judged { score, depth: line.depth }
                }));
            }
            Question::Draw if self.wants_draw() => self.declare(Ending::Agreed),
            Question::Draw => self.events.push(Event::DrawDeclined),
        }
    }
}
