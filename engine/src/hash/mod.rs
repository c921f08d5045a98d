//! The transposition table (TT), or hash table, that all threads share without locks.
//!
//! A bucket is four words: three entries, then their three 21-bit checks. A check is the key
//! folded with its entry, so an entry and a check that two threads wrote at once do not match.

mod file;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use reedswitch_chess::memory::{OutOfMemory, Table};
use reedswitch_chess::{Move, cpu};

pub(crate) use self::file::{HashFile, Origin};
use crate::Bound;
use crate::value::Value;

const ENTRIES: usize = 3;
const CHECK_BITS: usize = 21;
const CHECK_MASK: u64 = (1 << CHECK_BITS) - 1;
/// These bits of an entry repeat the key's, so that a long analysis has no false hits either.
const TAG: u64 = 0xFFFF << 32;
/// An entry's top bits are the low bits of the number of the search that wrote it.
const AGE_SHIFT: u32 = 59;
/// Stored depths are raised by this, so that quiescence fits and an empty entry is shallowest.
const DEPTH_OFFSET: i32 = 2;
/// When choosing what to replace, each search that has passed costs an entry this many plies.
const PLIES_PER_AGE: i32 = 4;
/// A result replaces one for the same position unless it is this many plies shallower.
const REPLACE_MARGIN: i32 = 4;

type Bucket = [AtomicU64; ENTRIES + 1];

/// What is known about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) best: Move,
    pub(crate) value: Value,
    /// None after a miss.
    pub(crate) bound: Option<Bound>,
    pub(crate) depth: i32,
    /// It has been on a principal variation (`ttPv`).
    pub(crate) was_pv: bool,
}

impl Entry {
    /// What a miss returns.
    pub(crate) const EMPTY: Self =
        Self { best: Move::NONE, value: Value::DRAW, bound: None, depth: -1, was_pv: false };

    /// Whether it shows on which side of `threshold` the value lies.
    #[inline(always)]
    pub(crate) fn settles(&self, threshold: Value) -> bool {
        self.bound.is_some_and(|bound| bound.settles(self.value, threshold))
    }

    /// The searched value where its bound makes it a better guess than `eval`.
    #[inline(always)]
    pub(crate) fn refine(&self, eval: Value) -> Value {
        if self.settles(eval) && !self.value.is_decisive() { self.value } else { eval }
    }

    #[inline(always)]
    fn pack(self) -> u64 {
        let flags = self.bound.map_or(0, |bound| bound as u8) | u8::from(self.was_pv) << 2;
        u64::from(self.best.to_bits())
            | u64::from(self.value.0 as u16) << 16
            | u64::from((self.depth + DEPTH_OFFSET) as u8) << 48
            | u64::from(flags) << 56
    }

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        Self {
            best: Move::from_bits(word as u16),
            value: Value(i32::from((word >> 16) as i16)),
            depth: i32::from((word >> 48) as u8) - DEPTH_OFFSET,
            bound: Bound::from_bits(word >> 56),
            was_pv: word >> 58 & 1 != 0,
        }
    }
}

pub(crate) struct HashTable {
    buckets: Table<Bucket>,
    /// Since it was cleared.
    searches: u64,
    /// Its pages have been written, so the system has supplied them.
    is_touched: bool,
}

#[inline(always)]
fn check(key: u64, word: u64) -> u64 {
    (key ^ word ^ word >> CHECK_BITS ^ word >> 43) & CHECK_MASK
}

/// The place in a bucket, and the word, of the entry for `key`.
#[inline(always)]
fn find(bucket: &Bucket, key: u64) -> Option<(usize, u64)> {
    let checks = bucket[ENTRIES].load(Relaxed);
    (0..ENTRIES).map(|place| (place, bucket[place].load(Relaxed))).find(|&(place, word)| {
        checks >> (CHECK_BITS * place) & CHECK_MASK == check(key, word) && word & TAG == tag(key)
    })
}

/// The key's high bits choose the bucket and its lowest are in the check.
#[inline(always)]
fn tag(key: u64) -> u64 {
    key >> CHECK_BITS << TAG.trailing_zeros() & TAG
}

