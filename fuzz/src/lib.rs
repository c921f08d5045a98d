//! What the fuzz targets share.

mod sandbox;

pub use sandbox::{Sandbox, is_harmless, small_engine};

use reedswitch_chess::Position;

/// What must hold of any position that a reader lets through.
pub fn check_position(position: &Position) {
    let fen = position.fen();
    let again = Position::from_fen(&fen).unwrap();
    assert_eq!((again.key(), again.fen()), (position.key(), fen));
    let moves = position.legal_moves();
    assert_eq!(moves.len(), position.count_moves());
    assert!(moves.iter().all(|&mv| position.is_legal(mv)));
}
