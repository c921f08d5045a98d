//! Writing a game in PGN's export format.

use std::fmt::{self, Write};

use super::Pgn;
use crate::{Color, Position};

const LINE_WIDTH: usize = 79;
/// The tags that every game has before `Result`, with the values that mean "unknown".
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

/// Whatever the name and the value hold, the result is one tag on one line.
fn write_tag(f: &mut fmt::Formatter, name: &str, value: &str) -> fmt::Result {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let prefix = if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "X" };
    write!(f, "[{prefix}{name} \"")?;
    for c in value.chars() {
        if matches!(c, '"' | '\\') {
            f.write_char('\\')?;
        }
        f.write_char(if c.is_control() || c.is_whitespace() { ' ' } else { c })?;
    }
    f.write_str("\"]\n")
}

impl Pgn {
    fn write_tags(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let start = &self.game.positions()[0];
        let (result, fen) = (self.result.to_string(), start.fen());
        let mut tags =
            ROSTER.map(|(name, unknown)| (name, self.tag(name).unwrap_or(unknown))).to_vec();
        tags.push(("Result", &result));
        if start.needs_chess960() {
            tags.push(("Variant", "Chess960"));
        }
        if *start != Position::default() {
            tags.extend([("SetUp", "1"), ("FEN", &fen)]);
        }
        let derived: Vec<&str> = tags.iter().map(|tag| tag.0).chain(["SetUp", "FEN"]).collect();
        let others = self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        tags.extend(others.filter(|tag| !derived.iter().any(|d| d.eq_ignore_ascii_case(tag.0))));
        tags.into_iter().try_for_each(|(name, value)| write_tag(f, name, value))
    }
}

impl fmt::Display for Pgn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.write_tags(f)?;
        let plies = self.game.positions().iter().zip(self.game.moves()).enumerate();
        let words = plies.map(|(index, (position, &mv))| {
            let (number, san) = (position.fullmove_number(), position.san(mv));
            match position.turn() {
                Color::White => format!("{number}. {san}"),
                Color::Black if index == 0 => format!("{number}... {san}"),
                Color::Black => san,
            }
        });
        // Starting on a full line gives the blank one that follows the tags.
        let mut column = LINE_WIDTH;
        for word in words.chain([self.result.to_string()]) {
            let fits = column + 1 + word.len() <= LINE_WIDTH;
            column = if fits { column + 1 + word.len() } else { word.len() };
            write!(f, "{}{word}", if fits { ' ' } else { '\n' })?;
        }
        f.write_str("\n\n")
    }
}
