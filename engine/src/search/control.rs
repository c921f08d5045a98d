//! Holding a search to its plan: counting nodes, watching the clock, obeying signals.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::Signals;
use crate::plan::Plan;

/// Nodes between two looks at the clock: well under a millisecond's worth.
const POLL_INTERVAL: u64 = 1024;
/// Even the smallest budget gets this many nodes, which nearly always finish the first ply.
const FIRST_POLL: u64 = 256;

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
}

impl<'a> Control<'a> {
    pub(crate) fn new(plan: Plan, signals: &'a Signals) -> Self {
        Self { plan, signals, halted: false.into(), is_overdue: false.into(), nodes: 0.into() }
    }

    /// The time since the search was asked for, pondering included.
    pub(crate) fn elapsed(&self) -> Duration {
        self.signals.asked_at().elapsed()
    }

    /// The time that has run on our own clock; none while pondering.
    pub(crate) fn time_on_clock(&self) -> Option<Duration> {
        if self.plan.ponder {
            self.signals.ponder_hit_at().map(|hit| hit.elapsed())
        } else {
            Some(self.elapsed())
        }
    }

    /// The nodes that all threads have published.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Stops every thread.
    pub(crate) fn halt(&self) {
        self.halted.store(true, Relaxed);
    }

    /// Whether to start no further iteration, given that this move deserves `effort` times the
    /// target. Time spent pondering counts as thought.
    pub(crate) fn has_thought_enough(&self, effort: f64) -> bool {
        let is_due =
            self.plan.target.is_some_and(|target| self.elapsed() >= target.mul_f64(effort));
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
        self.plan.infinite || (self.plan.ponder && self.signals.ponder_hit_at().is_none())
    }

    pub(crate) fn must_stop(&self) -> bool {
        let is_out_of_time = |deadline| {
            self.time_on_clock()
                .is_some_and(|used| used >= deadline || self.is_overdue.load(Relaxed))
        };
        self.halted.load(Relaxed)
            || self.signals.is_stopped(self.holds_move_back())
            || self.nodes() >= self.plan.nodes
            || self.plan.deadline.is_some_and(is_out_of_time)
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
        Self { control, nodes: 0, published: 0, next_poll: FIRST_POLL }
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Counts one move made.
    #[inline(always)]
    pub(crate) fn tick(&mut self) -> Result<(), Stopped> {
        self.nodes += 1;
        if self.nodes < self.next_poll { Ok(()) } else { self.poll() }
    }

    /// Adds this thread's latest nodes to the shared count.
    pub(crate) fn publish(&mut self) {
        self.control.nodes.fetch_add(self.nodes - self.published, Relaxed);
        self.published = self.nodes;
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        self.publish();
        if self.control.must_stop() {
            return Err(Stopped);
        }
        let nodes_left = self.control.plan.nodes.saturating_sub(self.control.nodes());
        self.next_poll = self.nodes + POLL_INTERVAL.min(nodes_left);
        Ok(())
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.publish();
    }
}
