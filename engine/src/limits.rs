//! What the caller asks of one search, before it and while it runs.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use reedswitch_chess::Move;

/// The limits of one search. They all apply together, and the first one reached ends it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The clock of the side to move.
    pub clock: Option<Clock>,
    /// Search for this long.
    pub move_time: Option<Duration>,
    /// Search this many plies deep. With no limit on time or nodes beside it, checks are followed
    /// as far as in analysis.
    pub depth: Option<u32>,
    /// Stop after this many nodes.
    pub nodes: Option<u64>,
    /// Start no further iteration after this many nodes.
    #[doc(alias = "soft node limit")]
    pub soft_nodes: Option<u64>,
    /// Stop on finding a mate within this many moves.
    pub mate: Option<u32>,
    /// Consider only these moves; all if none of them is legal.
    pub search_moves: Vec<Move>,
    /// Analyse: give no move until stopped.
    pub infinite: bool,
    /// Think on the opponent's time: give no move, and let no time run out, until the ponder hit.
    pub ponder: bool,
    /// Disregard `UCI_LimitStrength`, as advice to a person should.
    pub full_strength: bool,
}

/// One side's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// The moves to the next time control, this one included; none in sudden death.
    pub moves_to_go: Option<u32>,
}

impl Limits {
    /// No limit but this depth.
    pub fn depth(plies: u32) -> Self {
        Self { depth: Some(plies), ..Self::default() }
    }

    /// No limit but this many nodes.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// No limit but this time.
    pub fn move_time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// Whether any limit is set.
    pub(crate) fn has_end(&self) -> bool {
        self.clock.is_some()
            || self.move_time.is_some()
            || self.depth.or(self.mate).is_some()
            || self.nodes.or(self.soft_nodes).is_some()
    }
}

/// Reaches one search from another thread. Each search has its own, made before it starts, so a
/// signal is neither lost nor left over for the next.
#[derive(Debug)]
pub struct Signals {
    /// When the search was asked for, which is when the caller's clock started.
    asked_at: Instant,
    stopped: AtomicBool,
    no_more_input: AtomicBool,
    ponder_hit_at: OnceLock<Instant>,
    changed: (Mutex<()>, Condvar),
}

impl Default for Signals {
    fn default() -> Self {
        Self {
            asked_at: Instant::now(),
            stopped: AtomicBool::new(false),
            no_more_input: AtomicBool::new(false),
            ponder_hit_at: OnceLock::new(),
            changed: Default::default(),
        }
    }
}

impl Signals {
    /// Ends the search at once.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.wake();
    }

    /// Ends the search if only a signal ever would, and lets it run to its limit otherwise.
    pub fn stop_if_endless(&self) {
        self.no_more_input.store(true, Relaxed);
        self.wake();
    }

    /// The opponent has played the expected move, and the clock now runs.
    pub fn ponder_hit(&self) {
        self.ponder_hit_at.get_or_init(Instant::now);
        self.wake();
    }

    pub(crate) fn is_stopped(&self, is_endless: bool) -> bool {
        self.stopped.load(Relaxed) || (is_endless && self.no_more_input.load(Relaxed))
    }

    pub(crate) fn asked_at(&self) -> Instant {
        self.asked_at
    }

    pub(crate) fn ponder_hit_at(&self) -> Option<Instant> {
        self.ponder_hit_at.get().copied()
    }

    /// Sleeps while `is_waiting` holds, asking it again after each signal, but no longer than this.
    pub(crate) fn sleep_while(&self, longest: Duration, is_waiting: impl Fn() -> bool) {
        let guard = self.changed.0.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.changed.1.wait_timeout_while(guard, longest, |()| is_waiting()));
    }

    fn wake(&self) {
        // Taking the lock keeps the signal from falling between a sleeper's test and its wait.
        drop(self.changed.0.lock());
        self.changed.1.notify_all();
    }
}
