//! The tournament search: principal variation search that spends its nodes where they matter.
//!
//! `deepen` drives it from the root and `node` lists the steps of one node, which `consult`,
//! `prune`, `extend`, `reduce` and `learn` carry out. `quiesce` takes over at depth zero.

mod consult;
mod correction;
mod deepen;
mod extend;
mod history;
mod learn;
mod node;
mod order;
pub(crate) mod params;
mod prune;
mod quiesce;
mod reduce;
mod sequel;
mod smp;

use bytemuck::Zeroable;
use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Move, Position};

pub(crate) use smp::{search, search_alone, search_silently};

use self::correction::{CorrectionKeys, Corrections};
use self::history::{Arrival, Context, History};
use super::control::{Meter, Stopped};
use super::root::{Lines, RootMoves};
use super::trail::Trail;
use super::{Job, Reporter};
use crate::eval::network::Survey;
use crate::eval::{Evaluators, fortress};
use crate::hash::{Entry, HashTable};
use crate::value::{MAX_PLY, Value};

/// What one thread keeps from move to move. All zeros is a fresh start.
#[derive(Zeroable)]
pub(crate) struct Memory {
    history: History,
    corrections: Corrections,
    /// For each ply. They are too large to set up with the frames for every search.
    surveys: [Survey; MAX_PLY + 1],
    pub(crate) evaluators: Evaluators,
}

/// What a node leaves for the nodes above and below it.
#[derive(Clone, Copy)]
struct Frame {
    correction_keys: CorrectionKeys,
    /// The network's value; `Value::NONE` until it is needed.
    raw_eval: Value,
    /// That with its correction; `Value::NONE` in check.
    eval: Value,
    context: Context,
    /// The move being searched, its arrival, and the plies by which it is reduced.
    mv: Move,
    arrival: Arrival,
    reduction: i32,
    /// The quiet move that last refuted a sibling.
    killer: Move,
    /// The move to leave out, while testing whether it is the only good one.
    excluded: Move,
    /// How often nodes of this ply have failed high under the present grandparent.
    cutoffs: i32,
}

/// One frame for each ply, with blanks on either side so that no look needs a test.
struct Frames([Frame; Self::BEFORE + MAX_PLY + 3]);

impl Frames {
    const BEFORE: usize = 4;

    fn new() -> Self {
        let blank = Frame {
            correction_keys: CorrectionKeys::default(),
            raw_eval: Value::NONE,
            eval: Value::NONE,
            context: Context::default(),
            mv: Move::NONE,
            arrival: Arrival::NONE,
            reduction: 0,
            killer: Move::NONE,
            excluded: Move::NONE,
            cutoffs: 0,
        };
        Self([blank; _])
    }

    #[inline(always)]
    fn at(&mut self, ply: usize) -> &mut Frame {
        &mut self.0[Self::BEFORE + ply]
    }

    #[inline(always)]
    fn above(&self, ply: usize, plies_up: usize) -> &Frame {
        &self.0[Self::BEFORE + ply - plies_up]
    }
}

/// One thread's search of one position.
struct Searcher<'a, 'r, I> {
    isa: I,
    job: Job<'a>,
    table: &'a HashTable,
    memory: &'a mut Memory,
    meter: Meter<'a>,
    /// Only the main thread has one.
    reporter: Option<&'a mut Reporter<'r>>,
    root_moves: &'a mut RootMoves,
    follows_checks: bool,
    /// How many of the best root moves this iteration has settled; they are left out.
    settled: usize,
    root_depth: i32,
    deepest_ply: usize,
    /// No pass is tried above this ply, while a null-move cut-off is being verified.
    first_null_move_ply: usize,
    frames: Frames,
    trail: Trail,
    lines: Lines,
}

impl<I: Isa> Searcher<'_, '_, I> {
    /// Makes a move at `ply`: counts it, and records it for the plies below.
    #[inline(always)]
    fn play(
        &mut self,
        position: &Position,
        mv: Move,
        ply: usize,
        next: &mut Position,
    ) -> Result<(), Stopped> {
        self.table.prefetch(position.key_after(mv.from(), mv.to()));
        self.meter.tick()?;
        let frame = self.frames.at(ply);
        (frame.mv, frame.arrival) = (mv, Arrival::of(position, mv));
        *next = *position;
        next.make(mv);
        self.memory.evaluators.modern.record(position, mv, ply + 1);
        self.trail.record(next, ply + 1);
        self.arrive(next, ply + 1);
        Ok(())
    }

