//! `perft`: counting move paths, divided by the first move.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use rayon::prelude::*;
use reedswitch_base::processors;
use reedswitch_chess::{Move, PerftCache, Position};

use crate::{BenchError, Print, per_second};

/// Deeper than any count could finish, and shallow enough for any stack.
const MAX_DEPTH: u32 = 64;
/// Subtrees of this depth are too small to be worth sharing among threads.
const UNSHARED_DEPTH: u32 = 5;

/// How to count.
#[derive(Clone, Copy, Debug)]
pub struct Perft {
    /// The length of the paths.
    pub depth: u32,
    /// The threads that share the work.
    pub threads: usize,
    /// The cache for counts already made; 0 for none.
    pub hash_megabytes: usize,
    /// Castling is written as king takes rook.
    pub chess960: bool,
}

impl Perft {
    /// Prints the count for each legal move, and then the total, unless `stop` is set first.
    pub fn run(
        &self,
        position: &Position,
        stop: &AtomicBool,
        print: Print,
    ) -> Result<(), BenchError> {
        if self.depth > MAX_DEPTH {
            return Err(BenchError(format!("perft counts to depth {MAX_DEPTH} at most")));
        }
        let cache =
            PerftCache::new(self.hash_megabytes).map_err(|error| BenchError(error.to_string()))?;
        let threads = self.threads;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let pool = pool.start_handler(move |index| processors::spread(index, threads)).build();
        let pool =
            pool.map_err(|error| BenchError(format!("cannot start the threads: {error}")))?;
        let chess960 = self.chess960 || position.needs_chess960();
        let mut moves: Vec<Move> =
            position.legal_moves().into_iter().filter(|_| self.depth > 0).collect();
        moves.sort_by_key(|mv| mv.uci(chess960));

        let (started, mut total) = (Instant::now(), u64::from(self.depth == 0));
        for mv in moves {
            let paths =
                pool.install(|| count(&cache, &position.play(mv), self.depth - 1, true, stop));
            let paths = paths.ok_or_else(|| BenchError("perft was stopped".to_owned()))?;
            total = total.saturating_add(paths);
            if total == u64::MAX {
                return Err(BenchError("the count does not fit in 64 bits".to_owned()));
            }
            print(&format!("{}: {paths}", mv.uci(chess960)));
        }
        let time = started.elapsed();
        print("");
        print(&format!(
            "Time: {} ms, {} leaves a second",
            time.as_millis(),
            per_second(total, time)
        ));
        print(&format!("Nodes searched: {total}"));
        Ok(())
    }
}

fn count(
    cache: &PerftCache,
    position: &Position,
    depth: u32,
    is_top: bool,
    stop: &AtomicBool,
) -> Option<u64> {
    if stop.load(Relaxed) {
        return None;
    }
    // A cached count must stay in one piece, or the top of the tree would miss its transpositions.
    if depth == 0 || (!is_top && (depth <= UNSHARED_DEPTH || cache.remembers())) {
        return cache.perft_until(position, depth, stop);
    }
    let below = |&mv| count(cache, &position.play(mv), depth - 1, false, stop);
    position.legal_moves().par_iter().map(below).try_reduce(|| 0, |a, b| Some(a.saturating_add(b)))
}
