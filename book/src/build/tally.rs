//! Counting moves by sorting. Unlike a hash table it reads memory in order, wastes none, and ends
//! with the moves in the order that a Polyglot book needs.

use std::cmp::Reverse;
use std::io::{self, Write};

use rayon::slice::ParallelSliceMut;

use crate::entry::MoveCode;
use crate::polyglot::Entry;

/// The fewest new counts worth a merge.
const MIN_PENDING: usize = 1 << 20;
/// A merge waits for this fraction of the merged counts, so its cost for each stays constant.
const PENDING_DIVISOR: usize = 4;

/// What is known of one move in one position.
#[derive(Clone, Copy, Default)]
pub(super) struct Count {
    pub(super) key: u64,
    pub(super) code: MoveCode,
    pub(super) points: u32,
    /// Stops at [`Count::FROM_BOOK`].
    pub(super) games: u16,
}

impl Count {
    /// A move from another book passes any minimum of games, and keeps a weight of 0.
    pub(super) const FROM_BOOK: u16 = u16::MAX;

    fn id(&self) -> (u64, MoveCode) {
        (self.key, self.code)
    }

    fn absorb(&mut self, other: &Self) {
        self.points = self.points.saturating_add(other.points);
        self.games = self.games.saturating_add(other.games);
    }
}

#[derive(Default)]
pub(super) struct Tally {
    /// Sorted, with each move once.
    merged: Vec<Count>,
    pending: Vec<Count>,
}

impl Tally {
    pub(super) fn add(&mut self, counts: &[Count]) {
        self.pending.extend_from_slice(counts);
        if self.pending.len() >= MIN_PENDING.max(self.merged.len() / PENDING_DIVISOR) {
            self.merge();
        }
    }

    fn merge(&mut self) {
        let Self { merged, pending } = self;
        pending.par_sort_unstable_by_key(|count| count.key);
        for same_position in pending.chunk_by_mut(|a, b| a.key == b.key) {
            same_position.sort_unstable_by_key(|count| count.code);
        }
        pending.dedup_by(|later, first| {
            (later.id() == first.id()).then(|| first.absorb(later)).is_some()
        });

        // Known moves are added where they stand, so only new ones make the table grow.
        let mut known = merged.iter_mut().peekable();
        pending.retain(|count| {
            while known.next_if(|old| old.id() < count.id()).is_some() {}
            known.next_if(|old| old.id() == count.id()).map(|old| old.absorb(count)).is_none()
        });
        // From the back, nothing is overwritten before it has moved.
        let mut unmoved = merged.len();
        merged.reserve_exact(pending.len());
        merged.resize(unmoved + pending.len(), Count::default());
        while let Some(count) = pending.pop() {
            while unmoved > 0 && merged[unmoved - 1].id() > count.id() {
                merged[unmoved + pending.len()] = merged[unmoved - 1];
                unmoved -= 1;
            }
            merged[unmoved + pending.len()] = count;
        }
    }

    /// The moves of enough games, sorted by position.
    pub(super) fn finish(mut self, min_games: u16) -> Vec<Count> {
        self.merge();
        self.merged.retain(|count| count.games >= min_games);
        self.merged
    }
}

/// Writes each position's moves, heaviest first, scaled down together if one would not fit.
pub(super) fn write_polyglot(counts: &mut [Count], out: &mut dyn Write) -> io::Result<()> {
    const HEAVIEST: u64 = u16::MAX as u64;
    for moves in counts.chunk_by_mut(|a, b| a.key == b.key) {
        moves.sort_by_key(|count| Reverse(count.points));
        let most = u64::from(moves[0].points).max(HEAVIEST);
        for &Count { key, code, points, games } in &*moves {
            // A move that only ever lost stays in the book, as its lightest.
            let floor = u16::from(points > 0 || games != Count::FROM_BOOK);
            let weight = ((u64::from(points) * HEAVIEST / most) as u16).max(floor);
            out.write_all(&Entry { key, code, weight }.to_bytes())?;
        }
    }
    Ok(())
}
