//! A board in plain ASCII.

use crate::{Piece, Position, Square};

impl Position {
    /// Nine lines: the ranks from the eighth down, then the file letters.
    pub fn diagram(&self) -> String {
        let mut text = String::new();
        for (digit, rank) in ('1'..='8').rev().zip((0..8).rev()) {
            text.extend([digit, ' ']);
            for file in 0..8 {
                text.extend([
                    ' ',
                    self.piece_on(Square::new(file, rank)).map_or('.', Piece::letter),
                ]);
            }
            text.push('\n');
        }
        text + "   a b c d e f g h"
    }
}
