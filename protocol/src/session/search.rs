//! Starting the search that is due, and acting on what it reports.

use std::sync::Arc;
use std::time::{Duration, Instant};

use reedswitch_chess::{Game, Move};
use reedswitch_engine::{Decision, Event, Level, Limits, Line, Listener};

use super::{Ending, LevelTime, Mode, Session, Sides};

/// A ponder search is budgeted on an estimate of the clock. It goes on after a hit only if at least
/// this share of that time is really there.
const TRUSTED_SHARE: f64 = 0.9;
/// The time for a move when there is neither a level nor a limit.
const UNGUIDED_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Task {
    Move,
    /// Thinking on the opponent's time about the answer to this move.
    Ponder(Move),
    Analyse,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Search {
    id: u64,
    task: Task,
    /// When the engine's clock began to run.
    since: Instant,
    /// The GUI's clock as the search was told it.
    time_left: Option<Duration>,
}

/// Word from the engine's thread, for [`Session::hear`].
pub(crate) struct Report {
    search: u64,
    content: Content,
}

enum Content {
    News(News),
    Decision(Box<Decision>),
}

/// What a front end may want to show.
pub(crate) enum News {
    /// A line from the present position or, while pondering, from the one after `ponder_move`.
    Line {
        line: Box<Line>,
        ponder_move: Option<Move>,
    },
    /// The search turns to its `number`th move, counted from 1.
    Examining {
        mv: Move,
        number: usize,
    },
    Notice(String),
    /// The engine has made the game's last move.
    Moved(Box<Decision>),
    /// The mate solver has no further key, so its last one is on the board again.
    NoOtherKey,
    Resigned,
}

struct Relay {
    search: u64,
    deliver: Arc<dyn Fn(Report) + Send + Sync>,
}

impl Listener for Relay {
    fn hear(&mut self, event: Event) {
        let news = match event {
            Event::Line(line) => News::Line { line: Box::new(line.clone()), ponder_move: None },
            Event::Examining { mv, number, .. } => News::Examining { mv, number },
            Event::Notice(text) => News::Notice(text.to_owned()),
        };
        (self.deliver)(Report { search: self.search, content: Content::News(news) });
    }

    fn decided(self, decision: Decision) {
        let content = Content::Decision(Box::new(decision));
        (self.deliver)(Report { search: self.search, content });
    }
}

impl Session {
    /// Whether the engine owes a move.
    pub(crate) fn is_thinking(&self) -> bool {
        self.search.is_some_and(|search| search.task == Task::Move)
    }

    /// Whether the engine would be asked to move, were the game not over.
    pub(crate) fn is_engine_to_move(&self) -> bool {
        self.mode == Mode::Playing && self.sides.has(self.position().turn())
    }

    /// Has the engine play the best move that it has found so far.
    pub(crate) fn move_now(&self) {
        if self.is_thinking() {
            self.host.runner.stop();
        }
    }

    /// Ends the search under way, unheard. The next [`proceed`](Self::proceed) starts it anew.
    pub(crate) fn abandon_search(&mut self) {
        if self.search.take().is_some() {
            self.host.runner.stop();
        }
    }

    /// Starts the search that is due, if none is running, and the clock of the side to move.
    pub(crate) fn proceed(&mut self) {
        let is_live = self.mode == Mode::Playing && self.ending().is_none();
        // As at a real board, a person's clock does not run before the first move.
        let has_begun = !self.game.moves().is_empty() || self.is_engine_to_move();
        self.clocks.run((is_live && has_begun).then(|| self.position().turn()));
        if self.search.is_some() {
            return;
        }
        if self.mode == Mode::Analysing {
            self.analyse();
        } else if is_live && self.is_engine_to_move() {
            self.play_from(self.game.clone(), Task::Move);
        } else if is_live {
            self.ponder();
        }
    }

    fn analyse(&mut self) {
        if self.excluded.is_empty() || self.excluded.len() < self.position().count_moves() {
            let mut limits = Limits::default();
            limits.infinite = true;
            self.start(self.game.clone(), limits, Task::Analyse);
        }
    }

    fn ponder(&mut self) {
        let Some(expected) = self.opinion.expected_move() else { return };
        let is_game = self.options().level() != Level::B6;
        if is_game && self.sides == Sides::One(!self.position().turn()) && self.is_on("Ponder") {
            let mut game = self.game.clone();
            game.play(expected);
            if game.outcome().is_none() {
                self.play_from(game, Task::Ponder(expected));
            }
        }
    }

    fn play_from(&mut self, game: Game, task: Task) {
        // A countdown beside the board stands in for the level's own clock.
        let countdown = self.clocks.dial(game.position().turn()).left();
        let countdown = countdown.map(|remaining| LevelTime { remaining, moves_made: 0 });
        if let Some(LevelTime { remaining, moves_made }) = countdown.or(self.clocks.level) {
            self.host.runner.queue(move |engine| engine.restore_level_clock(remaining, moves_made));
        }
        let overhead = Duration::from_millis(self.value("Move Overhead").parse().unwrap_or(0));
        let mut limits = self.terms.limits(game.moves().len(), overhead);
        if limits == Limits::default() && self.options().level() == Level::Off {
            limits.move_time = Some(UNGUIDED_TIME);
        }
        limits.ponder = task != Task::Move;
        self.start(game, limits, task);
    }

    fn start(&mut self, game: Game, mut limits: Limits, task: Task) {
        if !self.excluded.is_empty() && !limits.ponder {
            let moves = game.position().legal_moves().into_iter();
            limits.search_moves = moves.filter(|mv| !self.excluded.contains(mv)).collect();
        }
        self.searches_started += 1;
        let (id, time_left) = (self.searches_started, self.terms.time_left);
        self.search = Some(Search { id, task, since: Instant::now(), time_left });
        self.host.runner.go(game, limits, Relay { search: id, deliver: Arc::clone(&self.deliver) });
    }

    /// The opponent plays `mv`: a search that expected it goes on in earnest, and any other ends.
    pub(super) fn meet(&mut self, mv: Move) {
        let has_time = |assumed: Option<Duration>| {
            assumed.map(|time| time.mul_f64(TRUSTED_SHARE)) <= self.terms.time_left
        };
        match self.search {
            Some(search) if search.task == Task::Ponder(mv) && has_time(search.time_left) => {
                self.search = Some(Search { task: Task::Move, since: Instant::now(), ..search });
                self.host.runner.ponder_hit();
            }
            _ => self.abandon_search(),
        }
    }

    /// Acts on a report, unless its search has been abandoned.
    pub(crate) fn hear(&mut self, report: Report) -> Option<News> {
        let search = self.search.filter(|search| search.id == report.search)?;
        match (report.content, search.task) {
            (Content::News(News::Line { line, .. }), Task::Ponder(mv)) => {
                Some(News::Line { line, ponder_move: Some(mv) })
            }
            (Content::News(news), Task::Move | Task::Analyse) => {
                if let News::Line { line, .. } = &news {
                    self.opinion.note(self.position().turn(), line);
                }
                Some(news)
            }
            (Content::Decision(decision), Task::Move) => self.conclude(search, decision),
            _ => None,
        }
    }

    fn conclude(&mut self, search: Search, decision: Box<Decision>) -> Option<News> {
        self.search = None;
        self.check_flag();
        let mv = decision.best_move().filter(|_| self.declared.is_none())?;
        let (turn, line) = (self.position().turn(), &decision.line);
        let spent = self.terms.time_of(search.since.elapsed(), line.nodes);
        self.terms.charge(self.game.moves().len(), spent);
        self.read_level_clock();

        let rejected = self.excluded.clone();
        if let Some(key) = self.last_key(line) {
            self.opinion.follow_own(key, &rejected[..rejected.len() - 1]);
            self.record(key);
            return Some(News::NoOtherKey);
        }
        self.opinion.note_decision(turn, &decision);
        // Neither a second choice nor a problem is a game to give up.
        let may_resign = rejected.is_empty() && self.options().level() != Level::B6;
        if self.opinion.despairs(turn, line) && may_resign && self.options().resign() {
            self.declare(Ending::Resigned(turn));
            return Some(News::Resigned);
        }
        self.opinion.follow_own(mv, &rejected);
        self.record(mv);
        Some(News::Moved(decision))
    }

    fn read_level_clock(&mut self) {
        let moves_made = self.clocks.level.map_or(0, |time| time.moves_made) + 1;
        let reading = self.ask(|engine| engine.level_clock()).flatten();
        self.clocks.level =
            reading.map(|clock| LevelTime { remaining: clock.remaining, moves_made });
    }
}
