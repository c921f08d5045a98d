//! The search of the 1980s machines: alpha-beta over every legal move to a fixed depth.
//!
//! Its value is the plain minimax value of a tree that `rules` defines, whatever the order of the
//! moves, the windows or the contents of the hash table. So B4 and B5 always agree.

mod node;
mod order;
mod root;
mod rules;
mod table;
#[cfg(test)]
mod tests;

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Position, dispatch};

use self::order::Ordering;
use self::rules::Tree;
pub(crate) use self::rules::{CheckExtension, QuiescenceChecks, RecaptureExtension, Rules};
use self::table::ExactTable;
use super::control::Meter;
use super::root::Lines;
use super::{Job, Reporter, RootMoves};
use crate::eval::{Evaluator, Style};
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
    evaluator: &'a mut Evaluator,
    meter: Meter<'a>,
    ordering: Ordering,
    lines: Lines,
    deepest_ply: usize,
}

/// Searches on this thread alone, and puts the best move first in `moves`.
pub(crate) fn search(
    job: Job,
    manner: Manner,
    evaluator: &mut Evaluator,
    moves: &mut RootMoves,
    reporter: &mut Reporter,
) {
    dispatch!(|isa| {
        let mut searcher = Searcher {
            isa,
            job,
            style: manner.style,
            tree: Tree::new(manner.rules, job.game),
            table: ExactTable::new(job.table),
            evaluator,
            meter: Meter::new(job.control),
            ordering: Ordering::new(),
            lines: Lines::new(),
            deepest_ply: 0,
        };
        // Being stopped is one of the normal ways to end.
        let _ = if manner.is_iterative {
            searcher.deepen(moves, reporter)
        } else {
            searcher.score_every_move(moves, reporter)
        };
    });
}

impl<I: Isa> Searcher<'_, I> {
    #[inline(always)]
    fn evaluate(&mut self, position: &Position) -> Value {
        let evaluator = &mut *self.evaluator;
        match self.style {
            Style::Modern => self.isa.run(
                #[inline(always)]
                move || evaluator.evaluate(position),
            ),
            Style::Classic => self.isa.run(
                #[inline(always)]
                move || evaluator.evaluate_classic(position),
            ),
        }
    }
}
