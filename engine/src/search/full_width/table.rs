//! The full-width search's transposition table, in the same memory as the selective search's: two
//! entries a bucket, with a whole 64-bit check, since one false hit would spoil an exact value.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use reedswitch_chess::Move;

use crate::Bound;
use crate::hash::HashTable;
use crate::value::Value;

pub(super) struct ExactTable<'a> {
    memory: &'a HashTable,
    /// Values depend on the root, so they hold for one search only. Moves stay useful.
    salt: u64,
}

/// An entry's second word. Its first is the key XOR the context XOR this, so that the halves of
/// entries that two threads wrote at once do not match.
#[derive(Clone, Copy)]
struct Word(u64);

impl Word {
    /// Enough of the key to find the position's move under any context.
    const TAG_BITS: u32 = 16;

    fn tag(key: u64) -> u64 {
        key % (1 << Self::TAG_BITS)
    }

    fn is_of(self, key: u64) -> bool {
        Self::tag(self.0) == Self::tag(key)
    }

    fn best(self) -> Move {
        Move::from_bits((self.0 >> 16) as u16)
    }

    fn value(self) -> Value {
        Value(((self.0 >> 32) as i16).into())
    }

    fn depth(self) -> u8 {
        (self.0 >> 48) as u8
    }

    fn bound(self) -> Option<Bound> {
        Bound::from_bits(self.0 >> 56)
    }
}

impl<'a> ExactTable<'a> {
    pub(super) fn new(memory: &'a HashTable) -> Self {
        Self { memory, salt: memory.searches().wrapping_mul(0xD6E8_FEB8_6659_FD93) }
    }

    #[inline(always)]
    fn entries(&self, key: u64) -> &[[AtomicU64; 2]] {
        self.memory.bucket(key).as_chunks().0
    }

    /// A move to try first, not yet known to be legal; and the result under this very context.
    #[inline(always)]
    pub(super) fn probe(
        &self,
        key: u64,
        context: u64,
        ply: usize,
    ) -> (Move, Option<(Value, Bound)>) {
        let (mut best, mut result) = (Move::NONE, None);
        for [check, word] in self.entries(key) {
            let word = Word(word.load(Relaxed));
            if word.is_of(key) && !best.is_some() {
                best = word.best();
            }
            if check.load(Relaxed) ^ word.0 == key ^ context ^ self.salt {
                result = word.bound().map(|bound| (word.value().relative_to_root(ply), bound));
            }
        }
        (best, result)
    }

    /// Two-tier replacement: the first entry keeps the deepest result of this search, and the
    /// second the latest.
    #[inline(always)]
    pub(super) fn store(
        &self,
        key: u64,
        context: u64,
        (ply, depth): (usize, u8),
        best: Move,
        value: Value,
        bound: Bound,
    ) {
        let entries = self.entries(key);
        let first = entries[0][1].load(Relaxed);
        let is_kept = Word(first).depth() > depth && self.memory.is_fresh(first);
        let [check, word] = &entries[usize::from(is_kept)];
        let fields = Word::tag(key)
            | u64::from(best.to_bits()) << 16
            | u64::from(value.relative_to_node(ply).0 as u16) << 32
            | u64::from(depth) << 48
            | (bound as u64) << 56
            | self.memory.age_bits();
        check.store(key ^ context ^ self.salt ^ fields, Relaxed);
        word.store(fields, Relaxed);
    }

    /// The thousandths of a sample that this search has written.
    pub(super) fn fullness(&self) -> u32 {
        self.memory.fullness_of(&[1, 3])
    }
}
