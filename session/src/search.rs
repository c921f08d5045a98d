//! Starting the search that is due, and acting on what it reports.

use std::time::{Duration, Instant};

use reedswitch_chess::{Game, Move};
use reedswitch_engine::{Decision, Level, Limits, Line};

use crate::advice::Question;
use crate::clocks::LevelTime;
use crate::practice::Lesson;
use crate::thinker::Content;
use crate::{Ending, Event, Mode, Report, Session, Sides, Thinker, Ticket};

/// A ponder search is budgeted on an estimate of the clock. It goes on after a hit only if at least
/// this share of that time is really there.
const TRUSTED_SHARE: f64 = 0.9;
/// The time for a move when there is neither a level nor a limit.
pub(crate) const UNGUIDED_TIME: Duration = Duration::from_secs(5);
/// A move that practice dictates is searched only so that it has a score.
const STEERED_DEPTH: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    Move,
    /// Thinking on the opponent's time about the answer to this move.
    Ponder(Move),
    Analyse,
    /// A look at the position, which has no time left once it has been told to stop.
    Glance {
        question: Question,
        until: Option<Instant>,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Search {
    ticket: Ticket,
    pub(crate) task: Task,
    /// When the engine's clock began to run.
    since: Instant,
    /// The GUI's clock as the search was told it.
    time_left: Option<Duration>,
    /// It has been told to move now.
    is_hurried: bool,
}

impl<T: Thinker> Session<T> {
    /// Whether the engine owes a move.
    pub fn is_thinking(&self) -> bool {
        self.search.is_some_and(|search| search.task == Task::Move)
    }

    pub(crate) fn move_now(&mut self, now: Instant) {
        let Some(search) = &mut self.search else { return };
        match &mut search.task {
            Task::Move => search.is_hurried = true,
            Task::Glance { until, .. } => *until = None,
            Task::Ponder(_) | Task::Analyse => return,
        }
        self.thinker.stop();
        self.end_musing(now);
    }

    /// Makes the move that was held back, if it is time to.
    pub(crate) fn end_musing(&mut self, now: Instant) {
        if let Some(search) = self.search
            && let Some((decision, _)) =
                self.musing.take_if(|&mut (_, until)| until <= now || search.is_hurried)
        {
            self.conclude(search, decision, now);
        }
    }

    /// Ends the search under way, unheard. The next [`proceed`](Self::proceed) starts it anew.
    pub(crate) fn abandon_search(&mut self) {
        if self.search.take().is_some() {
            (self.pauses_after_move, self.musing) = (false, None);
            self.thinker.stop();
        }
    }

    /// Starts the search that is due, if none is running.
    pub(crate) fn proceed(&mut self, now: Instant) {
        if self.glance_ends_at().is_some_and(|end| end <= now) {
            self.move_now(now);
        }
        if self.search.is_some() || self.is_held {
            return;
        }
        let is_live = self.ending().is_none() || self.plays_on();
        match self.mode {
            Mode::Analysing => self.analyse(now),
            Mode::Playing if is_live && self.is_engine_to_move() => {
                self.play_from(self.game.clone(), Task::Move, now);
            }
            Mode::Playing if is_live => self.ponder(now),
            Mode::Playing | Mode::Paused => {}
        }
    }

    fn analyse(&mut self, now: Instant) {
        if self.excluded.is_empty() || self.excluded.len() < self.position().count_moves() {
            let mut limits = Limits::default();
            (limits.infinite, limits.search_moves) = (true, self.allowed_moves());
            self.start(self.game.clone(), limits, Task::Analyse, now);
        }
    }

    fn ponder(&mut self, now: Instant) {
        let Some(expected) = self.opinion.expected_move() else { return };
        let is_game = self.options.level() != Level::B6;
        if is_game && self.sides.person() == Some(self.position().turn()) && self.options.ponder() {
            let mut game = self.game.clone();
            game.play(expected);
            if game.outcome().is_none() && self.steering(&game).is_empty() {
                self.play_from(game, Task::Ponder(expected), now);
            }
        }
    }

    fn play_from(&mut self, game: Game, task: Task, now: Instant) {
        let clock = self.clocks.reading(game.position().turn(), &game, now);
        // B2's countdown beside the board stands in for the level's own clock.
        let countdown = clock.filter(|_| self.clock.is_none());
        let countdown = countdown.map(|it| LevelTime { remaining: it.remaining, moves_made: 0 });
        if let Some(LevelTime { remaining, moves_made }) = countdown.or(self.clocks.level) {
            self.ask(move |engine| engine.restore_level_clock(remaining, moves_made));
        }
        let mut limits = self.terms.limits(game.moves().len(), self.options.move_overhead());
        if self.clock.is_some() {
            limits.clock = clock;
        }
        if limits == Limits::default() && self.options.level() == Level::Off {
            limits.move_time = Some(UNGUIDED_TIME);
        }
        let mut steering = self.steering(&game);
        steering.retain(|mv| !self.excluded.contains(mv));
        if task != Task::Move {
            limits.ponder = true;
        } else if steering.is_empty() {
            limits.search_moves = self.allowed_moves();
        } else {
            (limits.search_moves, limits.depth) = (steering, Some(STEERED_DEPTH));
        }
        self.start(game, limits, task, now);
    }

    /// As [`Limits::search_moves`] wants them: none for all.
    fn allowed_moves(&self) -> Vec<Move> {
        let moves = self.position().legal_moves().into_iter();
        moves.filter(|mv| !self.excluded.is_empty() && !self.excluded.contains(mv)).collect()
    }

    pub(crate) fn start(&mut self, game: Game, limits: Limits, task: Task, now: Instant) {
        self.searches_started += 1;
        let ticket = Ticket(self.searches_started);
        let time_left = self.terms.time_left;
        self.search = Some(Search { ticket, task, since: now, time_left, is_hurried: false });
        self.thinker.start(game, limits, ticket);
    }

    /// The opponent plays `mv`: a search that expected it goes on in earnest, and any other ends.
    pub(crate) fn meet(&mut self, mv: Move, now: Instant) {
        let has_time = |assumed: Option<Duration>| {
            assumed.map(|time| time.mul_f64(TRUSTED_SHARE)) <= self.terms.time_left
        };
        match self.search {
            Some(search) if search.task == Task::Ponder(mv) && has_time(search.time_left) => {
                self.search = Some(Search { task: Task::Move, since: now, ..search });
                self.thinker.ponder_hit();
            }
            _ => self.abandon_search(),
        }
    }

    pub(crate) fn act_on(&mut self, report: Report, now: Instant) {
        let Some(search) = self.search.filter(|search| search.ticket == report.ticket) else {
            return;
        };
        let turn = self.position().turn();
        match (search.task, report.content) {
            (Task::Move, Content::Decision(decision)) => {
                let until = search.since + self.thinking_time(&decision, now);
                self.musing = Some((decision, until));
                self.end_musing(now);
            }
            (Task::Glance { question, .. }, Content::Decision(decision)) => {
                self.search = None;
                self.opinion.note(turn, &decision.line);
                self.answer(question, Some(&decision.line));
            }
            (Task::Ponder(mv), Content::Line(line)) => {
                self.events.push(Event::Thinking { line, ponder_move: Some(mv) });
            }
            (Task::Glance { .. } | Task::Ponder(_), _) | (_, Content::Decision(_)) => {}
            (_, Content::Line(line)) => {
                self.opinion.note(turn, &line);
                self.events.push(Event::Thinking { line, ponder_move: None });
            }
            (_, Content::Examining { mv, number }) => {
                self.events.push(Event::Examining { mv, number });
            }
            (_, Content::Notice(text)) => self.events.push(Event::Notice(text)),
        }
    }

    fn conclude(&mut self, search: Search, decision: Box<Decision>, now: Instant) {
        self.search = None;
        let Some(mv) = decision.best_move() else { return };
        let (before, line) = (*self.position(), &decision.line);
        self.charge(now.saturating_duration_since(search.since), line);

        // At the mate solver's level only a mate that is as short may replace a key.
        let (rejected, is_problem) = (self.excluded.clone(), self.options.level() == Level::B6);
        if let Some((&key, earlier)) = rejected.split_last()
            && is_problem
            && self.opinion.is_no_key(line)
        {
            self.opinion.follow_own(key, earlier);
            self.make(key, now);
            return self.events.push(Event::NoOtherKey);
        }

        self.opinion.note_decision(before.turn(), &decision, self.options.draw_score());
        self.card.note_person(!before.turn());
        if !decision.is_from_book {
            self.card.note_opponent(&self.pairing().opponent());
        }
        // Neither a second choice nor a problem is a game to give up.
        let may_resign = rejected.is_empty() && !is_problem && self.options.resign();
        if self.opinion.despairs(before.turn(), line) && may_resign {
            if !self.is_arbiter() {
                self.sides = Sides::Neither;
            }
            return self.declare(Ending::Resigned(before.turn()));
        }
        let has_accepted = self.consider_offer();
        self.draw_offered_at = None;

        let steering = self.steering(&self.game);
        self.opinion.follow_own(mv, &rejected);
        self.make(mv, now);
        self.clocks.press(before.turn(), &self.game);
        if std::mem::take(&mut self.pauses_after_move) {
            self.set_mode(Mode::Paused);
        }
        let (is_from_book, before) = (decision.is_from_book, Box::new(before));
        let moved = Some(Event::Moved { before: before.clone(), mv, decision: Some(decision) });
        let offer =
            (!is_problem && self.makes_offer() && !has_accepted).then_some(Event::DrawOffered);
        // At a board the offer follows the move, but a client stops listening at the move.
        let news = if self.is_arbiter() { [moved, offer] } else { [offer, moved] };
        self.events.extend(news.into_iter().flatten());
        if !steering.is_empty() {
            self.mark(Lesson::Opening(steering), before, mv);
        } else if is_from_book {
            self.warn_at_end_of_book();
        }
    }

    /// Carries the GUI's clock and the level's past the engine's move, which took this long.
    fn charge(&mut self, elapsed: Duration, line: &Line) {
        self.terms.charge(self.game.moves().len(), self.time_of(elapsed, line.nodes));
        let moves_made = self.clocks.level.map_or(0, |time| time.moves_made) + 1;
        let reading = self.ask(|engine| engine.level_clock()).flatten();
        // The engine does not know for how long a move at limited strength was held back.
        let is_paced = self.is_arbiter() && self.pairing().rating().is_some();
        let held = if is_paced { elapsed.saturating_sub(line.elapsed) } else { Duration::ZERO };
        let remaining = reading.map(|clock| clock.remaining.saturating_sub(held));
        self.clocks.level = remaining.map(|remaining| LevelTime { remaining, moves_made });
    }
}
