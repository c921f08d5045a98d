//! The rules and the notations.

mod epd;
mod oracle;
mod pgn;
mod rules;
mod tree;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1983), failure_persistence: None, ..Config::default() }
}
