//! The tokens of one line of PGN.

use std::borrow::Cow;

use super::GameResult;
use crate::Color;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Tag {
        name: &'a str,
        value: Cow<'a, str>,
    },
    /// What can only be meant as a move, legal or not.
    Word(&'a str),
    /// `1.` at the start of a line.
    FirstMoveNumber,
    Result(GameResult),
    OpenVariation,
    CloseVariation,
    Comment(&'a str),
    /// A comment that goes on past the end of the line.
    OpenComment(&'a str),
}

/// The ASCII that ends a word.
const DELIMITERS: [bool; 256] = {
    let (mut table, signs, mut index) = ([false; 256], b" \t{}()[];,$*\"", 0);
    while index < signs.len() {
        table[signs[index] as usize] = true;
        index += 1;
    }
    table
};

/// Passes over move numbers and annotations.
pub(super) struct Tokens<'a> {
    rest: &'a str,
    is_first_word: bool,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(line: &'a str) -> Self {
        Self { rest: if line.starts_with('%') { "" } else { line }, is_first_word: true }
    }

    #[inline]
    fn take_word(&mut self) -> &'a str {
        let bytes = self.rest.as_bytes();
        let ends_at = |from: usize| {
            let length = bytes[from..].iter().position(|&byte| DELIMITERS[usize::from(byte)]);
            length.map_or(bytes.len(), |length| from + length)
        };
        let end = match ends_at(1) {
            // `e8(Q)` is a promotion and not a variation.
            end if matches!(bytes[end..], [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..]) => end + 3,
            end => end,
        };
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        word
    }

    fn pass_number(&mut self) -> Option<Token<'a>> {
        self.is_first_word = false;
        None
    }

    #[inline]
    fn word(&mut self) -> Option<Token<'a>> {
        let word = self.take_word();
        self.is_first_word = false;
        let first = word.as_bytes()[0];
        if first.is_ascii_alphabetic() {
            return (!matches!(word, "e.p." | "ep" | "N" | "e.p.+")).then_some(Token::Word(word));
        }
        let unnumbered = &word[count_digits(word.as_bytes())..];
        if first == b'0' || !unnumbered.starts_with('.') {
            if let Some(result) = read_result(word) {
                return Some(Token::Result(result));
            } else if first == b'0' {
                return Some(Token::Word(word));
            }
        }
        let after = unnumbered.trim_start_matches(['.', '…']);
        // Signs alone, such as `+-` or `!?`, are a judgement.
        let is_move = after == "--" || after.bytes().any(|byte| byte.is_ascii_alphanumeric());
        is_move.then_some(Token::Word(after))
    }

    /// Reads what follows `[`. Writers often fail to escape quotation marks and backslashes, so a
    /// value ends only at a mark before `]`.
    fn tag(&mut self) -> Option<Token<'a>> {
        let text = self.rest[1..].trim_ascii_start();
        let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        let (name, text) = text.split_at(text.bytes().take_while(is_name).count());
        let text = text.trim_ascii_start();
        let (value, rest) = text.strip_prefix('"').and_then(split_quoted).unwrap_or_else(|| {
            // A broken value takes the rest of its line, so that no line is searched twice.
            let closed =
                if text.starts_with('"') { text.rsplit_once(']') } else { text.split_once(']') };
            let (value, rest) = closed.unwrap_or((text, ""));
            (value.trim().trim_matches(['"', '“', '”']), rest)
        });
        self.rest = rest;
        let is_tag = name.starts_with(|c: char| c.is_ascii_alphabetic());
        is_tag.then(|| Token::Tag { name, value: unescape(value) })
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let (token, length) = match self.rest.as_bytes() {
                [] | [b';', ..] | [b'/', b'/', ..] => return None,
                [b'#', ..] if self.is_first_word => return None,
                [b'{', ..] => match self.rest.find('}') {
                    Some(end) => (Some(Token::Comment(&self.rest[1..end])), end + 1),
                    None => (Some(Token::OpenComment(&self.rest[1..])), self.rest.len()),
                },
                [b'(', ..] => (Some(Token::OpenVariation), 1),
                [b')', ..] => (Some(Token::CloseVariation), 1),
                [b'*', ..] => (Some(Token::Result(GameResult::Unknown)), 1),
                [b'[', ..] => (self.tag(), 0),
                [b'$', rest @ ..] => (None, 1 + count_digits(rest)),
                &[byte, ..] if DELIMITERS[usize::from(byte)] => (None, 1),
                [b'1', b'.', rest @ ..] if self.is_first_word && !rest.starts_with(b".") => {
                    self.is_first_word = false;
                    (Some(Token::FirstMoveNumber), 2)
                }
                // A third of all words are move numbers.
                [b'2'..=b'9', b'.', ..] => (self.pass_number(), 2),
                [b'1'..=b'9', b'0'..=b'9', b'.', ..] => (self.pass_number(), 3),
                _ => (self.word(), 0),
            };
            self.rest = &self.rest[length..];
            // Most tokens have one space after them, which need not cost a turn of the loop.
            self.rest = self.rest.strip_prefix(' ').unwrap_or(self.rest);
            if token.is_some() {
                return token;
            }
        }
    }
}

fn count_digits(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

pub(super) fn read_result(word: &str) -> Option<GameResult> {
    match word.split_once(['-', '‑', '–', '—', ':']).unwrap_or((word, word)) {
        ("1", "0") => Some(GameResult::Win(Color::White)),
        ("0", "1") => Some(GameResult::Win(Color::Black)),
        ("1/2", "1/2") | ("½", "½") | ("0.5", "0.5") => Some(GameResult::Draw),
        _ => None,
    }
}

/// A tag's value, still escaped, and what follows its `]`.
fn split_quoted(text: &str) -> Option<(&str, &str)> {
    let mut is_escaped = false;
    for (index, byte) in text.bytes().enumerate() {
        if byte == b'"'
            && !is_escaped
            && let Some(rest) = text[index + 1..].trim_ascii_start().strip_prefix(']')
        {
            return Some((&text[..index], rest));
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

fn unescape(value: &str) -> Cow<'_, str> {
    if !value.contains('\\') {
        return value.into();
    }
    let parts: Vec<String> = value.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect();
    parts.join("\\").into()
}
