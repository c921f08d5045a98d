//! Sharing out the tree, after Weill's ABDADA: a thread claims a move while it searches it, and the
//! others take that move last. By then its value is in the hash table, or they help to find it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use reedswitch_chess::{Move, Position};

/// With fewer plies left, a move is searched in less time than sharing it out would take.
const LEAST_DEPTH: u8 = 3;
const SLOT_BITS: u32 = 12;

/// The moves being searched. A claim that is lost or mistaken costs time, and never changes a value.
pub(super) struct Claims(Box<[AtomicU64]>);

impl Claims {
    pub(super) fn new() -> Self {
        Self((0..1 << SLOT_BITS).map(|_| AtomicU64::new(0)).collect())
    }
}

/// The right to search a move now. Dropping it lets the other threads have the move.
pub(super) struct Claim<'a>(Option<&'a AtomicU64>);

impl<'a> Claim<'a> {
    /// None if another thread has it. Without `claims` it is always granted.
    #[inline(always)]
    pub(super) fn take(
        claims: Option<&'a Claims>,
        position: &Position,
        mv: Move,
        depth: u8,
    ) -> Option<Self> {
        let Some(claims) = claims.filter(|_| depth >= LEAST_DEPTH) else { return Some(Self(None)) };
        let task = u64::from(mv.to_bits()) << 8 | u64::from(depth);
        let key = position.key() ^ task.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let slot = &claims.0[(key >> (u64::BITS - SLOT_BITS)) as usize];
        match slot.compare_exchange(0, key, Relaxed, Relaxed) {
            Ok(_) => Some(Self(Some(slot))),
            Err(holder) => (holder != key).then(|| Self(None)),
        }
    }
}

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(slot) = self.0 {
            slot.store(0, Relaxed);
        }
    }
}
