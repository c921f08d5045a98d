//! Measuring the engine. Each measurement hands its report, line by line, to a `Print`.

mod against;
mod openings;
mod peer;
mod perft;
mod sample;
mod signature;
mod suite;

pub use against::compare;
pub use openings::{Genfens, random_opening};
pub use perft::Perft;
pub use signature::{Bench, bench};
pub use suite::{Attempt, Problem, Totals};

/// Takes one line of a report.
pub type Print<'a> = &'a mut dyn FnMut(&str);

/// Why a measurement failed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BenchError(String);

fn per_second(nodes: u64, time: std::time::Duration) -> u64 {
    (nodes as f64 / time.as_secs_f64().max(1e-6)) as u64
}
