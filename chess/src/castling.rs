//! Castling, by the rules of Chess960, of which standard chess is one case.

use crate::{Bitboard, Color, Position, Square, attacks};

/// The side of the board that a king castles to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wing {
    /// Towards the h-file: `O-O`.
    King,
    /// Towards the a-file: `O-O-O`.
    Queen,
}

impl Wing {
    /// Both wings, in the order of a FEN.
    pub const ALL: [Self; 2] = [Self::King, Self::Queen];

    #[inline(always)]
    pub(crate) fn of(king: Square, rook: Square) -> Self {
        if rook > king { Self::King } else { Self::Queen }
    }

    /// Where a king on `king` ends up.
    #[inline(always)]
    pub fn king_target(self, king: Square) -> Square {
        Square::new([6, 2][self], king.rank())
    }

    /// Where the rook ends up when a king on `king` castles.
    #[inline(always)]
    pub fn rook_target(self, king: Square) -> Square {
        Square::new([5, 3][self], king.rank())
    }
}

impl Position {
    /// The rook with which `color` still has the right to castle on a wing.
    pub fn castling_rook(&self, color: Color, wing: Wing) -> Option<Square> {
        let rooks = self.castling_rooks() & self.side(color);
        rooks.into_iter().find(|&rook| Wing::of(self.king(color), rook) == wing)
    }

    /// The squares that the king crosses or lands on, if no third man is in its way or the rook's.
    #[inline(always)]
    pub(crate) fn open_castling_path(&self, king: Square, rook: Square) -> Option<Bitboard> {
        let wing = Wing::of(king, rook);
        let path = |from, to: Square| attacks::between(from, to) | to.bit();
        let king_path = path(king, wing.king_target(king));
        let others = self.occupied() ^ king.bit() ^ rook.bit();
        let blocked = (king_path | path(rook, wing.rook_target(king))) & others;
        // In Chess960 the rook may be what shields the king's target from a rook in the corner.
        (blocked | (self.pinned() & rook.bit())).is_empty().then_some(king_path)
    }

    /// Whether castling rights exist that standard chess cannot have.
    pub fn needs_chess960(&self) -> bool {
        Color::ALL.into_iter().any(|color| {
            let rooks = self.castling_rooks() & self.side(color);
            let off_corner = rooks & !(Bitboard::file(0) | Bitboard::file(7));
            off_corner.any() || (rooks.any() && self.king(color).file() != 4)
        })
    }
}
