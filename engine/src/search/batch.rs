//! A list of scored moves, from which the best is taken again and again. Most nodes take only one
//! or two, so this beats sorting.

use arrayvec::ArrayVec;
use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{MAX_MOVES, Move, MoveList};

use super::largest::{LANES, largest};

/// A key is a move's score above its place in the list, so that the largest key names the move.
const PLACE_BITS: u32 = 9;
const TAKEN: i32 = i32::MIN;

pub(super) struct Batch {
    pub(super) moves: MoveList,
    /// Padded, so that every key is in a whole chunk of lanes.
    keys: ArrayVec<i32, { MAX_MOVES + LANES }>,
}

impl Batch {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { moves: MoveList::new(), keys: ArrayVec::new() }
    }

    /// Scores the moves, which must be done before any is taken. A score must fit in 23 bits.
    #[inline(always)]
    pub(super) fn score(&mut self, score: impl Fn(Move) -> i32) {
        self.keys.clear();
        // `extend` is not inlined, which would leave the scoring without the processor's features.
        for (place, &mv) in (0..).zip(&self.moves) {
            self.keys.push(score(mv) << PLACE_BITS | place);
        }
        // There is always room, and the incomplete chunk that this may leave is all padding.
        let _ = self.keys.try_extend_from_slice(&[TAKEN; LANES - 1]);
    }

    #[inline(always)]
    pub(super) fn take_best(&mut self, isa: impl Isa) -> Option<Move> {
        let key = largest(isa, self.keys.as_chunks().0);
        if key == TAKEN {
            return None;
        }
        let place = (key & ((1 << PLACE_BITS) - 1)) as usize;
        self.keys[place] = TAKEN;
        Some(self.moves[place])
    }
}
