//! The rules of chess and Chess960: bitboards, legal move generation, keys, games and notation.
//!
//! ```
//! use reedswitch_chess::{Game, Outcome};
//!
//! let mut game = Game::default();
//! for text in ["f3", "e5", "g4", "Qh4"] {
//!     game.play(game.position().parse_move(text)?);
//! }
//! assert_eq!(game.outcome(), Some(Outcome::Checkmate));
//! # Ok::<(), reedswitch_chess::MoveError>(())
//! ```

pub mod attacks;
mod bitboard;
mod castling;
mod exchange;
mod game;
mod movegen;
mod moves;
mod notation;
mod perft;
mod piece;
mod position;
mod setup;
mod sliders;
mod square;
mod zobrist;

pub use bitboard::Bitboard;
pub use castling::Wing;
pub use game::{Game, Outcome};
pub use movegen::MoveSet;
pub use moves::{MAX_MOVES, Move, MoveList};
pub use notation::*;
pub use perft::PerftCache;
pub use piece::{Color, Kind, Piece};
pub use position::Position;
pub use reedswitch_base::{cpu, dispatch, memory};
pub use setup::{Setup, SetupError};
pub use square::Square;
