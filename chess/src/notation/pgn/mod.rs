//! Portable game notation. Reading has two steps: `split` cuts a stream into games and keeps the
//! words of each main line, and `replay`, which may run on other threads, turns those into moves.
//! For a `tree`, the first step keeps the notes and variations as well.
//!
//! The tokens are our own because a reader that skips what it does not know, such as a figurine or
//! a coordinate move, goes on to misread the game.

mod glyph;
mod quick_san;
mod replay;
mod split;
mod tags;
mod text;
mod token;
mod tree;

use std::fmt;

use reedswitch_base::FileKind;
use thiserror::Error;

pub use split::PgnReader;
pub use text::GameText;
pub use tree::{GameTree, GameTrees, Node, NodeId};

use super::{FenError, MoveError, TextError, TextLines};
use crate::{Color, Game};

/// A file of games, with tags or without, for a command that is about to replace it.
pub const PGN: FileKind = FileKind::new("a PGN file", |start| {
    is_pgn(start) || PgnReader::new(start).next().is_some_and(|game| game.is_ok())
});

/// Whether the start of a file holds a line that begins with a PGN tag.
pub fn is_pgn(start: &[u8]) -> bool {
    let mut lines = TextLines::new(start);
    while let Some(Ok(line)) = lines.next_line() {
        if is_tag_line(line.text) {
            return true;
        }
    }
    false
}

pub(super) fn is_tag_line(line: &str) -> bool {
    line.trim_start().starts_with('[') && line.contains(['"', '“'])
}

/// Why a game was refused.
#[derive(Debug, Error)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum PgnError {
    #[error(transparent)]
    Text(#[from] TextError),
    #[error("in the FEN tag, {0}")]
    Fen(#[from] FenError),
    #[error("the variant '{0}' is not supported")]
    Variant(String),
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("a comment is not closed")]
    OpenComment,
    #[error("a variation is not closed")]
    OpenVariation,
    #[error("')' closes no variation")]
    StrayParenthesis,
    #[error("variations are nested over {} deep", split::MAX_NESTING)]
    TooDeep,
    #[error("the game is longer than the rules allow")]
    TooLong,
    #[error("the game has over {} MiB of notes", text::MAX_NOTES >> 20)]
    TooManyNotes,
    #[error("no game was found")]
    NoGame,
}

impl PgnError {
    /// Whether the rest of the file is lost too.
    pub fn is_fatal(&self) -> bool {
        matches!(self, Self::Text(error) if error.is_fatal())
    }
}

/// How a game ended. It displays as in PGN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GameResult {
    /// `1-0` or `0-1`.
    Win(Color),
    /// `1/2-1/2`.
    Draw,
    /// `*`: not over, or not recorded.
    #[default]
    Unknown,
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Win(winner) => ["1-0", "0-1"][*winner],
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        })
    }
}

/// The tags and main line of a game. It displays in PGN's export format. A [`GameTree`] keeps the
/// notes too.
///
/// ```
/// use reedswitch_chess::{Pgn, PgnReader};
///
/// let mut pgn = PgnReader::new("1.f3 e5 2.g4?? {oh} ♛h4# 0-1".as_bytes()).next().unwrap()?;
/// pgn.set_tag("White", "A \"fool\"");
/// assert!(pgn.to_string().contains(r#"[White "A \"fool\""]"#));
/// assert!(pgn.to_string().ends_with("\n1. f3 e5 2. g4 Qh4# 0-1\n\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pgn {
    /// Names and values. `Result`, `SetUp` and `FEN` are written from the other fields, whatever
    /// stands here, and so is `Variant` when the start position needs Chess960.
    pub tags: Vec<(String, String)>,
    /// The start position and the moves, null moves included.
    pub game: Game,
    /// The result after the moves or, failing that, in the tag.
    pub result: GameResult,
}

impl Pgn {
    /// A game with no tags, whose result is the one on the board, if any.
    pub fn new(game: Game) -> Self {
        let result = match game.outcome() {
            Some(crate::Outcome::Checkmate) => GameResult::Win(!game.position().turn()),
            Some(_) => GameResult::Draw,
            None => GameResult::Unknown,
        };
        Self { tags: Vec::new(), game, result }
    }

    /// The value of a tag, whose name matches in either case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        tags::get(&self.tags, name)
    }

    /// Adds or replaces a tag.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        tags::remove(&mut self.tags, name);
        self.tags.push((name.to_owned(), value.into()));
    }
}

impl fmt::Display for Pgn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut tree = GameTree::from(self);
        tree.set_tag("Result", self.result.to_string());
        tree.fmt(f)
    }
}
