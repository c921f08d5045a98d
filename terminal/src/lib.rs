//! `play`: a game against a person, on a terminal or through a pipe. It is a face of
//! [`reedswitch_session`], which has the rules: this crate only reads and shows.

mod board;
mod chekmo;
mod commands;
mod editor;
mod keeping;
mod keyboard;
mod levels;
mod load;
mod obey;
mod panel;
mod practice;
mod question;
mod record;
mod review;
mod save;
mod screen;
#[cfg(feature = "fuzzing")]
pub mod script;
mod set;
mod show;
mod thinking;
mod view;
mod voice;

use std::borrow::Cow;
use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use reedswitch_base::dialogue::Writer;
use reedswitch_chess::{Game, Position};
use reedswitch_engine::{Engine, Level, NAME, Runner, Setting};
use reedswitch_session::{Arbiter, Background, Command, Report, Session};
use reedswitch_store::Store;

pub use reedswitch_session::{ClockChoice, LevelChoice, Sides};

use chekmo::Chekmo;
use editor::Editor;
use keyboard::{Keyboard, Typed};
use question::Question;
use review::Reviewing;
use save::Saved;
use thinking::Thoughts;
use view::View;
use voice::Voice;

/// How often the clocks are looked at.
const TICK: Duration = Duration::from_millis(100);
/// Off a screen, a second Ctrl-C this soon ends the program, or a long script could not be stopped.
const DOUBLE_PRESS: Duration = Duration::from_secs(1);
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
    /// Ctrl-C, outside the line editor.
    Signal,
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
    store: Store,
    saved: Option<Saved>,
    editor: Option<Editor>,
    reviewing: Option<Reviewing>,
    /// The key of the position in which `board` was last asked for.
    board_shown_at: Option<u64>,
    thoughts: Thoughts,
    chekmo: Chekmo,
    question: Question,
    /// The last input was a Ctrl-C with nothing to interrupt, so another means `quit`.
    was_interrupted: bool,
    is_leaving: bool,
}

/// Plays until `quit` or the end of the input. The process exits if standard output closes.
pub fn play(engine: Engine, start: &Start) -> io::Result<()> {
    play_with_clock(engine, start, None)
}

/// The same, with this clock in place of the saved game's or of none.
pub fn play_with_clock(
    engine: Engine,
    start: &Start,
    clock: Option<ClockChoice>,
) -> io::Result<()> {
    let (sender, messages) = mpsc::channel();
    let mut terminal = Terminal::new(engine, sender.clone())?;
    let keyboard = Keyboard::new(terminal.view.is_screen(), terminal.view.log().clone(), sender)?;
    terminal.open(start, clock).map_err(io::Error::other)?;
    terminal.run(keyboard, &messages);
    terminal.close();
    Ok(())
}

impl Terminal {
    fn new(engine: Engine, messages: Sender<Message>) -> io::Result<Self> {
        let runner = Runner::new(engine)?;
        let view = View::new(Writer::new(runner.log().clone()));
        // A script gives no time to ponder in, and is better served by games that repeat.
        let presets = [Setting::ponder(view.is_screen())];
        Ok(Self {
            session: Session::new(Background::new(runner, messages), Arbiter::Session, &presets),
            view,
            voice: Voice::default(),
            store: Store::default(),
            saved: None,
            editor: None,
            reviewing: None,
            board_shown_at: None,
            thoughts: Thoughts::default(),
            chekmo: Chekmo::default(),
            question: Question::default(),
            was_interrupted: false,
            is_leaving: false,
        })
    }

    fn open(&mut self, start: &Start, clock: Option<ClockChoice>) -> Answer {
        let asked = self.session.options().chosen().to_vec();
        self.open_store(start.resume)?;
        if start.resume {
            self.resume()?;
            asked.into_iter().try_for_each(|setting| self.order(Command::Set(setting)))?;
        } else {
            self.order(Command::Open(start.position.unwrap_or_default()))?;
        }
        if let Some(level) = &start.level {
            self.order(Command::Level(level.clone()))?;
        }
        if let Some(sides) = start.computer {
            self.order(Command::Seat(sides))?;
        }
        if let Some(clock) = clock {
            self.order(Command::Clock(clock))?;
        }
        if !start.resume {
            self.greet();
        }
        self.show_board_if_wanted();
        Ok(())
    }

