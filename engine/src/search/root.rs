//! The moves at the root with what is known of each, and the lines that lead from them.

use std::cmp::Reverse;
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
    /// The last whole iteration gave it an exact value.
    is_choice: bool,
    /// How many moves the tablebases rank above it. The search only compares moves of one tier.
    pub(crate) tier: usize,
    /// What the tablebases say that it is worth.
    pub(crate) known: Option<Value>,
}

impl RootMove {
    /// The greater, the better.
    fn standing(&self) -> (Reverse<usize>, Value) {
        (Reverse(self.tier), self.value)
    }

    /// The tablebases know its mate to the ply, so a search has nothing to add.
    pub(crate) fn is_solved(&self) -> bool {
        self.known.is_some_and(|known| known.plies_to_mate().is_some())
    }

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
    /// Until a search knows better, they are in the order of the material that they are safe to win.
    pub(crate) fn new(position: &Position, moves: &[Move]) -> Self {
        let mut moves = moves.to_vec();
        moves.sort_by_cached_key(|&mv| {
            (!position.exchange_wins(mv, 0), -position.material_gain(mv))
        });
        let unsearched = |&mv| RootMove {
            mv,
            value: -Value::INFINITE,
            bound: Bound::Exact,
            depth: 0,
            selective_depth: 0,
            sequel: ArrayVec::new(),
            nodes: 0,
            is_choice: false,
            tier: 0,
            known: None,
        };
        Self(moves.iter().map(unsearched).collect())
    }

    pub(crate) fn index_of(&self, mv: Move) -> Option<usize> {
        self.iter().position(|root_move| root_move.mv == mv)
    }

    /// Sorts the moves by tier, and drops those from this tier on.
    pub(crate) fn keep_tiers_below(&mut self, tier: usize) {
        self.0.retain(|root_move| root_move.tier < tier);
        self.0.sort_by_key(|root_move| root_move.tier);
    }

    /// Moves the move at `index` up to `rank`, keeping the order of the others.
    pub(crate) fn promote(&mut self, index: usize, rank: usize) {
        self[rank..=index].rotate_right(1);
    }

    /// Moves the move at `index` up past all that are worth less, and returns its new index.
    pub(crate) fn settle(&mut self, index: usize) -> usize {
        let rank =
            self[..index].partition_point(|better| better.standing() >= self[index].standing());
        self.promote(index, rank);
        rank
    }

    /// Puts these earlier results back at the head.
    pub(crate) fn restore(&mut self, earlier: &[RootMove]) {
        for (rank, result) in earlier.iter().enumerate() {
            if let Some(index) = self.index_of(result.mv) {
                self[index] = result.clone();
                self.promote(index, rank);
            }
        }
    }

    /// Whether the first `count` can be shown together: best first, and none a mere bound.
    pub(crate) fn are_in_order(&self, count: usize) -> bool {
        let shown = &self[..count.min(self.len())];
        shown.is_sorted_by_key(|root_move| Reverse(root_move.standing()))
            && shown.iter().all(|root_move| root_move.bound == Bound::Exact)
    }

    /// An iteration has ended with exact values for the first `count` moves.
    pub(crate) fn mark_choices(&mut self, count: usize) {
        for (index, root_move) in self.iter_mut().enumerate() {
            root_move.is_choice = index < count;
        }
    }

    /// Puts first the most appealing of the moves known to be within `margin` of the best, and
    /// tells whether that is another move. A mate is never passed over.
    pub(crate) fn choose(&mut self, margin: i32, mut appeal: impl FnMut(&RootMove) -> f64) -> bool {
        let (best, tier) = (self[0].value, self[0].tier);
        if margin == 0 || best.is_decisive() {
            return false;
        }
        let is_near = |(index, root_move): &(usize, &RootMove)| {
            *index == 0
                || (root_move.is_choice
                    && root_move.tier == tier
                    && best - root_move.value <= margin)
        };
        let appeals = self
            .iter()
            .enumerate()
            .filter(is_near)
            .map(|(index, root_move)| (index, appeal(root_move)));
        let chosen = appeals.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        self.promote(chosen, 0);
        chosen > 0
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
