//! Questions to the solver, and its answers.

use reedswitch_chess::{Move, Position};

/// The longest mate that can be asked for, in moves.
pub const MAX_LENGTH: u8 = 120;

/// When a search is complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// As soon as any mate is proved, shortest or not.
    AnyMate,
    /// When the shortest mate and all its keys are known.
    Shortest,
    /// When every first move is disproved or has its shortest mate.
    EveryKey,
}

/// Asks whether the side to move mates.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// The problem. Its move counters play no part.
    pub position: &'a Position,
    /// The most moves that the mate may take; [`MAX_LENGTH`] if it is more.
    pub within: u8,
    /// How much to find out.
    pub goal: Goal,
    /// The first moves to consider, or none for all. The answer speaks of these alone.
    pub first_moves: &'a [Move],
}

impl<'a> Query<'a> {
    /// A question about all first moves.
    pub fn new(position: &'a Position, within: u8, goal: Goal) -> Self {
        Self { position, within, goal, first_moves: &[] }
    }
}

/// A proved mate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mate {
    pub(crate) line: Vec<Move>,
}

impl Mate {
    /// The first move.
    pub fn key(&self) -> Move {
        self.line[0]
    }

    /// The number of the attacker's moves. No defence lasts longer.
    pub fn length(&self) -> u8 {
        self.line.len().div_ceil(2) as u8
    }

    /// The main line, from the key to checkmate, in exactly [`length`](Self::length) moves.
    pub fn line(&self) -> &[Move] {
        &self.line
    }
}

/// All that a search has proved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// One mate for each key, shortest first. Only [`Goal::EveryKey`] lists unequal lengths.
    pub mates: Vec<Mate>,
    /// There is no mate in this many moves or fewer.
    pub no_mate_within: u8,
    /// Whether the goal was reached. With no `mates`, this alone means "no mate".
    pub is_complete: bool,
    /// The positions searched.
    pub nodes: u64,
}

impl Report {
    /// Whether there is a mate and no shorter one exists.
    pub fn is_shortest(&self) -> bool {
        self.mates.first().is_some_and(|mate| mate.length() == self.no_mate_within + 1)
    }
}