    fn greet(&mut self) {
        if !self.view.is_screen() {
            self.view.say(&format!("{NAME}. {}.", self.session.describe_level()));
        }
        let examples = ["e4 or g1f3", "e5 or g8f6"][self.session.preferences().bottom()];
        self.view.say(&format!("{} Type a move such as {examples}.", self.sides_text()));
        self.view.say("'level easy' gives a gentle game, 'hint' a tip and 'help' all commands.");
        self.mention_waiting_game();
    }

    fn run(&mut self, mut keyboard: Keyboard, messages: &Receiver<Message>) {
        // A line that has to wait until the last command is finished.
        let mut held = None;
        let mut signalled_at = None;
        while !self.is_leaving {
            self.settle();
            if let Some(typed) = held.take_if(|typed| !self.must_wait(typed)) {
                self.take(typed);
                continue;
            }
            if held.is_some() && self.awaits_word() {
                self.take(Typed::Line(String::new()));
            }
            let holds_pipe = !self.view.is_screen() && self.is_searching() && !self.awaits_word();
            let wants_line = keyboard.is_idle() && held.is_none() && !holds_pipe;
            self.paint(wants_line, &keyboard.exchange(self.on_show().position()));
            if wants_line {
                keyboard.ask();
            }
            let until = self.session.deadline().map(|end| end.duration_since(Instant::now()));
            match messages.recv_timeout(until.map_or(TICK, |time| time.min(TICK))) {
                Ok(Message::Report(report)) => self.hear(report),
                Ok(Message::Typed(typed)) => {
                    keyboard.answered();
                    held = Some(typed);
                }
                Ok(Message::Signal) => {
                    let last = signalled_at.replace(Instant::now());
                    let is_double = last.is_some_and(|last: Instant| last.elapsed() < DOUBLE_PRESS);
                    // Leaving now would strand the line editor, which has since started, in raw mode.
                    self.was_interrupted = false;
                    let leaves = is_double && !self.view.is_screen();
                    self.take(if leaves { Typed::End } else { Typed::Interrupt });
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    }

    /// The game, or the moment of it that is being tried again.
    fn on_show(&self) -> Cow<'_, Game> {
        self.drill().map_or(Cow::Borrowed(self.session.game()), |it| Cow::Owned(it.board()))
    }

    /// Whether the person is waiting for a move, for advice or for a review.
    fn is_searching(&self) -> bool {
        self.session.is_thinking() || self.session.is_advising() || self.is_judging()
    }

    /// A pipe has each command finished before the next. On a screen only advice and a review are
    /// waited for, and Enter or Ctrl-C cuts advice short.
    fn must_wait(&self, typed: &Typed) -> bool {
        match typed {
            _ if !self.view.is_screen() => self.is_searching(),
            Typed::Interrupt => false,
            Typed::Line(text) if text.is_empty() => false,
            Typed::End if self.is_judging() => false,
            _ => self.session.is_advising() || self.is_judging(),
        }
    }

    /// Whether level B1, in a pipe, has thought for long enough to be told to move.
    fn awaits_word(&self) -> bool {
        let spent = self.session.this_move(self.session.position().turn(), Instant::now());
        let is_endless = self.session.is_thinking() && self.session.options().level() == Level::B1;
        !self.view.is_screen() && is_endless && spent >= Some(SHORTEST_ANALYSIS)
    }

    fn hear(&mut self, report: Report) {
        let events = self.session.hear(report, Instant::now());
        self.show(events);
    }

    /// Does whatever follows from the last change, and from the time.
    fn settle(&mut self) {
        self.collect_review().unwrap_or_else(|refusal| self.view.refuse(&refusal));
        let events = self.session.advance(Instant::now());
        self.show(events);
        self.keep();
    }

    fn paint(&mut self, needs_prompt: bool, draft: &str) {
        let content = self.view.is_screen().then(|| (self.panel(), self.status()));
        if let Some((screen, (panel, status))) = self.view.screen.as_mut().zip(content) {
            screen.paint(panel, &status, needs_prompt, draft);
        }
    }

    fn close(mut self) {
        (self.editor, self.reviewing) = (None, None);
        self.keep_for_good();
        self.paint(true, "");
        self.session.close();
    }
}
