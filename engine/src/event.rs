//! What the engine tells its caller.

use std::time::Duration;

use arrayvec::ArrayVec;
use reedswitch_chess::Move;

use crate::{Bound, Score};

/// A line of play from the position searched. It has room for the longest mate that is reported.
#[doc(alias("PV", "principal variation"))]
pub type Variation = ArrayVec<Move, 240>;

/// News from a running search.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A judgement of one move.
    Line(&'a Line),
    /// A long search turns to its `number`th root move, counted from 1.
    #[allow(missing_docs)]
    Examining { depth: u32, mv: Move, number: usize },
    /// Something for the user to read.
    Notice(&'a str),
}

/// A move's score and the play expected after it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// 1 for the best move, 2 for the next best.
    pub rank: usize,
    /// The nominal depth in plies.
    pub depth: u32,
    /// The deepest ply reached.
    #[doc(alias = "seldepth")]
    pub selective_depth: u32,
    /// For the side to move.
    pub score: Score,
    /// Whether the score is only a limit.
    pub bound: Bound,
    /// The move and its sequel. It stops where the game would, and an exact mate is complete.
    pub moves: Variation,
    /// The nodes searched so far on all threads.
    pub nodes: u64,
    /// The time since the search was asked for.
    pub elapsed: Duration,
    /// The share of the hash table that this search has filled, in thousandths.
    pub hash_full: u32,
    /// The positions found in the tablebases so far.
    pub tablebase_hits: u64,
}

/// The outcome of a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision {
    /// The line last reported for the best move; it has no moves if none is legal.
    pub line: Line,
    /// The score in the evaluation's own units, as training data keeps it.
    pub value: i16,
    /// The move comes from an opening book.
    pub is_from_book: bool,
}

impl Decision {
    /// The move to play.
    pub fn best_move(&self) -> Option<Move> {
        self.line.moves.first().copied()
    }

    /// The reply to expect.
    pub fn ponder_move(&self) -> Option<Move> {
        self.line.moves.get(1).copied()
    }
}
