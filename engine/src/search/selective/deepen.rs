//! Iterative deepening: aspiration windows, several best lines, and knowing when to stop.

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, Position};

use super::node::{Node, Task};
use super::sequel::complete_line;
use super::{Frames, Memory, Searcher, params as p};
use crate::Bound;
use crate::search::control::{Meter, Stopped};
use crate::search::pace::Pace;
use crate::search::root::{Lines, RootMove};
use crate::search::trail::Trail;
use crate::search::{Job, Reporter, RootMoves};
use crate::value::Value;

/// A mate that has stood for this many plies beyond its length will hardly get shorter.
const MATE_CONFIRMATION: u32 = 8;

/// One thread's whole search, which leaves its findings in `root_moves`. The thread that has the
/// reporter decides when to stop.
pub(super) fn deepen<'a, I: Isa>(
    isa: I,
    job: Job<'a>,
    memory: &'a mut Memory,
    root_moves: &'a mut RootMoves,
    reporter: Option<&'a mut Reporter<'_>>,
) {
    p::begin_search();
    memory.history.age();
    memory.evaluators.modern.start(isa, job.network, job.game.position());
    let mut searcher = Searcher {
        isa,
        job,
        table: job.table,
        memory,
        meter: Meter::new(job.control),
        reporter,
        root_moves,
        follows_checks: job.control.plan.follows_checks,
        settled: 0,
        root_depth: 0,
        deepest_ply: 0,
        first_null_move_ply: 0,
        frames: Frames::new(),
        trail: Trail::new(job.game),
        lines: Lines::new(),
    };
    let resumed = searcher.root_moves.iter().take_while(|it| job.first_depth > 1 && it.depth > 0);
    let mut finished = resumed.cloned().collect();
    if searcher.iterate(job.game.position(), &mut finished).is_err() {
        searcher.drop_what_is_unproved(&finished);
    }
}

impl<I: Isa> Searcher<'_, '_, I> {
    /// Keeps the best lines of the last whole iteration in `finished`.
    fn iterate(
        &mut self,
        position: &Position,
        finished: &mut Vec<RootMove>,
    ) -> Result<(), Stopped> {
        let control = self.meter.control;
        self.arrive(position, 0);
        let mut pace = Pace::new(MATE_CONFIRMATION);
        self.meter.spare_first_ply();
        for depth in self.job.first_depth..=control.plan.depth {
            self.root_depth = depth as i32;
            self.settled = 0;
            while self.job.wants_another_line(self.root_moves, self.settled) {
                self.deepest_ply = 0;
                self.aspire(position)?;
                self.root_moves.settle(self.settled);
                self.settled += 1;
            }
            if depth == 1 {
                self.meter.end_first_ply();
            }
            self.root_moves.mark_choices(self.settled);
            finished.clear();
            finished.extend(self.root_moves.iter().take(control.plan.lines).cloned());
            self.report();
            if self.reporter.is_some() && pace.is_done(control, self.root_moves) {
                break;
            }
        }
        Ok(())
    }

    /// A broken-off iteration counts as far as it goes, unless it would mislead.
    fn drop_what_is_unproved(&mut self, finished: &[RootMove]) {
        let Some(earlier) = finished.first() else {
            self.root_moves.iter_mut().for_each(|root_move| root_move.depth = 0);
            return;
        };
        let (lines, interrupted) = (self.meter.control.plan.lines, self.frames.at(0).mv);
        let best = &self.root_moves[0];
        // That the moves so far lose says nothing of the others.
        let is_loss_in_doubt =
            self.settled == 0 && best.value.is_loss() && best.depth > earlier.depth;
        if is_loss_in_doubt && lines == 1 && !earlier.value.is_loss() && interrupted != best.mv {
            let mut untried = RootMove::clone(earlier);
            untried.mv = interrupted;
            untried.record(earlier.value, Bound::Upper, earlier.depth, &[]);
            self.root_moves.restore(&[untried]);
        } else if is_loss_in_doubt || (lines > 1 && !self.root_moves.are_in_order(lines)) {
            self.root_moves.restore(finished);
        }
    }

    /// Finds the best of the unsettled root moves, in a narrow window round its last value that is
    /// widened whenever the value falls outside.
    fn aspire(&mut self, position: &Position) -> Result<(), Stopped> {
        let expected = self.root_moves[self.settled].value;
        let (mut alpha, mut beta) = (-Value::INFINITE, Value::INFINITE);
        let mut width = p::aspiration_window() + expected.0.pow(2) / p::aspiration_value_divisor();
        if self.root_depth >= p::aspiration_depth() && !expected.is_decisive() {
            (alpha, beta) = (expected.below(width), expected.above(width));
        }
        let mut depth = self.root_depth;
        loop {
            let value = self.search::<true>(
                position,
                Task { alpha, beta, depth, ply: 0, expects_cut: false },
            )?;
            match Bound::of(value, alpha, beta) {
                Bound::Exact => return Ok(()),
                Bound::Upper => {
                    (alpha, beta) = (value.below(width), alpha.towards(beta).max(alpha + 1));
                    depth = self.root_depth;
                }
                Bound::Lower => {
                    // A move that fails high is nearly always good; confirming it may cost less.
                    beta = value.above(width);
                    depth = if value.is_decisive() {
                        self.root_depth
                    } else {
                        (depth - 1).max(self.root_depth - 3).max(1)
                    };
                    if self.reporter.as_ref().is_some_and(|reporter| reporter.is_chatty())
                        && self.meter.control.plan.lines == 1
                    {
                        self.report();
                    }
                }
            }
            width = (width * p::aspiration_growth() / 100).min(Value::INFINITE.0);
        }
    }

    fn report(&mut self) {
        self.meter.publish();
        if let Some(reporter) = &mut self.reporter {
            let fullness = if self.meter.control.is_young() { 0 } else { self.table.fullness() };
            reporter.best_lines(self.root_moves, fullness);
        }
    }

    /// Whether a move is one to search at the root now, after `searched` others.
    pub(super) fn start_root_move(&mut self, mv: Move, searched: i32) -> bool {
        let (moves, settled) = (&*self.root_moves, self.settled);
        let is_rival = |index: usize| index >= settled && moves[index].tier == moves[settled].tier;
        let is_wanted = moves.index_of(mv).is_some_and(is_rival);
        if is_wanted && let Some(reporter) = &mut self.reporter {
            reporter.examining(self.root_depth as u32, mv, self.settled + searched as usize + 1);
        }
        is_wanted
    }

    /// A move that beats alpha takes the lead. One that does not keeps its last result, which is
    /// what to fall back on if the search is stopped.
    pub(super) fn finish_root_move(&mut self, node: &Node, mv: Move, value: Value, nodes: u64) {
        let Some(index) = self.root_moves.index_of(mv) else { return };
        let root_move = &mut self.root_moves[index];
        root_move.nodes += nodes;
        if value > node.alpha {
            let bound = Bound::of(value, node.alpha, node.beta);
            let known_reply = root_move.sequel.first().copied();
            root_move.record(value, bound, self.root_depth as u32, self.lines.at(1));
            complete_line(&self.job, node.position, root_move);
            if root_move.sequel.is_empty() {
                root_move.sequel.extend(known_reply);
            }
            root_move.selective_depth = self.deepest_ply as u32;
            self.root_moves.promote(index, self.settled);
        }
    }
}
