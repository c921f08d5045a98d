//! The one place where options and the caller's limits become a search's budget.

use std::time::Duration;

use crate::time::Allowance;
use crate::value::MAX_PLY;
use crate::{Limits, Options};

/// The deepest iteration, which leaves plies for extensions and quiescence.
pub(crate) const MAX_DEPTH: u32 = MAX_PLY as u32 - 8;

/// What a search may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    pub(crate) soft_nodes: u64,
    /// A mate within this many moves ends the search.
    pub(crate) mate: Option<u32>,
    /// The time to aim at, where time saved on this move is of use later.
    pub(crate) target: Option<Duration>,
    pub(crate) deadline: Option<Duration>,
    /// The number of best moves to report.
    pub(crate) lines: usize,
    /// The move is held back until `stop`.
    pub(crate) infinite: bool,
    /// The move is held back, and time does not run out, until the ponder hit.
    pub(crate) ponder: bool,
}

impl Plan {
    pub(crate) fn new(options: &Options, limits: &Limits) -> Self {
        let allowance = limits
            .clock
            .filter(|_| !limits.infinite)
            .map(|clock| Allowance::from_clock(clock, options.move_overhead, options.ponder));
        let deadline = [allowance.map(|time| time.deadline), limits.move_time];
        let deadline = deadline.into_iter().flatten().min();
        let has_limit = deadline.is_some()
            || limits.depth.or(limits.mate).is_some()
            || limits.nodes.or(limits.soft_nodes).is_some();
        Self {
            depth: limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH)),
            nodes: limits.nodes.unwrap_or(u64::MAX),
            soft_nodes: limits.soft_nodes.unwrap_or(u64::MAX),
            mate: limits.mate,
            target: allowance.map(|time| time.target),
            deadline,
            lines: options.multi_pv,
            infinite: limits.infinite || !has_limit,
            ponder: limits.ponder,
        }
    }
}
