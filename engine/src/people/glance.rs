//! What a move is worth at a glance: the evaluation after it, and after the captures that follow.
//! This quiescence search has no hash table and no history, so it gives a position the same values
//! in a game as in the trainer.

use std::cell::RefCell;

use reedswitch_base::cpu::Isa;
use reedswitch_base::dispatch;
use reedswitch_chess::{Move, MoveList, MoveSet, Position};

use crate::network::{Accumulators, Network};

/// A mate. No other value is as large.
const WON: i32 = 4000;
/// For each move: a board full of queens has captures without end.
const MOST_NODES: u32 = 64;

/// All for the side that makes the move.
#[derive(Clone, Copy)]
pub(super) struct Glance {
    /// The change in the evaluation, before any reply.
    pub(super) improvement: i32,
    /// The value once the captures are over, and how far they have lowered it.
    pub(super) value: i32,
    pub(super) disappointment: i32,
    /// The material won by then.
    pub(super) material: i32,
}

struct Quiescence<'a, I> {
    isa: I,
    network: &'a Network,
    sums: &'a mut Accumulators,
    nodes: u32,
}

/// By the built-in network, whatever `EvalFile` is: the model was fitted to its values.
pub(super) fn at_each(position: &Position, moves: &[Move]) -> Vec<Glance> {
    thread_local!(static SUMS: RefCell<Box<Accumulators>> = RefCell::new(bytemuck::zeroed_box()));
    let network = Network::built_in();
    SUMS.with_borrow_mut(|sums| dispatch!(|isa| look(isa, &network, sums, position, moves)))
}

fn look<I: Isa>(
    isa: I,
    network: &Network,
    sums: &mut Accumulators,
    position: &Position,
    moves: &[Move],
) -> Vec<Glance> {
    sums.start(isa, network, position);
    let mut search = Quiescence { isa, network, sums, nodes: 0 };
    let before = search.evaluate(position, 0);
    let glance = |&mv: &Move| {
        search.nodes = 0;
        search.sums.record(position, mv, 1);
        let next = position.play(mv);
        let at_once = -search.evaluate(&next, 1);
        let (for_them, lost) = search.settle(&next, -at_once, [-WON, WON], 1);
        Glance {
            improvement: at_once - before,
            value: -for_them,
            disappointment: at_once + for_them,
            material: position.material_gain(mv) - lost,
        }
    };
    moves.iter().map(glance).collect()
}

impl<I: Isa> Quiescence<'_, I> {
    fn evaluate(&mut self, position: &Position, ply: usize) -> i32 {
        let (isa, network, sums) = (self.isa, self.network, &mut *self.sums);
        let value = isa.run(
            #[inline(always)]
            move || sums.evaluate(isa, network, position, ply),
        );
        value.0.clamp(1 - WON, WON - 1)
    }

    /// The value for the side to move, and the material that it wins on the way there.
    fn settle(
        &mut self,
        position: &Position,
        evaluation: i32,
        [alpha, beta]: [i32; 2],
        ply: usize,
    ) -> (i32, i32) {
        self.nodes += 1;
        let is_in_check = position.in_check();
        if self.nodes >= MOST_NODES || (evaluation >= beta && !is_in_check) {
            return (evaluation, 0);
        }
        let mut moves = MoveList::new();
        position.for_each_move(if is_in_check { MoveSet::All } else { MoveSet::Noisy }, |mv| {
            if is_in_check || position.exchange_wins(mv, 0) {
                moves.push(mv);
            }
        });
        moves.sort_unstable_by_key(|&mv| {
            (-position.material_gain(mv), position.mover(mv) as u8, mv.to_bits())
        });
        let mut best = (if is_in_check { -WON } else { evaluation }, 0);
        for &mv in &moves {
            self.sums.record(position, mv, ply + 1);
            let next = position.play(mv);
            let evaluation = self.evaluate(&next, ply + 1);
            let (for_them, lost) =
                self.settle(&next, evaluation, [-beta, -alpha.max(best.0)], ply + 1);
            if -for_them > best.0 {
                best = (-for_them, position.material_gain(mv) - lost);
            }
            if best.0 >= beta {
                break;
            }
        }
        best
    }
}
