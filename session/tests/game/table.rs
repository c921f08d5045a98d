//! A session whose engine searches on cue, and whose clock the test turns by hand.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use reedswitch_chess::Color::{Black, White};
use reedswitch_chess::{Game, GameTree, Position};
use reedswitch_engine::{Engine, Limits, Setting};
use reedswitch_session::{
    Arbiter, Command, Ending, Event, Report, Session, Sides, State, Thinker, Ticket,
};

pub(crate) const fn seconds(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub(crate) struct Mind {
    engine: Engine,
    search: Option<(Game, Limits, Ticket)>,
    pub(crate) is_stopped: bool,
}

/// An engine that searches only when the test says so.
#[derive(Clone)]
pub(crate) struct OnCue(Rc<RefCell<Mind>>);

impl Thinker for OnCue {
    fn ask<R>(&mut self, task: impl FnOnce(&mut Engine) -> R) -> Option<R> {
        Some(task(&mut self.0.borrow_mut().engine))
    }

    fn set(&mut self, setting: &Setting) -> Result<Vec<String>, String> {
        self.0.borrow_mut().engine.set(setting).map_err(|error| error.to_string())
    }

    fn start(&mut self, game: Game, limits: Limits, ticket: Ticket) {
        let mut mind = self.0.borrow_mut();
        (mind.search, mind.is_stopped) = (Some((game, limits, ticket)), false);
    }

    fn stop(&mut self) {
        self.0.borrow_mut().is_stopped = true;
    }

    fn ponder_hit(&mut self) {}
}

pub(crate) struct Table {
    pub(crate) session: Session<OnCue>,
    pub(crate) mind: Rc<RefCell<Mind>>,
    pub(crate) now: Instant,
}

impl Table {
    pub(crate) fn new(arbiter: Arbiter) -> Self {
        let engine = Engine::new(&["Seed=1".parse().unwrap(), "Hash=1".parse().unwrap()]).unwrap();
        let mind = Rc::new(RefCell::new(Mind { engine, search: None, is_stopped: false }));
        let session = Session::new(OnCue(Rc::clone(&mind)), arbiter, &[]);
        Self { session, mind, now: Instant::now() }
    }

    pub(crate) fn at(level: &str, sides: Sides, fen: &str) -> Self {
        let mut table = Self::new(Arbiter::Session);
        table.order(Command::Open(Position::from_fen(fen).unwrap()));
        table.order(Command::Level(level.parse().unwrap()));
        table.order(Command::Seat(sides));
        table
    }

    pub(crate) fn order(&mut self, command: Command) -> Vec<Event> {
        [self.session.obey(command, self.now).unwrap(), self.wait(Duration::ZERO)].concat()
    }

    pub(crate) fn play(&mut self, text: &str) -> Vec<Event> {
        self.order(Command::Play(self.session.position().parse_move(text).unwrap()))
    }

    pub(crate) fn wait(&mut self, time: Duration) -> Vec<Event> {
        self.now += time;
        self.session.advance(self.now)
    }

    pub(crate) fn limits(&self) -> Limits {
        self.mind.borrow().search.as_ref().unwrap().1.clone()
    }

    pub(crate) fn search(&self) -> Report {
        let mut mind = self.mind.borrow_mut();
        let (game, asked, ticket) = mind.search.take().unwrap();
        let mut limits = Limits::depth(5);
        limits.search_moves = asked.search_moves;
        ticket.decision(mind.engine.search(&game, &limits))
    }

    /// Lets the engine finish its search, which takes this long on the clock.
    pub(crate) fn think(&mut self, time: Duration) -> Vec<Event> {
        self.now += time;
        [self.session.hear(self.search(), self.now), self.wait(Duration::ZERO)].concat()
    }

    pub(crate) fn left(&self) -> [Option<Duration>; 2] {
        [White, Black].map(|color| self.session.dial(color, self.now).left())
    }

    pub(crate) fn pgn(&self) -> GameTree {
        self.session.state(self.now).on_the_board().pgn("1989.10.31")
    }

    /// The same game in another program, by way of the saved text.
    pub(crate) fn resumed(&self) -> Self {
        let state: State = self.session.state(self.now).to_string().parse().unwrap();
        let mut table = Self::new(Arbiter::Session);
        table.order(Command::Resume(Box::new(state)));
        table
    }
}

pub(crate) const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

pub(crate) fn endings(events: &[Event]) -> Vec<Ending> {
    events
        .iter()
        .filter_map(|it| if let Event::Ended(end) = it { Some(*end) } else { None })
        .collect()
}
