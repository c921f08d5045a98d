//! One node of the main search, step by step.

use std::ops::ControlFlow;

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, Position};

use super::history::Context;
use super::learn::Tried;
use super::order::MovePicker;
use super::quiesce::{CAPTURES_ONLY, WITH_CHECKS};
use super::{Searcher, params as p};
use crate::Bound;
use crate::hash::Entry;
use crate::search::control::Stopped;
use crate::search::trail::FIFTY_MOVES;
use crate::value::{MAX_PLY, Value};

/// What is asked of a node.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub(super) alpha: Value,
    pub(super) beta: Value,
    pub(super) depth: i32,
    pub(super) ply: usize,
    /// A cut node: it is expected to fail high.
    pub(super) expects_cut: bool,
}

impl Task {
    /// Only whether the value reaches `beta`.
    #[inline(always)]
    pub(super) fn test(beta: Value, depth: i32, ply: usize, expects_cut: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, ply, expects_cut }
    }
}

/// All that the steps of one node know about it.
#[allow(clippy::struct_excessive_bools)] // Independent facts, not a state.
pub(super) struct Node<'p> {
    pub(super) position: &'p Position,
    pub(super) alpha: Value,
    pub(super) beta: Value,
    pub(super) depth: i32,
    pub(super) ply: usize,
    pub(super) is_pv: bool,
    pub(super) expects_cut: bool,
    /// It is on the principal variation now, or has been.
    pub(super) was_pv: bool,
    pub(super) excluded: Move,
    /// Its move is legal or none.
    pub(super) entry: Entry,
    /// These two are `Value::NONE` in check: the corrected evaluation, and that refined by the hash
    /// entry.
    pub(super) eval: Value,
    pub(super) estimate: Value,
    /// The size of the correction: a measure of how little the evaluation is to be trusted.
    pub(super) uncertainty: i32,
    /// The evaluation is higher than on our last turn.
    pub(super) is_improving: bool,
    pub(super) context: Context,
}

/// A move about to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) mv: Move,
    /// From 1, counting pruned moves too.
    pub(super) number: i32,
    pub(super) history: i32,
    /// The reduction that its number and the depth alone call for.
    pub(super) lateness: i32,
}

/// The best that a node's moves have given.
pub(super) struct Best {
    pub(super) value: Value,
    /// None unless it beat alpha.
    pub(super) mv: Move,
}

impl<I: Isa> Searcher<'_, '_, I> {
    /// The value of a position, exact inside the window and a bound outside it. `PV` nodes have an
    /// open window and keep their line.
    #[inline(always)]
    pub(super) fn search<const PV: bool>(
        &mut self,
        position: &Position,
        task: Task,
    ) -> Result<Value, Stopped> {
        if task.depth <= 0 {
            // After a pass, quiet checks are what shows a threat of mate.
            let follows_move = self.frames.above(task.ply, 1).mv.is_some();
            let depth = if follows_move { CAPTURES_ONLY } else { WITH_CHECKS };
            return self.quiesce::<PV>(position, Task { depth, ..task });
        }
        self.isa.run(
            #[inline(always)]
            move || self.search_node::<PV>(position, task),
        )
    }

    #[inline(always)]
    fn search_node<const PV: bool>(
        &mut self,
        position: &Position,
        mut task: Task,
    ) -> Result<Value, Stopped> {
        let ply = task.ply;
        if PV {
            self.lines.clear(ply);
            self.deepest_ply = self.deepest_ply.max(ply);
        }

        // 1. Draws, and windows that no mate from here could reach.
        let is_root = PV && ply == 0;
        if !is_root
            && let Some(value) =
                self.value_by_rule::<PV>(position, &mut task.alpha, &mut task.beta, ply)
        {
            return Ok(value);
        }

        // 2. An earlier search or a tablebase may have the answer.
        let mut node = self.open::<PV>(position, task);
        if Self::hash_cutoff(&node) {
            return Ok(node.entry.value);
        }
        if let Some(value) = self.consult_tablebase(&node) {
            return Ok(value);
        }

        // 3. Judge the position as it stands.
        self.assess(&mut node);

        // 4. Try to settle it without searching all its moves.
        if let Some(value) = self.prune_node(&mut node)? {
            return Ok(value);
        }

        // 5. Search the hash move deeper if it is the only good one.
        let extension = match self.singular_extension(&node)? {
            ControlFlow::Continue(extension) => extension,
            ControlFlow::Break(value) => return Ok(value),
        };

        // 6. Search the moves.
        let mut tried = Tried::default();
        let Some(mut best) = self.search_moves::<PV>(&mut node, extension, &mut tried)? else {
            return Ok(self.value_without_moves(&node));
        };

        // 7. Learn from the result, and keep it.
        let bound = match best.mv.is_some() {
            true if best.value >= node.beta => Bound::Lower,
            true => Bound::Exact,
            false => Bound::Upper,
        };
        self.learn(&node, &best, bound, &tried);
        if !PV && bound == Bound::Lower {
            best.value = Self::temper(&node, best.value);
        }
        let has_left_moves_out = node.excluded.is_some() || (is_root && self.settled > 0);
        if !has_left_moves_out {
            self.store(&node, &best, bound, node.depth);
        }
        Ok(best.value)
    }

