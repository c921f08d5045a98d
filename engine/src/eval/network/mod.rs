//! The tournament evaluation: an efficiently updated network, `(768 -> width) x 2 -> 1`.
//!
//! Each side sees the board from its own end, mirrored so that its king is on the queen's wing, and
//! sums one row of weights for each man. The two sums, the side to move's first, are clipped to
//! 0..1 and squared; the number of men chooses the weights that turn them into a value.

mod accumulator;
mod format;
mod inputs;
mod simd;

use std::sync::{Arc, LazyLock};

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Color, Position, dispatch};

pub(crate) use self::accumulator::Accumulators;
pub use self::format::NetworkError;
pub use self::inputs::{BUCKETS, INPUTS, Input, View, bucket};
use self::simd::{Block, Simd, with_simd};
use super::endgame;
use crate::value::Value;

/// A network's width is a multiple of this.
pub const WIDTH_STEP: usize = Block::LANES;
/// The greatest width.
pub const MAX_WIDTH: usize = 1024;
/// The value of an output of 1. Training reads the output as the log of the odds of winning.
pub const UNITS_PER_OUTPUT: f32 = 256.0;
/// No input weight or bias may exceed this, so that the sum for a full board fits in 16 bits.
pub const INPUT_WEIGHT_LIMIT: f32 = (i16::MAX / 33 / INPUT_ONE) as f32;
/// No output weight may exceed this, so that its product with a clipped sum fits in 16 bits.
pub const OUTPUT_WEIGHT_LIMIT: f32 = (i16::MAX / INPUT_ONE) as f32 / OUTPUT_ONE as f32;

/// What 1.0 is quantised to in the two layers.
const INPUT_ONE: i16 = 255;
const OUTPUT_ONE: i16 = 128;
/// The same for an output and its bias.
const OUTPUT_SUM_ONE: i32 = INPUT_ONE as i32 * INPUT_ONE as i32 * OUTPUT_ONE as i32;
const MAX_BLOCKS: usize = MAX_WIDTH / Block::LANES;

/// A quantised network. Every instruction set gives it the same values, to the last bit.
#[derive(Clone, PartialEq, Eq)]
pub struct Network {
    /// The blocks in a row.
    blocks: usize,
    /// A row for each input, then the biases, then two rows of output weights for each bucket.
    rows: Vec<Block>,
    output_biases: [i32; BUCKETS],
}

impl Network {
    /// The row of the first layer's biases.
    pub const BIAS_ROW: usize = INPUTS;
    /// The first row of output weights.
    pub const OUTPUT_ROW: usize = INPUTS + 1;
    /// The number of rows.
    pub const ROWS: usize = Self::OUTPUT_ROW + 2 * BUCKETS;

