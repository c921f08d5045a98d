//! The screen: a panel, a status line, the latest messages, and under them the line editor's row.
//!
//! The rows above the editor's are repainted in place while it runs. No mode of the terminal is
//! changed, so there is none to restore after a crash, and the last board stays in view.

use std::collections::VecDeque;
use std::fmt::Write;
use std::io::{self, IsTerminal};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use reedswitch_base::dialogue::Writer;
use terminal_size::{Height, Width, terminal_size};

pub(crate) const PROMPT: &str = " > ";
/// Text has no colour of its own, so that it suits dark and light backgrounds alike.
pub(crate) const FAINT: Style = Style::new().dimmed();
pub(crate) const BOLD: Style = Style::new().bold();

/// The editor's row, and one for its line to wrap into.
const EDITOR_ROWS: usize = 2;
/// On a taller screen the prompt would be far from the board.
const MOST_ROWS: usize = 32;
/// A list this short goes among the messages.
const SHORT_LIST: usize = 5;
const SAVE_CURSOR: &str = "\x1b7";
const RESTORE_CURSOR: &str = "\x1b8";
const CLEAR_ROW: &str = "\x1b[K";
const CLEAR_BELOW: &str = "\x1b[J";
const CLIP_ROWS: &str = "\x1b[?7l";
const WRAP_ROWS: &str = "\x1b[?7h";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Stressed,
    Refusal,
    Echo,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Size {
    columns: usize,
    /// Those above the editor's.
    rows: usize,
    height: usize,
}

impl Size {
    fn now() -> Self {
        let (Width(columns), Height(height)) = terminal_size().unwrap_or((Width(80), Height(24)));
        let (columns, height) = (usize::from(columns), usize::from(height));
        Self { columns, rows: height.saturating_sub(EDITOR_ROWS).clamp(3, MOST_ROWS), height }
    }

    fn wrap(self, text: &str) -> Vec<String> {
        let text = text.replace(char::is_control, " ");
        let rows = textwrap::wrap(&text, self.columns.saturating_sub(2).max(1));
        rows.into_iter().map(|row| format!(" {row}")).collect()
    }
}

pub(crate) fn columns() -> usize {
    Size::now().columns
}

pub(crate) struct Screen {
    has_color: bool,
    messages: VecDeque<(Tone, String)>,
    /// The rows of a list that are yet to be read; they hide the panel.
    page: Vec<String>,
    /// What is on the screen.
    painted: Option<(Size, Vec<String>)>,
}

fn go_to(row: usize) -> String {
    format!("\x1b[{};1H", row + 1)
}

impl Screen {
    /// None unless both input and output are a terminal that can move its cursor.
    pub(crate) fn new() -> Option<Self> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        let is_terminal = io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb;
        (is_terminal && anstyle_query::windows::enable_ansi_colors() != Some(false)).then(|| Self {
            has_color: AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            messages: VecDeque::new(),
            page: Vec::new(),
            painted: None,
        })
    }

    pub(crate) fn has_color(&self) -> bool {
        self.has_color
    }

    pub(crate) fn add(&mut self, tone: Tone, text: &str) {
        // Only the latest news is stressed, so that the eye finds it.
        for (earlier, _) in self.messages.iter_mut().filter(|_| tone == Tone::Echo) {
            *earlier = if *earlier == Tone::Echo { Tone::Echo } else { Tone::Plain };
        }
        self.messages.push_back((tone, text.to_owned()));
        self.messages.drain(..self.messages.len().saturating_sub(MOST_ROWS));
    }

    pub(crate) fn list(&mut self, lines: Vec<String>) {
        let size = Size::now();
        self.page = lines.iter().flat_map(|line| size.wrap(line)).collect();
        if self.page.len() <= SHORT_LIST {
            self.page.clear();
            self.messages.extend(lines.into_iter().map(|line| (Tone::Plain, line)));
        }
    }

    pub(crate) fn turn_page(&mut self) -> bool {
        let shown = self.page.len().min(Size::now().rows - 1);
        self.page.drain(..shown);
        shown > 0
    }

    fn message_rows(&self, size: Size) -> Vec<String> {
        let rows = self.messages.iter().flat_map(|(tone, text)| {
            let (style, mark) = match tone {
                Tone::Plain => (Style::new(), ""),
                Tone::Refusal if self.has_color => (AnsiColor::Red.on_default().bold(), ""),
                Tone::Stressed | Tone::Refusal => (BOLD, ""),
                Tone::Echo => (FAINT, PROMPT.trim_start()),
            };
            let rows = size.wrap(&format!("{mark}{text}"));
            rows.into_iter().map(move |row| format!("{style}{row}{style:#}"))
        });
        rows.collect()
    }

    fn frame(&self, size: Size, mut rows: Vec<String>, status: &str) -> Vec<String> {
        let rule = |text: &str| {
            let rest = "─".repeat(size.columns.saturating_sub(text.chars().count() + 6));
            format!(" {FAINT}──{FAINT:#} {BOLD}{text}{BOLD:#} {FAINT}{rest}{FAINT:#}")
        };
        if self.page.is_empty() {
            rows.truncate(size.rows - 2);
            rows.push(rule(status));
            let (room, messages) = (size.rows - rows.len(), self.message_rows(size));
            rows.extend((messages.len()..room).map(|_| String::new()));
            rows.extend_from_slice(&messages[messages.len().saturating_sub(room)..]);
        } else {
            rows.clone_from(&self.page);
            rows.resize(size.rows - 1, String::new());
            // The game goes on behind the page.
            let brief = status.split(';').next().unwrap_or(status);
            let next = if self.page.len() < size.rows { "the board" } else { "more" };
            rows.push(rule(&format!("{brief}. Enter shows {next}")));
        }
        rows
    }

    /// With `needs_prompt` the line editor is about to start, and otherwise it has `draft` typed.
    pub(crate) fn paint(
        &mut self,
        panel: Vec<String>,
        status: &str,
        needs_prompt: bool,
        draft: &str,
    ) {
        let size = Size::now();
        let frame = (size, self.frame(size, panel, status));
        if !needs_prompt && self.painted.as_ref() == Some(&frame) {
            return;
        }
        let mut text = match self.painted {
            // What the shell had on the screen is scrolled away, not painted over.
            None => "\n".repeat(size.height),
            Some(_) => String::new(),
        };
        text.extend([SAVE_CURSOR, CLIP_ROWS]);
        for (index, row) in frame.1.iter().enumerate() {
            let _ = write!(text, "{}{row}{CLEAR_ROW}", go_to(index));
        }
        text.extend([WRAP_ROWS, RESTORE_CURSOR]);
        let is_resized = self.painted.as_ref().is_some_and(|(before, _)| *before != size);
        if needs_prompt {
            text.extend([&go_to(size.rows), CLEAR_BELOW]);
        } else if is_resized {
            text.extend([&go_to(size.rows), CLEAR_BELOW, PROMPT, draft]);
        }
        Writer::raw(&text);
        self.painted = Some(frame);
    }
}
