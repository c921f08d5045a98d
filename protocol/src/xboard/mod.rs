//! The Chess Engine Communication Protocol, version 2.

mod edit;
mod obey;
mod parse;
mod write;

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use crate::input::{Input, Line, first_word};
use crate::output::Output;
use crate::session::{News, Report, Session, Sides};
use crate::{Host, Parting};
use edit::Editor;
use write::Progress;

/// While the engine thinks, these are obeyed at once and disturb nothing.
const PASSING: [&str; 8] = ["?", ".", "time", "otim", "post", "nopost", "draw", "hint"];
/// These end its thinking. All others wait for its move, which is how `ping` gets its meaning.
const INTERRUPTING: [&str; 11] = [
    "force",
    "result",
    "new",
    "setboard",
    "edit",
    "undo",
    "remove",
    "analyze",
    "playother",
    "white",
    "black",
];

enum Message {
    Command(Line),
    Report(Report),
    Leave,
}

impl From<Report> for Message {
    fn from(report: Report) -> Self {
        Self::Report(report)
    }
}

#[allow(clippy::struct_excessive_bools)]
struct XBoard {
    session: Session,
    output: Output,
    /// The commands that wait for the engine's move.
    backlog: VecDeque<Line>,
    editor: Option<Editor>,
    progress: Progress,
    /// The last position was refused, and so is every move until there is another.
    is_position_bad: bool,
    is_fischerandom: bool,
    posts: bool,
    /// The result has been claimed, and the game has not changed since.
    has_claimed: bool,
}

/// Speaks XBoard until `quit`, `uci` or the end of the input, none of which waits for a search.
pub(crate) fn run(host: Host, input: &mut Input<impl BufRead>) -> io::Result<Parting> {
    let (sender, messages) = mpsc::channel();
    let xboard = XBoard::new(host.output.clone(), Session::new(host, sender.clone()));
    let thread = thread::Builder::new().name("xboard".to_owned());
    let thread = thread.spawn(move || xboard.serve(&messages))?;
    let wants_uci = loop {
        match input.next_line() {
            Ok(Some(line)) if !matches!(first_word(&line.text).0, "uci" | "quit") => {
                drop(sender.send(Message::Command(line)));
            }
            last => break last.map(|line| line.is_some_and(|line| line.text.starts_with("uci"))),
        }
    };
    drop(sender.send(Message::Leave));
    let host = thread.join().map_err(|_| io::Error::other("the XBoard thread has failed"))?;
    Ok(if wants_uci? { Parting::Switch(Box::new(host)) } else { Parting::Quit })
}

impl XBoard {
    fn new(output: Output, mut session: Session) -> Self {
        session.preset("OwnBook");
        Self {
            session,
            output,
            backlog: VecDeque::new(),
            editor: None,
            progress: Progress::default(),
            is_position_bad: false,
            is_fischerandom: false,
            posts: false,
            has_claimed: false,
        }
    }

    fn serve(mut self, messages: &Receiver<Message>) -> Host {
        for message in messages {
            match message {
                Message::Command(line) => self.receive(line),
                Message::Report(report) => self.hear(report),
                Message::Leave => break,
            }
            self.proceed();
            while !self.session.is_thinking()
                && let Some(line) = self.backlog.pop_front()
            {
                self.obey(&line);
                self.proceed();
            }
        }
        self.session.into_host()
    }

    fn receive(&mut self, line: Line) {
        let (command, _) = first_word(&line.text);
        if !self.session.is_thinking() || PASSING.contains(&command) {
            self.obey(&line);
        } else if INTERRUPTING.contains(&command) {
            self.session.abandon_search();
            for earlier in std::mem::take(&mut self.backlog) {
                self.obey(&earlier);
            }
            self.obey(&line);
        } else {
            self.backlog.push_back(line);
        }
    }

    fn hear(&mut self, report: Report) {
        let before = *self.session.position();
        match self.session.hear(report) {
            Some(News::Line { line, ponder_move }) => self.post(&line, ponder_move),
            Some(News::Examining { mv, number }) => self.progress.examine(mv, number),
            Some(News::Notice(text)) => self.comment(&text),
            Some(News::Moved(decision)) => {
                if let Some(mv) = decision.best_move() {
                    self.output.line(&format!("move {}", self.spell(&before, mv)));
                }
                self.claim();
            }
            Some(News::Resigned) => {
                self.session.set_sides(Sides::Neither);
                self.output.line("resign");
            }
            Some(News::NoOtherKey) | None => {}
        }
    }

    fn proceed(&mut self) {
        if self.is_position_bad || self.editor.is_some() {
            return;
        }
        if self.session.is_engine_to_move() {
            self.claim();
        }
        self.session.proceed();
    }

    fn claim(&mut self) {
        if let Some(ending) = self.session.ending().filter(|_| !self.has_claimed) {
            self.has_claimed = true;
            self.output.line(&format!("{} {{{ending}}}", ending.result()));
        }
    }
}
