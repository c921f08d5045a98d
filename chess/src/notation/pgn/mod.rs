//! Portable game notation. Reading has two steps: `split` cuts a stream into games and keeps the
//! words of each main line, and `replay`, which may run on other threads, turns those into moves.
//!
//! The tokens are our own because a reader that skips what it does not know, such as a figurine or
//! a coordinate move, goes on to misread the game.

mod quick_san;
mod replay;
mod split;
mod token;
mod write;

use std::fmt;

use thiserror::Error;

pub use replay::GameText;
pub use split::PgnReader;

use super::{FenError, MoveError, TextError};
use crate::{Color, Game};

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

/// The tags and main line of a game. It displays in PGN's export format.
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
        let found = self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// Adds or replaces a tag.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        self.tags.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
        self.tags.push((name.to_owned(), value.into()));
    }
}
