//! The Chess Engine Communication Protocol, version 2.

mod edit;
mod obey;
mod parse;
mod write;

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Instant;

use reedswitch_base::dialogue::{Line, Reader, Writer, first_word};
use reedswitch_engine::Runner;
use reedswitch_session::{Arbiter, Background, Command, Report, Session};

use crate::Parting;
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

struct XBoard {
    session: Session,
    output: Writer,
    /// The commands that wait for the engine's move.
    backlog: VecDeque<Line>,
    editor: Option<Editor>,
    progress: Progress,
    /// The last position was refused, and so is every move until there is another.
    is_position_bad: bool,
    is_fischerandom: bool,
    posts: bool,
}

/// Speaks XBoard until `quit`, `uci` or the end of the input, none of which waits for a move.
pub(crate) fn run(runner: Runner, input: &mut Reader<impl BufRead>) -> io::Result<Parting> {
    let (sender, messages) = mpsc::channel();
    let output = Writer::new(runner.log().clone());
    let session = Session::new(Background::new(runner, sender.clone()), Arbiter::Gui, &[]);
    let xboard = XBoard::new(output, session);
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
    let runner = thread.join().map_err(|_| io::Error::other("the XBoard thread has failed"))?;
    Ok(if wants_uci? { Parting::Switch(runner) } else { Parting::Quit })
}

impl XBoard {
    fn new(output: Writer, session: Session) -> Self {
        Self {
            session,
            output,
            backlog: VecDeque::new(),
            editor: None,
            progress: Progress::default(),
            is_position_bad: false,
            is_fischerandom: false,
            posts: false,
        }
    }

    fn serve(mut self, messages: &Receiver<Message>) -> Runner {
        // What the GUI sends after `hint` is not looked at until the hint is given.
        let mut unread = VecDeque::new();
        loop {
            let message = match self.session.deadline() {
                Some(end) => {
                    messages.recv_timeout(end.saturating_duration_since(Instant::now())).ok()
                }
                None if !self.session.is_advising() && !unread.is_empty() => unread.pop_front(),
                None => Some(messages.recv().unwrap_or(Message::Leave)),
            };
            match message {
                Some(Message::Report(report)) => {
                    let events = self.session.hear(report, Instant::now());
                    self.show(events);
                }
                Some(message) if self.session.is_advising() => unread.push_back(message),
                Some(Message::Command(line)) => self.receive(line),
                Some(Message::Leave) => return self.session.close().into_runner(),
                None => {}
            }
            self.advance();
            while !self.session.is_thinking()
                && let Some(line) = self.backlog.pop_front()
            {
                self.obey(&line);
                self.advance();
            }
        }
    }

    fn receive(&mut self, line: Line) {
        let (command, _) = first_word(&line.text);
        if !self.session.is_thinking() || PASSING.contains(&command) {
            self.obey(&line);
        } else if INTERRUPTING.contains(&command) {
            for earlier in std::mem::take(&mut self.backlog) {
                self.obey(&earlier);
            }
            self.obey(&line);
        } else {
            self.backlog.push_back(line);
        }
    }

    /// Passes a command on, and shows what comes of it.
    fn order(&mut self, command: Command) -> Result<(), String> {
        let events = self.session.obey(command, Instant::now()).map_err(|why| why.to_string())?;
        self.show(events);
        Ok(())
    }

    fn advance(&mut self) {
        let events = self.session.advance(Instant::now());
        self.show(events);
    }
}
