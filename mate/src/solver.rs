//! The solver's front door.

use std::thread;

use reedswitch_chess::memory::OutOfMemory;
use reedswitch_chess::{Move, Position, dispatch};

use crate::query::{Goal, MAX_LENGTH, Query, Report};
use crate::root::Root;
use crate::searcher::Searcher;
use crate::table::Table;
use crate::team::Team;
use crate::tree::{self, Tree};

/// A stack that holds a search for the longest mate. The calling thread needs as much.
pub const STACK_BYTES: usize = 4 << 20;

/// A mate solver. Its one table keeps proofs from each search for the next.
pub struct Solver {
    table: Table,
    threads: usize,
}

impl Solver {
    /// A solver with a table of this size that uses this many threads, the caller's included; both
    /// are at least 1. It is cheap to make, as memory is touched only when a search needs it.
    pub fn new(megabytes: usize, threads: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { table: Table::new(megabytes)?, threads })
    }

    /// Changes the number of threads and keeps the table.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
    }

    /// Forgets everything. No answer needs this; it makes node counts repeat.
    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// Searches until the query's goal is reached or `should_stop` returns true.
    ///
    /// Every thread calls `should_stop` several times a millisecond, with the nodes searched so far;
    /// once true it must stay so.
    /// `on_progress` is called, by one thread at a time, with each new mate and each length that is
    /// disproved.
    pub fn solve(
        &mut self,
        query: &Query,
        should_stop: &(dyn Fn(u64) -> bool + Sync),
        on_progress: &(dyn Fn(&Report) + Sync),
    ) -> Report {
        self.table.grow_older();
        let team = Team::new(&self.table, self.threads, should_stop);
        let root = Root::new(query, &team, on_progress);
        let work = |call_helpers: &dyn Fn()| dispatch!(|isa| root.work(isa, call_helpers));
        thread::scope(|scope| {
            work(&|| {
                for _ in 1..self.threads {
                    // If the system refuses a thread, the others do its share.
                    let helper = thread::Builder::new().stack_size(STACK_BYTES);
                    let _ = helper.spawn_scoped(scope, || work(&|| {}));
                }
            });
        });
        root.report()
    }

    /// Proves or disproves another search's claim that `key` mates within a number of moves.
    pub fn verify(
        &mut self,
        position: &Position,
        key: Move,
        within: u8,
        should_stop: &(dyn Fn(u64) -> bool + Sync),
    ) -> Report {
        let query = Query { position, within, goal: Goal::AnyMate, first_moves: &[key] };
        self.solve(&query, should_stop, &|_| {})
    }

    /// Analyses a problem as a mate in exactly `moves`, on one thread; none if it is stopped.
    pub fn tree(
        &mut self,
        position: &Position,
        moves: u8,
        should_stop: &(dyn Fn(u64) -> bool + Sync),
    ) -> Option<Tree> {
        let (team, moves) = (Team::new(&self.table, 1, should_stop), moves.min(MAX_LENGTH));
        dispatch!(|isa| tree::grow(&mut Searcher::new(isa, &team), position, moves)).ok()
    }
}
