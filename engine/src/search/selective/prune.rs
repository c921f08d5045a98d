//! Giving up on a node or a move that is very unlikely to matter.

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Color, Move};

use super::Searcher;
use super::history::Arrival;
use super::node::{Best, Candidate, Node, Task};
use super::order::MovePicker;
use super::params::{self as p, PLY};
use super::quiesce::{CAPTURES_ONLY, WITH_CHECKS};
use crate::Bound;
use crate::search::control::Stopped;
use crate::value::Value;

impl<I: Isa> Searcher<'_, '_, I> {
    /// The value of a node that can be settled cheaply. Any other is left ready for its moves.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &mut Node) -> Result<Option<Value>, Stopped> {
        let is_plain = !node.is_pv && !node.position.in_check() && !node.excluded.is_some();
        let may_prune = is_plain && !node.beta.is_decisive();
        if is_plain && node.beta.is_loss() {
            // The side to move need only put off a known mate, and it is not even in check.
            if node.depth <= p::quicker_mate_depth() {
                return Ok(Some(node.estimate));
            }
            if let Some(value) = self.null_move(node)? {
                return Ok(Some(value));
            }
        } else if may_prune {
            if Self::reverse_futility(node) && !self.is_hunted(node) {
                return Ok(Some(node.estimate.towards(node.beta)));
            }
            if let Some(value) = self.razor(node)? {
                return Ok(Some(value));
            }
            if let Some(value) = self.null_move(node)? {
                return Ok(Some(value));
            }
        }
        if let Some(value) = Self::hash_probcut(node) {
            return Ok(Some(value));
        }
        node.is_improving |=
            !node.position.in_check() && node.eval >= node.beta + p::improving_lead();
        self.prepare_moves(node);
        if Self::internal_iterative_reduction(node) {
            node.depth -= 1;
        }
        if may_prune { self.probcut(node) } else { Ok(None) }
    }

    /// Reverse futility pruning (RFP): so far above beta that a shallow search will not come back.
    #[inline(always)]
    fn reverse_futility(node: &Node) -> bool {
        let margin = (p::reverse_futility_margin() + p::reverse_futility_growth() * node.depth)
            * node.depth
            - p::reverse_futility_improving() * i32::from(node.is_improving)
            + node.uncertainty / 2;
        !node.was_pv
            && node.depth <= p::reverse_futility_depth()
            && node.estimate - margin.max(p::reverse_futility_floor()) >= node.beta
    }

    /// Whether the opponent is hunting our king. The evaluation then mostly counts what has been
    /// sacrificed, and pruning by it would hide every mate that needs a quiet move.
    #[inline(always)]
    fn is_hunted(&self, node: &Node) -> bool {
        node.depth >= p::hunted_depth() && self.is_king_hunt(node, !node.position.turn())
    }

    /// Whether we are hunting the opponent's.
    #[inline(always)]
    fn is_hunting(&self, node: &Node) -> bool {
        node.depth >= p::hunting_depth() && self.is_king_hunt(node, node.position.turn())
    }

    /// A side hunts if it is winning anyway. If the plan follows checks, it also does if its last
    /// move was one, which finds combinations sooner but loses games. A lone officer's checks do
    /// not count: they can go on for ever, and rarely mate.
    #[inline(always)]
    fn is_king_hunt(&self, node: &Node, hunter: Color) -> bool {
        let (lead, plies_since_check) =
            if hunter == node.position.turn() { (node.alpha, 1) } else { (-node.beta, 2) };
        let has_checked = self.follows_checks
            && node.ply >= plies_since_check
            && self.frames.above(node.ply, plies_since_check).eval == Value::NONE;
        lead.0 > p::hunting_lead() || (has_checked && node.position.officers(hunter).len() > 1)
    }

    /// Razoring: so far below alpha that only a capture or a check could help, and none does.
    #[inline(always)]
    fn razor(&mut self, node: &Node) -> Result<Option<Value>, Stopped> {
        if node.depth > p::razoring_depth()
            || node.estimate + p::razoring_margin() * node.depth > node.alpha
        {
            return Ok(None);
        }
        let task = Task::test(node.beta, WITH_CHECKS, node.ply, false);
        let value = self.quiesce::<false>(node.position, task)?;
        Ok((value <= node.alpha).then_some(value))
    }

    /// Null move pruning (NMP): if even passing keeps us above beta, some move surely does. With
    /// only pawns left zugzwang is too common for that.
    #[inline(always)]
    fn null_move(&mut self, node: &Node) -> Result<Option<Value>, Stopped> {
        let (position, ply) = (node.position, node.ply);
        let margin = p::null_move_margin()
            - p::null_move_margin_per_ply() * node.depth
            - p::null_move_improving() * i32::from(node.is_improving);
        let is_promising = node.depth >= p::null_move_depth()
            && !node.was_pv
            && node.estimate >= node.beta
            && node.eval >= node.beta + margin
            && ply >= self.first_null_move_ply
            && self.frames.above(ply, 1).mv.is_some()
            && position.officers(position.turn()).any();
        if !is_promising {
            return Ok(None);
        }
        let Some(next) = position.pass() else { return Ok(None) };
        self.table.prefetch(next.key());
        self.meter.tick()?;
        let frame = self.frames.at(ply);
        (frame.mv, frame.arrival) = (Move::NONE, Arrival::NONE);
        self.memory.evaluators.modern.record_pass(ply + 1);
        self.trail.record_pass(&next, ply + 1);
        self.arrive(&next, ply + 1);

        let lead = ((node.estimate - node.beta) / p::null_move_lead_divisor())
            .min(p::null_move_lead_limit());
        let depth = node.depth
            - p::null_move_reduction()
            - node.depth / p::null_move_depth_divisor()
            - lead;
        let value = -self.search::<false>(&next, Task::test(-node.alpha, depth, ply + 1, false))?;
        if value < node.beta {
            return Ok(None);
        }
        // A mate that follows a pass proves nothing.
        let value = if value.is_win() { node.beta } else { value };
        if node.depth < p::null_move_verify_depth() || self.first_null_move_ply > 0 {
            return Ok(Some(value));
        }
        self.first_null_move_ply = ply + 1 + depth.max(0) as usize * 3 / 4;
        let verified = self.search::<false>(position, Task::test(node.beta, depth, ply, false));
        self.first_null_move_ply = 0;
        Ok((verified? >= node.beta).then_some(value))
    }

    /// Internal iterative reduction (IIR): with no hash move the ordering is poor, so search
    /// shallower now and let the next iteration profit.
    #[inline(always)]
    fn internal_iterative_reduction(node: &Node) -> bool {
        (node.is_pv || node.expects_cut)
            && node.depth >= p::internal_reduction_depth()
            && !node.entry.best.is_some()
    }

    /// A somewhat shallower search has beaten beta by far. This works in check too.
    #[inline(always)]
    fn hash_probcut(node: &Node) -> Option<Value> {
        let (entry, goal) = (&node.entry, node.beta + p::hash_probcut_margin());
        let holds = !node.is_pv
            && !node.excluded.is_some()
            && entry.bound.is_some_and(|bound| bound != Bound::Upper)
            && entry.depth >= node.depth - p::hash_probcut_depth_margin()
            && entry.value >= goal
            && !entry.value.is_decisive()
            && !node.beta.is_decisive();
        holds.then_some(goal)
    }

    /// `ProbCut`: a capture that beats beta by a wide margin at a small depth will beat it at full.
    #[inline(always)]
    fn probcut(&mut self, node: &Node) -> Result<Option<Value>, Stopped> {
        let (position, ply) = (node.position, node.ply);
        let goal =
            node.beta + p::probcut_margin() - p::probcut_improving() * i32::from(node.is_improving);
        let is_known_short = node.entry.bound.is_some() && node.entry.value < goal;
        if node.depth < p::probcut_depth() || is_known_short || goal.is_decisive() {
            return Ok(None);
        }
        let depth = node.depth - p::probcut_reduction();
        let mut picker = MovePicker::new(node.entry.best, Move::NONE);
        picker.keep_only_noisy(position, goal - node.eval);
        let mut next = *position;
        while let Some(mv) = self.pick(&mut picker, position, ply, &node.context) {
            self.play(position, mv, ply, &mut next)?;
            let task = Task::test(-goal + 1, depth, ply + 1, !node.expects_cut);
            let mut value = -self.quiesce::<false>(&next, Task { depth: CAPTURES_ONLY, ..task })?;
            if value >= goal {
                value = -self.search::<false>(&next, task)?;
            }
            if value >= goal {
                self.store(node, &Best { value, mv }, Bound::Lower, depth + 1);
                return Ok(Some(if value.is_win() { value } else { value - (goal - node.beta) }));
            }
        }
        Ok(None)
    }

    /// Whether to skip a move. It may also tell the picker to skip the quiet moves after it.
    #[inline(always)]
    pub(super) fn prune_move(
        &self,
        node: &Node,
        candidate: Candidate,
        picker: &mut MovePicker,
    ) -> bool {
        let (position, survey, mv) = (node.position, self.survey(node.ply), candidate.mv);
        // Near the root the best line must be right even in a shallow search, and that is cheap.
        let is_top_of_line = node.is_pv && node.ply as i32 <= p::unpruned_pv_plies();
        if is_top_of_line || position.officers(position.turn()).is_empty() {
            return false;
        }
        // A check may mate whatever the evaluation says. One that gives much away is worth its
        // time only if the plan follows checks, or for a side that is winning anyway.
        if survey.gives_direct_check(position, mv) {
            return !self.follows_checks
                && node.alpha.0 <= p::hunting_lead()
                && !picker.is_at_good_noisy()
                && !survey.exchange_wins(position, mv, -p::noisy_exchange_margin() * node.depth);
        }
        if Self::late_move_pruning(node, candidate) && !mv.is_noisy() {
            picker.skip_quiets();
        }
        let threshold = if mv.is_noisy() {
            if picker.is_at_good_noisy() {
                return false;
            }
            if Self::capture_futility(node, mv) {
                return true;
            }
            -p::noisy_exchange_margin() * node.depth
                - candidate.history / p::noisy_exchange_history_divisor()
        } else {
            let depth = Self::likely_depth(node, candidate);
            if Self::futility(node, candidate, depth) && !self.is_hunting(node) {
                picker.skip_quiets();
                return true;
            }
            if Self::history_pruning(node, candidate) {
                return true;
            }
            -p::quiet_exchange_margin() * depth * depth
        };
        // SEE pruning: it loses more than this depth could win back.
        !survey.exchange_wins(position, mv, threshold)
    }

    /// About the depth that a quiet move would get, from the weightiest terms of its reduction.
    #[inline(always)]
    fn likely_depth(node: &Node, candidate: Candidate) -> i32 {
        let reduction = candidate.lateness - candidate.history / p::reduction_history_divisor()
            + p::likely_depth_for_cut_node() * i32::from(node.expects_cut)
            - p::likely_depth_for_improving() * i32::from(node.is_improving);
        ((node.depth * PLY - reduction + PLY / 2) / PLY).max(0)
    }

    /// Late move pruning (LMP): the ordering is good enough that a late quiet move rarely is best.
    #[inline(always)]
    fn late_move_pruning(node: &Node, candidate: Candidate) -> bool {
        let patience = p::late_move_base() + node.depth * node.depth * p::late_move_growth() / 16;
        candidate.number >= if node.is_improving { patience } else { patience / 2 }
    }

    /// Futility pruning: so far below alpha that a quiet move will not make up for it.
    #[inline(always)]
    fn futility(node: &Node, candidate: Candidate, depth: i32) -> bool {
        let hope = p::futility_base()
            + p::futility_margin() * depth
            + candidate.history / p::futility_history_divisor();
        !node.position.in_check() && depth <= p::futility_depth() && node.eval + hope <= node.alpha
    }

    /// The same for a capture that loses the exchange: even keeping the victim would not do.
    #[inline(always)]
    fn capture_futility(node: &Node, mv: Move) -> bool {
        let hope = p::noisy_futility_base()
            + p::noisy_futility_margin() * node.depth
            + node.position.material_gain(mv);
        !node.position.in_check()
            && node.depth <= p::noisy_futility_depth()
            && node.eval + hope <= node.alpha
    }

    /// History pruning: the move has failed too often in like positions.
    #[inline(always)]
    fn history_pruning(node: &Node, candidate: Candidate) -> bool {
        node.depth <= p::history_pruning_depth()
            && candidate.history < -p::history_pruning_margin() * node.depth
    }
}