    #[inline(always)]
    fn open<'p, const PV: bool>(&mut self, position: &'p Position, task: Task) -> Node<'p> {
        let Task { alpha, beta, depth, ply, expects_cut } = task;
        let excluded = if PV { Move::NONE } else { self.frames.at(ply).excluded };
        let entry = self.table.probe(position.key(), ply);
        Node {
            position,
            alpha,
            beta,
            depth: depth.min(MAX_PLY as i32 - 1),
            ply,
            is_pv: PV,
            expects_cut,
            was_pv: PV || entry.was_pv,
            excluded,
            entry,
            eval: Value::NONE,
            estimate: Value::NONE,
            uncertainty: 0,
            is_improving: false,
            context: Context::default(),
        }
    }

    #[inline(always)]
    fn hash_cutoff(node: &Node) -> bool {
        // A mate that has been proved holds at any depth, if it comes before the fifty-move draw.
        let (value, idle) = (node.entry.value, usize::from(node.position.halfmove_clock()));
        let is_proved = || {
            value.plies_to_mate().is_some_and(|plies| idle + plies < FIFTY_MOVES + node.ply)
                && value.is_win() == (value >= node.beta)
        };
        !node.is_pv
            && !node.excluded.is_some()
            && (node.entry.depth >= node.depth || is_proved())
            && node.entry.settles(node.beta)
            && i32::from(node.position.halfmove_clock()) < p::hash_cutoff_halfmove_limit()
    }

    #[inline(always)]
    fn assess(&mut self, node: &mut Node) {
        let (position, ply) = (node.position, node.ply);
        if !position.in_check() {
            (node.eval, node.uncertainty) = self.corrected(position, ply);
            node.estimate =
                if node.excluded.is_some() { node.eval } else { node.entry.refine(node.eval) };
            let (last_turn, turn_before) =
                (self.frames.above(ply, 2).eval, self.frames.above(ply, 4).eval);
            let earlier = if last_turn == Value::NONE { turn_before } else { last_turn };
            node.is_improving = earlier == Value::NONE || node.eval > earlier;
            self.learn_from_eval_swing(node);
            self.revise_depth_in_hindsight(node);
        }
        self.frames.at(ply).eval = node.eval;
        self.frames.at(ply + 1).killer = Move::NONE;
        self.frames.at(ply + 2).cutoffs = 0;
    }

    /// Gets ready to search moves, which most nodes never come to.
    #[inline(always)]
    pub(super) fn prepare_moves(&mut self, node: &mut Node) {
        node.entry.best = if node.is_pv && node.ply == 0 {
            self.root_moves[self.settled].mv
        } else {
            Self::legal_hash_move(node.position, &node.entry)
        };
        node.context = self.context(node.ply);
        self.frames.at(node.ply).context = node.context;
    }

    /// None if there is no move to search.
    #[inline(always)]
    fn search_moves<const PV: bool>(
        &mut self,
        node: &mut Node,
        hash_move_extension: i32,
        tried: &mut Tried,
    ) -> Result<Option<Best>, Stopped> {
        let (position, ply) = (node.position, node.ply);
        let is_root = PV && ply == 0;
        let mut picker = MovePicker::new(node.entry.best, self.frames.at(ply).killer);
        let mut best = Best { value: -Value::INFINITE, mv: Move::NONE };
        let (mut number, mut next) = (0, *position);

        while let Some(mv) = self.pick(&mut picker, position, ply, &node.context) {
            if mv == node.excluded || (is_root && !self.start_root_move(mv, number)) {
                continue;
            }
            number += 1;
            let candidate = self.candidate(node, mv, number);
            // Until one move is known to avoid mate, none is pruned, so every mate score is true.
            if !is_root && !best.value.is_loss() && self.prune_move(node, candidate, &mut picker) {
                continue;
            }

            let nodes_before = self.meter.nodes();
            self.play(position, mv, ply, &mut next)?;
            let extension = if mv == node.entry.best { hash_move_extension } else { 0 };
            let extension =
                if extension == 0 { self.tactical_extension(node, mv, &next) } else { extension };
            let value = self.search_move::<PV>(
                node,
                candidate,
                &next,
                node.depth - 1 + extension,
                best.value,
            )?;
            if is_root {
                self.finish_root_move(node, mv, value, self.meter.nodes() - nodes_before);
            }

            best.value = best.value.max(value);
            if value > node.alpha {
                best.mv = mv;
                if PV {
                    self.lines.extend(ply, mv);
                }
                if value >= node.beta {
                    break;
                }
                node.alpha = value;
            }
            tried.push(mv);
        }
        Ok((number > 0).then_some(best))
    }

    /// The shallower a search, the less its lead over beta is to be believed.
    #[inline(always)]
    fn temper(node: &Node, value: Value) -> Value {
        if value.is_decisive() || node.beta.is_decisive() {
            return value;
        }
        value - (value - node.beta) / (node.depth.max(1) + 1)
    }

    #[inline(always)]
    fn value_without_moves(&self, node: &Node) -> Value {
        if node.excluded.is_some() {
            node.alpha
        } else if node.position.in_check() {
            Value::mated_in(node.ply)
        } else {
            self.job.draw_at(node.ply)
        }
    }

    #[inline(always)]
    pub(super) fn store(&self, node: &Node, best: &Best, bound: Bound, depth: i32) {
        let entry = Entry {
            best: best.mv,
            value: best.value,
            bound: Some(bound),
            depth,
            was_pv: node.was_pv,
        };
        self.table.store(node.position.key(), node.ply, entry);
    }
}
