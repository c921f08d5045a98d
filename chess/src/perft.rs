//! Counting move paths, the standard test of a move generator.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::cpu::Isa;
use crate::memory::{OutOfMemory, Table};
use crate::{MoveList, MoveSet, Position, dispatch};

/// Remembers the counts of positions already seen. Threads may share one.
pub struct PerftCache(Table<[AtomicU64; 2]>);

impl PerftCache {
    /// A cache of this many megabytes; with none it remembers nothing.
    pub fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        Table::new(megabytes).map(Self)
    }

    /// Whether it has any room.
    pub fn remembers(&self) -> bool {
        !self.0.is_empty()
    }

    /// [`Position::perft`], sped up by this cache. A count beyond 64 bits gives `u64::MAX`.
    pub fn perft(&self, position: &Position, depth: u32) -> u64 {
        self.perft_until(position, depth, &AtomicBool::new(false)).unwrap_or_default()
    }

    /// As [`perft`](Self::perft), but it gives up soon after `stop` is set.
    pub fn perft_until(&self, position: &Position, depth: u32, stop: &AtomicBool) -> Option<u64> {
        const WORTH_STORING: u32 = 3;
        /// Subtrees of this depth take milliseconds.
        const UNINTERRUPTED: u32 = 4;
        if depth < WORTH_STORING || (depth <= UNINTERRUPTED && !self.remembers()) {
            return Some(position.perft(depth));
        } else if stop.load(Relaxed) {
            return None;
        }
        let count_below = || {
            position.legal_moves().iter().try_fold(0, |total: u64, &mv| {
                Some(total.saturating_add(self.perft_until(&position.play(mv), depth - 1, stop)?))
            })
        };
        if !self.remembers() {
            return count_below();
        }
        let key = position.key() ^ u64::from(depth).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        // Storing the key XOR the count exposes a slot that two threads wrote at once.
        let [check, count] = self.0.slot(key);
        let stored = count.load(Relaxed);
        if check.load(Relaxed) ^ stored == key {
            return Some(stored);
        }
        let total = count_below()?;
        check.store(key ^ total, Relaxed);
        count.store(total, Relaxed);
        Some(total)
    }
}

impl Position {
    /// The number of legal move sequences of this length.
    ///
    /// ```
    /// assert_eq!(reedswitch_chess::Position::default().perft(3), 8902);
    /// ```
    pub fn perft(&self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.count_moves() as u64,
            _ => dispatch!(|isa| count_paths(isa, self, depth)),
        }
    }
}

fn count_paths<I: Isa>(isa: I, position: &Position, depth: u32) -> u64 {
    isa.run(
        #[inline(always)]
        move || {
            let mut moves = MoveList::new();
            position.for_each_move(MoveSet::All, |mv| moves.push(mv));
            let mut total = 0;
            if depth == 2 {
                for &mv in &moves {
                    total += position.play(mv).count_moves() as u64;
                }
            } else {
                for &mv in &moves {
                    total += count_paths(isa, &position.play(mv), depth - 1);
                }
            }
            total
        },
    )
}
