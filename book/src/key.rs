//! The position keys of the Polyglot format.

use std::array;
use std::sync::LazyLock;

use reedswitch_chess::{Bitboard, Color, Kind, Move, Position, Square, Wing, attacks};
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
    RANDOMS.board(position) ^ RANDOMS.turn(position)
}

/// Follows a game move by move, which is far cheaper than making each key afresh.
#[derive(Default)]
pub(crate) struct KeyTracker {
    /// The part of the next key that stands for men and castling rights, unless it must be remade.
    board: Option<u64>,
    castling_rooks: Bitboard,
}

impl KeyTracker {
    /// The key of `position`. The next call must be for the position after `mv`.
    #[inline]
    pub(crate) fn key_before(&mut self, position: &Position, mv: Move) -> u64 {
        let (randoms, us) = (&*RANDOMS, position.turn());
        let rooks = std::mem::replace(&mut self.castling_rooks, position.castling_rooks());
        let known = self.board.filter(|_| rooks == self.castling_rooks);
        let board = known.unwrap_or_else(|| randoms.board(position));
        // Castling needs no care here: it changes the rights, so the next key is remade.
        self.board = (!mv.is_en_passant()).then(|| {
            let mover = position.mover(mv);
            board
                ^ randoms.man(us, mover, mv.from())
                ^ randoms.man(us, mv.promotion().unwrap_or(mover), mv.to())
                ^ position.victim(mv).map_or(0, |victim| randoms.man(!us, victim, mv.to()))
        });
        board ^ randoms.turn(position)
    }
}

impl Randoms {
    #[inline]
    fn man(&self, color: Color, kind: Kind, square: Square) -> u64 {
        self.pieces[color as usize][kind as usize][square.index()]
    }

    /// The men and the castling rights.
    fn board(&self, position: &Position) -> u64 {
        let mut key = 0;
        for color in Color::ALL {
            for square in position.side(color) {
                key ^= position.kind_on(square).map_or(0, |kind| self.man(color, kind, square));
            }
            for rook in position.castling_rooks() & position.side(color) {
                let wing = if rook > position.king(color) { Wing::King } else { Wing::Queen };
                key ^= self.castling[color as usize][wing as usize];
            }
        }
        key
    }

    /// The side to move and the right to take en passant.
    #[inline]
    fn turn(&self, position: &Position) -> u64 {
        let us = position.turn();
        let mut key = if us == Color::White { self.white_to_move } else { 0 };
        // A pawn beside the one that has just run counts, even if it may not take.
        if let Some(skipped) = position.skipped_square()
            && (attacks::pawn(!us, skipped) & position.pieces(us, Kind::Pawn)).any()
        {
            key ^= self.en_passant[skipped.file()];
        }
        key
    }
}
