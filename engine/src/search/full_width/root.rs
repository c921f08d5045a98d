//! The root of the full-width search: iterative deepening (B4), or one pass (B5).

use reedswitch_chess::cpu::Isa;

use super::Searcher;
use super::node::Node;
use crate::Bound;
use crate::search::control::Stopped;
use crate::search::pace::Pace;
use crate::search::{Reporter, RootMoves};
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
        reporter: &mut Reporter,
    ) -> Result<(), Stopped> {
        let depth = self.job.control.plan.depth;
        for index in 0..moves.len() {
            reporter.examining(depth, moves[index].mv, index + 1);
            self.search_root_move(moves, index, depth, FULL_WINDOW, true)?;
            let rank = moves.settle(index);
            moves.mark_choices(index + 1);
            self.meter.publish();
            reporter.one_line(&moves[rank], rank + 1, self.table.fullness());
        }
        Ok(())
    }

    pub(super) fn deepen(
        &mut self,
        moves: &mut RootMoves,
        reporter: &mut Reporter,
    ) -> Result<(), Stopped> {
        // Nothing is pruned, so a mate within the depth is the shortest.
        let mut pace = Pace::new(0);
        for depth in 1..=self.job.control.plan.depth {
            let mut settled = 0;
            while self.job.wants_another_line(moves, settled) {
                self.aspire(moves, settled, depth, reporter)?;
                moves.settle(settled);
                settled += 1;
            }
            moves.mark_choices(settled);
            self.meter.publish();
            reporter.best_lines(moves, self.table.fullness());
            if pace.is_done(self.job.control, moves) {
                break;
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
        reporter: &mut Reporter,
    ) -> Result<(), Stopped> {
        let (expected, mut width) = (moves[rank].value, ASPIRATION.0);
        let (mut alpha, mut beta) = if expected.is_decisive() {
            FULL_WINDOW
        } else {
            (expected.below(width), expected.above(width))
        };
        loop {
            let mut best = -Value::INFINITE;
            for index in rank..moves.len() {
                reporter.examining(depth, moves[index].mv, index + 1);
                let value = self.search_root_move(
                    moves,
                    index,
                    depth,
                    (alpha.max(best), beta),
                    index == rank,
                )?;
                if value > alpha.max(best) {
                    moves.promote(index, rank);
                }
                best = best.max(value);
                if best >= beta {
                    break;
                }
            }
            width = (width * ASPIRATION.1).min(Value::INFINITE.0);
            match Bound::of(best, alpha, beta) {
                Bound::Exact => return Ok(()),
                Bound::Upper => alpha = best.below(width),
                Bound::Lower => beta = best.above(width),
            }
        }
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
