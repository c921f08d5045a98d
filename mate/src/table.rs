//! What is known about each position, shared by all threads without locks.
//!
//! With no repetition or fifty-move rule a proof holds on every path and in every problem, so the
//! table never has to be cleared.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};
use reedswitch_chess::memory::{self, OutOfMemory};
use reedswitch_chess::{Move, Position, cpu};

/// Lengths count the attacker's moves that are still to come.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Entry {
    mv: u16,
    /// Proved: a mate within this many moves. Zero if none is known.
    mate: u8,
    /// Proved: no mate within this many moves.
    pub(crate) no_mate: u8,
    /// A guess: the hunter needs at least this budget...
    price: u8,
    /// ...to mate within this many moves.
    price_moves: u8,
    /// The logarithm of the nodes that the entry saves.
    work: u8,
    age: u8,
}

impl Entry {
    /// The attacker's mating move, or the defence that last held.
    #[inline(always)]
    pub(crate) fn best_move(self) -> Move {
        Move::from_bits(self.mv)
    }

    /// The length of the known mate, if it is within `moves`.
    #[inline(always)]
    pub(crate) fn mate_within(self, moves: u8) -> Option<u8> {
        (self.mate != 0 && self.mate <= moves).then_some(self.mate)
    }

    /// The least budget with which the hunter might mate within `moves`.
    #[inline(always)]
    pub(crate) fn price(self, moves: u8) -> u8 {
        if self.price_moves >= moves { self.price } else { 0 }
    }
}

/// What a search of one position found.
#[derive(Clone, Copy)]
pub(crate) enum Fact {
    Mate(u8),
    NoMate(u8),
    Price { price: u8, moves: u8 },
}

/// Names a position and the role of its side to move.
///
/// A slot keeps all 64 bits of the position's key, and the bucket depends on the occupied squares
/// too. So a probe meets a false match once in 2^62, however large the table is.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    check: u64,
    place: u64,
}

impl Key {
    #[inline(always)]
    pub(crate) fn attacker(position: &Position) -> Self {
        Self::new(position, position.key())
    }

    #[inline(always)]
    pub(crate) fn defender(position: &Position) -> Self {
        Self::new(position, !position.key())
    }

    #[inline(always)]
    fn new(position: &Position, check: u64) -> Self {
        const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;
        Self { check, place: check ^ position.occupied().0.wrapping_mul(SCATTER) }
    }
}

/// One cache line. A slot holds its key XOR its entry, which exposes a write torn by two threads.
#[derive(Zeroable)]
#[repr(align(64))]
struct Bucket([[AtomicU64; 2]; 4]);

pub(crate) struct Table {
    buckets: memory::Table<Bucket>,
    age: u8,
}

impl Table {
    pub(crate) fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { buckets: memory::Table::new(megabytes.max(1))?, age: 0 })
    }

    pub(crate) fn clear(&mut self) {
        self.buckets.fill_with(Bucket::zeroed);
    }

    /// Lets all present entries give way to new ones.
    pub(crate) fn grow_older(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: Key) {
        cpu::prefetch(self.buckets.slot(key.place));
    }

    /// The position's entry, or one that claims nothing.
    #[inline(always)]
    pub(crate) fn get(&self, key: Key) -> Entry {
        for [check, bits] in &self.buckets.slot(key.place).0 {
            let bits = bits.load(Relaxed);
            if check.load(Relaxed) ^ bits == key.check {
                return bytemuck::cast(bits);
            }
        }
        Entry::default()
    }

    /// Adds a fact, which took `nodes` to find, to what is known of a position.
    #[inline(always)]
    pub(crate) fn add(&self, key: Key, fact: Fact, mv: Move, nodes: u64) {
        let ([check, bits], mut entry) = self.slot_for(key);
        let mut mv_is_better = entry.mate == 0;
        match fact {
            Fact::Mate(length) if entry.mate_within(length).is_some() => {}
            Fact::Mate(length) => (entry.mate, mv_is_better) = (length, true),
            Fact::NoMate(moves) => entry.no_mate = entry.no_mate.max(moves),
            Fact::Price { price, moves } => (entry.price, entry.price_moves) = (price, moves),
        }
        if mv_is_better && mv.is_some() {
            entry.mv = mv.to_bits();
        }
        entry.work = entry.work.max((nodes | 1).ilog2() as u8);
        entry.age = self.age;
        let entry: u64 = bytemuck::cast(entry);
        check.store(key.check ^ entry, Relaxed);
        bits.store(entry, Relaxed);
    }

    /// The position's own slot and entry, or else the slot that is least missed and a blank entry.
    #[inline(always)]
    fn slot_for(&self, key: Key) -> (&[AtomicU64; 2], Entry) {
        /// Mates are few, and the main line is read from them.
        const MATE_BONUS: u8 = 4;
        let slots = &self.buckets.slot(key.place).0;
        let (mut victim, mut least) = (&slots[0], u8::MAX);
        for slot in slots {
            let bits = slot[1].load(Relaxed);
            let entry: Entry = bytemuck::cast(bits);
            if slot[0].load(Relaxed) ^ bits == key.check {
                return (slot, entry);
            }
            let worth = 1 + entry.work + MATE_BONUS * u8::from(entry.mate != 0);
            let worth = if entry.age == self.age { worth } else { 0 };
            if worth < least {
                (victim, least) = (slot, worth);
            }
        }
        (victim, Entry::default())
    }
}
