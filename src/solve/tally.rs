//! The last line for a file.

use std::fmt;

use reedswitch_mate::{Answer, Problem};

/// A number with its noun.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[derive(Default)]
pub(super) struct Tally {
    solved: usize,
    unsolvable: usize,
    unknown: usize,
    has_other_genres: bool,
}

impl Tally {
    pub(super) fn add(&mut self, problem: &Problem, answer: &Answer) {
        self.has_other_genres |= !problem.stipulation.is_direct_mate();
        match (answer.solutions.is_empty(), answer.is_complete) {
            (false, _) => self.solved += 1,
            (true, true) => self.unsolvable += 1,
            (true, false) => self.unknown += 1,
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { solved, unsolvable, unknown, has_other_genres } = self;
        let problems = count(solved + unsolvable + unknown, "problem");
        let noun = if *has_other_genres { "solution" } else { "mate" };
        write!(f, "{problems}: {solved} with a {noun}, {unsolvable} without, {unknown} unknown")
    }
}
