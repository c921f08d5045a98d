//! Level B6 and `go mate`: the prover, with the selective search as its scout.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use reedswitch_chess::{Game, Move};
use reedswitch_mate::{Goal, MAX_LENGTH, Query, Report, Solver};

use super::{Control, Job, Reporter, RootMoves, selective};
use crate::hash::HashTable;
use crate::network::Network;
use crate::plan::MAX_DEPTH;
use crate::tablebase::OwnEndings;
use crate::threads::Threads;
use crate::value::Value;
use crate::{Bound, Decision, Event, Line, Score};

/// Enough for a sensible move if there is no mate, and little enough not to delay an easy one.
const FIRST_LOOK_NODES: u64 = 2000;
/// The prover's first turn. Each later one is twice as long.
const FIRST_TURN_NODES: u64 = 4_000_000;
/// The scout gets this many times fewer nodes than the prover; its nodes are dearer.
const PROVER_NODES_PER_SCOUT_NODE: u64 = 8;

pub(crate) struct MateSearch<'a> {
    pub(crate) game: &'a Game,
    pub(crate) moves: &'a [Move],
    pub(crate) control: &'a Control<'a>,
    pub(crate) solver: &'a mut Solver,
    pub(crate) network: &'a Network,
    pub(crate) table: &'a HashTable,
    pub(crate) threads: &'a mut Threads,
    pub(crate) listener: &'a mut dyn FnMut(Event),
}

impl MateSearch<'_> {
    /// Looks for any mate `within` a number of moves, or for the shortest with `all_keys`.
    pub(crate) fn run(mut self, within: u32, all_keys: bool) -> Decision {
        let depth = self.control.plan.depth;
        let by_depth = if depth < MAX_DEPTH { depth.div_ceil(2) } else { MAX_LENGTH.into() };
        let goal = if all_keys { Goal::Shortest } else { Goal::AnyMate };
        let query = Query {
            position: self.game.position(),
            within: within.min(by_depth) as u8,
            goal,
            first_moves: self.moves,
        };

        let mut guess = self.scout(FIRST_LOOK_NODES, u32::MAX);
        let (mut turn, mut shown_depth) = (if all_keys { u64::MAX } else { FIRST_TURN_NODES }, 0);
        let report = loop {
            // A mate that the scout claims needs only its one key proved.
            if let (Goal::AnyMate, Score::Mate(length @ 1..)) = (goal, guess.line.score)
                && length <= query.within.into()
            {
                let report =
                    self.prove(&Query { first_moves: &guess.line.moves[..1], ..query }, turn);
                if !report.mates.is_empty() {
                    break report;
                }
            }
            let report = self.prove(&query, turn);
            if report.is_complete || self.control.must_stop() {
                break report;
            }
            let deeper = self.scout(turn / PROVER_NODES_PER_SCOUT_NODE, shown_depth);
            if deeper.line.depth >= guess.line.depth {
                (shown_depth, guess) = (deeper.line.depth, deeper);
            }
            turn = turn.saturating_mul(2);
        };
        self.conclude(&report, query.within, guess)
    }

    /// The prover's turn.
    fn prove(&mut self, query: &Query, most_nodes: u64) -> Report {
        let (control, counted) = (self.control, AtomicU64::new(0));
        let count =
            |nodes: u64| control.count(nodes.saturating_sub(counted.fetch_max(nodes, Relaxed)));
        let should_stop = |nodes| {
            count(nodes);
            nodes >= most_nodes || control.must_stop()
        };
        let report = self.solver.solve(query, &should_stop, &|_| {});
        count(report.nodes);
        report
    }

    /// The selective search's turn. Its lines are shown once they are deeper than `shown_depth`.
    fn scout(&mut self, most_nodes: u64, shown_depth: u32) -> Decision {
        let control = self.control.part(most_nodes);
        let mut pass_on = |event: Event| {
            if matches!(event, Event::Line(line) if line.depth > shown_depth) {
                (self.listener)(event);
            }
        };
        let mut reporter = Reporter::new(self.game, self.network, &control, &mut pass_on);
        let mut moves = RootMoves::new(self.game.position(), self.moves);
        let job = Job {
            game: self.game,
            network: self.network,
            table: self.table,
            tablebase: None,
            endings: OwnEndings::Unused,
            control: &control,
            draw: Value::DRAW,
            margin: 0,
            first_depth: 1,
        };
        selective::search(job, self.threads, &mut moves, &mut reporter);
        self.control.count(control.nodes() - self.control.nodes());
        reporter.conclude(&moves)
    }

    /// Reports every key, or else what is known and the scout's move. The move to play comes last.
    fn conclude(self, report: &Report, within: u8, mut decision: Decision) -> Decision {
        decision.line =
            Line { nodes: self.control.nodes(), elapsed: self.control.elapsed(), ..decision.line };
        let mut keys: Vec<Line> = (1..)
            .zip(&report.mates)
            .map(|(rank, mate)| Line {
                rank,
                depth: mate.line().len() as u32,
                selective_depth: mate.line().len() as u32,
                score: Score::Mate(mate.length().into()),
                bound: Bound::Exact,
                moves: mate.line().iter().copied().collect(),
                ..decision.line.clone()
            })
            .collect();

        let is_restricted = self.moves.len() < self.game.position().count_moves();
        let scope = if is_restricted { " with the moves given" } else { "" };
        match (keys.is_empty(), report.is_complete) {
            (true, true) => (self.listener)(Event::Notice(&format!("no mate in {within}{scope}"))),
            (true, false) => {
                let least = report.no_mate_within + 1;
                (self.listener)(Event::Notice(&format!(
                    "unsolved: a mate{scope} would take {least} or more moves"
                )));
            }
            (false, false) => (self.listener)(Event::Notice(
                "unfinished: there may be a shorter mate or other keys",
            )),
            (false, true) => {}
        }
        if keys.len() > 1 {
            for line in &keys {
                (self.listener)(Event::Line(line));
            }
        }
        if !keys.is_empty() {
            decision.line = keys.swap_remove(0);
            decision.value = Value::mate_in(decision.line.moves.len()).0 as i16;
        }
        (self.listener)(Event::Line(&decision.line));
        decision
    }
}
