//! Lines of input, whatever their encoding and length.

use std::io::{self, BufRead, Read};

use crate::output::Output;

/// Ten times the `position` command of the longest legal game.
const LONGEST_LINE: u64 = 1 << 20;

pub(crate) struct Line {
    pub(crate) text: String,
    /// It was over 1 MiB, and `text` is only its start.
    pub(crate) is_too_long: bool,
}

/// A line's first word and the rest.
pub(crate) fn first_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

pub(crate) struct Input<R> {
    reader: R,
    output: Output,
}

impl<R: BufRead> Input<R> {
    pub(crate) fn new(reader: R, output: Output) -> Self {
        Self { reader, output }
    }

    /// The next line, without its line end or a byte order mark; none at the end of the input.
    pub(crate) fn next_line(&mut self) -> io::Result<Option<Line>> {
        let mut bytes = Vec::new();
        let count = self.reader.by_ref().take(LONGEST_LINE + 1).read_until(b'\n', &mut bytes)?;
        if count == 0 {
            return Ok(None);
        }
        let is_too_long = count as u64 > LONGEST_LINE && bytes.last() != Some(&b'\n');
        if is_too_long {
            self.reader.skip_until(b'\n')?;
            bytes.truncate(100);
        }
        // Older Windows GUIs send paths in their code page, for which Latin-1 is the best guess.
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect());
        let text = text.trim_start_matches('\u{FEFF}').trim().to_owned();
        self.output.log_input(&text);
        Ok(Some(Line { text, is_too_long }))
    }
}
