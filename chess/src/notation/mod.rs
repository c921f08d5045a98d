//! Positions and moves as text.

mod diagram;
mod epd;
mod fen;
mod foreign;
mod pgn;
mod read_move;
mod san;

pub use epd::{Epd, EpdError, EpdReader};
pub use fen::FenError;
pub use pgn::{
    GameResult, GameText, GameTree, GameTrees, Node, NodeId, PGN, Pgn, PgnError, PgnReader, is_pgn,
};
pub use read_move::MoveError;
pub use reedswitch_base::text::{Line, LineError, MAX_LINE, TextError, TextLines};

/// The start of some input, short and plain enough to quote in a one-line message.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let plain = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    let mut quoted: String = text.chars().take(LONGEST).map(plain).collect();
    if text.chars().nth(LONGEST).is_some() {
        quoted.push_str("...");
    }
    quoted
}
