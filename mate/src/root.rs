//! One thread's work on a problem: the prover and the hunter take turns until the goal is reached.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, Position};

use crate::findings::{Findings, Task};
use crate::hunter::{BUDGET_STEP, Hunt, MAX_BUDGET, NEVER};
use crate::policy::{Policy, Trail};
use crate::query::{Goal, Mate, Query, Report};
use crate::searcher::{Interrupt, Searched, Searcher};
use crate::team::Team;

/// The nodes of the first round. Rounds grow, so that even with no room in the table to keep its
/// progress, a search gets a turn that is long enough in the end.
const FIRST_ROUND: u64 = 16_384;
/// The hunter's part of a round, in sixteenths: when any mate will do, and otherwise before and
/// after the first is found.
const HUNTERS_SHARES: [u64; 3] = [14, 8, 2];

/// The problem, as all threads see it.
pub(crate) struct Root<'a> {
    position: &'a Position,
    goal: Goal,
    team: &'a Team<'a>,
    findings: Mutex<Findings>,
    on_progress: &'a (dyn Fn(&Report) + Sync),
}

/// How far the hunter has got with mates of one length.
#[derive(Default)]
struct Pursuit {
    length: u8,
    budget: i32,
}

impl<'a> Root<'a> {
    pub(crate) fn new(
        query: &Query<'a>,
        team: &'a Team<'a>,
        on_progress: &'a (dyn Fn(&Report) + Sync),
    ) -> Self {
        let findings = Mutex::new(Findings::new(query));
        Self { position: query.position, goal: query.goal, team, findings, on_progress }
    }

    pub(crate) fn report(&self) -> Report {
        self.findings().report(self.team.nodes.load(Relaxed))
    }

    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Works until the goal is reached or the caller stops it.
    pub(crate) fn work<I: Isa>(&self, mut searcher: Searcher<I>) {
        if searcher.must_reflex(self.position) {
            return self.findings().refute_all();
        }
        let (mut round, mut pursuit) = (FIRST_ROUND, Pursuit::default());
        while self.take_turns(&mut searcher, &mut pursuit, round) == Err(Interrupt::Paused) {
            round += round / 4;
        }
        searcher.report_nodes();
    }

    fn take_turns<I: Isa>(
        &self,
        searcher: &mut Searcher<I>,
        pursuit: &mut Pursuit,
        nodes: u64,
    ) -> Searched<()> {
        let [hasty, unsolved, solved] = HUNTERS_SHARES.map(|share| nodes / 16 * share);
        let hunters_nodes = match (self.goal, self.findings().shortest()) {
            _ if !self.team.stipulation.is_direct_mate() => 0,
            (Goal::AnyMate, _) => hasty,
            (_, None) => unsolved,
            (_, Some(_)) => solved,
        };
        let proved = self.take_turn(searcher, nodes - hunters_nodes, |searcher| {
            let Some(task) = self.findings().prover_task() else { return Ok(false) };
            self.prove(searcher, &task).map(|()| true)
        });
        if proved != Err(Interrupt::Paused) {
            return proved;
        }
        self.take_turn(searcher, hunters_nodes, |searcher| {
            let findings = self.findings();
            let Some(task) = findings.prover_task().and(findings.hunter_task()) else {
                return Ok(false);
            };
            drop(findings);
            self.hunt(searcher, &task, pursuit)
        })?;
        Err(Interrupt::Paused)
    }

    /// Repeats `step` while it has more to do, starting it afresh whenever there is news.
    fn take_turn<'s, I: Isa>(
        &self,
        searcher: &mut Searcher<'s, I>,
        nodes: u64,
        mut step: impl FnMut(&mut Searcher<'s, I>) -> Searched<bool>,
    ) -> Searched<()> {
        let end = searcher.nodes + nodes;
        while searcher.nodes < end {
            searcher.start_turn(end, self.team.news.load(Relaxed));
            match step(searcher) {
                Ok(false) => return Ok(()),
                Ok(true) | Err(Interrupt::Paused) => {}
                Err(Interrupt::Stopped) => return Err(Interrupt::Stopped),
            }
        }
        Err(Interrupt::Paused)
    }

    /// Calls `visit` with each move and the position after it until it returns true, leaving for
    /// last the moves that other threads are busy with.
    fn share_out(
        &self,
        moves: &[Move],
        mut visit: impl FnMut(Move, &Position) -> Searched<bool>,
    ) -> Searched<()> {
        let mut queue: VecDeque<_> = moves.iter().map(|&mv| (mv, true)).collect();
        while let Some((mv, may_wait)) = queue.pop_front() {
            let next = self.position.play(mv);
            match self.team.claim(&next, may_wait) {
                None => queue.push_back((mv, false)),
                Some(_claim) if visit(mv, &next)? => break,
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// Decides the task's moves, none of which has a shorter mate.
    fn prove<I: Isa>(&self, searcher: &mut Searcher<I>, task: &Task) -> Searched<()> {
        self.share_out(&task.moves, |mv, next| {
            searcher.enter_node()?;
            if searcher.defend(next, task.length - 1)?.is_none() {
                self.refute(mv, task.length);
                return Ok(false);
            }
            let line = searcher.without_pause(|s| s.best_line(self.position, mv, task.length))?;
            self.add_mate(line, true);
            Ok(self.goal == Goal::AnyMate)
        })
    }

    /// Searches the task's moves with one budget, and says whether a greater one is left to try.
    fn hunt<I: Isa>(
        &self,
        searcher: &mut Searcher<I>,
        task: &Task,
        pursuit: &mut Pursuit,
    ) -> Searched<bool> {
        if pursuit.length != task.length {
            *pursuit = Pursuit { length: task.length, budget: 0 };
        }
        if task.length <= 2 || pursuit.budget > MAX_BUDGET {
            return Ok(false);
        }
        let policy = Policy::new(self.position, Trail::default(), task.length);
        let (budget, mut cheapest) = (pursuit.budget, NEVER);
        self.share_out(&task.moves, |mv, next| {
            let cost = policy.cost(mv, next, searcher.threatens_mate(next));
            let hunt = if cost > budget {
                Hunt::Price(cost)
            } else {
                searcher.pursue(next, mv, cost, task.length, budget)?
            };
            match hunt {
                Hunt::Price(NEVER) => self.refute(mv, task.length),
                Hunt::Price(price) => cheapest = cheapest.min(price),
                Hunt::Mate(length) => {
                    let line =
                        searcher.without_pause(|s| s.proved_line(self.position, mv, length))?;
                    self.add_mate(line, false);
                    cheapest = budget;
                    return Ok(true);
                }
            }
            Ok(false)
        })?;
        if cheapest > budget {
            pursuit.budget = cheapest.max(budget + BUDGET_STEP);
        }
        Ok(true)
    }

    fn refute(&self, mv: Move, length: u8) {
        let mut findings = self.findings();
        let before = findings.no_mate_within();
        findings.refute(mv, length);
        self.announce(&findings, findings.no_mate_within() > before);
    }

    fn add_mate(&self, line: Vec<Move>, is_settled: bool) {
        let mut findings = self.findings();
        let is_new = findings.add_mate(Mate { line }, is_settled);
        self.announce(&findings, is_new);
    }

    /// The caller holds the lock, so reports arrive one at a time and in order.
    fn announce(&self, findings: &Findings, is_progress: bool) {
        if is_progress || findings.prover_task().is_none() {
            self.team.news.fetch_add(1, Relaxed);
        }
        if is_progress {
            (self.on_progress)(&findings.report(self.team.nodes.load(Relaxed)));
        }
    }
}
