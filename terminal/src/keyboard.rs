//! Reading lines on a thread of their own, and only when asked: a pipe must not be read ahead, and
//! a terminal must not be left in raw mode at the end.

use std::borrow::Cow;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use reedswitch_base::dialogue::{Log, Reader};
use reedswitch_chess::Position;
use reedswitch_engine::{OPTIONS, OptionKind};
use reedswitch_session::{LevelChoice, Preference};
use rustyline::completion::{Completer, FilenameCompleter};
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::{Hint, Hinter};
use rustyline::history::DefaultHistory;
use rustyline::validate::Validator;
use rustyline::{Cmd, Config, Context, Editor, Helper, KeyEvent};

use crate::screen::{FAINT, PROMPT};
use crate::set::{setting_names, split_setting};
use crate::{Message, commands};

pub(crate) enum Typed {
    Line(String),
    TooLong,
    /// Ctrl-C.
    Interrupt,
    End,
}

/// What the line editor and the game share while a line is being typed.
#[derive(Default)]
struct Desk {
    position: Position,
    draft: String,
}

#[derive(Clone, Default)]
struct Assistant(Arc<Mutex<Desk>>);

pub(crate) struct Keyboard {
    requests: Sender<()>,
    assistant: Assistant,
    is_reading: bool,
}

impl Keyboard {
    pub(crate) fn new(edits: bool, log: Log, messages: Sender<Message>) -> io::Result<Self> {
        let ((requests, asked), assistant) = (mpsc::channel(), Assistant::default());
        let helper = assistant.clone();
        catch_interrupts(messages.clone());
        thread::Builder::new().name("keyboard".to_owned()).spawn(move || {
            if edits && let Ok(mut editor) = line_editor(helper) {
                serve(&asked, &messages, || read_edited(&mut editor, &log));
            } else {
                let mut input = Reader::new(io::stdin().lock(), log);
                serve(&asked, &messages, || match input.next_line() {
                    Ok(Some(line)) if line.is_too_long => Typed::TooLong,
                    Ok(Some(line)) => Typed::Line(line.text),
                    Ok(None) | Err(_) => Typed::End,
                });
            }
        })?;
        Ok(Self { requests, assistant, is_reading: false })
    }

    pub(crate) fn is_idle(&self) -> bool {
        !self.is_reading
    }

    /// Asks for one line, which comes as a message.
    pub(crate) fn ask(&mut self) {
        self.is_reading = self.requests.send(()).is_ok();
    }

    pub(crate) fn answered(&mut self) {
        self.is_reading = false;
    }

    /// Sets the position whose moves Tab completes, and returns what has been typed so far.
    pub(crate) fn exchange(&self, position: &Position) -> String {
        self.assistant.with(|desk| {
            desk.position = *position;
            desk.draft.clone()
        })
    }
}

/// Ctrl-C is a key only while the line editor runs. At any other time it is a signal.
fn catch_interrupts(messages: Sender<Message>) {
    /// What a shell reports for a program that Ctrl-C has ended.
    const INTERRUPTED: i32 = 130;
    let pass_on = move || {
        if messages.send(Message::Signal).is_err() {
            std::process::exit(INTERRUPTED);
        }
    };
    if let Err(error) = ctrlc::set_handler(pass_on) {
        log::debug!("Ctrl-C is not caught: {error}");
    }
}

fn serve(asked: &Receiver<()>, messages: &Sender<Message>, mut read: impl FnMut() -> Typed) {
    while asked.recv().is_ok() && messages.send(Message::Typed(read())).is_ok() {}
}

fn line_editor(assistant: Assistant) -> rustyline::Result<Editor<Assistant, DefaultHistory>> {
    // Without bracketed paste, each pasted line is a command of its own.
    let config = Config::builder().auto_add_history(true).bracketed_paste(false).build();
    let mut editor = Editor::with_config(config)?;
    editor.set_helper(Some(assistant));
    // Clearing the screen would move the prompt to where the board is.
    editor.bind_sequence(KeyEvent::ctrl('L'), Cmd::Noop);
    Ok(editor)
}

