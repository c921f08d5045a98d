//! Searching forcing moves deeper.

use std::ops::ControlFlow::{self, Break, Continue};

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, Position};

use super::node::{Node, Task};
use super::{Searcher, params as p};
use crate::Bound;
use crate::search::control::Stopped;
use crate::value::Value;

impl<I: Isa> Searcher<'_, '_, I> {
    /// Lines stop being extended at twice the nominal depth, so that none runs away.
    #[inline(always)]
    fn may_extend(&self, node: &Node) -> bool {
        node.ply > 0 && (node.ply as i32) < 2 * self.root_depth
    }

    /// Singular extension: searches the other moves against a bar just under the hash move's value.
    /// Gives the plies to add to the hash move, or the node's value if another move beats beta too.
    #[inline(always)]
    pub(super) fn singular_extension(
        &mut self,
        node: &Node,
    ) -> Result<ControlFlow<Value, i32>, Stopped> {
        let entry = &node.entry;
        let is_worth_testing = node.depth >= p::singular_depth()
            && entry.best.is_some()
            && !node.excluded.is_some()
            && entry.depth >= node.depth - p::singular_hash_depth_margin()
            && entry.bound.is_some_and(|bound| bound != Bound::Upper)
            && !entry.value.is_decisive()
            && self.may_extend(node);
        if !is_worth_testing {
            return Ok(Continue(i32::from(self.seems_singular(node))));
        }
        let doubt = 1 + i32::from(node.was_pv && !node.is_pv);
        let bar = entry.value - node.depth * doubt * p::singular_margin() / 16;
        self.frames.at(node.ply).excluded = entry.best;
        let task = Task::test(bar, (node.depth - 1) / 2, node.ply, node.expects_cut);
        let others = self.search::<false>(node.position, task);
        self.frames.at(node.ply).excluded = Move::NONE;
        let others = others?;

        Ok(if others < bar {
            // A double or triple extension for a move that is far ahead.
            let is_double = !node.is_pv && bar - others > p::double_extension_margin();
            let is_triple =
                is_double && !entry.best.is_noisy() && bar - others > p::triple_extension_margin();
            Continue(1 + i32::from(is_double) + i32::from(is_triple))
        } else if others >= node.beta && !node.is_pv && !others.is_decisive() {
            // Multi-cut: two moves beat beta, so one of them will at full depth.
            Break(others)
        } else if entry.value >= node.beta || node.expects_cut {
            // Negative extension: it has rivals, so it deserves less than its usual depth.
            Continue(-2 - i32::from(entry.value >= node.beta))
        } else {
            Continue(0)
        })
    }

    /// Too shallow for the test: a hash move that has failed high from well below alpha is probably
    /// the only one that does.
    #[inline(always)]
    fn seems_singular(&self, node: &Node) -> bool {
        node.depth < p::singular_depth()
            && node.expects_cut
            && !node.position.in_check()
            && !node.excluded.is_some()
            && node.entry.bound == Some(Bound::Lower)
            && node.eval + p::shallow_singular_margin() <= node.alpha
            && self.may_extend(node)
    }

    /// Check extension, if the check loses nothing, and on the principal variation a recapture
    /// extension, if the hash table expects it. Deeper nodes leave this to the singular test.
    #[inline(always)]
    pub(super) fn tactical_extension(&self, node: &Node, mv: Move, next: &Position) -> i32 {
        let is_sound_check = || {
            next.in_check()
                && node.depth < p::singular_depth()
                && (node.is_pv || mv == node.entry.best)
                && node.position.exchange_wins(mv, 0)
        };
        let is_recapture = || {
            let last = self.frames.above(node.ply, 1).mv;
            node.is_pv && mv == node.entry.best && last.is_capture() && last.to() == mv.to()
        };
        i32::from((is_sound_check() || is_recapture()) && self.may_extend(node))
    }
}
