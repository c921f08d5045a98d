//! Looking a node up in the tablebases.

use reedswitch_chess::Move;
use reedswitch_chess::cpu::Isa;

use super::Searcher;
use super::node::{Best, Node};
use crate::Bound;
use crate::plan::MAX_DEPTH;
use crate::tablebase::Verdict;
use crate::value::Value;

impl<I: Isa> Searcher<'_, '_, I> {
    /// The tables take the fifty-move count to be zero, so they are asked only when it is.
    #[inline(always)]
    pub(super) fn consult_tablebase(&self, node: &Node) -> Option<Value> {
        let (tablebase, position) = (self.job.tablebase?, node.position);
        let is_askable = tablebase.covers(position)
            && position.halfmove_clock() == 0
            && node.ply > 0
            && !node.excluded.is_some();
        // The tables call a mate a loss like any other.
        if !is_askable || position.is_checkmate() {
            return None;
        }
        let value = match tablebase.verdict(position)? {
            Verdict::Win => Value::table_win_in(node.ply),
            Verdict::Loss => -Value::table_win_in(node.ply),
            // The opponent may yet go wrong where only the count saves them.
            drawn => self.job.draw_at(node.ply) + drawn as i32,
        };
        self.job.control.count_tablebase_hits(1);
        self.store(node, &Best { value, mv: Move::NONE }, Bound::Exact, MAX_DEPTH as i32);
        Some(value)
    }
}