fn read_edited(editor: &mut Editor<Assistant, DefaultHistory>, log: &Log) -> Typed {
    match editor.readline(PROMPT) {
        Ok(line) => {
            log.heard(&line);
            Typed::Line(line.trim().to_owned())
        }
        Err(ReadlineError::Interrupted) => Typed::Interrupt,
        // Bytes that are not UTF-8 cost the line, not the game.
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
            Typed::Line(char::REPLACEMENT_CHARACTER.into())
        }
        Err(_) => Typed::End,
    }
}

/// What may follow a text, each with the whole of its last word or name.
fn continuations(text: &str, position: &Position) -> (usize, Vec<String>) {
    let owned =
        |words: &mut dyn Iterator<Item = &str>| words.map(str::to_owned).collect::<Vec<_>>();
    let (rest, mut words) = match text.split_once(' ') {
        None => {
            let moves = position.legal_moves().into_iter().map(|mv| position.san(mv));
            (text, moves.chain(owned(&mut commands::names())).collect())
        }
        Some((word, rest)) => match (commands::identify(word), split_setting(rest)) {
            (Some("set"), Some((name, value))) if rest.ends_with(' ') || !value.is_empty() => {
                (value, owned(&mut values_of(name).iter().copied()))
            }
            (Some("set"), _) => (rest, owned(&mut setting_names())),
            (Some("level"), _) => (rest, owned(&mut LevelChoice::WORDS.iter().copied())),
            (Some("help"), _) => (rest, owned(&mut commands::names())),
            (name, _) => {
                let choices = name.and_then(commands::find).map_or("", |it| it.arguments);
                let choices = choices.trim_matches(['[', ']']).split('|');
                (rest, owned(&mut choices.filter(|word| word.starts_with(char::is_lowercase))))
            }
        },
    };
    words.retain(|word| word.to_lowercase().starts_with(&rest.to_lowercase()));
    (text.len() - rest.len(), words)
}

fn values_of(name: &str) -> &'static [&'static str] {
    match OPTIONS.iter().find(|spec| spec.name == name).map(|spec| spec.kind) {
        Some(OptionKind::Combo { values }) => values,
        Some(OptionKind::Check { .. }) => &["on", "off"],
        Some(_) => &[],
        None => Preference::named(name).map_or(&[], |preference| preference.values),
    }
}

impl Assistant {
    fn with<T>(&self, task: impl FnOnce(&mut Desk) -> T) -> T {
        task(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Completer for Assistant {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let text = &line[..at];
        match text.split_once(' ') {
            Some(("save" | "load", name)) => {
                // In quotes a name's spaces need no escaping, which `load` would not undo.
                let quoted = format!("\"{}", name.trim_start_matches('"'));
                let (start, found) =
                    FilenameCompleter::new().complete_path(&quoted, quoted.len())?;
                let paths = found.into_iter().map(|pair| pair.replacement).collect();
                Ok((at - (quoted.len() - start), paths))
            }
            _ => Ok(self.with(|desk| continuations(text, &desk.position))),
        }
    }
}

/// A command's arguments, shown faintly after its name.
struct Usage(&'static str);

impl Hint for Usage {
    fn display(&self) -> &str {
        self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Usage;

    fn hint(&self, line: &str, _: usize, _: &Context) -> Option<Usage> {
        self.with(|desk| line.clone_into(&mut desk.draft));
        Some(Usage(commands::find(line.strip_suffix(' ')?)?.arguments))
    }
}

impl Highlighter for Assistant {
    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        format!("{FAINT}{hint}{FAINT:#}").into()
    }
}

impl Validator for Assistant {}
impl Helper for Assistant {}

#[test]
fn moves_commands_and_their_arguments_are_completed() {
    for (text, start, expected) in [
        ("n", 0, "Na3 Nc3 Nf3 Nh3 new next"),
        ("computer b", 9, "black both"),
        ("level e", 6, "easy elo"),
        ("set move o", 4, "Move Overhead"),
        ("set notation ", 13, "san long figurine"),
        ("set Style c", 10, "Classic"),
        ("undo ", 5, ""),
    ] {
        let (at, words) = continuations(text, &Position::default());
        assert_eq!((at, words.join(" ").as_str()), (start, expected), "{text}");
    }
}
