//! Where the words go: onto a screen, or line by line into a pipe.

use reedswitch_base::dialogue::{Log, Writer};

use crate::screen::{Screen, Tone};

pub(crate) struct View {
    output: Writer,
    pub(crate) screen: Option<Screen>,
}

impl View {
    pub(crate) fn new(output: Writer) -> Self {
        Self { screen: Screen::new(), output }
    }

    pub(crate) fn log(&self) -> &Log {
        self.output.log()
    }

    pub(crate) fn is_screen(&self) -> bool {
        self.screen.is_some()
    }

    pub(crate) fn has_color(&self) -> bool {
        self.screen.as_ref().is_some_and(Screen::has_color)
    }

    fn write(&mut self, tone: Tone, text: &str) {
        match &mut self.screen {
            Some(screen) => {
                self.output.log().said(text);
                screen.add(tone, text);
            }
            None => self.output.line(text),
        }
    }

    pub(crate) fn say(&mut self, text: &str) {
        self.write(Tone::Plain, text);
    }

    pub(crate) fn say_all(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        lines.into_iter().for_each(|line| self.say(line.as_ref()));
    }

    pub(crate) fn stress(&mut self, text: &str) {
        self.write(Tone::Stressed, text);
    }

    pub(crate) fn refuse(&mut self, text: &str) {
        self.write(Tone::Refusal, text);
    }

    /// Keeps what was typed among the answers, where a screen would lose it.
    pub(crate) fn echo(&mut self, text: &str) {
        self.close_page();
        if let Some(screen) = &mut self.screen {
            screen.add(Tone::Echo, text);
        }
    }

    /// Lines that may need the whole screen.
    pub(crate) fn list(&mut self, lines: Vec<String>) {
        match &mut self.screen {
            Some(screen) => screen.list(lines),
            None => lines.iter().for_each(|line| self.output.line(line)),
        }
    }

    /// Goes on to a list's next page or back to the board; false if no list is open.
    pub(crate) fn turn_page(&mut self) -> bool {
        self.screen.as_mut().is_some_and(Screen::turn_page)
    }

    pub(crate) fn close_page(&mut self) {
        while self.turn_page() {}
    }
}
