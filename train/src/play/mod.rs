//! Playing the engine against itself: for training data, for matches and for tuning.

mod openings;
mod player;
mod tally;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use fastrand::Rng;

pub(crate) use self::openings::Openings;
pub(crate) use self::player::{Budget, Contestant, Player, play, play_pair};
pub(crate) use self::tally::Tally;
use crate::games::{Record, Writer};

/// What the threads share. A panic ends the process, so none sees what another left half done.
pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` once on each thread, with random numbers of its own.
pub(crate) fn on_threads(
    threads: u16,
    seed: u64,
    work: impl Fn(&mut Rng) -> Result<()> + Sync,
) -> Result<()> {
    let outcomes = crate::pool(threads)?.broadcast(|thread| {
        work(&mut Rng::with_seed(Rng::with_seed(seed ^ thread.index() as u64).u64(..)))
    });
    outcomes.into_iter().collect()
}

/// The seed that the user gave or else a fresh one, mixed with the games so far: a resumed run must
/// not replay its start.
pub(crate) fn seed(given: Option<u64>, games_so_far: u64) -> u64 {
    Rng::with_seed(given.unwrap_or_else(|| fastrand::u64(..))).u64(..) ^ games_so_far << 16
}

pub(crate) fn open_games(path: &Path) -> Result<Writer> {
    Writer::open(path).with_context(|| format!("cannot write {}", path.display()))
}

/// Adds a match's games to a file of self-play, if there is one.
pub(crate) fn keep(writer: Option<&mut Writer>, records: &[Record]) -> Result<()> {
    let Some(writer) = writer else { return Ok(()) };
    records.iter().try_for_each(|record| writer.append(record)).context("cannot keep the games")
}
