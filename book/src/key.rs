//! The position keys of the Polyglot format.

use std::array;
use std::sync::LazyLock;

use reedswitch_chess::{Bitboard, Color, Kind, Position, Square, Wing, attacks};
use shakmaty::zobrist::{Zobrist64, ZobristValue};

/// The format's random numbers, indexed by our own types.
struct Randoms {
    pieces: [[[u64; 64]; 6]; 2],
    castling: [[u64; 2]; 2],
    en_passant: [u64; 8],
    white_to_move: u64,
}

static RANDOMS: LazyLock<Randoms> = LazyLock::new(|| {
    use shakmaty::{CastlingSide, Color, File, Role, Square};
    let colors = [Color::White, Color::Black];
    let wings = [CastlingSide::KingSide, CastlingSide::QueenSide];
    let piece = |piece| Square::ALL.map(|square| Zobrist64::zobrist_for_piece(square, piece).0);
    Randoms {
        pieces: colors.map(|color| Role::ALL.map(|role| piece(role.of(color)))),
        castling: colors
            .map(|c| wings.map(|wing| Zobrist64::zobrist_for_castling_right(c, wing).0)),
        en_passant: array::from_fn(|file| {
            Zobrist64::zobrist_for_en_passant_file(File::ALL[file]).0
        }),
        white_to_move: Zobrist64::zobrist_for_white_turn().0,
    }
});

/// The key under which Polyglot books list a position.
pub fn polyglot_key(position: &Position) -> u64 {
    KeyTracker::default().key(position)
}

/// Gives the keys of a series of positions, looking only at the men that changed in between.
#[derive(Default)]
pub(crate) struct KeyTracker {
    sides: [Bitboard; 2],
    kinds: [Bitboard; 6],
    board_key: u64,
}

impl KeyTracker {
    #[inline]
    pub(crate) fn key(&mut self, position: &Position) -> u64 {
        let randoms = &*RANDOMS;
        let sides = Color::ALL.map(|color| position.side(color));
        let kinds = Kind::ALL.map(|kind| position.kind(kind));
        let pairs = sides.iter().zip(self.sides).chain(kinds.iter().zip(self.kinds));
        let changed = pairs.fold(Bitboard::EMPTY, |changed, (&new, old)| changed | (new ^ old));
        for square in changed {
            self.board_key ^= randoms.man(square, &self.sides, &self.kinds);
            self.board_key ^= randoms.man(square, &sides, &kinds);
        }
        (self.sides, self.kinds) = (sides, kinds);
        self.board_key ^ randoms.rights(position)
    }
}

impl Randoms {
    /// The number for the man on a square, or 0. Free of branches, which no predictor would learn.
    #[inline]
    fn man(&self, square: Square, sides: &[Bitboard; 2], kinds: &[Bitboard; 6]) -> u64 {
        let on = |men: Bitboard| usize::from(men.has(square));
        let kind = on(kinds[1] | kinds[3] | kinds[5])
            + 2 * on(kinds[2] | kinds[3])
            + 4 * on(kinds[4] | kinds[5]);
        self.pieces[on(sides[1])][kind][square.index()] * on(sides[0] | sides[1]) as u64
    }

    #[inline]
    fn rights(&self, position: &Position) -> u64 {
        let us = position.turn();
        let mut key = if us == Color::White { self.white_to_move } else { 0 };
        for color in Color::ALL {
            for rook in position.castling_rooks() & position.side(color) {
                let wing = if rook > position.king(color) { Wing::King } else { Wing::Queen };
                key ^= self.castling[color as usize][wing as usize];
            }
        }
        // A pawn beside the one that has just run counts, even if it may not take.
        if let Some(skipped) = position.skipped_square()
            && (attacks::pawn(!us, skipped) & position.pieces(us, Kind::Pawn)).any()
        {
            key ^= self.en_passant[skipped.file()];
        }
        key
    }
}
