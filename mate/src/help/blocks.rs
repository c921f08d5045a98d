//! Black's half of the lower bound: the moves that its king needs to walk into a net, and its men
//! to block the holes.

use arrayvec::ArrayVec;
use reedswitch_chess::{Bitboard, Color, Kind, Move, Position, Square};

use super::distance::{Atlas, Distances, FAR, Pawns, castling_bonus};
use crate::stipulation::Aim;

/// After this many steps, the men are taken to be able to share out the holes.
const PATIENCE: u32 = 256;

/// A final picture that may still be reached, as far as Black is concerned.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) king: Square,
    pub(super) holes: Bitboard,
}

/// Black's men in one position, and the moves that they have left.
pub(super) struct Blockers<'a> {
    atlas: &'a Atlas,
    pawns: Pawns,
    moves: u8,
    king: &'a Distances,
    men: ArrayVec<&'a Distances, 16>,
    /// For each square, the distance of the nearest man.
    nearest: Distances,
}

impl<'a> Blockers<'a> {
    #[inline(always)]
    pub(super) fn new(
        atlas: &'a Atlas,
        position: &Position,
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
            for (nearest, &distance) in nearest.iter_mut().zip(distances) {
                *nearest = distance.min(*nearest);
            }
            men.push(distances);
        }
        let moves = moves.saturating_add(castling_bonus(position, black));
        Self { atlas, pawns, moves, king: atlas.officer(Kind::King, king), men, nearest }
    }

    #[inline(always)]
    pub(super) fn king_reaches(&self, square: Square) -> bool {
        self.king[square] <= self.moves
    }

    /// Whether the target can be reached with `spare` moves left over.
    #[inline(always)]
    pub(super) fn reach(&self, target: Target, spare: u8) -> bool {
        let mut least = u32::from(self.king[target.king] + spare);
        for hole in target.holes {
            least += u32::from(self.nearest[hole]);
        }
        let Some(slack) = u32::from(self.moves).checked_sub(least) else { return false };
        target.holes.len() <= self.men.len()
            && (!target.holes.several() || self.assign(target.holes, 0, slack, &mut { PATIENCE }))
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
    pub(super) fn approaches(&self, position: &Position, mv: Move, squares: Bitboard) -> bool {
        let kind = position.mover(mv);
        let before = self.atlas.man(self.pawns, kind, mv.from());
        let after = self.atlas.man(self.pawns, mv.promotion().unwrap_or(kind), mv.to());
        squares.into_iter().any(|square| after[square] < before[square].min(self.moves))
    }
}
