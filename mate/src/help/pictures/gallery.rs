//! The search for the ways to a batch of pictures, all at once: each node keeps those that are
//! still in reach, and a line ends when it has none.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, MoveList, MoveSet, Position};

use super::cast::{Troop, scramble};
use super::picture::Picture;
use super::routes::{Man, Trips};
use crate::help::{BLACK, Helper, Moves, WHITE};
use crate::searcher::Searched;
use crate::table::{Fact, Key};

const BATCH: usize = 1 << 14;
/// Testing a move against this many pictures takes about as long as a node.
const TESTS_PER_NODE: usize = 32;

/// Numbers the batches of all solvers, since a position that fails for one may do for another.
static BATCHES: AtomicU64 = AtomicU64::new(1);

/// A picture of the batch that is still in reach.
#[derive(Clone, Copy)]
struct Prospect {
    picture: u16,
    spare: Moves,
}

/// A position, and what the pictures need to know of it.
#[derive(Clone, Copy)]
struct Node<'a> {
    position: &'a Position,
    cast: [&'a Troop<'a>; 2],
    /// Of the cast.
    keys: [u64; 2],
    left: Moves,
}

pub(super) struct Gallery<'a, 'h, I> {
    pub(super) helper: &'a mut Helper<'h, I>,
    pub(super) trips: Trips,
    root: Node<'a>,
    pictures: Vec<Picture>,
    /// Those of each node on the path, one node's after the other's.
    prospects: Vec<Prospect>,
    salt: u64,
}

impl<'a, 'h, I: Isa> Gallery<'a, 'h, I> {
    pub(super) fn new(helper: &'a mut Helper<'h, I>, cast: [&'a Troop<'a>; 2]) -> Self {
        let (position, left) = (helper.lines.position, helper.moves());
        let root = Node { position, cast, keys: cast.map(Troop::key), left };
        let (pictures, prospects) = Default::default();
        Self { helper, trips: Trips::new(), root, pictures, prospects, salt: 0 }
    }

    /// Says whether the batch is full now.
    pub(super) fn hang(&mut self, picture: &Picture, spare: Moves) -> bool {
        self.prospects.push(Prospect { picture: self.pictures.len() as u16, spare });
        self.pictures.push(*picture);
        self.pictures.len() == BATCH
    }

    /// Finds the solutions that end in a picture of the batch, and begins a new one.
    pub(super) fn search_batch(&mut self) -> Searched<()> {
        if !self.pictures.is_empty() {
            self.salt = scramble(BATCHES.fetch_add(1, Relaxed));
            self.search(&{ self.root }, 0)?;
        }
        self.pictures.clear();
        self.prospects.clear();
        Ok(())
    }

    /// Whether there is a solution within the moves left. The node's prospects begin at `first`.
    fn search(&mut self, node: &Node, first: usize) -> Searched<bool> {
        self.helper.searcher.isa.run(
            #[inline(always)]
            || {
                let side = self.helper.side_to_move(node.position);
                let mut is_solved = side == WHITE && self.helper.finish(node.position)?;
                if side == WHITE && node.left[WHITE] == 1 {
                    return Ok(is_solved);
                }
                let (end, mut moves) = (self.prospects.len(), MoveList::new());
                node.position.for_each_move(MoveSet::All, |mv| moves.push(mv));
                for &mv in &moves {
                    self.helper.searcher.nodes += ((end - first) / TESTS_PER_NODE) as u64;
                    self.keep_those_that_allow(node.cast[side], side, mv, first..end);
                    if self.prospects.len() > end {
                        self.helper.path.push(mv);
                        is_solved |= self.try_move(node, side, mv, end)?;
                        self.helper.path.pop();
                        self.prospects.truncate(end);
                    }
                }
                Ok(is_solved)
            },
        )
    }

    /// The quick test of a move, before it is played: it may not waste more than is to spare.
    #[inline(always)]
    fn keep_those_that_allow(&mut self, troop: &Troop, side: usize, mv: Move, of: Range<usize>) {
        if troop.may_castle {
            return self.prospects.extend_from_within(of);
        }
        let number = troop.number_on(mv.from());
        let man = Man { kind: mv.promotion().unwrap_or(troop.men[number].kind), square: mv.to() };
        let (before, after) = (troop.routes[number], man.route(troop.color));
        for index in of {
            let prospect = self.prospects[index];
            let goal = self.pictures[usize::from(prospect.picture)].sides[side].goals[number];
            if after.to(goal) < before.to(goal).saturating_add(prospect.spare[side]) {
                self.prospects.push(prospect);
            }
        }
    }

    /// The whole test, after the move. Says whether any is left.
    #[inline(always)]
    fn keep_those_in_reach(&mut self, node: &Node, first: usize) -> bool {
        let mut kept = first;
        for index in first..self.prospects.len() {
            let picture = self.prospects[index].picture;
            let (cast, trips) = (node.cast, &mut self.trips);
            if let Some(spare) = self.pictures[usize::from(picture)].spare(cast, node.left, trips) {
                self.prospects[kept] = Prospect { picture, spare };
                kept += 1;
            }
        }
        self.helper.searcher.nodes += ((self.prospects.len() - first) / 2) as u64;
        self.prospects.truncate(kept);
        kept > first
    }

    #[inline(always)]
    fn try_move(&mut self, node: &Node, side: usize, mv: Move, first: usize) -> Searched<bool> {
        self.helper.searcher.enter_node()?;
        let (played, mut left) = (node.position.play(mv), node.left);
        left[side] -= 1;
        let Some(next) = self.helper.sequel(&played, left[side]) else { return Ok(false) };
        let next_side = self.helper.side_to_move(&next);
        if next_side == WHITE && left[WHITE] == 1 {
            return self.helper.finish(&next);
        }

        let (mut child, mut troop, mut fewer);
        (child, troop) = (Node { position: &next, left, ..*node }, *node.cast[side]);
        troop.make(mv, &played);
        (child.cast[side], child.keys[side]) = (&troop, troop.key());
        if mv.is_capture() {
            fewer = *node.cast[1 - side];
            fewer.lose(mv);
            (child.cast[1 - side], child.keys[1 - side]) = (&fewer, fewer.key());
        }

        let salt = self.salt ^ child.keys[WHITE] ^ child.keys[BLACK].rotate_left(32);
        let (key, table) = (Key::salted(&next, salt), self.helper.searcher.team.table);
        // Black's series may end early, even by a capture en passant that the key does not know.
        let may_end = side == BLACK && next_side == BLACK;
        if table.get(key).no_mate >= left[next_side] {
            return Ok(may_end && played.en_passant().is_some() && self.helper.finish(&played)?);
        }
        let start = self.helper.searcher.nodes;
        let is_solved = self.keep_those_in_reach(&child, first)
            && (may_end && self.helper.finish(&played)?) | self.search(&child, first)?;
        if !is_solved {
            let nodes = self.helper.searcher.nodes - start;
            table.add(key, Fact::NoMate(left[next_side]), Move::NONE, nodes);
        }
        Ok(is_solved)
    }
}
