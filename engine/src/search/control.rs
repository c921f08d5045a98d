//! Holding a search to its plan: counting nodes, watching the clock, obeying signals.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::Signals;
use crate::plan::{Ending, Plan};

/// Nodes between two looks at the clock: well under a millisecond's worth.
const POLL_INTERVAL: u64 = 1024;
/// Even the smallest budget gets this many nodes.
const FIRST_POLL: u64 = 256;
/// Enough for the first ply of a board full of queens.
const FIRST_PLY_NODES: u64 = 16_384;
/// A throttled search works and sleeps in slices of this long.
const SLICE: Duration = Duration::from_millis(10);

/// The search must end now; its present result means nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopped;

/// What the threads of one search share about its end.
pub(crate) struct Control<'a> {
    pub(crate) plan: Plan,
    signals: &'a Signals,
    halted: AtomicBool,
    /// The target time passed while pondering, so the ponder hit ends the search.
    is_overdue: AtomicBool,
    nodes: AtomicU64,
    tablebase_hits: AtomicU64,
}

impl<'a> Control<'a> {
    pub(crate) fn new(plan: Plan, signals: &'a Signals) -> Self {
        Self {
            plan,
            signals,
            halted: false.into(),
            is_overdue: false.into(),
            nodes: 0.into(),
            tablebase_hits: 0.into(),
        }
    }

    /// The control for a part of this search, which counts on from here for at most `nodes`.
    pub(crate) fn part(&self, nodes: u64) -> Self {
        let nodes = self.plan.nodes.min(self.nodes().saturating_add(nodes));
        Self {
            nodes: self.nodes().into(),
            ..Self::new(Plan { nodes, target: None, lines: 1, ..self.plan }, self.signals)
        }
    }

    /// The time since the search was asked for, pondering included.
    pub(crate) fn elapsed(&self) -> Duration {
        self.signals.asked_at().elapsed()
    }

    /// When our own clock began to run; not yet while pondering.
    pub(crate) fn clock_start(&self) -> Option<Instant> {
        if self.plan.ponder { self.signals.ponder_hit_at() } else { Some(self.signals.asked_at()) }
    }

    /// The nodes that all threads have published.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Whether it has only just begun, going by the nodes. The searches of self-play never get
    /// further, and a look at the clock or at the hash table's fullness would be a real cost to them.
    pub(crate) fn is_young(&self) -> bool {
        self.nodes() < POLL_INTERVAL && self.plan.nodes_per_second.is_none()
    }

    /// Adds to the nodes searched.
    pub(crate) fn count(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
        self.throttle();
    }

    pub(crate) fn tablebase_hits(&self) -> u64 {
        self.tablebase_hits.load(Relaxed)
    }

    pub(crate) fn count_tablebase_hits(&self, hits: u64) {
        self.tablebase_hits.fetch_add(hits, Relaxed);
    }

    /// Stops every thread.
    pub(crate) fn halt(&self) {
        self.halted.store(true, Relaxed);
    }

    /// Whether to start no further iteration, given that this move deserves `effort` times the
    /// target, or no more time at all. Time spent pondering counts as thought.
    pub(crate) fn has_thought_enough(&self, effort: Option<f64>) -> bool {
        let is_due = effort.is_none_or(|effort| {
            self.plan.target.is_some_and(|target| self.elapsed() >= target.mul_f64(effort))
        });
        self.is_overdue.store(is_due, Relaxed);
        (is_due && !self.holds_move_back()) || self.nodes() >= self.plan.soft_nodes
    }

    /// Waits until the move may be given.
    pub(crate) fn await_release(&self) {
        let is_held = || self.holds_move_back() && !self.signals.is_stopped(true);
        while is_held() {
            self.signals.sleep_while(Duration::from_hours(1), is_held);
        }
    }

    fn holds_move_back(&self) -> bool {
        self.plan.ending == Ending::AtStop || self.clock_start().is_none()
    }

    pub(crate) fn must_stop(&self) -> bool {
        let is_out_of_time = |start: Instant| {
            self.is_overdue.load(Relaxed)
                || self.plan.deadline.is_some_and(|deadline| start.elapsed() >= deadline)
        };
        self.halted.load(Relaxed)
            || self.signals.is_stopped(self.holds_move_back() || self.plan.ending == Ending::AtMate)
            || self.nodes() >= self.plan.nodes
            || self.clock_start().is_some_and(is_out_of_time)
    }

    /// Sleeps until the nodes so far are no longer ahead of `NodesPerSecond`.
    fn throttle(&self) {
        let Some(rate) = self.plan.nodes_per_second else { return };
        let due = Duration::from_secs_f64(self.nodes() as f64 / rate as f64);
        while let Some(lead) = due.checked_sub(self.elapsed())
            && !self.must_stop()
        {
            // Short naps, because the deadline and the other threads send no signal.
            self.signals.sleep_while(lead.min(SLICE / 4), || !self.must_stop());
        }
    }

    fn poll_interval(&self) -> u64 {
        let in_a_slice = |rate: u64| (rate as f64 * SLICE.as_secs_f64()) as u64;
        self.plan.nodes_per_second.map_or(POLL_INTERVAL, in_a_slice).clamp(1, POLL_INTERVAL)
    }
}

/// One thread's node counter. Every thread watches the clock, in case another is descheduled.
pub(crate) struct Meter<'a> {
    pub(crate) control: &'a Control<'a>,
    nodes: u64,
    published: u64,
    next_poll: u64,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(control: &'a Control<'a>) -> Self {
        Self { control, nodes: 0, published: 0, next_poll: FIRST_POLL.min(control.poll_interval()) }
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Lets the first ply end whatever the limits, since half a ply has no score to show. A
    /// throttled search would take too long for that.
    pub(crate) fn spare_first_ply(&mut self) {
        if self.control.plan.nodes_per_second.is_none() {
            self.next_poll = FIRST_PLY_NODES;
        }
    }

    /// The limits hold again.
    pub(crate) fn end_first_ply(&mut self) {
        self.next_poll = self.next_poll.min(FIRST_POLL);
    }

    /// Counts one move made.
    #[inline(always)]
    pub(crate) fn tick(&mut self) -> Result<(), Stopped> {
        self.nodes += 1;
        if self.nodes < self.next_poll { Ok(()) } else { self.poll() }
    }

    /// Adds this thread's latest nodes to the shared count.
    pub(crate) fn publish(&mut self) {
        self.control.count(self.nodes - self.published);
        self.published = self.nodes;
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        self.publish();
        if self.control.must_stop() {
            return Err(Stopped);
        }
        let nodes_left = self.control.plan.nodes.saturating_sub(self.control.nodes());
        self.next_poll = self.nodes + self.control.poll_interval().min(nodes_left);
        Ok(())
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.publish();
    }
}
