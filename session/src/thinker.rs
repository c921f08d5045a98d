//! The way from a session to its engine, and back.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use reedswitch_chess::{Game, Move};
use reedswitch_engine::{Decision, Engine, Event, Limits, Line, Listener, Runner, Setting};

/// An engine as a session uses it. [`Background`] is the one for real games; a test may keep an
/// [`Engine`] on its own thread, and run each search when it likes.
pub trait Thinker {
    /// Lends the engine to a short task, while no search runs; none if the engine has died.
    fn ask<R: Send + 'static>(
        &mut self,
        task: impl FnOnce(&mut Engine) -> R + Send + 'static,
    ) -> Option<R>;

    /// Changes an option, while no search runs. It gives what the user should be told, or why the
    /// old value stays.
    fn set(&mut self, setting: &Setting) -> Result<Vec<String>, String>;

    /// Starts a search, whose reports are to reach [`Session::hear`](crate::Session::hear).
    fn start(&mut self, game: Game, limits: Limits, ticket: Ticket);

    /// Ends the search, which still reports its decision.
    fn stop(&mut self);

    /// The move that the search ponders on has been played.
    fn ponder_hit(&mut self);
}

/// Marks reports as one search's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket(pub(crate) u64);

impl Ticket {
    /// The report of news from the search.
    pub fn news(self, event: Event) -> Report {
        let content = match event {
            Event::Line(line) => Content::Line(Box::new(line.clone())),
            Event::Examining { mv, number, .. } => Content::Examining { mv, number },
            Event::Notice(text) => Content::Notice(text.to_owned()),
        };
        Report { ticket: self, content }
    }

    /// The report of its end.
    pub fn decision(self, decision: Decision) -> Report {
        Report { ticket: self, content: Content::Decision(Box::new(decision)) }
    }
}

/// Word from a search, which a face passes on unread.
#[derive(Debug)]
pub struct Report {
    pub(crate) ticket: Ticket,
    pub(crate) content: Content,
}

#[derive(Debug)]
pub(crate) enum Content {
    Line(Box<Line>),
    Examining { mv: Move, number: usize },
    Notice(String),
    Decision(Box<Decision>),
}

type Deliver = Arc<dyn Fn(Report) + Send + Sync>;

/// An engine on a thread of its own.
pub struct Background {
    runner: Runner,
    deliver: Deliver,
}

impl Background {
    /// Its reports go into the face's own queue of `messages`.
    pub fn new<M: From<Report> + Send + 'static>(runner: Runner, messages: Sender<M>) -> Self {
        // A face that has left has no use for a report.
        Self { runner, deliver: Arc::new(move |report| drop(messages.send(report.into()))) }
    }

    /// Gives the engine back.
    pub fn into_runner(self) -> Runner {
        self.runner
    }
}

impl Thinker for Background {
    fn ask<R: Send + 'static>(
        &mut self,
        task: impl FnOnce(&mut Engine) -> R + Send + 'static,
    ) -> Option<R> {
        self.runner.ask(task)
    }

    fn set(&mut self, setting: &Setting) -> Result<Vec<String>, String> {
        let (sender, answer) = mpsc::channel();
        self.runner.set(setting.clone(), move |outcome| drop(sender.send(outcome)));
        answer.recv().unwrap_or_else(|_| Err("the engine has stopped".to_owned()))
    }

    fn start(&mut self, game: Game, limits: Limits, ticket: Ticket) {
        self.runner.go(game, limits, Relay { ticket, deliver: Arc::clone(&self.deliver) });
    }

    fn stop(&mut self) {
        self.runner.stop();
    }

    fn ponder_hit(&mut self) {
        self.runner.ponder_hit();
    }
}

struct Relay {
    ticket: Ticket,
    deliver: Deliver,
}

impl Listener for Relay {
    fn hear(&mut self, event: Event) {
        (self.deliver)(self.ticket.news(event));
    }

    fn decided(self, decision: Decision) {
        (self.deliver)(self.ticket.decision(decision));
    }
}
