//! The engine behind the live lines. It is not the opponent's engine, so no level or rating limit
//! touches it, and a game in progress keeps its own hash table.

use std::io;
use std::sync::mpsc::Sender;

use reedswitch_chess::{Game, Move};
use reedswitch_engine::{
    Decision, Engine, Event, Limits, Line, Listener, Options, Runner, Setting,
};

use crate::board::hub::Message;
use crate::board::machine;
use crate::board::pages::Pages;

/// A line, and the number of the search that found it.
pub(in crate::board) struct Report(u64, Box<Line>);

struct Relay(u64, Sender<Message>);

impl Listener for Relay {
    fn hear(&mut self, event: Event) {
        if let Event::Line(line) = event {
            drop(self.1.send(Message::Analyse(Report(self.0, Box::new(line.clone())))));
        }
    }

    fn decided(self, _: Decision) {}
}

/// All that a search depends on.
#[derive(PartialEq)]
struct Task {
    game: Game,
    settings: Vec<String>,
    lines: usize,
}

pub(super) struct Analyst {
    runner: Runner,
    sender: Sender<Message>,
    task: Option<Task>,
    searches_started: u64,
    /// The best first.
    pub(super) lines: Vec<Line>,
    pub(super) book: Vec<(Move, u32)>,
}

impl Analyst {
    pub(super) fn new(sender: Sender<Message>) -> io::Result<Self> {
        let runner = Runner::new(Engine::new(&[]).map_err(io::Error::other)?)?;
        let (task, lines, book) = Default::default();
        Ok(Self { runner, sender, task, searches_started: 0, lines, book })
    }

    pub(super) fn rest(&mut self) {
        if self.task.take().is_some() {
            self.runner.stop();
            self.searches_started += 1;
            self.lines.clear();
        }
    }

    /// Turns to the end of a game, unless it is there already. With no lines it only reads the book.
    pub(super) fn study(
        &mut self,
        game: &Game,
        lines: usize,
        options: &Options,
        pages: &mut Pages,
    ) {
        let mut settings = machine::settings(options);
        settings.extend(Setting::new("MultiPV", &lines.max(1).to_string()));
        let task = Task {
            game: game.clone(),
            settings: settings.iter().map(Setting::to_string).collect(),
            lines,
        };
        if self.task.as_ref() == Some(&task) {
            return;
        }
        self.rest();
        let studied = game.clone();
        let prepare = move |engine: &mut Engine| {
            let refusals: Vec<_> = settings.iter().filter_map(|it| engine.set(it).err()).collect();
            (engine.book_moves(&studied), refusals)
        };
        let (book, refusals) = self.runner.ask(prepare).unwrap_or_default();
        for refusal in refusals {
            pages.warn(format!("{refusal}."));
        }
        if lines > 0 && game.position().count_moves() > 0 {
            let mut limits = Limits::default();
            (limits.infinite, limits.full_strength) = (true, true);
            self.runner.go(game.clone(), limits, Relay(self.searches_started, self.sender.clone()));
        }
        (self.book, self.task) = (book, Some(task));
    }

    /// Tells whether a page should hear of it at once, which it never need.
    pub(super) fn hear(&mut self, Report(search, line): Report) -> bool {
        if search == self.searches_started && !line.moves.is_empty() {
            // A move that has risen leaves its old place.
            self.lines.retain(|other| other.moves[0] != line.moves[0]);
            self.lines.insert((line.rank - 1).min(self.lines.len()), *line);
            self.lines.truncate(self.task.as_ref().map_or(0, |task| task.lines));
        }
        false
    }
}
