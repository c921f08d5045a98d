//! Late move reductions (LMR): searching unpromising moves shallower, and again in full if they
//! surprise.

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, Position};

use super::Searcher;
use super::history::{Arrival, bonus, malus};
use super::node::{Candidate, Node, Task};
use super::params::{self as p, PLY};
use crate::search::control::Stopped;
use crate::value::Value;

/// The unit of [`LOGARITHMS`].
const ONE: i32 = 256;

/// Natural logarithms, by summing the area under 1/x in steps small enough to be exact here.
static LOGARITHMS: [i32; 64] = {
    const STEPS: usize = 16;
    let (mut table, mut area, mut step) = ([0; 64], 0.0, STEPS);
    while step < 63 * STEPS {
        area += 1.0 / (step as f64 + 0.5);
        step += 1;
        if step % STEPS == 0 {
            table[step / STEPS] = (area * ONE as f64) as i32;
        }
    }
    table
};

impl<I: Isa> Searcher<'_, '_, I> {
    #[inline(always)]
    pub(super) fn candidate(&self, node: &Node, mv: Move, number: i32) -> Candidate {
        let history = if mv.is_noisy() {
            self.memory.history.noisy(node.position, mv)
        } else {
            let quiets = self.memory.history.quiets(node.position.turn(), &node.context);
            quiets.of(node.position.mover(mv), mv)
        };
        let log = |n: i32| LOGARITHMS[(n as usize).min(63)];
        let lateness = p::reduction_base()
            + log(node.depth) * log(number) * p::reduction_slope() / (ONE * ONE);
        Candidate { mv, number, history, lateness }
    }

    /// Principal variation search (PVS): a move after the first is only tested against alpha, at
    /// reduced depth, and earns the full depth and then the full window by passing.
    #[inline(always)]
    pub(super) fn search_move<const PV: bool>(
        &mut self,
        node: &Node,
        candidate: Candidate,
        next: &Position,
        mut depth: i32,
        best_so_far: Value,
    ) -> Result<Value, Stopped> {
        let (ply, mut value) = (node.ply + 1, Value::INFINITE);
        let test = |depth, expects_cut| Task::test(-node.alpha, depth, ply, expects_cut);

        if node.depth >= 2 && candidate.number > 1 + i32::from(PV && node.ply == 0) {
            let reduced = (depth - self.late_move_reduction(node, candidate, next) / PLY)
                .clamp(1, depth + i32::from(PV));
            self.frames.at(node.ply).reduction = depth - reduced;
            let result = self.search::<false>(next, test(reduced, true));
            self.frames.at(node.ply).reduction = 0;
            value = -result?;
            if value > node.alpha && reduced < depth {
                // How clearly it passed says how much depth it deserves.
                depth += i32::from(value > best_so_far + p::deeper_margin() + 2 * depth);
                depth -= i32::from(value < best_so_far + p::shallower_margin());
                if depth > reduced {
                    value = -self.search::<false>(next, test(depth, !node.expects_cut))?;
                    self.learn_from_second_look(node, candidate.mv, value, depth);
                }
            }
        } else if !PV || candidate.number > 1 {
            let is_unpromising = depth >= 2
                && !node.entry.best.is_some()
                && self.late_move_reduction(node, candidate, next) > p::first_move_reduction();
            let depth = depth - i32::from(is_unpromising);
            value = -self.search::<false>(next, test(depth, !node.expects_cut))?;
        }

        if PV && value > node.alpha {
            // A known mate is followed to its end, so that its line is complete.
            let follows_mate = node.entry.value.is_decisive() && candidate.mv == node.entry.best;
            let depth = if follows_mate || (value.is_decisive() && value != Value::INFINITE) {
                depth.max(1)
            } else {
                depth
            };
            let task =
                Task { alpha: -node.beta, beta: -node.alpha, depth, ply, expects_cut: false };
            value = -self.search::<true>(next, task)?;
        }
        Ok(value)
    }

    /// Late move reduction, adjusted by all that is known of the move and the node.
    #[inline(always)]
    fn late_move_reduction(&self, node: &Node, candidate: Candidate, next: &Position) -> i32 {
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let (mv, frame, child) =
            (candidate.mv, self.frames.above(node.ply, 0), self.frames.above(node.ply + 1, 0));
        let is_known = node.entry.bound.is_some();
        let shortfall = p::reduction_per_shortfall() * (node.alpha - node.estimate);
        let shortfall =
            shortfall.clamp(-p::reduction_for_shortfall() / 2, p::reduction_for_shortfall());
        candidate.lateness
            + when(
                !node.position.in_check() && !mv.is_noisy(),
                shortfall - p::reduction_for_shortfall() / 6,
            )
            + when(is_known && node.entry.value <= node.alpha, p::reduction_for_low_hash_value())
            - when(is_known && node.entry.depth >= node.depth, p::reduction_for_deep_hash_entry())
            + when(node.expects_cut, p::reduction_for_cut_node())
            + when(!node.is_improving, p::reduction_for_worsening())
            + when(node.entry.best.is_noisy() && !mv.is_noisy(), p::reduction_for_noisy_hash_move())
            + when(child.cutoffs > p::easy_cutoff_count(), p::reduction_for_easy_cutoffs())
            - when(mv.is_noisy(), p::reduction_for_noisy())
            - when(next.in_check(), p::reduction_for_check())
            - when(node.is_pv, p::reduction_for_pv())
            - when(node.ply == 0, p::reduction_for_root())
            - when(node.was_pv, p::reduction_for_former_pv())
            - when(mv == frame.killer, p::reduction_for_killer())
            - candidate.history / p::reduction_history_divisor()
            - node.uncertainty * p::reduction_per_correction()
    }

    /// Hindsight extension and reduction: the move that led here was reduced without knowing this
    /// evaluation. Give a ply back to a move that gained, and take one more from a move that lost.
    #[inline(always)]
    pub(super) fn revise_depth_in_hindsight(&self, node: &mut Node) {
        let parent = self.frames.above(node.ply, 1);
        if node.is_pv || node.excluded.is_some() || parent.eval == Value::NONE {
            return;
        }
        let lost_by_move = node.eval.0 + parent.eval.0;
        if parent.reduction >= p::hindsight_extension_reduction() && lost_by_move < 0 {
            node.depth += 1;
        } else if parent.reduction > 0
            && node.depth >= 2
            && lost_by_move > p::hindsight_reduction_margin()
        {
            node.depth -= 1;
        }
    }

    #[inline(always)]
    fn learn_from_second_look(&mut self, node: &Node, mv: Move, value: Value, depth: i32) {
        if !mv.is_noisy() {
            let lesson = if value > node.alpha { bonus(depth) } else { malus(depth) };
            self.memory.history.teach_continuation(
                &node.context,
                Arrival::of(node.position, mv),
                lesson,
            );
        }
    }
}
