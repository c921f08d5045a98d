//! The answer to a problem of any genre.

use reedswitch_chess::Move;

use crate::query::Report;
use crate::tree::Tree;

/// A proved solution: in help and series play a whole line, else a key with a main line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Solution {
    length: u8,
    line: Vec<Move>,
}

impl Solution {
    pub(crate) fn new(length: u8, line: Vec<Move>) -> Self {
        Self { length, line }
    }

    /// The first move.
    pub fn key(&self) -> Move {
        self.line[0]
    }

    /// Its length, counted as [`Stipulation::moves`](crate::Stipulation::moves) is. Less than that
    /// makes it a short solution.
    pub fn length(&self) -> u8 {
        self.length
    }

    /// The moves up to the mate or stalemate. A series has no null moves between them, so play
    /// them with [`Problem::replay`](crate::Problem::replay).
    pub fn line(&self) -> &[Move] {
        &self.line
    }
}

/// All that is proved about a problem.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Shortest first. More than the composer intended are cooks.
    pub solutions: Vec<Solution>,
    /// There is no solution of this length or less.
    pub none_within: u8,
    /// Whether no solution is missing. With no `solutions`, this alone means that there is none.
    pub is_complete: bool,
    /// Whether there are more solutions than [`Problem::most_solutions`](crate::Problem).
    pub is_cut: bool,
    /// Of play against a defence: the variations, if they were wanted and finished.
    pub tree: Option<Tree>,
    /// Of help play: the answer to [`Problem::set_play`](crate::Problem::set_play), if that was
    /// wanted.
    pub set_play: Option<Box<Answer>>,
    /// The positions searched.
    pub nodes: u64,
}

impl Answer {
    pub(crate) fn of_report(report: &Report) -> Self {
        let solutions = report.mates.iter().map(|m| Solution::new(m.length(), m.line().to_vec()));
        Self {
            solutions: solutions.collect(),
            none_within: report.no_mate_within,
            is_complete: report.is_complete,
            nodes: report.nodes,
            ..Self::default()
        }
    }

    /// Whether there is a solution and no shorter one exists.
    pub fn is_shortest(&self) -> bool {
        self.solutions.first().is_some_and(|first| first.length == self.none_within + 1)
    }
}
