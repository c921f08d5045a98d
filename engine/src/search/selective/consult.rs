//! Looking a node up in the Syzygy tablebases, the built-in endings and the certain draws.

use reedswitch_chess::Move;
use reedswitch_chess::cpu::Isa;

use super::Searcher;
use super::node::{Best, Node};
use crate::Bound;
use crate::eval::fortress;
use crate::plan::MAX_DEPTH;
use crate::tablebase::{Tablebase, Verdict};
use crate::value::Value;

impl<I: Isa> Searcher<'_, '_, I> {
    /// The tables take the fifty-move count to be zero, so they are asked only when it is.
    #[inline(always)]
    pub(super) fn consult_tablebase(&self, node: &Node) -> Option<Value> {
        let position = node.position;
        if node.ply > 0 && fortress::is_dead_draw(position) {
            return Some(self.job.draw_at(node.ply));
        }
        if position.halfmove_clock() != 0 || node.ply == 0 || node.excluded.is_some() {
            return None;
        }
        let draw = self.job.draw_at(node.ply);
        let value = match self.job.tablebase.filter(|tablebase| tablebase.covers(position)) {
            Some(tablebase) => self.probe_syzygy(tablebase, node, draw)?,
            None if self.job.endings.covers(position) => {
                self.job.endings.value(position, (node.ply, draw), self.job.control)?
            }
            None => return None,
        };
        self.store(node, &Best { value, mv: Move::NONE }, Bound::Exact, MAX_DEPTH as i32);
        Some(value)
    }

    #[inline(always)]
    fn probe_syzygy(&self, tablebase: &Tablebase, node: &Node, draw: Value) -> Option<Value> {
        // The tables call a mate a loss like any other.
        if !tablebase.is_worth_probing(node.position, node.depth) || node.position.is_checkmate() {
            return None;
        }
        let value = match tablebase.verdict(node.position)? {
            Verdict::Win => Value::table_win_in(node.ply),
            Verdict::Loss => -Value::table_win_in(node.ply),
            // The opponent may yet go wrong where only the count saves them.
            drawn => draw + drawn as i32,
        };
        self.job.control.count_tablebase_hits(1);
        Some(value)
    }
}