    /// The network in the binary.
    #[allow(clippy::missing_panics_doc)] // The build has checked it.
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let bytes = include_bytes!(env!("REEDSWITCH_NETWORK"));
            Arc::new(Network::from_bytes(bytes).expect("the embedded network is whole"))
        });
        Arc::clone(&BUILT_IN)
    }

    /// Quantises [`ROWS`](Self::ROWS) rows of weights, followed by a bias for each bucket.
    ///
    /// # Panics
    ///
    /// If the length fits no width that a network can have.
    pub fn from_floats(weights: &[f32]) -> Self {
        let (rows, biases) = weights.split_at(weights.len() - BUCKETS);
        let blocks = rows.len() / (Self::ROWS * Block::LANES);
        assert!((1..=MAX_BLOCKS).contains(&blocks));
        let mut network = Self {
            blocks,
            rows: vec![Block::ZERO; Self::ROWS * blocks],
            output_biases: std::array::from_fn(|bucket| {
                (biases[bucket] * OUTPUT_SUM_ONE as f32).round() as i32
            }),
        };
        let width = network.width();
        let lanes: &mut [i16] = bytemuck::cast_slice_mut(&mut network.rows);
        assert_eq!(lanes.len(), rows.len());
        for (index, (lane, weight)) in lanes.iter_mut().zip(rows).enumerate() {
            let (one, limit) = Self::scale_of_row(index / width);
            *lane = (weight.clamp(-limit, limit) * one).round() as i16;
        }
        network
    }

    /// Undoes [`from_floats`](Self::from_floats), but for the rounding.
    pub fn to_floats(&self) -> Vec<f32> {
        let lanes: &[i16] = bytemuck::cast_slice(&self.rows);
        let weight = |(index, &lane): (usize, &i16)| {
            f32::from(lane) / Self::scale_of_row(index / self.width()).0
        };
        let biases = self.output_biases.map(|bias| bias as f32 / OUTPUT_SUM_ONE as f32);
        lanes.iter().enumerate().map(weight).chain(biases).collect()
    }

    fn scale_of_row(row: usize) -> (f32, f32) {
        if row < Self::OUTPUT_ROW {
            (INPUT_ONE.into(), INPUT_WEIGHT_LIMIT)
        } else {
            (OUTPUT_ONE.into(), OUTPUT_WEIGHT_LIMIT)
        }
    }

    /// The number of weights in a row.
    pub fn width(&self) -> usize {
        self.blocks * Block::LANES
    }

    /// The output for the side to move in units of value, computed from nothing.
    pub fn output(&self, position: &Position) -> i32 {
        dispatch!(|isa| self.output_with(isa, position))
    }

    fn output_with<I: Isa>(&self, isa: I, position: &Position) -> i32 {
        let mut sums = [Block::ZERO; 2 * MAX_BLOCKS];
        let sums = &mut sums[..2 * self.blocks];
        isa.run(
            #[inline(always)]
            move || {
                with_simd!(isa, |simd| {
                    self.refresh(simd, position, sums);
                    self.finish(simd, position, sums)
                })
            },
        )
    }

    /// The value for the side to move, computed from nothing.
    pub(crate) fn evaluate(&self, position: &Position) -> Value {
        known_value(position).unwrap_or_else(|| Value::evaluation(self.output(position)))
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[Block] {
        &self.rows[row * self.blocks..][..self.blocks]
    }

    /// Computes White's sums and then Black's.
    #[inline(always)]
    fn refresh(&self, simd: impl Simd, position: &Position, sums: &mut [Block]) {
        for (color, sums) in Color::ALL.into_iter().zip(sums.chunks_exact_mut(self.blocks)) {
            let (view, mut starts, mut men) = (View::of(position, color), [0; 64], 0);
            Input::for_each(position, |input| {
                starts[men % 64] = view.row(input) * self.blocks;
                men += 1;
            });
            // A block at a time, so that it stays in registers.
            for (block, (sum, &bias)) in sums.iter_mut().zip(self.row(Self::BIAS_ROW)).enumerate() {
                let mut total = bias;
                for start in &starts[..men] {
                    total = simd.add(total, self.rows[start + block]);
                }
                *sum = total;
            }
        }
    }

    /// The second layer.
    #[inline(always)]
    fn finish(&self, simd: impl Simd, position: &Position, sums: &[Block]) -> i32 {
        let (white, black) = sums.split_at(self.blocks);
        let (ours, theirs) =
            if position.turn() == Color::White { (white, black) } else { (black, white) };
        let bucket = bucket(position.occupied().len());
        let first_row = Self::OUTPUT_ROW + 2 * bucket;
        let (for_ours, for_theirs) = (self.row(first_row), self.row(first_row + 1));
        let (mut our_total, mut their_total) = (simd.zero(), simd.zero());
        for block in 0..self.blocks {
            our_total = simd.weigh(our_total, ours[block], for_ours[block]);
            their_total = simd.weigh(their_total, theirs[block], for_theirs[block]);
        }
        let total = simd.sum(our_total, their_total).wrapping_add(self.output_biases[bucket]);
        total / (OUTPUT_SUM_ONE / UNITS_PER_OUTPUT as i32)
    }
}

/// Games are adjudicated before a bare king is mated, so the network has never seen how it is done.
#[inline(always)]
fn known_value(position: &Position) -> Option<Value> {
    endgame::hunt_bare_king(position).map(|value| Value(value * position.turn().sign()))
}
