//! The root of the full-width search: iterative deepening (B4), or one pass (B5).

use reedswitch_chess::MoveList;
use reedswitch_chess::cpu::Isa;

use super::Searcher;
use super::claims::Claim;
use super::node::Node;
use crate::Bound;
use crate::search::control::Stopped;
use crate::search::pace::Pace;
use crate::search::{Reporter, RootMove, RootMoves};
use crate::value::Value;

const FULL_WINDOW: (Value, Value) = (Value(-Value::INFINITE.0), Value::INFINITE);
/// The aspiration window reaches this far to each side of the last iteration's value, and a side
/// that fails high or low is opened this many times as far.
const ASPIRATION: (i32, i32) = (40, 6);

impl<I: Isa> Searcher<'_, I> {
    /// One pass, with an exact value for every move, each reported as it is found.
    pub(super) fn score_every_move(
        &mut self,
        moves: &mut RootMoves,
        mut reporter: Option<&mut Reporter>,
    ) -> Result<(), Stopped> {
        let depth = self.job.control.plan.depth;
        for index in 0..moves.len() {
            if let Some(reporter) = &mut reporter {
                reporter.examining(depth, moves[index].mv, index + 1);
            }
            self.search_root_move(moves, index, depth, FULL_WINDOW, true)?;
            let rank = moves.settle(index);
            moves.mark_choices(index + 1);
            self.meter.publish();
            if let Some(reporter) = &mut reporter {
                reporter.one_line(&moves[rank], rank + 1, self.table.fullness());
            }
        }
        Ok(())
    }

    /// A broken-off iteration counts as far as it goes, unless it would mislead.
    pub(super) fn deepen(&mut self, moves: &mut RootMoves, reporter: Option<&mut Reporter>) {
        let lines = self.job.control.plan.lines;
        let mut finished = Vec::with_capacity(lines.min(moves.len()));
        if self.iterate(moves, reporter, &mut finished).is_ok() {
            return;
        }
        if finished.is_empty() {
            moves.iter_mut().for_each(|root_move| root_move.depth = 0);
        } else if moves[0].value.is_loss() || (lines > 1 && !moves.are_in_order(lines)) {
            // That the moves so far lose says nothing of the others.
            moves.restore(&finished);
        } else if moves[0].value.is_win() && moves[0].bound == Bound::Lower {
            // A mate that has only failed high has no line to show. It is played all the same.
            moves[0].value = finished[0].value;
            moves.mark_choices(0);
        }
    }

    /// Keeps the best lines of the last whole iteration in `finished`.
    fn iterate(
        &mut self,
        moves: &mut RootMoves,
        mut reporter: Option<&mut Reporter>,
        finished: &mut Vec<RootMove>,
    ) -> Result<(), Stopped> {
        // Nothing is pruned, so a mate within the depth is the shortest.
        let (control, mut pace) = (self.job.control, Pace::new(0));
        self.meter.spare_first_ply();
        for depth in 1..=control.plan.depth {
            let mut settled = 0;
            while self.job.wants_another_line(moves, settled) {
                self.aspire(moves, settled, depth, reporter.as_deref_mut())?;
                moves.settle(settled);
                settled += 1;
            }
            if depth == 1 {
                self.meter.end_first_ply();
            }
            moves.mark_choices(settled);
            finished.clear();
            finished.extend(moves.iter().take(control.plan.lines).cloned());
            self.meter.publish();
            if let Some(reporter) = &mut reporter {
                reporter.best_lines(moves, self.table.fullness());
                if pace.is_done(control, moves) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Brings the best of the moves from `rank` on to that rank, with its exact value.
    fn aspire(
        &mut self,
        moves: &mut RootMoves,
        rank: usize,
        depth: u32,
        mut reporter: Option<&mut Reporter>,
    ) -> Result<(), Stopped> {
        let (expected, mut width) = (moves[rank].value, ASPIRATION.0);
        let (mut alpha, mut beta) = if expected.is_decisive() {
            FULL_WINDOW
        } else {
            (expected.below(width), expected.above(width))
        };
        loop {
            let best =
                self.find_best(moves, rank, depth, (alpha, beta), reporter.as_deref_mut())?;
            width = (width * ASPIRATION.1).min(Value::INFINITE.0);
            match Bound::of(best, alpha, beta) {
                Bound::Exact => return Ok(()),
                Bound::Upper => alpha = best.below(width),
                Bound::Lower => beta = best.above(width),
            }
        }
    }

    /// The same within one window. The moves that other threads are at get a second turn.
    fn find_best(
        &mut self,
        moves: &mut RootMoves,
        rank: usize,
        depth: u32,
        (alpha, beta): (Value, Value),
        mut reporter: Option<&mut Reporter>,
    ) -> Result<Value, Stopped> {
        let mut waiting: MoveList = moves[rank..].iter().map(|root_move| root_move.mv).collect();
        let (mut best, mut number) = (-Value::INFINITE, rank);
        for claims in [self.claims, None] {
            for mv in std::mem::take(&mut waiting) {
                let (is_first, root) = (number == rank, self.job.game.position());
                let claim = Claim::take(claims.filter(|_| !is_first), root, mv, depth as u8);
                let (Some(_claim), Some(index)) = (claim, moves.index_of(mv)) else {
                    waiting.push(mv);
                    continue;
                };
                number += 1;
                if let Some(reporter) = &mut reporter {
                    reporter.examining(depth, mv, number);
                }
                let window = (alpha.max(best), beta);
                let value = self.search_root_move(moves, index, depth, window, is_first)?;
                if value > window.0 {
                    moves.promote(index, rank);
                }
                best = best.max(value);
                if best >= beta {
                    return Ok(best);
                }
            }
        }
        Ok(best)
    }

    /// Searches one move, and records its result if it beats alpha.
    fn search_root_move(
        &mut self,
        moves: &mut RootMoves,
        index: usize,
        depth: u32,
        (alpha, beta): (Value, Value),
        is_first: bool,
    ) -> Result<Value, Stopped> {
        let node =
            Node::new(self.job.game.position(), self.tree.root_path, depth as u8, 0, (alpha, beta));
        let (root_move, nodes_before) = (&mut moves[index], self.meter.nodes());
        let value = self.search_move(&node, root_move.mv, is_first)?;
        root_move.nodes += self.meter.nodes() - nodes_before;
        if value > alpha {
            root_move.record(value, Bound::of(value, alpha, beta), depth, self.lines.at(1));
            root_move.selective_depth = self.deepest_ply as u32;
        }
        Ok(value)
    }
}
