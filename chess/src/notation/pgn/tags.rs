//! Tag pairs, and keeping those that describe the game true to it.

use super::token::read_result;
use super::{GameResult, PgnError};
use crate::Position;
use crate::notation::excerpt;

type Tag = (String, String);

/// The tags that every game has before `Result`, with the values that mean "unknown".
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

pub(super) fn get<'a>(tags: &'a [Tag], name: &str) -> Option<&'a str> {
    let found = tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|(_, value)| value.as_str())
}

pub(super) fn set(tags: &mut Vec<Tag>, name: &str, value: String) {
    match tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some(tag) => tag.1 = value,
        None => tags.push((name.to_owned(), value)),
    }
}

pub(super) fn remove(tags: &mut Vec<Tag>, name: &str) {
    tags.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
}

/// The start position that the values of the tags `Variant` and `FEN` give.
pub(super) fn start(variant: Option<&str>, fen: Option<&str>) -> Result<Position, PgnError> {
    static STANDARD: std::sync::LazyLock<Position> = std::sync::LazyLock::new(Position::default);
    let variant = variant.unwrap_or_default();
    let is_chess960 = match variant.to_ascii_lowercase().replace([' ', '-'], "").as_str() {
        "" | "?" | "standard" | "normal" | "chess" | "classical" | "fromposition" => false,
        name if name.contains("960") || name.starts_with("fische") || name == "frc" => true,
        _ => return Err(PgnError::Variant(excerpt(variant))),
    };
    Ok(match fen.map(str::trim) {
        None | Some("" | "?") => *STANDARD,
        Some(fen) if is_chess960 => Position::from_fen_960(fen)?,
        Some(fen) => Position::from_fen(fen)?,
    })
}

/// The tags as they go into a file: each fit for one line, and none at odds with the game.
pub(super) fn as_written(tags: &[Tag], position: &Position, result: GameResult) -> Vec<Tag> {
    let mut tags: Vec<Tag> = tags.iter().map(|(name, value)| plain(name, value)).collect();
    // A value such as `0-0`, a double forfeit, says more than `*` would.
    let is_wrong = |value| read_result(value).unwrap_or_default() != result;
    if get(&tags, "Result").is_some_and(is_wrong) {
        set(&mut tags, "Result", result.to_string());
    }
    if !start(get(&tags, "Variant"), get(&tags, "FEN")).is_ok_and(|read| read == *position) {
        for name in ["Variant", "SetUp", "FEN"] {
            remove(&mut tags, name);
        }
        tags.extend(of_start(position));
    }
    tags
}

/// The seven tag roster, then the start position, then the rest.
pub(super) fn for_export(tags: &[Tag], position: &Position, result: GameResult) -> Vec<Tag> {
    let own = |(name, unknown)| tag(name, get(tags, name).unwrap_or(unknown));
    let mut first = ROSTER.map(own).to_vec();
    first.push(own(("Result", &result.to_string())));
    first.extend(of_start(position));
    let mut rest = tags.to_vec();
    let names = first.iter().map(|(name, _)| name.as_str());
    names.chain(["SetUp", "FEN"]).for_each(|name| remove(&mut rest, name));
    as_written(&[first, rest].concat(), position, result)
}

fn of_start(position: &Position) -> Vec<Tag> {
    let mut tags = Vec::new();
    if position.needs_chess960() {
        tags.push(tag("Variant", "Chess960"));
    }
    if *position != Position::default() {
        tags.extend([tag("SetUp", "1"), tag("FEN", &position.fen())]);
    }
    tags
}

fn tag(name: &str, value: &str) -> Tag {
    (name.to_owned(), value.to_owned())
}

fn plain(name: &str, value: &str) -> Tag {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let prefix = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "X" };
    (format!("{prefix}{name}"), value.replace(|c: char| c.is_control() || c.is_whitespace(), " "))
}
