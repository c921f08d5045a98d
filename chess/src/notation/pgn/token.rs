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
    /// A judgement that stands by itself, such as `$14`, `+-` or `!?`.
    Signs(&'a str),
    /// `1.` at the start of a line.
    FirstMoveNumber,
    Result(GameResult),
    OpenVariation,
    CloseVariation,
    Comment(&'a str),
    /// A comment that takes the rest of the line.
    LineComment(&'a str),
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

/// Passes over move numbers.
pub(super) struct Tokens<'a> {
    rest: &'a str,
    is_first_word: bool,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(line: &'a str) -> Self {
        Self { rest: if line.starts_with('%') { "" } else { line }, is_first_word: true }
    }

    /// What is still unread of the line.
    pub(super) fn rest(&self) -> &'a str {
        self.rest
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
            return match word {
                "e.p." | "ep" | "e.p.+" => None,
                "N" => Some(Token::Signs(word)),
                _ => Some(Token::Word(word)),
            };
        }
        let unnumbered = &word[count_digits(word.as_bytes())..];
        let is_numbered = unnumbered.starts_with(['.', '…']) || word == "0";
        if first == b'0' || !is_numbered {
            if let Some(result) = read_result(word) {
                return Some(Token::Result(result));
            } else if first == b'0' && !is_numbered {
                return Some(Token::Word(word));
            }
        }
        let after = unnumbered.trim_start_matches(['.', '…']);
        if after.bytes().any(|byte| byte.is_ascii_alphanumeric()) || is_null_move(after) {
            Some(Token::Word(after))
        } else {
            (!after.is_empty()).then_some(Token::Signs(after))
        }
    }

    /// Reads what follows `[`. Writers often fail to escape quotation marks and backslashes, so a
    /// value ends only at a mark before `]`.
    fn tag(&mut self) -> Option<Token<'a>> {
        let text = self.rest[1..].trim_ascii_start();
        let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        let (name, text) = text.split_at(text.bytes().take_while(is_name).count());
        let text = text.trim_ascii_start();
        // A title may hold a word in brackets.
        let has_value = !text.starts_with(']');
        let (value, rest) = text.strip_prefix('"').and_then(split_quoted).unwrap_or_else(|| {
            // A broken value takes the rest of its line, so that no line is searched twice.
            let closed =
                if text.starts_with('"') { text.rsplit_once(']') } else { text.split_once(']') };
            let (value, rest) = closed.unwrap_or((text, ""));
            (value.trim().trim_matches(['"', '“', '”']), rest)
        });
        self.rest = rest;
        let is_tag = has_value && name.starts_with(|c: char| c.is_ascii_alphabetic());
        is_tag.then(|| Token::Tag { name, value: unescape(value) })
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline]
    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let (token, length) = match self.rest.as_bytes() {
                [] => return None,
                [b';', ..] => (Some(Token::LineComment(&self.rest[1..])), self.rest.len()),
                [b'/', b'/', ..] => (Some(Token::LineComment(&self.rest[2..])), self.rest.len()),
                [b'#', ..] if self.is_first_word => {
                    (Some(Token::LineComment(&self.rest[1..])), self.rest.len())
                }
                [b'{', ..] => match self.rest.find('}') {
                    Some(end) => (Some(Token::Comment(&self.rest[1..end])), end + 1),
                    None => (Some(Token::OpenComment(&self.rest[1..])), self.rest.len()),
                },
                [b'(', ..] => (Some(Token::OpenVariation), 1),
                [b')', ..] => (Some(Token::CloseVariation), 1),
                [b'*', ..] => (Some(Token::Result(GameResult::Unknown)), 1),
                [b'[', ..] => (self.tag(), 0),
                [b'$', rest @ ..] => {
                    let length = 1 + count_digits(rest);
                    (Some(Token::Signs(&self.rest[..length])), length)
                }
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

pub(super) fn is_null_move(word: &str) -> bool {
    matches!(
        word.trim_end_matches(['!', '?']),
        "--" | "<>" | "Z0" | "z0" | "0000" | "@@@@" | "null"
    )
}

pub(super) fn read_result(word: &str) -> Option<GameResult> {
    let half_points = |score| match score {
        "0" => Some(0),
        "1/2" | "½" | "0.5" => Some(1),
        "1" => Some(2),
        _ => None,
    };
    let (white, black) = word.split_once(['-', '‑', '–', '—', '−', ':']).unwrap_or((word, word));
    match (half_points(white)?, half_points(black)?) {
        (2, 0) => Some(GameResult::Win(Color::White)),
        (0, 2) => Some(GameResult::Win(Color::Black)),
        (1, 1) => Some(GameResult::Draw),
        // An arbiter's penalty, for which PGN has no value.
        (1, 0) | (0, 1) => Some(GameResult::Unknown),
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
