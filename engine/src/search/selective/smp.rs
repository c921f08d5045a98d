//! Lazy SMP: every thread searches the same root, and they help each other through the hash table.

use reedswitch_chess::dispatch;

use super::Memory;
use super::deepen::deepen;
use crate::plan::MAX_DEPTH;
use crate::search::{Job, Reporter, RootMoves};
use crate::threads::Threads;

/// What a thread's vote is worth even if it has the lowest value of all.
const LEAST_VOTE: i32 = 12;

/// Searches until the plan is fulfilled, and puts the best move first in `root_moves`.
pub(crate) fn search(
    job: Job,
    threads: &mut Threads,
    root_moves: &mut RootMoves,
    reporter: &mut Reporter,
) {
    let helpers_moves = root_moves.clone();
    let mut findings = threads.run(
        |memory| {
            search_alone(job, memory, root_moves, reporter);
            job.control.halt();
        },
        |memory| {
            let mut moves = helpers_moves.clone();
            search_silently(job, memory, &mut moves);
            moves
        },
    );
    // Whoever asks for a depth or for several lines wants the main thread's complete answer.
    if job.control.plan.lines == 1 && job.control.plan.depth == MAX_DEPTH {
        findings.push(root_moves.clone());
        if let Some(winner) = elect(&findings) {
            root_moves.clone_from(winner);
            reporter.is_outdated |= findings.len() > 1;
        }
    }
}

/// The same without helpers.
pub(crate) fn search_alone(
    job: Job,
    memory: &mut Memory,
    root_moves: &mut RootMoves,
    reporter: &mut Reporter,
) {
    dispatch!(|isa| deepen(isa, job, memory, root_moves, Some(reporter)));
}

/// The same again without reports, to the plan's depth unless it is stopped.
pub(crate) fn search_silently(job: Job, memory: &mut Memory, root_moves: &mut RootMoves) {
    dispatch!(|isa| deepen(isa, job, memory, root_moves, None));
}

/// Each thread votes for its move, by depth and by how much better than the others it thinks the
/// position is. A proven result needs no vote: the quickest mate wins, and so does a seen loss
/// over the hopes of threads that want the same move.
fn elect(findings: &[RootMoves]) -> Option<&RootMoves> {
    let voters = || findings.iter().filter(|moves| moves[0].depth > 0);
    let lowest = voters().map(|moves| moves[0].value).min()?;
    voters().max_by_key(|moves| {
        let best = &moves[0];
        let allies = voters().map(|other| &other[0]).filter(|other| other.mv == best.mv);
        let votes: i64 = allies
            .map(|ally| i64::from(ally.value - lowest + LEAST_VOTE) * i64::from(ally.depth))
            .sum();
        (best.value.is_win().then_some(best.value), votes, best.value.is_loss(), best.depth)
    })
}
