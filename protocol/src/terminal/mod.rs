//! A game against a person, on a terminal or through a pipe.

mod board;
mod commands;
mod editor;
mod files;
mod folder;
mod keeping;
mod keyboard;
mod levels;
mod moves;
mod obey;
mod panel;
mod preferences;
mod screen;
#[cfg(feature = "fuzzing")]
pub(crate) mod script;
mod set;
mod state;
mod view;
mod voice;
mod words;

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use reedswitch_chess::{Color, Game, Position};
use reedswitch_engine::{Engine, Level};

pub use levels::LevelChoice;

use crate::Host;
use crate::session::{Ending, Report, Session, Sides};
use editor::Editor;
use keeping::Keeper;
use keyboard::{Keyboard, Typed};
use preferences::Preferences;
use view::View;
use voice::Voice;

/// How often the clocks are looked at.
const TICK: Duration = Duration::from_millis(100);
/// Level B1 thinks until it is told to move. In a pipe the next line tells it, after this long.
const SHORTEST_ANALYSIS: Duration = Duration::from_secs(3);

/// What the command line asks of a game.
#[derive(Clone, Debug, Default)]
pub struct Start {
    /// Without one, the level is the saved game's, the `Level` option's or A1.
    pub level: Option<LevelChoice>,
    /// The computer's sides. Without them it has the saved game's, or Black.
    pub computer: Option<Sides>,
    /// Without one, the standard position.
    pub position: Option<Position>,
    /// Continue the saved game.
    pub resume: bool,
}

enum Message {
    Typed(Typed),
    Report(Report),
}

impl From<Report> for Message {
    fn from(report: Report) -> Self {
        Self::Report(report)
    }
}

/// What a command gives: nothing, or why it was refused.
type Answer = Result<(), String>;

struct Terminal {
    session: Session,
    view: View,
    voice: Voice,
    keeper: Keeper,
    preferences: Preferences,
    /// The computer's sides in a new game; `go` changes them for one game only.
    usual_sides: Sides,
    /// The person's time at level B2, if it is not the computer's.
    person_time: Option<Duration>,
    /// Those of a game that was loaded.
    tags: Vec<(String, String)>,
    editor: Option<Editor>,
    /// The key of the position in which `board` was last asked for.
    board_shown_at: Option<u64>,
    /// The latest lines of the search, by rank.
    thoughts: Vec<String>,
    /// The command that has asked a question, to be run again on `yes`.
    question: Option<String>,
    announced: Option<Ending>,
    /// Ctrl-C has asked self-play to stop once this move is made.
    pauses_after_move: bool,
    /// The last input was a Ctrl-C with nothing to interrupt, so another means `quit`.
    was_interrupted: bool,
    is_leaving: bool,
}

/// Plays until `quit` or the end of the input. The process exits if standard output closes.
pub fn play(engine: Engine, start: &Start) -> io::Result<()> {
    let host = Host::new(engine)?;
    let (sender, messages) = mpsc::channel();
    let view = View::new(host.output.clone());
    let keyboard = Keyboard::new(view.is_screen(), host.output.clone(), sender.clone())?;
    let mut terminal = Terminal::new(Session::new(host, sender), view);
    terminal.open(start).map_err(io::Error::other)?;
    terminal.run(keyboard, &messages);
    terminal.close();
    Ok(())
}

impl Terminal {
    fn new(mut session: Session, view: View) -> Self {
        session.preset("OwnBook");
        // A script gives no time to ponder in, and is better served by games that repeat.
        if view.is_screen() {
            session.preset("Ponder");
        }
        Self {
            session,
            preferences: Preferences::new(view.is_screen()),
            view,
            voice: Voice::default(),
            keeper: Keeper::default(),
            usual_sides: Sides::One(Color::Black),
            person_time: None,
            tags: Vec::new(),
            editor: None,
            board_shown_at: None,
            thoughts: Vec::new(),
            question: None,
            announced: None,
            pauses_after_move: false,
            was_interrupted: false,
            is_leaving: false,
        }
    }

    fn open(&mut self, start: &Start) -> Answer {
        let asked = self.session.options().chosen().to_vec();
        self.open_folder(start.resume)?;
        if start.resume {
            self.resume()?;
            self.change(&asked)?;
        } else {
            self.session.begin(Game::new(start.position.unwrap_or_default()));
            if self.session.options().level() == Level::Off {
                self.change_one("Level", "A1")?;
            }
        }
        if let Some(level) = &start.level {
            self.choose_level(level)?;
        }
        if let Some(sides) = start.computer {
            self.seat(sides);
        }
        if !start.resume {
            self.wind_clocks();
            self.greet();
        }
        self.show_board_if_wanted();
        Ok(())
    }

    fn greet(&mut self) {
        if !self.view.is_screen() {
            self.view.say(&format!("{}. {}.", crate::NAME, self.level_text()));
        }
        let examples = ["e4 or g1f3", "e5 or g8f6"][self.bottom()];
        self.view.say(&format!("{} Type a move such as {examples}.", self.sides_text()));
        self.view.say("'level easy' gives a gentle game, 'hint' a tip and 'help' all commands.");
        self.mention_waiting_game();
    }

    fn run(&mut self, mut keyboard: Keyboard, messages: &Receiver<Message>) {
        // In a pipe, a line that has to wait for the computer's move.
        let mut held = None;
        while !self.is_leaving {
            self.settle();
            let is_busy = self.session.is_thinking() && !self.view.is_screen();
            if !is_busy && let Some(typed) = held.take() {
                self.take(typed);
                continue;
            }
            if held.is_some() && !self.holds_pipe() {
                self.session.move_now();
            }
            let wants_line = keyboard.is_idle() && held.is_none() && !self.holds_pipe();
            self.paint(wants_line, &keyboard.exchange(self.session.position()));
            if wants_line {
                keyboard.ask();
            }
            match messages.recv_timeout(TICK) {
                Ok(Message::Report(report)) => self.hear(report),
                Ok(Message::Typed(typed)) => {
                    keyboard.answered();
                    held = Some(typed);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    }

    /// Whether a pipe's next line must stay unread, because the last command is not finished.
    fn holds_pipe(&self) -> bool {
        let spent = self.session.clocks.this_move(self.session.position().turn());
        let awaits_word =
            self.session.options().level() == Level::B1 && spent >= Some(SHORTEST_ANALYSIS);
        !self.view.is_screen() && self.session.is_thinking() && !awaits_word
    }

    /// Does whatever follows from the last change.
    fn settle(&mut self) {
        self.session.check_flag();
        self.session.proceed();
        let ending = self.session.ending();
        let is_news = ending != std::mem::replace(&mut self.announced, ending);
        if let Some(ending) = ending.filter(|_| is_news) {
            self.keeper.note_change();
            self.keep();
            self.announce(ending);
        }
        self.keep();
    }

    fn paint(&mut self, needs_prompt: bool, draft: &str) {
        let content = self.view.is_screen().then(|| (self.panel(), self.status()));
        if let Some((screen, (panel, status))) = self.view.screen.as_mut().zip(content) {
            screen.paint(panel, &status, needs_prompt, draft);
        }
    }

    fn close(&mut self) {
        self.session.abandon_search();
        self.editor = None;
        self.keep_for_good();
        self.paint(true, "");
    }
}
