//! Text files as people save them, read as numbered lines of clean UTF-8 in bounded memory.

use std::io::{self, Read};
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytes;
use thiserror::Error;

use super::decode;

/// The longest line that is read, in bytes.
pub const MAX_LINE: usize = 1 << 20;
const BLOCK: usize = 64 << 10;
/// How much of a file's start shows whether it is text.
const SAMPLE: usize = 1 << 10;

/// What is wrong, and on which line of a file.
#[derive(Debug, Error)]
#[error("line {line}: {cause}")]
pub struct LineError<E> {
    /// Counted from 1.
    pub line: usize,
    /// The fault itself.
    pub cause: E,
}

/// Why a line could not be read.
#[derive(Debug, Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum TextError {
    #[error("the line is longer than 1 MiB")]
    TooLong,
    #[error("this is not a text file")]
    NotText,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl TextError {
    /// Whether the rest of the file is lost too.
    pub fn is_fatal(&self) -> bool {
        !matches!(self, Self::TooLong)
    }

    /// Whether the whole file is to be refused. An archive that is cut off or damaged ends here
    /// too, but what was read of it is still good.
    pub fn spoils_file(&self) -> bool {
        use io::ErrorKind::{InvalidData, UnexpectedEof};
        match self {
            Self::Io(error) => !matches!(error.kind(), UnexpectedEof | InvalidData),
            _ => self.is_fatal(),
        }
    }
}

/// Zeros alone prove nothing: they pad text, and make up half of UTF-16.
fn is_binary(start: &[u8]) -> bool {
    let is_control = |byte: &u8| matches!(byte, 1..=8 | 0x0E..=0x19 | 0x1C..=0x1F);
    start.starts_with(&[0; 4]) || (start.contains(&0) && start.iter().any(is_control))
}

/// Plain spaces for fancy ones, and nothing for what is invisible.
fn clean(c: char) -> Option<char> {
    match c {
        // The end-of-file mark of DOS, zero-width signs and the byte-order mark.
        '\x1A' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => None,
        _ if c.is_whitespace() && c != '\t' => Some(' '),
        _ => Some(c),
    }
}

/// A line without its ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// What it says.
    pub text: &'a str,
}

/// Reads UTF-8, UTF-16 or an old code page, with any line ending. It buffers by itself.
///
/// Zero bytes are passed over wherever they stand. So UTF-16 needs its byte-order mark only if it
/// holds letters beyond Latin-1.
///
/// ```
/// use reedswitch_base::text::TextLines;
///
/// let mut lines = TextLines::new(&b"e4\rR\xE9ti\r\n"[..]);
/// assert_eq!(lines.next_line().unwrap()?.text, "e4");
/// assert_eq!(lines.next_line().unwrap()?.text, "Réti");
/// assert!(lines.next_line().is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TextLines<R> {
    source: DecodeReaderBytes<R, Vec<u8>>,
    buffer: Vec<u8>,
    /// Where the unread part of `buffer` begins.
    start: usize,
    cleaned: String,
    number: usize,
    /// The last line ended in CR, so an LF next belongs to it.
    after_cr: bool,
    has_begun: bool,
    exhausted: bool,
    /// Why the source ended. The whole lines before it come first.
    failure: Option<TextError>,
}

impl<R: Read> TextLines<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Self {
        Self {
            source: DecodeReaderBytes::new(source),
            buffer: Vec::new(),
            start: 0,
            cleaned: String::new(),
            number: 0,
            after_cr: false,
            has_begun: false,
            exhausted: false,
            failure: None,
        }
    }

    /// The next line. Reading goes on after an error, unless it [is fatal](TextError::is_fatal).
    pub fn next_line(&mut self) -> Option<Result<Line<'_>, LineError<TextError>>> {
        let found = self.find_line().transpose()?;
        self.number += 1;
        let bytes = match found {
            Ok(range) => &self.buffer[range],
            Err(cause) => return Some(Err(LineError { line: self.number, cause })),
        };
        let is_printable = bytes.iter().fold(true, |all, byte| all & (b' '..=b'~').contains(byte));
        let text = match str::from_utf8(bytes) {
            Ok(text) if is_printable => text,
            // `decode` gives valid UTF-8 back as it is, but takes long to see that.
            read => {
                self.cleaned.clear();
                let text = read.map_or_else(|_| decode(bytes), Into::into);
                self.cleaned.extend(text.chars().filter_map(clean));
                &self.cleaned
            }
        };
        Some(Ok(Line { number: self.number, text }))
    }

    fn find_line(&mut self) -> Result<Option<Range<usize>>, TextError> {
        let mut is_too_long = false;
        loop {
            if self.start < self.buffer.len() && std::mem::take(&mut self.after_cr) {
                self.start += usize::from(self.buffer[self.start] == b'\n');
            }
            let unread = &self.buffer[self.start..];
            let ending = memchr::memchr2(b'\n', b'\r', unread);
            let line = self.start..self.start + ending.unwrap_or(unread.len());
            is_too_long |= line.len() > MAX_LINE;
            if ending.is_some() {
                self.after_cr = self.buffer[line.end] == b'\r';
                self.start = line.end + 1;
            } else if !self.exhausted {
                self.refill(if is_too_long { line.end } else { line.start });
                continue;
            } else {
                self.start = line.end;
                self.failure.take().map_or(Ok(()), Err)?;
                if line.is_empty() && !is_too_long {
                    return Ok(None);
                }
            }
            return if is_too_long { Err(TextError::TooLong) } else { Ok(Some(line)) };
        }
    }

    fn refill(&mut self, keep_from: usize) {
        self.buffer.drain(..keep_from);
        self.start = 0;
        let kept = self.buffer.len();
        let read = self.source.by_ref().take(BLOCK as u64).read_to_end(&mut self.buffer);
        let block = &self.buffer[kept..];
        self.exhausted = block.len() < BLOCK;
        self.failure = read.err().map(TextError::Io);
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        if is_first && is_binary(&block[..block.len().min(SAMPLE)]) {
            self.buffer.clear();
            (self.exhausted, self.failure) = (true, Some(TextError::NotText));
        } else if memchr::memchr(0, block).is_some() {
            let mut block = self.buffer.split_off(kept);
            block.retain(|&byte| byte != 0);
            self.buffer.append(&mut block);
        }
    }
}
