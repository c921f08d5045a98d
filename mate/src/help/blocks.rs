//! Black's half of the lower bound: the moves that its king needs to walk into a net, and its men
//! to block the holes.

use std::cell::Cell;

use arrayvec::ArrayVec;
use reedswitch_chess::{Bitboard, Color, Kind, Move, Position, Square};

use super::distance::{Atlas, Distances, FAR, Pawns, castled};
use crate::stipulation::Aim;

/// After this many steps, the men are taken to be able to share out the holes.
const PATIENCE: u32 = 256;

/// A final picture that may still be reached, as far as Black is concerned.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) king: Square,
    pub(super) holes: Bitboard,
    /// Of a stalemate: the holes on which neither a white man nor the king would stop a pawn.
    pub(super) unstopped: Bitboard,
    /// Of a stalemate: where White can take or pin a man.
    pub(super) zone: Bitboard,
}

/// Black's men in one position, and the moves that they have left.
pub(super) struct Blockers<'a> {
    pub(super) atlas: &'a Atlas,
    pub(super) position: &'a Position,
    pub(super) pawns: Pawns,
    pub(super) moves: u8,
    pub(super) king: Distances,
    pub(super) men: ArrayVec<&'a Distances, 16>,
    /// For each square, the distance of the nearest man.
    pub(super) nearest: Distances,
    aim: Aim,
    /// Where an officer might be entombed, once a stalemate has needed that.
    pub(super) graves: Cell<Option<[Bitboard; 4]>>,
}

#[inline(always)]
fn lower(distances: &mut Distances, others: &Distances) {
    for (distance, &other) in distances.iter_mut().zip(others) {
        *distance = other.min(*distance);
    }
}

impl<'a> Blockers<'a> {
    #[inline(always)]
    pub(super) fn new(
        atlas: &'a Atlas,
        position: &'a Position,
        aim: Aim,
        black: Color,
        moves: u8,
    ) -> Self {
        let pawns = Pawns::of(position, black, if aim == Aim::Mate { 2 } else { 1 });
        let king = position.king(black);
        let (mut men, mut nearest) = (ArrayVec::new(), [FAR; 64]);
        for square in position.side(black) ^ king.bit() {
            let distances =
                atlas.man(pawns, position.kind_on(square).unwrap_or(Kind::King), square);
            lower(&mut nearest, distances);
            men.push(distances);
        }
        // Castling is counted as the rook's move, and takes the king along for nothing.
        let (home, mut king) = (king, *atlas.officer(Kind::King, king));
        for rook in
            (position.castling_rooks() & position.side(black)).into_iter().filter(|_| moves > 0)
        {
            lower(&mut king, atlas.officer(Kind::King, castled(home, rook)[0]));
        }
        Self { atlas, position, pawns, moves, king, men, nearest, aim, graves: Cell::new(None) }
    }

    #[inline(always)]
    pub(super) fn king_reaches(&self, square: Square) -> bool {
        self.king[square] <= self.moves
    }

    /// Whether the target can be reached from `position`, which has these black men.
    #[inline(always)]
    pub(super) fn reach(&self, position: &Position, target: &Target) -> bool {
        match self.aim {
            Aim::Mate => self.fill(target.king, target.holes, 0),
            Aim::Stalemate => {
                self.slack(target.king, target.holes, 0).is_some()
                    && self.rest_in_time(position, target)
                    && (target.holes.is_empty() || self.fill_for_good(target))
            }
        }
    }

    /// Whether the king can reach its square, and a man each of the others, with moves to `spare`.
    #[inline(always)]
    pub(super) fn fill(&self, king: Square, squares: Bitboard, spare: u8) -> bool {
        self.slack(king, squares, spare.into()).is_some_and(|slack| {
            !squares.several() || self.assign(squares, 0, slack, &mut { PATIENCE })
        })
    }

    /// The moves that are left over, beyond `spent`, if the nearest man could go to each square.
    #[inline(always)]
    pub(super) fn slack(&self, king: Square, squares: Bitboard, spent: u32) -> Option<u32> {
        let mut least = u32::from(self.king[king]) + spent;
        for square in squares {
            least += u32::from(self.nearest[square]);
        }
        u32::from(self.moves).checked_sub(least).filter(|_| squares.len() <= self.men.len())
    }

    /// Whether each hole can have a man of its own, for `slack` more moves than the nearest need.
    fn assign(&self, holes: Bitboard, busy: u16, slack: u32, patience: &mut u32) -> bool {
        if holes.is_empty() || *patience == 0 {
            return true;
        }
        *patience -= 1;
        let hole = holes.first();
        self.men.iter().enumerate().any(|(index, man)| {
            let detour = u32::from(man[hole] - self.nearest[hole]);
            detour <= slack
                && busy >> index & 1 == 0
                && self.assign(holes ^ hole.bit(), busy | 1 << index, slack - detour, patience)
        })
    }

    /// Whether a move brings its man nearer to one of the squares, and within reach of it.
    #[inline(always)]
    pub(super) fn approaches(&self, mv: Move, squares: Bitboard) -> bool {
        let kind = self.position.mover(mv);
        let before = self.atlas.man(self.pawns, kind, mv.from());
        let after = self.atlas.man(self.pawns, mv.promotion().unwrap_or(kind), mv.to());
        squares.into_iter().any(|square| after[square] < before[square].min(self.moves))
    }
}
