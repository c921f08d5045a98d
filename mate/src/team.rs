//! What the threads of one search share, apart from their findings.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use reedswitch_chess::Position;

use crate::stipulation::Stipulation;
use crate::table::Table;

const CLAIMS: usize = 1024;

pub(crate) struct Team<'a> {
    pub(crate) table: &'a Table,
    pub(crate) stipulation: Stipulation,
    pub(crate) should_stop: &'a (dyn Fn(u64) -> bool + Sync),
    pub(crate) nodes: AtomicU64,
    /// Counts the findings that may have made another thread's work pointless.
    pub(crate) news: AtomicU32,
    /// The positions that some thread is searching; empty if one thread stays alone.
    claims: Vec<AtomicU64>,
}

/// Tells the other threads, while it lives, that a position is being searched.
pub(crate) struct Claim<'a>(Option<&'a AtomicU64>);

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(slot) = self.0 {
            slot.store(0, Relaxed);
        }
    }
}

impl<'a> Team<'a> {
    pub(crate) fn new(
        table: &'a Table,
        stipulation: Stipulation,
        may_grow: bool,
        should_stop: &'a (dyn Fn(u64) -> bool + Sync),
    ) -> Self {
        let claims = (0..if may_grow { CLAIMS } else { 0 }).map(|_| AtomicU64::new(0)).collect();
        Self {
            table,
            stipulation,
            should_stop,
            nodes: AtomicU64::new(0),
            news: AtomicU32::new(0),
            claims,
        }
    }

    /// Claims a position; none if another thread has it and the caller `may_wait`.
    ///
    /// All threads walk the same tree, and each puts off the moves that another has claimed
    /// (ABDADA). Nearly all attacking moves must be refuted anyway, so little work is wasted.
    #[inline(always)]
    pub(crate) fn claim(&self, position: &Position, may_wait: bool) -> Option<Claim<'_>> {
        let key = position.key();
        match self.claims.get(key as usize % CLAIMS) {
            Some(slot) if may_wait => (slot.swap(key, Relaxed) != key).then(|| Claim(Some(slot))),
            _ => Some(Claim(None)),
        }
    }
}
