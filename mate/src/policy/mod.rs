//! How likely an attacking move is to be part of a mate, as a cost: -4 log2 of that chance.
//!
//! A tiny policy network gives two opinions: a rough one before the move is played, and a better one
//! after. It only decides what the hunter tries first; no answer depends on its being right.

mod features;
#[cfg(feature = "train")]
pub(crate) mod train;

use bytemuck::{Pod, Zeroable};
use reedswitch_chess::{Move, Position};

pub(crate) use features::Trail;
use features::{ROWS, View};

const NEURONS: usize = 32;
/// The integer that stands for a weight of 1.
const ONE: i32 = 256;
/// The cost of a move whose chance is one half.
const COST_PER_BIT: i32 = 4;
const MAX_COST: i32 = 16 * COST_PER_BIT;

type Row = [i16; NEURONS];

/// The layout of `weights.bin`, in little-endian numbers.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Weights {
    inputs: [Row; ROWS],
    rough_output: Row,
    output: Row,
}

static WEIGHTS: Weights = bytemuck::must_cast(*include_bytes!("weights.bin"));

/// Prices the moves of one position.
pub(crate) struct Policy<'a> {
    view: View<'a>,
    neurons: Row,
}

impl<'a> Policy<'a> {
    /// For a position in which the attacker has two or more moves left.
    #[inline(always)]
    pub(crate) fn new(position: &'a Position, trail: Trail, moves: u8) -> Self {
        let view = View::new(position, trail);
        let neurons = add_rows([0; _], view.of_position(moves, position.count_moves()));
        Self { view, neurons }
    }

    #[inline(always)]
    pub(crate) fn rough_cost(&self, mv: Move) -> i32 {
        cost(&add_rows(self.neurons, self.view.of_move(mv)), &WEIGHTS.rough_output)
    }

    #[inline(always)]
    pub(crate) fn cost(&self, mv: Move, next: &Position, threatens_mate: bool) -> i32 {
        let neurons = add_rows(self.neurons, self.view.of_move(mv));
        cost(&add_rows(neurons, self.view.of_outcome(mv, next, threatens_mate)), &WEIGHTS.output)
    }
}

#[inline(always)]
fn add_rows<const N: usize>(mut neurons: Row, rows: [usize; N]) -> Row {
    for row in rows {
        for (neuron, &weight) in neurons.iter_mut().zip(&WEIGHTS.inputs[row]) {
            *neuron = neuron.wrapping_add(i16::from_le(weight));
        }
    }
    neurons
}

/// The network's output is the binary logarithm of the odds against the move.
#[inline(always)]
fn cost(neurons: &Row, output: &Row) -> i32 {
    /// What turns odds into a chance: 4 log2(1 + 2^(-n / 4)).
    const SOFTENING: [i32; 15] = [4, 4, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 0];
    let mut sum = 0_i32;
    for (&neuron, &weight) in neurons.iter().zip(output) {
        sum = sum.wrapping_add(i32::from(neuron.max(0)) * i32::from(i16::from_le(weight)));
    }
    let odds = sum / (ONE * ONE / COST_PER_BIT);
    let softening = SOFTENING[(odds.unsigned_abs() as usize).min(SOFTENING.len() - 1)];
    (odds.max(0) + softening).min(MAX_COST)
}
