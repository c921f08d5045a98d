//! Reading well-formed SAN without generating moves: look backwards from the target square.

use crate::moves::flag;
use crate::{Bitboard, Color, Kind, Move, Position, Square, Wing, attacks};

impl Position {
    /// The move, if `word` is plain SAN for exactly one legal move. Other spellings, the rare kinds
    /// of move and all explaining of errors are left to [`parse_move`](Self::parse_move).
    #[inline]
    pub(super) fn quick_san(&self, word: &[u8]) -> Option<Move> {
        let us = self.turn();
        let (origin, to) = match *word.strip_suffix(b"+").unwrap_or(word) {
            [ref origin @ .., file @ b'a'..=b'h', rank @ b'1'..=b'8'] => {
                (origin, Square::new(usize::from(file - b'a'), usize::from(rank - b'1')))
            }
            [b'O', b'-', b'O'] => {
                let rook = self.castling_rook(us, Wing::King)?;
                let mv = Move::new(self.king(us), rook, flag::CASTLING);
                return self.is_legal(mv).then_some(mv);
            }
            _ => return None,
        };
        let file = |letter: u8| Bitboard::file(usize::from(letter - b'a'));
        let mut flags = flag::CAPTURE * u16::from(self.side(!us).has(to));
        let pawns = self.pieces(us, Kind::Pawn);
        let movers = match *origin.strip_suffix(b"x").unwrap_or(origin) {
            [] => {
                let behind = to.bit().forward(!us);
                if (behind & pawns).any() {
                    behind
                } else {
                    flags = flag::DOUBLE_STEP;
                    behind.forward(!us) & pawns
                }
            }
            [letter @ b'a'..=b'h'] => attacks::pawn(!us, to) & pawns & file(letter),
            [letter, ref hint @ ..] => {
                let kind = Kind::ALL[1 + b"NBRQK".iter().position(|&known| known == letter)?];
                let hinted = match *hint {
                    [] => Bitboard::FULL,
                    [letter @ b'a'..=b'h'] => file(letter),
                    [digit @ b'1'..=b'8'] => {
                        Bitboard::rank(Color::White, usize::from(digit - b'1'))
                    }
                    _ => return None,
                };
                attacks::of(us, kind, to, self.occupied()) & self.pieces(us, kind) & hinted
            }
        };
        let mv = Move::new(movers.first(), to, flags);
        (movers.any() && !movers.several() && self.is_legal(mv)).then_some(mv)
    }
}
