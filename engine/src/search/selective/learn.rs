//! Teaching the histories what a node has found.

use arrayvec::ArrayVec;
use reedswitch_chess::Move;
use reedswitch_chess::cpu::Isa;

use super::history::{bonus, malus};
use super::node::{Best, Node};
use super::{Searcher, params as p};
use crate::Bound;
use crate::value::Value;

/// The first moves that a node searched without a cut-off.
#[derive(Default)]
pub(super) struct Tried(ArrayVec<Move, 48>);

impl Tried {
    #[inline(always)]
    pub(super) fn push(&mut self, mv: Move) {
        let _ = self.0.try_push(mv);
    }
}

impl<I: Isa> Searcher<'_, '_, I> {
    #[inline(always)]
    pub(super) fn learn(&mut self, node: &Node, best: &Best, bound: Bound, tried: &Tried) {
        if bound == Bound::Upper {
            self.credit_opponents_move(node);
        } else {
            self.credit_best_move(node, best, tried);
        }
        if bound == Bound::Lower {
            let frame = self.frames.at(node.ply);
            frame.cutoffs += 1;
            if !best.mv.is_noisy() {
                frame.killer = best.mv;
            }
        }
        // What a capture wins is no error of the evaluation's.
        let is_quiet = !node.position.in_check() && !best.mv.is_noisy() && !node.excluded.is_some();
        if is_quiet && bound.settles(best.value, node.eval) && !best.value.is_decisive() {
            let keys = &self.frames.above(node.ply, 0).correction_keys;
            self.memory.corrections.teach(keys, best.value - node.eval, node.depth);
        }
    }

    /// Rewards the best move, the more if it surprised, at the cost of those tried before it. A
    /// late quiet move had little expected of it, so it is blamed less.
    #[inline(always)]
    fn credit_best_move(&mut self, node: &Node, best: &Best, tried: &Tried) {
        let (history, position) = (&mut self.memory.history, node.position);
        let is_surprise = best.value > node.beta + p::surprise_margin()
            || (!position.in_check() && node.eval <= node.alpha);
        let (reward, blame) = (bonus(node.depth + i32::from(is_surprise)), malus(node.depth));
        if best.mv.is_noisy() {
            history.teach_noisy(position, best.mv, reward);
        } else {
            history.teach_quiet(position, &node.context, best.mv, reward);
        }
        let fading = p::malus_fading();
        for (place, &mv) in (0..).zip(tried.0.iter().filter(|&&mv| mv != best.mv)) {
            if mv.is_noisy() {
                history.teach_noisy(position, mv, blame);
            } else {
                let faded = blame * (fading + 1) / (fading + place);
                history.teach_quiet(position, &node.context, mv, faded);
            }
        }
    }

    /// Prior countermove bonus: a node has failed to refute a quiet move. That says less if it was
    /// not expected to.
    #[inline(always)]
    fn credit_opponents_move(&mut self, node: &Node) {
        let (history, parent) = (&mut self.memory.history, self.frames.above(node.ply, 1));
        if !parent.mv.is_some() || parent.mv.is_noisy() || node.excluded.is_some() {
            return;
        }
        if node.expects_cut || node.is_pv {
            let (mover, lesson) = (!node.position.turn(), bonus(node.depth) / 2);
            history.teach_butterfly(mover, parent.context.threats, parent.mv, lesson);
            history.teach_continuation(&parent.context, parent.arrival, lesson);
        } else if node.depth >= p::expected_failure_depth() {
            history.teach_continuation(&parent.context, parent.arrival, bonus(node.depth) / 3);
        }
    }

    /// A quiet move that raised its side's evaluation is worth trying earlier elsewhere.
    #[inline(always)]
    pub(super) fn learn_from_eval_swing(&mut self, node: &Node) {
        let parent = self.frames.above(node.ply, 1);
        if parent.mv.is_some()
            && !parent.mv.is_noisy()
            && parent.eval != Value::NONE
            && !node.excluded.is_some()
        {
            let gain = p::eval_swing_tempo() - (node.eval.0 + parent.eval.0);
            let lesson = (gain * p::eval_swing_factor())
                .clamp(-p::eval_swing_limit(), p::eval_swing_limit());
            self.memory.history.teach_butterfly(
                !node.position.turn(),
                parent.context.threats,
                parent.mv,
                lesson,
            );
        }
    }
}