    /// The move of a hash entry, if it is legal.
    #[inline(always)]
    fn legal_hash_move(position: &Position, entry: &Entry) -> Move {
        if entry.best.is_some() && position.is_legal(entry.best) { entry.best } else { Move::NONE }
    }

    /// Does for a new node what needs no hash entry, while that is on its way from memory.
    #[inline(always)]
    fn arrive(&mut self, position: &Position, ply: usize) {
        let last_moves = [self.frames.above(ply, 1).arrival, self.frames.above(ply, 2).arrival];
        let (isa, network, frame) = (self.isa, self.job.network, self.frames.at(ply));
        frame.correction_keys = CorrectionKeys::of(position, last_moves);
        self.memory.corrections.prefetch(&frame.correction_keys);
        frame.raw_eval = Value::NONE;
        let survey = &mut self.memory.surveys[ply];
        isa.run(
            #[inline(always)]
            move || survey.renew(isa, network, position),
        );
    }

    #[inline(always)]
    fn survey(&self, ply: usize) -> &Survey {
        &self.memory.surveys[ply]
    }

    #[inline(always)]
    fn context(&self, ply: usize) -> Context {
        let ago = |plies| self.frames.above(ply, plies).arrival;
        Context { threats: self.survey(ply).threats(), earlier: [ago(1), ago(2), ago(4)] }
    }

    /// The network's value. A node may be searched several times, and is evaluated at most once.
    #[inline(always)]
    fn raw_eval(&mut self, position: &Position, ply: usize) -> Value {
        let (isa, network, sums) = (self.isa, self.job.network, &mut self.memory.evaluators.modern);
        let frame = self.frames.at(ply);
        if frame.raw_eval == Value::NONE {
            let motifs = self.memory.surveys[ply].motifs;
            frame.raw_eval = isa.run(
                #[inline(always)]
                move || sums.evaluate_given(isa, network, position, motifs, ply),
            );
        }
        frame.raw_eval
    }

    /// The evaluation, faded as the fifty-move draw nears and corrected by experience; and the
    /// size of that correction.
    #[inline(always)]
    fn corrected(&mut self, position: &Position, ply: usize) -> (Value, i32) {
        let raw_eval = self.raw_eval(position, ply);
        if fortress::is_discounted(position, raw_eval) {
            return (raw_eval, 0);
        }
        let idle = i32::from(position.halfmove_clock().min(100));
        let faded = raw_eval.0 * (params::fading_halfmoves() - idle) / params::fading_halfmoves();
        let correction = self.memory.corrections.get(&self.frames.above(ply, 0).correction_keys);
        (Value::evaluation(faded + correction), correction.abs())
    }

    /// The value of a draw, a hair off at random so that equal lines do not all look alike.
    #[inline(always)]
    fn draw_value(&self, ply: usize) -> Value {
        self.job.draw_at(ply) + (self.meter.nodes() & 2) as i32 - 1
    }

    /// The value of a node below the root that needs no search, or else `None` with the window
    /// narrowed to what the node can still be worth.
    #[inline(always)]
    fn value_by_rule<const PV: bool>(
        &self,
        position: &Position,
        alpha: &mut Value,
        beta: &mut Value,
        ply: usize,
    ) -> Option<Value> {
        if self.trail.is_draw(position, ply) || position.has_insufficient_material() {
            return Some(self.job.draw_at(ply));
        }
        if ply >= MAX_PLY - 1 {
            return Some(self.job.network.evaluate(position));
        }
        if *alpha < self.job.draw_at(ply) && self.trail.can_repeat(position, ply) {
            *alpha = (*alpha).max(self.draw_value(ply));
        }
        // Mate distance pruning. An open window ends one past the quickest mates, so that they come
        // with their lines.
        *alpha = (*alpha).max(Value::mated_in(ply) - i32::from(PV));
        *beta = (*beta).min(Value::mate_in(ply + 1) + i32::from(PV));
        (*alpha >= *beta).then_some(*alpha)
    }
}
