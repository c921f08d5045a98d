//! The solver's front door.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use reedswitch_chess::memory::OutOfMemory;
use reedswitch_chess::{Move, Position, dispatch};

use crate::answer::{Answer, Solution};
use crate::attempt::Response;
use crate::help::{Helper, Lines};
use crate::problem::{Phases, Problem};
use crate::query::{Goal, MAX_LENGTH, Query, Report};
use crate::root::Root;
use crate::searcher::Searcher;
use crate::stipulation::Stipulation;
use crate::table::Table;
use crate::team::Team;
use crate::tree::{self, Tree};

/// A stack that holds a search for the longest mate. The calling thread needs as much.
pub const STACK_BYTES: usize = 4 << 20;

/// A solver of problems. Its one transposition table keeps proofs from each search for the next.
pub struct Solver {
    table: Table,
    threads: usize,
    /// The threads of the solvers that were [split](Self::split) off with this one and are gone.
    spare_threads: Arc<AtomicUsize>,
}

impl Drop for Solver {
    fn drop(&mut self) {
        self.spare_threads.fetch_add(self.threads, Relaxed);
    }
}

impl Solver {
    /// A solver with a table of this size that uses this many threads, the caller's included; both
    /// are at least 1. It is cheap to make, as memory is touched only when a search needs it.
    pub fn new(megabytes: usize, threads: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { table: Table::new(megabytes)?, threads, spare_threads: Arc::default() })
    }

    /// Up to `count` solvers, for as many problems at once. They share the table and share out the
    /// threads. Those of one that is dropped join the others, even in the middle of a search.
    pub fn split(mut self, count: usize) -> Vec<Self> {
        let threads = std::mem::take(&mut self.threads).max(1);
        let count = count.clamp(1, threads);
        let part = |index| Self {
            table: self.table.share(),
            threads: (threads + index) / count,
            spare_threads: Arc::clone(&self.spare_threads),
        };
        (0..count).map(part).collect()
    }

    /// Changes the number of threads and keeps the table.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads;
    }

    /// Forgets everything, unless the table is shared. No answer needs this; it makes node counts
    /// repeat.
    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// Searches for a direct mate until the query's goal is reached or `should_stop` returns true.
    ///
    /// Every thread calls `should_stop` several times a millisecond, with the nodes searched so far;
    /// once true it must stay so.
    /// `on_progress` is called, by one thread at a time, with each new mate and each length that is
    /// disproved.
    pub fn solve(
        &mut self,
        query: &Query,
        should_stop: &(dyn Fn(u64) -> bool + Sync),
        on_progress: &(dyn Fn(&Report) + Sync),
    ) -> Report {
        self.find_keys(query, Stipulation::mate_in(query.within), should_stop, on_progress)
    }

    /// Proves or disproves another search's claim that `key` mates within a number of moves.
    pub fn verify(
        &mut self,
        position: &Position,
        key: Move,
        within: u8,
        should_stop: &(dyn Fn(u64) -> bool + Sync),
    ) -> Report {
        let query = Query { position, within, goal: Goal::AnyMate, first_moves: &[key] };
        self.solve(&query, should_stop, &|_| {})
    }

    /// Analyses a problem as a mate in exactly `moves`, on one thread; none if it is stopped.
    pub fn tree(
        &mut self,
        position: &Position,
        moves: u8,
        should_stop: &(dyn Fn(u64) -> bool + Sync),
    ) -> Option<Tree> {
        let stipulation = Stipulation::mate_in(moves);
        self.table.begin_search(stipulation);
        self.grow_tree(position, stipulation, moves.min(MAX_LENGTH), Phases::ALL, should_stop)
    }

    /// Judges the last of the moves `played` from the diagram, for someone who solves a problem by
    /// hand; none if it is stopped. Where there is a defence, that move must be the attacker's.
    pub fn respond(
        &mut self,
        problem: &Problem,
        played: &[Move],
        should_stop: &(dyn Fn(u64) -> bool + Sync),
    ) -> Option<Response> {
        let (stipulation, wrong) = (problem.stipulation, Some(Response::Wrong(None)));
        let Some(position) = problem.after(played) else { return wrong };
        if stipulation.genre().is_cooperative() {
            if problem.is_ended_by(played) {
                return Some(Response::Solved(None));
            }
            let Some(rest) = problem.remainder(played) else { return wrong };
            let answer = self.answer(&rest, should_stop, &|_| {});
            let is_right = !answer.solutions.is_empty();
            return if is_right {
                Some(Response::GoOn)
            } else {
                wrong.filter(|_| answer.is_complete)
            };
        }
        let left = usize::from(stipulation.moves()).checked_sub(played.len().div_ceil(2));
        let Some(left) = left.filter(|_| position.turn() != problem.position.turn()) else {
            return wrong;
        };
        self.table.begin_search(stipulation);
        let team = Team::new(&self.table, stipulation, false, should_stop);
        dispatch!(|isa| {
            let mut searcher = Searcher::new(isa, &team, &|| {});
            let before = problem.after(&played[..played.len() - 1])?;
            if searcher.must_reflex(&before) {
                wrong
            } else {
                searcher.respond(&position, left as u8).ok()
            }
        })
    }

    /// Solves a problem of any genre, with the [phases](Problem::phases) that it wants.
    /// Stopped, it returns what is proved so far. The callbacks are as for [`solve`](Self::solve);
    /// keeping to [`Problem::time`] is up to `should_stop`.
    pub fn answer(
        &mut self,
        problem: &Problem,
        should_stop: &(dyn Fn(u64) -> bool + Sync),
        on_progress: &(dyn Fn(&Answer) + Sync),
    ) -> Answer {
        let (position, stipulation) = (&problem.position, problem.stipulation);
        if stipulation.genre().is_cooperative() {
            let mut answer = self.find_lines(problem, should_stop, on_progress);
            let set_play = problem.set_play().filter(|_| problem.phases.set_play);
            answer.set_play =
                set_play.map(|set| self.find_lines(&set, should_stop, &|_| {}).into());
            return answer;
        }
        let query = Query::new(position, stipulation.moves(), problem.goal);
        let pass_on = |report: &Report| on_progress(&Answer::of_report(report));
        let mut answer =
            Answer::of_report(&self.find_keys(&query, stipulation, should_stop, &pass_on));
        if problem.phases.any() && answer.is_complete {
            // The tree must hold every key that is listed.
            let moves = answer.solutions.last().map_or(query.within, Solution::length);
            answer.tree = self.grow_tree(position, stipulation, moves, problem.phases, should_stop);
        }
        if answer.solutions.len() > problem.most_solutions {
            answer.solutions.truncate(problem.most_solutions);
            (answer.is_cut, answer.is_complete) = (true, false);
        }
        answer
    }

    fn find_keys(
        &mut self,
        query: &Query,
        stipulation: Stipulation,
        should_stop: &(dyn Fn(u64) -> bool + Sync),
        on_progress: &(dyn Fn(&Report) + Sync),
    ) -> Report {
        self.table.begin_search(stipulation);
        let team = self.team(stipulation, should_stop);
        let root = Root::new(query, &team, on_progress);
        self.run(&|recruit| dispatch!(|isa| root.work(Searcher::new(isa, &team, recruit))));
        root.report()
    }

    fn find_lines(
        &mut self,
        problem: &Problem,
        should_stop: &(dyn Fn(u64) -> bool + Sync),
        on_progress: &(dyn Fn(&Answer) + Sync),
    ) -> Answer {
        self.table.begin_search(problem.stipulation);
        let (team, lines) =
            (self.team(problem.stipulation, should_stop), Lines::new(problem, on_progress));
        self.run(&|recruit| {
            dispatch!(|isa| Helper::new(Searcher::new(isa, &team, recruit), &lines).work());
        });
        lines.answer(&team)
    }

    fn grow_tree(
        &self,
        position: &Position,
        stipulation: Stipulation,
        moves: u8,
        phases: Phases,
        should_stop: &(dyn Fn(u64) -> bool + Sync),
    ) -> Option<Tree> {
        let team = Team::new(&self.table, stipulation, false, should_stop);
        dispatch!(|isa| tree::grow(&mut Searcher::new(isa, &team, &|| {}), position, moves, phases))
            .ok()
    }

    fn team<'a>(
        &'a self,
        stipulation: Stipulation,
        should_stop: &'a (dyn Fn(u64) -> bool + Sync),
    ) -> Team<'a> {
        let has_siblings = Arc::strong_count(&self.spare_threads) > 1;
        let may_grow = self.threads > 1 || has_siblings || self.spare_threads.load(Relaxed) > 0;
        Team::new(&self.table, stipulation, may_grow, should_stop)
    }

    /// Runs `work` on this thread. Whenever that calls its argument, all threads that are free to
    /// do so start the same work.
    fn run(&self, work: &(dyn Fn(&dyn Fn()) + Sync)) {
        let (own, borrowed) = (Cell::new(self.threads.saturating_sub(1)), Cell::new(0));
        thread::scope(|scope| {
            work(&|| {
                let take_all = |spare| (spare > 0).then_some(0);
                let spare =
                    self.spare_threads.fetch_update(Relaxed, Relaxed, take_all).unwrap_or(0);
                borrowed.set(borrowed.get() + spare);
                for _ in 0..own.take() + spare {
                    // If the system refuses a thread, the others do its share.
                    let helper = thread::Builder::new().stack_size(STACK_BYTES);
                    let _ = helper.spawn_scoped(scope, || work(&|| {}));
                }
            });
        });
        self.spare_threads.fetch_add(borrowed.get(), Relaxed);
    }
}
