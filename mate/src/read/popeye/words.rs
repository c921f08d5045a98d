//! Popeye's input as a stream of words, with one word of look-ahead.

use std::io::Read;

use reedswitch_chess::{LineError, Square, TextError, TextLines, excerpt};

use super::vocabulary::{Command, Language};
use crate::read::men;

pub(super) struct Words<'a> {
    pub(super) language: Language,
    lines: TextLines<&'a mut dyn Read>,
    text: String,
    /// Where the unread part of `text` begins.
    start: usize,
    number: usize,
    /// The line of the word that was taken last.
    pub(super) line: usize,
    /// The words taken since someone cleared it.
    pub(super) taken: String,
    /// A line that could not be read. The problem around it is refused.
    pub(super) failure: Option<LineError<TextError>>,
}

/// `taken` keeps about this many bytes.
const MOST_TAKEN: usize = 200;

impl<'a> Words<'a> {
    pub(super) fn new(language: Language, lines: TextLines<&'a mut dyn Read>) -> Self {
        let (text, taken) = Default::default();
        Self { language, lines, text, start: 0, number: 0, line: 0, taken, failure: None }
    }

    /// The next word, which is empty at the end of the input.
    pub(super) fn peek(&mut self) -> &str {
        while self.text[self.start..].trim_start().is_empty() {
            match self.lines.next_line() {
                None => break,
                Some(Err(error)) => drop(self.failure.get_or_insert(error)),
                Some(Ok(line)) => {
                    line.text.clone_into(&mut self.text);
                    (self.start, self.number) = (0, line.number);
                }
            }
        }
        self.text[self.start..].split_whitespace().next().unwrap_or_default()
    }

    pub(super) fn peek_command(&mut self) -> Option<Command> {
        let language = self.language;
        language.command(self.peek())
    }

    /// Whether the next word is the first of its line.
    pub(super) fn at_line_start(&mut self) -> bool {
        self.peek();
        self.start == 0
    }

    /// The word after the next, if it is on the same line.
    pub(super) fn peek_second(&mut self) -> &str {
        self.peek();
        self.text[self.start..].split_whitespace().nth(1).unwrap_or_default()
    }

    pub(super) fn take(&mut self) -> String {
        let word = self.peek().to_owned();
        self.start = self.text.len() - self.text[self.start..].trim_start().len() + word.len();
        self.line = self.number;
        if self.taken.len() < MOST_TAKEN {
            self.taken.extend([" ", &excerpt(&word)]);
        }
        word
    }

    /// Takes the next word if `read` makes something of it.
    pub(super) fn take_if<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let value = read(self.peek())?;
        self.take();
        Some(value)
    }

    /// Takes the next word, which must be `wanted`.
    pub(super) fn expect<T>(
        &mut self,
        wanted: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, String> {
        self.take_if(read).ok_or_else(|| match self.peek() {
            "" => format!("the input ends where {wanted} should follow"),
            word => format!("{wanted} should stand where '{}' does", excerpt(word)),
        })
    }

    pub(super) fn square(&mut self) -> Result<Square, String> {
        self.expect("a square", Square::parse)
    }

    /// One word of squares or more.
    pub(super) fn squares(&mut self) -> Result<Vec<Square>, String> {
        let mut squares = self.expect("a square", men::squares)?;
        while let Some(more) = self.take_if(men::squares).filter(|_| squares.len() < 64) {
            squares.extend(more);
        }
        Ok(squares)
    }

    pub(super) fn rest_of_line(&mut self) -> &str {
        let start = std::mem::replace(&mut self.start, self.text.len());
        self.text[start..].trim()
    }
}
