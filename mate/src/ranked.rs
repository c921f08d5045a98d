//! A move picker: moves with scores, taken best first.

use arrayvec::ArrayVec;
use reedswitch_chess::{MAX_MOVES, Move};

/// Sorts lazily, because the first move is often the only one needed.
pub(crate) struct Ranked(ArrayVec<i32, MAX_MOVES>);

impl Ranked {
    pub(crate) const FIRST: i32 = i16::MAX as i32;
    pub(crate) const LAST: i32 = i16::MIN as i32;

    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(ArrayVec::new())
    }

    /// Adds a move with a score that fits sixteen bits.
    #[inline(always)]
    pub(crate) fn push(&mut self, mv: Move, score: i32) {
        self.0.push(score << u16::BITS | i32::from(mv.to_bits()));
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Removes the move with the highest score.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<(Move, i32)> {
        let best = self.0.iter().copied().max()?;
        let index = self.0.iter().position(|&item| item == best)?;
        self.0.swap_remove(index);
        Some(unpack(best))
    }

    /// The moves and their scores, in no order.
    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Move, i32)> {
        self.0.iter().copied().map(unpack)
    }
}

#[inline(always)]
fn unpack(item: i32) -> (Move, i32) {
    (Move::from_bits(item as u16), item >> u16::BITS)
}