impl HashTable {
    pub(crate) fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { buckets: Table::new(megabytes)?, searches: 0, is_touched: false })
    }

    /// Has the system supply the pages of a new table, which the first search would wait for.
    pub(crate) fn touch(&mut self, pool: Option<&rayon::ThreadPool>) {
        if !self.is_touched {
            self.clear(pool);
        }
    }

    pub(crate) fn clear(&mut self, pool: Option<&rayon::ThreadPool>) {
        const CHUNK: usize = 1 << 18;
        (self.searches, self.is_touched) = (0, true);
        let buckets = &mut *self.buckets;
        match pool {
            Some(pool) => {
                pool.install(|| buckets.par_chunks_mut(CHUNK).for_each(bytemuck::fill_zeroes));
            }
            None => bytemuck::fill_zeroes(buckets),
        }
    }

    /// Makes the entries so far one search older.
    pub(crate) fn grow_older(&mut self) {
        (self.searches, self.is_touched) = (self.searches + 1, true);
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        cpu::prefetch(self.buckets.slot(key));
    }

    /// The entry of a position at `ply`. Its move is not yet known to be legal.
    #[inline(always)]
    pub(crate) fn probe(&self, key: u64, ply: usize) -> Entry {
        match find(self.buckets.slot(key), key) {
            Some((_, word)) if word != 0 => {
                let entry = Entry::unpack(word);
                Entry { value: entry.value.relative_to_root(ply), ..entry }
            }
            _ => Entry::EMPTY,
        }
    }

    #[inline(always)]
    pub(crate) fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let bucket = self.buckets.slot(key);
        let place = if let Some((place, word)) = find(bucket, key) {
            let old = Entry::unpack(word);
            let depth = entry.depth + 2 * i32::from(entry.was_pv);
            let is_worse = depth + REPLACE_MARGIN <= old.depth && entry.bound != Some(Bound::Exact);
            if is_worse && self.searches_since(word) == 0 {
                return;
            }
            if !entry.best.is_some() {
                entry.best = old.best;
            }
            place
        } else {
            let worth = |&place: &usize| {
                let word = bucket[place].load(Relaxed);
                Entry::unpack(word).depth - PLIES_PER_AGE * self.searches_since(word)
            };
            (0..ENTRIES).min_by_key(worth).unwrap_or(0)
        };
        let word = Entry { value: entry.value.relative_to_node(ply), ..entry }.pack()
            | tag(key)
            | self.age_bits();
        let shift = CHECK_BITS * place;
        let other_checks = bucket[ENTRIES].load(Relaxed) & !(CHECK_MASK << shift);
        bucket[place].store(word, Relaxed);
        bucket[ENTRIES].store(other_checks | check(key, word) << shift, Relaxed);
    }

    /// The thousandths of a sample that the present search has written.
    pub(crate) fn fullness(&self) -> u32 {
        self.fullness_of(&[0, 1, 2])
    }

    /// The same for a layout that has its entries in these words of a bucket.
    pub(crate) fn fullness_of(&self, places: &[usize]) -> u32 {
        let words =
            self.buckets.iter().flat_map(|bucket| places.iter().map(|&place| &bucket[place]));
        words.take(1000).filter(|word| self.is_fresh(word.load(Relaxed))).count() as u32
    }

    /// The bare memory, for a search with a layout of its own.
    #[inline(always)]
    pub(crate) fn bucket(&self, key: u64) -> &Bucket {
        self.buckets.slot(key)
    }

    pub(crate) fn searches(&self) -> u64 {
        self.searches
    }

    /// The mark of the present search, in place in an entry's word.
    #[inline(always)]
    pub(crate) fn age_bits(&self) -> u64 {
        self.searches << AGE_SHIFT
    }

    #[inline(always)]
    pub(crate) fn is_fresh(&self, word: u64) -> bool {
        word != 0 && self.searches_since(word) == 0
    }

    #[inline(always)]
    fn searches_since(&self, word: u64) -> i32 {
        (self.searches.wrapping_sub(word >> AGE_SHIFT) << AGE_SHIFT >> AGE_SHIFT) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: i32, value: Value) -> Entry {
        let best = Move::from_bits(0x0ABC);
        Entry { best, value, bound: Some(Bound::Lower), depth, was_pv: true }
    }

    #[test]
    fn a_mate_keeps_its_distance_from_the_node() {
        let table = HashTable::new(1).unwrap();
        table.store(42, 4, entry(7, Value::mated_in(10)));
        assert_eq!(table.probe(42, 2), entry(7, Value::mated_in(8)));
        assert_eq!(table.probe(43, 2), Entry::EMPTY);
    }

    #[test]
    fn a_full_bucket_gives_up_the_old_before_the_shallow() {
        let mut table = HashTable::new(1).unwrap();
        table.store(1, 0, entry(6, Value(1)));
        table.grow_older();
        for (key, depth) in [(2, 3), (3, 4), (4, 5)] {
            table.store(key, 0, entry(depth, Value(1)));
        }
        assert_eq!([1, 2, 3, 4].map(|key| table.probe(key, 0).depth), [-1, 3, 4, 5]);
    }

    #[test]
    fn an_entry_under_another_entrys_check_is_a_miss() {
        let table = HashTable::new(1).unwrap();
        table.store(42, 0, entry(7, Value(1)));
        table.buckets.slot(42)[0].store(entry(9, Value(500)).pack(), Relaxed);
        assert_eq!(table.probe(42, 0), Entry::EMPTY);
    }
}
