//! Quiescence search (qsearch): following captures until the position is quiet enough to evaluate.

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, Position};

use super::history::Context;
use super::node::Task;
use super::order::MovePicker;
use super::{Searcher, params as p};
use crate::Bound;
use crate::hash::Entry;
use crate::search::control::Stopped;
use crate::value::Value;

/// The two depths of quiescence: whether quiet checks are tried too.
pub(super) const WITH_CHECKS: i32 = 0;
pub(super) const CAPTURES_ONLY: i32 = -1;

impl<I: Isa> Searcher<'_, '_, I> {
    /// The task's depth is [`WITH_CHECKS`], or [`CAPTURES_ONLY`] and one less for each ply since.
    #[inline(always)]
    pub(super) fn quiesce<const PV: bool>(
        &mut self,
        position: &Position,
        task: Task,
    ) -> Result<Value, Stopped> {
        self.isa.run(
            #[inline(always)]
            move || self.quiesce_node::<PV>(position, task),
        )
    }

    #[inline(always)]
    fn quiesce_node<const PV: bool>(
        &mut self,
        position: &Position,
        task: Task,
    ) -> Result<Value, Stopped> {
        let Task { mut alpha, mut beta, ply, .. } = task;
        if PV {
            self.lines.clear(ply);
            self.deepest_ply = self.deepest_ply.max(ply);
        }
        if let Some(value) = self.value_by_rule::<PV>(position, &mut alpha, &mut beta, ply) {
            return Ok(value);
        }
        let known = self.table.probe(position.key(), ply);
        let depth = if position.in_check() { WITH_CHECKS } else { task.depth.max(CAPTURES_ONLY) };
        if !PV && known.depth >= depth && known.settles(beta) {
            return Ok(known.value);
        }

        // Out of check, the side to move may stand pat: it need not capture.
        let mut found =
            Entry { value: Value::mated_in(ply), depth, was_pv: known.was_pv, ..Entry::EMPTY };
        if !position.in_check() {
            found.value = known.refine(self.corrected(position, ply).0);
            if found.value >= beta {
                return Ok(found.value.towards(beta));
            }
            alpha = alpha.max(found.value);
        }

        self.quiesce_moves::<PV>(
            position,
            Self::legal_hash_move(position, &known),
            Task { alpha, beta, ..task },
            &mut found,
        )?;
        found.bound = Some(if found.value >= beta { Bound::Lower } else { Bound::Upper });
        self.table.store(position.key(), ply, found);
        Ok(found.value)
    }

    /// Raises `found` by the captures that could matter, or by the answers to a check.
    #[inline(always)]
    fn quiesce_moves<const PV: bool>(
        &mut self,
        position: &Position,
        hash_move: Move,
        Task { mut alpha, beta, depth, ply, .. }: Task,
        found: &mut Entry,
    ) -> Result<(), Stopped> {
        let mut picker = MovePicker::new(hash_move, Move::NONE);
        let mut context = Context::default();
        if position.in_check() {
            context = self.context(ply);
        } else {
            picker.keep_only_noisy(position, -p::quiescence_exchange_margin());
            if found.depth == WITH_CHECKS && self.survey(ply).may_check_quietly() {
                picker.add_checks();
            }
        }
        let hope = found.value + p::quiescence_futility_margin();
        let last_target = self.frames.above(ply, 1).mv.to();
        let (mut searched, mut next) = (0, *position);

        // A board full of queens has captures without end.
        let is_far_out = depth < -p::quiescence_plies();

        while let Some(mv) = self.pick(&mut picker, position, ply, &context) {
            if is_far_out && !found.value.is_loss() && (searched > 0 || mv.to() != last_target) {
                continue;
            }
            if position.in_check() {
                // One escape from mate is enough to go on with.
                if !found.value.is_loss() && !picker.is_at_good_noisy() {
                    break;
                }
            } else if mv.to() != last_target
                && mv.promotion().is_none()
                && !self.survey(ply).gives_direct_check(position, mv)
            {
                if searched >= p::quiescence_move_limit() {
                    continue;
                }
                // Delta pruning: the exchange must make up most of the gap to alpha.
                let gap = (alpha - hope) * 2 / 3;
                let needed = if hope <= alpha { gap.max(1) } else { gap };
                if (mv.is_capture() || hope <= alpha)
                    && !self.survey(ply).exchange_wins(position, mv, needed)
                {
                    found.value = found.value.max(hope.min(alpha));
                    continue;
                }
            }
            searched += 1;
            self.play(position, mv, ply, &mut next)?;
            let task = Task {
                alpha: -beta,
                beta: -alpha,
                depth: depth - 1,
                ply: ply + 1,
                expects_cut: false,
            };
            let value = -self.quiesce::<PV>(&next, task)?;
            found.value = found.value.max(value);
            if value > alpha {
                (found.best, alpha) = (mv, value);
                if PV {
                    self.lines.extend(ply, mv);
                }
                if value >= beta {
                    break;
                }
            }
            if !found.value.is_loss() {
                picker.skip_quiets();
            }
        }
        Ok(())
    }
}
