//! Text files as people save them, read as numbered lines of clean UTF-8 in bounded memory.

use std::io::{self, Read};

use thiserror::Error;

/// The longest line that is read, in bytes.
pub const MAX_LINE: usize = 1 << 20;
const BLOCK: usize = 64 << 10;
/// How much of a file's start decides its encoding.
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
}

#[derive(Clone, Copy)]
enum Encoding {
    /// UTF-8, in which any invalid byte is taken as Windows-1252, a superset of Latin-1.
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

impl Encoding {
    /// Chess text is mostly ASCII, so UTF-16 shows as a zero in every other byte.
    fn detect(sample: &[u8]) -> Result<Self, TextError> {
        let zeros = |parity| sample.iter().skip(parity).step_by(2).filter(|&&b| b == 0).count();
        let is_high_half = |parity| 4 * zeros(parity) > sample.len() && zeros(1 - parity) == 0;
        let padding = sample.iter().rev().take_while(|&&byte| byte == 0).count();
        if sample.starts_with(b"\xFF\xFE") || is_high_half(1) {
            Ok(Self::Utf16(u16::from_le_bytes))
        } else if sample.starts_with(b"\xFE\xFF") || is_high_half(0) {
            Ok(Self::Utf16(u16::from_be_bytes))
        } else if zeros(0) + zeros(1) > padding || sample.first() == Some(&0) {
            Err(TextError::NotText)
        } else {
            Ok(Self::Bytes)
        }
    }
}

/// Hands out a stream in blocks, with UTF-16 turned into UTF-8.
struct Decoder<R> {
    source: R,
    encoding: Option<Encoding>,
    undecoded: Vec<u8>,
}

impl<R: Read> Decoder<R> {
    /// Appends to `out`; false at the end of the stream.
    fn read_block(&mut self, out: &mut Vec<u8>) -> Result<bool, TextError> {
        let count = self.source.by_ref().take(BLOCK as u64).read_to_end(&mut self.undecoded)?;
        let encoding = match self.encoding {
            Some(known) => known,
            None => *self.encoding.insert(Encoding::detect(&self.undecoded[..count.min(SAMPLE)])?),
        };
        match encoding {
            Encoding::Bytes => out.append(&mut self.undecoded),
            Encoding::Utf16(unit) => {
                let mut pairs = self.undecoded.as_chunks().0;
                // Half a surrogate pair waits for its other half in the next block.
                if count > 0 && pairs.last().is_some_and(|&pair| unit(pair) & 0xFC00 == 0xD800) {
                    pairs = &pairs[..pairs.len() - 1];
                }
                for c in char::decode_utf16(pairs.iter().copied().map(unit)) {
                    let c = c.unwrap_or(char::REPLACEMENT_CHARACTER);
                    out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
                }
                self.undecoded.drain(..2 * pairs.len());
            }
        }
        Ok(count > 0)
    }
}

fn from_windows_1252(byte: u8) -> char {
    const ROWS_8_AND_9: &str = "€�‚ƒ„…†‡ˆ‰Š‹Œ�Ž��‘’“”•–—˜™š›œ�žŸ";
    ROWS_8_AND_9.chars().nth(usize::from(byte ^ 0x80)).unwrap_or(byte.into())
}

/// Decodes a line into `out`, with plain spaces for fancy ones and without invisible marks.
fn clean(line: &[u8], out: &mut String) {
    out.clear();
    for chunk in line.utf8_chunks() {
        let strays = chunk.invalid().iter().copied().map(from_windows_1252);
        out.extend(chunk.valid().chars().chain(strays).filter_map(|c| match c {
            // Padding, the end-of-file mark of DOS, zero-width signs and the byte-order mark.
            '\0' | '\x1A' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => None,
            _ if c.is_whitespace() && c != '\t' => Some(' '),
            _ => Some(c),
        }));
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

/// Reads UTF-8, Latin-1 or UTF-16, with or without a byte-order mark, and with any line ending.
/// It buffers by itself.
///
/// ```
/// use reedswitch_chess::TextLines;
///
/// let mut lines = TextLines::new(&b"\xEF\xBB\xBFe4\rR\xE9ti\r\n"[..]);
/// assert_eq!(lines.next_line().unwrap()?.text, "e4");
/// assert_eq!(lines.next_line().unwrap()?.text, "Réti");
/// assert!(lines.next_line().is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TextLines<R> {
    decoder: Decoder<R>,
    buffer: Vec<u8>,
    /// Where the unread part of `buffer` begins.
    start: usize,
    cleaned: String,
    number: usize,
    /// The last line ended in CR, so an LF next belongs to it.
    after_cr: bool,
    /// The rest of a line that was refused as too long is still to come.
    skipping: bool,
    exhausted: bool,
}

impl<R: Read> TextLines<R> {
    /// Reads nothing yet.
    pub fn new(source: R) -> Self {
        Self {
            decoder: Decoder { source, encoding: None, undecoded: Vec::new() },
            buffer: Vec::new(),
            start: 0,
            cleaned: String::new(),
            number: 0,
            after_cr: false,
            skipping: false,
            exhausted: false,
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
            _ => {
                clean(bytes, &mut self.cleaned);
                &self.cleaned
            }
        };
        Some(Ok(Line { number: self.number, text }))
    }

    fn find_line(&mut self) -> Result<Option<std::ops::Range<usize>>, TextError> {
        loop {
            if self.start < self.buffer.len() && std::mem::take(&mut self.after_cr) {
                self.start += usize::from(self.buffer[self.start] == b'\n');
            }
            let unread = &self.buffer[self.start..];
            let ending = memchr::memchr2(b'\n', b'\r', unread);
            let line = self.start..self.start + ending.unwrap_or(unread.len());
            if ending.is_some() {
                self.after_cr = self.buffer[line.end] == b'\r';
                self.start = line.end + 1;
                if std::mem::take(&mut self.skipping) {
                    continue;
                }
            } else if self.skipping || (line.len() <= MAX_LINE && !self.exhausted) {
                if self.exhausted {
                    return Ok(None);
                }
                self.refill(if self.skipping { line.end } else { line.start })?;
                continue;
            } else if line.is_empty() {
                return Ok(None);
            } else {
                self.start = line.end;
                self.skipping = true;
            }
            return if line.len() > MAX_LINE { Err(TextError::TooLong) } else { Ok(Some(line)) };
        }
    }

    fn refill(&mut self, keep_from: usize) -> Result<(), TextError> {
        self.buffer.drain(..keep_from);
        self.start = 0;
        let more = self.decoder.read_block(&mut self.buffer).inspect_err(|_| self.buffer.clear());
        self.exhausted = !matches!(more, Ok(true));
        more.map(drop)
    }
}
