//! The search of the 1980s machines: alpha-beta over every legal move to a fixed depth.
//!
//! Its value is the plain minimax value of a tree that `rules` defines, whatever the order of the
//! moves, the windows or the contents of the hash table. So B4 and B5 always agree, on any number
//! of threads.

mod claims;
mod node;
mod order;
mod root;
mod rules;
mod table;
#[cfg(test)]
mod tests;

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, Position, dispatch};

use self::claims::Claims;
use self::order::Ordering;
use self::rules::Tree;
pub(crate) use self::rules::{CheckExtension, QuiescenceChecks, RecaptureExtension, Rules};
use self::table::ExactTable;
use super::control::{Meter, Stopped};
use super::root::Lines;
use super::{Job, Reporter, RootMoves};
use crate::eval::{Evaluators, Style};
use crate::threads::Threads;
use crate::value::Value;

/// How to search.
#[derive(Clone, Copy)]
pub(crate) struct Manner {
    pub(crate) rules: Rules,
    pub(crate) style: Style,
    pub(crate) is_iterative: bool,
}

struct Searcher<'a, I> {
    isa: I,
    job: Job<'a>,
    style: Style,
    tree: Tree,
    table: ExactTable<'a>,
    /// None on one thread.
    claims: Option<&'a Claims>,
    evaluators: &'a mut Evaluators,
    meter: Meter<'a>,
    ordering: Ordering,
    lines: Lines,
    deepest_ply: usize,
}

/// Puts the best move first in `moves`. All threads walk the same tree, and the main one's result
/// counts: the helpers only fill the hash table ahead of it.
pub(crate) fn search(
    job: Job,
    manner: Manner,
    threads: &mut Threads,
    moves: &mut RootMoves,
    reporter: &mut Reporter,
) {
    let (claims, helpers_moves) = (threads.pool().map(|_| Claims::new()), moves.clone());
    let claims = claims.as_ref();
    threads.run(
        |memory| {
            walk(job, manner, claims, &mut memory.evaluators, moves, Some(reporter));
            job.control.halt();
        },
        |memory| {
            walk(job, manner, claims, &mut memory.evaluators, &mut helpers_moves.clone(), None);
        },
    );
}

/// One thread's search. The thread that has the reporter decides when to stop.
fn walk(
    job: Job,
    manner: Manner,
    claims: Option<&Claims>,
    evaluators: &mut Evaluators,
    moves: &mut RootMoves,
    reporter: Option<&mut Reporter>,
) {
    dispatch!(|isa| {
        evaluators.modern.start(isa, job.network, job.game.position());
        let mut searcher = Searcher {
            isa,
            job,
            style: manner.style,
            tree: Tree::new(manner.rules, job.game),
            table: ExactTable::new(job.table),
            claims,
            evaluators,
            meter: Meter::new(job.control),
            ordering: Ordering::new(),
            lines: Lines::new(),
            deepest_ply: 0,
        };
        if manner.is_iterative {
            searcher.deepen(moves, reporter);
        } else {
            // Being stopped is one of the normal ways to end.
            let _ = searcher.score_every_move(moves, reporter);
        }
    });
}

impl<I: Isa> Searcher<'_, I> {
    /// Counts the move that leads to `ply`, and tells the network of it.
    #[inline(always)]
    fn note_move(&mut self, position: &Position, mv: Move, ply: usize) -> Result<(), Stopped> {
        if self.style == Style::Modern {
            self.evaluators.modern.record(position, mv, ply);
        }
        self.lines.clear(ply);
        self.meter.tick()
    }

    #[inline(always)]
    fn evaluate(&mut self, position: &Position, ply: usize) -> Value {
        let (isa, network, Evaluators { modern, classic }) =
            (self.isa, self.job.network, &mut *self.evaluators);
        match self.style {
            Style::Modern => isa.run(
                #[inline(always)]
                move || modern.evaluate(isa, network, position, ply),
            ),
            Style::Classic => isa.run(
                #[inline(always)]
                move || classic.evaluate(position),
            ),
        }
    }
}
