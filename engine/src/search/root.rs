//! The moves at the root with what is known of each, and the lines that lead from them.

use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;
use reedswitch_chess::{Move, Position};

use crate::Bound;
use crate::value::{MAX_PLY, Value};

/// The best line found from each ply of the path being searched.
pub(crate) struct Lines([ArrayVec<Move, MAX_PLY>; MAX_PLY + 1]);

impl Lines {
    pub(crate) fn new() -> Self {
        Self(std::array::from_fn(|_| ArrayVec::new()))
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// The line at `ply` becomes `mv` followed by the line of the next ply.
    pub(crate) fn extend(&mut self, ply: usize, mv: Move) {
        if let [line, sequel, ..] = &mut self.0[ply..] {
            line.clear();
            line.push(mv);
            line.extend(sequel.iter().copied());
        }
    }

    pub(crate) fn at(&self, ply: usize) -> &[Move] {
        &self.0[ply]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RootMove {
    pub(crate) mv: Move,
    /// The latest result, from a search of `depth`; none while `depth` is 0.
    pub(crate) value: Value,
    pub(crate) bound: Bound,
    pub(crate) depth: u32,
    pub(crate) selective_depth: u32,
    pub(crate) sequel: ArrayVec<Move, MAX_PLY>,
    /// The nodes spent on it in all iterations.
    pub(crate) nodes: u64,
}

impl RootMove {
    pub(crate) fn record(&mut self, value: Value, bound: Bound, depth: u32, sequel: &[Move]) {
        (self.value, self.bound, self.depth) = (value, bound, depth);
        self.sequel.clear();
        self.sequel.extend(sequel.iter().copied());
    }
}

/// The moves to consider, best first.
#[derive(Clone, Debug)]
pub(crate) struct RootMoves(Vec<RootMove>);

impl RootMoves {
    /// The legal moves among `wanted`, or all legal moves if there are none. Until a search knows
    /// better, they are in the order of the material that they are safe to win.
    pub(crate) fn new(position: &Position, wanted: &[Move]) -> Self {
        let mut moves = position.legal_moves();
        if moves.iter().any(|mv| wanted.contains(mv)) {
            moves.retain(|mv| wanted.contains(mv));
        }
        moves.sort_by_key(|&mv| (!position.exchange_wins(mv, 0), -position.material_gain(mv)));
        let unsearched = |&mv| RootMove {
            mv,
            value: -Value::INFINITE,
            bound: Bound::Exact,
            depth: 0,
            selective_depth: 0,
            sequel: ArrayVec::new(),
            nodes: 0,
        };
        Self(moves.iter().map(unsearched).collect())
    }

    pub(crate) fn index_of(&self, mv: Move) -> Option<usize> {
        self.iter().position(|root_move| root_move.mv == mv)
    }

    /// Moves the move at `index` up to `rank`, keeping the order of the others.
    pub(crate) fn promote(&mut self, index: usize, rank: usize) {
        self[rank..=index].rotate_right(1);
    }

    /// Moves the move at `index` up past all that are worth less.
    pub(crate) fn settle(&mut self, index: usize) {
        let rank = self[..index].partition_point(|better| better.value >= self[index].value);
        self.promote(index, rank);
    }
}

impl Deref for RootMoves {
    type Target = [RootMove];

    fn deref(&self) -> &[RootMove] {
        &self.0
    }
}

impl DerefMut for RootMoves {
    fn deref_mut(&mut self) -> &mut [RootMove] {
        &mut self.0
    }
}
