//! Cutting an EPD line into its FEN and the words of its operations.

use std::borrow::Cow;

use super::EpdError;
use crate::notation::fen::{QUOTES, without_label};

/// The standard's opcodes, less the comments `c1` to `c8`, which are squares too.
const OPCODES: [&str; 19] = [
    "acd", "acn", "acs", "am", "bm", "c0", "c9", "ce", "dm", "eco", "fmvn", "hmvc", "id", "nic",
    "noop", "pm", "pv", "rc", "sm",
];

fn is_opcode(word: &str) -> bool {
    OPCODES.iter().any(|opcode| opcode.eq_ignore_ascii_case(word))
}

/// Whether a word is this letter, in either case, and a number.
fn is_numbered(word: &str, letter: char) -> bool {
    let number = word.strip_prefix(|c: char| c.eq_ignore_ascii_case(&letter));
    number.is_some_and(|number| number.parse::<u8>().is_ok())
}

/// Whether `word`, which `rest` follows, begins the operation after one that lacks its semicolon.
fn begins_operation(current: &[String], word: &str, rest: &str) -> bool {
    let [opcode, _, ..] = current else { return false };
    let is_quoted = rest.trim_start().starts_with(['"', '“']);
    let is_free_text = opcode.eq_ignore_ascii_case("id") || is_numbered(opcode, 'c');
    // `c0 the bm is wrong;` is one operation.
    let may_end = !is_free_text || current.len() == 2 && (is_quoted || !rest.contains(';'));
    may_end && (is_opcode(word) || is_numbered(word, 'c') && is_quoted)
        || is_numbered(opcode, 'd') && is_numbered(word, 'd')
}

/// A line without the label, the tag or the quotation marks in which it, or its FEN, was pasted.
pub(super) fn unwrap(line: &str) -> Cow<'_, str> {
    let line = without_label(line).trim_end();
    let Some(inside) = line.strip_prefix(QUOTES) else { return line.into() };
    let (fen, rest) = split_fen(inside);
    match rest.trim_start().strip_prefix(QUOTES) {
        Some(after) => format!("{fen} {}", after.trim_start_matches([']', ','])).into(),
        // A spreadsheet quotes the whole line, and doubles the marks within.
        None => inside.strip_suffix(QUOTES).unwrap_or(inside).replace("\"\"", "\"").into(),
    }
}

pub(super) fn is_comment(text: &str) -> bool {
    text.starts_with(['#', '%']) || text.starts_with("//")
}

fn split_word(text: &str) -> (&str, &str) {
    let ends_word = |c: char| c.is_whitespace() || matches!(c, ';' | '"' | '“');
    text.split_at(text.find(ends_word).unwrap_or(text.len()))
}

/// Splits off the FEN, which may stop after any field from the side to move on.
pub(super) fn split_fen(line: &str) -> (&str, &str) {
    let mut rest = line;
    for field in 0..6 {
        let word = split_word(rest.trim_start()).0.trim_end_matches(QUOTES);
        let belongs = if field < 4 {
            // `ce` is also a set of castling rights.
            let is_rights = field == 2 && word.eq_ignore_ascii_case("ce");
            is_rights || !(is_opcode(word) || word.eq_ignore_ascii_case("D1"))
        } else {
            word.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        };
        if word.is_empty() || !belongs {
            break;
        }
        rest = &rest.trim_start()[word.len()..];
    }
    line.split_at(line.len() - rest.len())
}

/// Splits off a quoted operand, whose opening mark is gone already.
fn split_quoted(text: &str, closing: char) -> Result<(String, &str), EpdError> {
    let (mut operand, mut chars) = (String::new(), text.chars());
    loop {
        let (c, rest) = (chars.next().ok_or(EpdError::OpenQuote)?, chars.as_str());
        // A backslash before the line's last quotation mark is text, as in a Windows path.
        let escapes =
            rest.starts_with('\\') || rest.strip_prefix('"').is_some_and(|r| r.contains('"'));
        match c {
            '\\' if escapes => operand.extend(chars.next()),
            _ if c == closing => return Ok((operand, rest)),
            _ => operand.push(c),
        }
    }
}

pub(super) fn read_operations(mut text: &str) -> Result<Vec<Vec<String>>, EpdError> {
    let (mut operations, mut words) = (Vec::new(), Vec::new());
    loop {
        text = text.trim_start();
        let mut chars = text.chars();
        let first = chars.next().filter(|_| !(words.is_empty() && is_comment(text)));
        let (word, rest) = match first {
            Some('"') => split_quoted(chars.as_str(), '"')?,
            Some('“') => split_quoted(chars.as_str(), '”')?,
            Some(';') | None => {
                operations.extend((!words.is_empty()).then(|| std::mem::take(&mut words)));
                if first.is_none() {
                    return Ok(operations);
                }
                text = chars.as_str();
                continue;
            }
            Some(_) => {
                let (word, rest) = split_word(text);
                if begins_operation(&words, word, rest) {
                    operations.push(std::mem::take(&mut words));
                }
                (word.to_owned(), rest)
            }
        };
        words.push(word);
        text = rest;
    }
}
