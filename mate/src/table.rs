//! The transposition table (hash table, TT): what is known about each position, shared by all
//! threads without locks.
//!
//! With no repetition or fifty-move rule a proof holds on every path and in every problem, so the
//! table never has to be cleared.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64, AtomicUsize, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};
use reedswitch_chess::memory::{self, OutOfMemory};
use reedswitch_chess::{Move, Position, cpu};

use crate::stipulation::Stipulation;

const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;
const SLOTS: usize = 4;
/// The buckets with which help play begins, one huge page of them, and the factor by which they grow.
const FIRST_BUCKETS: usize = 1 << 15;
const GROWTH: usize = 4;
const NODES_PER_SLOT: u64 = 2;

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

    /// For what holds only under the conditions that `salt` stands for.
    #[inline(always)]
    pub(crate) fn salted(position: &Position, salt: u64) -> Self {
        Self::new(position, position.key() ^ salt)
    }

    #[inline(always)]
    fn new(position: &Position, check: u64) -> Self {
        Self { check, place: check ^ position.occupied().0.wrapping_mul(SCATTER) }
    }
}

/// One cache line. A slot holds its key XOR its entry, which exposes a write torn by two threads
/// (lockless hashing).
#[derive(Zeroable)]
#[repr(align(64))]
struct Bucket([[AtomicU64; 2]; SLOTS]);

struct Shared {
    buckets: memory::Table<Bucket>,
    latest_age: AtomicU8,
    /// For each age, the solvers that are using it. Entries of any other age are the first to go.
    users: [AtomicU16; 1 << u8::BITS],
}

/// One solver's handle on a table that others may use too.
pub(crate) struct Table {
    shared: Arc<Shared>,
    age: u8,
    /// Keeps the entries of each genre and aim apart.
    salt: u64,
    /// How many of the buckets it uses.
    extent: AtomicUsize,
}

impl Drop for Table {
    fn drop(&mut self) {
        self.shared.users[usize::from(self.age)].fetch_sub(1, Relaxed);
    }
}

impl Table {
    pub(crate) fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        let buckets = memory::Table::new(megabytes.max(1))?;
        let shared = Shared { buckets, latest_age: AtomicU8::new(0), users: Zeroable::zeroed() };
        Ok(Self::join(Arc::new(shared), 0))
    }

    fn join(shared: Arc<Shared>, salt: u64) -> Self {
        let age = shared.latest_age.fetch_add(1, Relaxed);
        shared.users[usize::from(age)].fetch_add(1, Relaxed);
        Self { extent: shared.buckets.len().into(), shared, age, salt }
    }

    pub(crate) fn share(&self) -> Self {
        Self::join(Arc::clone(&self.shared), self.salt)
    }

    pub(crate) fn clear(&mut self) {
        if let Some(shared) = Arc::get_mut(&mut self.shared) {
            shared.buckets.fill_with(Bucket::zeroed);
        }
    }

    /// Lets this solver's entries give way to new ones, which are about `stipulation`.
    pub(crate) fn begin_search(&mut self, stipulation: Stipulation) {
        let sort = 2 * stipulation.genre() as u64 + stipulation.aim() as u64;
        *self = Self::join(Arc::clone(&self.shared), sort.wrapping_mul(SCATTER));
        // Touching the whole table takes longer than most helpmates. Their search never goes back,
        // so it loses little when the table grows and forgets.
        if stipulation.genre().is_cooperative() {
            self.extent.fetch_min(FIRST_BUCKETS, Relaxed);
        }
    }

    /// Uses more of the buckets, if a search of so many nodes may be filling them.
    pub(crate) fn make_room(&self, nodes: u64) {
        let (extent, all) = (self.extent.load(Relaxed), self.shared.buckets.len());
        if extent < all && nodes / NODES_PER_SLOT > (extent * SLOTS) as u64 {
            self.extent.fetch_max(all.min(extent * GROWTH), Relaxed);
        }
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &Bucket {
        let index = (u128::from(key.place) * self.extent.load(Relaxed) as u128) >> 64;
        &self.shared.buckets[index as usize]
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: Key) {
        cpu::prefetch(self.bucket(key));
    }

    /// The position's entry, or one that claims nothing.
    #[inline(always)]
    pub(crate) fn get(&self, key: Key) -> Entry {
        for [check, bits] in &self.bucket(key).0 {
            let bits = bits.load(Relaxed);
            if check.load(Relaxed) ^ bits == key.check ^ self.salt {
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
        check.store(key.check ^ self.salt ^ entry, Relaxed);
        bits.store(entry, Relaxed);
    }

    /// The replacement scheme: the position's own slot and entry, or else the slot that is least
    /// missed and a blank entry.
    #[inline(always)]
    fn slot_for(&self, key: Key) -> (&[AtomicU64; 2], Entry) {
        /// Mates are few, and the main line is read from them.
        const MATE_BONUS: u8 = 4;
        let slots = &self.bucket(key).0;
        let (mut victim, mut least) = (&slots[0], u8::MAX);
        for slot in slots {
            let bits = slot[1].load(Relaxed);
            let entry: Entry = bytemuck::cast(bits);
            if slot[0].load(Relaxed) ^ bits == key.check ^ self.salt {
                return (slot, entry);
            }
            let worth = 1 + entry.work + MATE_BONUS * u8::from(entry.mate != 0);
            let is_in_use = self.shared.users[usize::from(entry.age)].load(Relaxed) > 0;
            let worth = if is_in_use { worth } else { 0 };
            if worth < least {
                (victim, least) = (slot, worth);
            }
        }
        (victim, Entry::default())
    }
}
