//! Learning from batches: `AdamW`, with a factoriser for the king buckets.
//!
//! A factoriser writes each input weight as a part that all buckets share plus a difference, so that
//! a rare bucket learns from the others' examples. Here only the sums are kept: each takes a step by
//! its own slope and another by the slope of all buckets together, which comes to the same.

use rayon::prelude::*;
use reedswitch_base::cpu::Isa;
use reedswitch_base::dispatch;
use reedswitch_engine::network::{
    INPUT_WEIGHT_LIMIT, INPUTS, MOTIF_WEIGHT_LIMIT, Network, OUTPUT_WEIGHT_LIMIT, Shape, WIDTH_STEP,
};

use super::checkpoint::Checkpoint;
use super::example::Example;
use super::model::{Grid, Pass, Tile};
use crate::adam;

/// The rate for what sets a bucket apart, as a share of that for what all have in common.
const OWN_RATE: f32 = 0.5;
/// The same for motifs. They are few, so the games in hand are enough to learn them afresh.
const MOTIF_RATE: f32 = 4.0;

pub(super) struct Descent {
    shape: Shape,
    steps: i32,
    weights: Grid,
    /// Adam's means have the factoriser's rows after the network's.
    momenta: Grid,
    scales: Grid,
    slopes: Grid,
    pass: Pass,
}

/// One column of each of those grids.
struct Column<'a> {
    weights: &'a mut [Tile],
    momenta: &'a mut [Tile],
    scales: &'a mut [Tile],
    slopes: &'a mut [Tile],
}

/// The size of one step.
#[derive(Clone, Copy)]
struct Stride {
    rate: f32,
    /// Weight decay: what every weight is multiplied by.
    shrinking: f32,
}

impl Descent {
    pub(super) fn new(state: &Checkpoint) -> Self {
        let Checkpoint { shape, steps, .. } = *state;
        let [weights, momenta, scales] = [&state.weights, &state.momenta, &state.scales]
            .map(|floats| Grid::from_rows(shape.width(), floats));
        let slopes = Grid::zeroed(shape.width(), shape.rows());
        Self { shape, steps, weights, momenta, scales, slopes, pass: Pass::default() }
    }

    pub(super) fn save(&self, state: &mut Checkpoint) {
        [state.weights, state.momenta, state.scales] =
            [&self.weights, &self.momenta, &self.scales].map(Grid::to_rows);
        state.steps = self.steps;
    }

    pub(super) fn steps(&self) -> i32 {
        self.steps
    }

    /// The sum of a batch's squared errors.
    pub(super) fn loss(&mut self, batch: &[Example]) -> f64 {
        self.pass.forward(self.shape, &self.weights, batch)
    }

    /// Takes one step against a batch's loss, and returns that loss.
    pub(super) fn learn(&mut self, batch: &[Example], rate: f32, decay: f32) -> f64 {
        let loss = self.loss(batch);
        self.steps = self.steps.saturating_add(1);
        let Self { shape, weights, momenta, scales, slopes, pass, .. } = self;
        let stride =
            Stride { rate: adam::corrected(rate, self.steps), shrinking: 1.0 - rate * decay };
        for (bucket, slope) in pass.by_output_bias.into_iter().enumerate() {
            let (momentum, scale) =
                (&mut momenta.output_biases[bucket], &mut scales.output_biases[bucket]);
            weights.output_biases[bucket] -= stride.rate * adam::uphill(slope, momentum, scale);
        }
        let columns =
            (&mut weights.columns, &mut momenta.columns, &mut scales.columns, &mut slopes.columns);
        columns.into_par_iter().enumerate().for_each(
            |(index, (weights, momenta, scales, slopes))| {
                let mut column = Column { weights, momenta, scales, slopes };
                dispatch!(|isa| isa.run(
                    #[inline(always)]
                    || {
                        pass.backward(index, column.weights, column.slopes);
                        column.descend(*shape, stride);
                    }
                ));
            },
        );
        loss
    }
}

impl Column<'_> {
    /// Moves the weights against their slopes, and leaves those at zero.
    #[inline(always)]
    fn descend(&mut self, shape: Shape, stride: Stride) {
        let none = Tile([0.0; _]);
        for row in Network::BIAS_ROW..Network::ROWS {
            let is_bias = row == Network::BIAS_ROW;
            let limit = if is_bias { INPUT_WEIGHT_LIMIT } else { OUTPUT_WEIGHT_LIMIT };
            self.step(row, stride, (1.0, &none), limit);
        }
        for row in shape.motif_rows() {
            self.step(row, stride, (MOTIF_RATE, &none), MOTIF_WEIGHT_LIMIT);
        }
        for input in 0..INPUTS {
            if shape.king_buckets() == 1 {
                self.step(input, stride, (1.0, &none), INPUT_WEIGHT_LIMIT);
                continue;
            }
            let rows = (0..shape.king_buckets()).map(|bucket| Shape::first_row(bucket) + input);
            let mut slope = none;
            for row in rows.clone() {
                slope.add(&self.slopes[row]);
            }
            let shared = self.uphill(shape.rows() + input, &slope);
            for row in rows {
                self.step(row, stride, (OWN_RATE, &shared), INPUT_WEIGHT_LIMIT);
            }
        }
    }

    /// Moves one row by a share of its own step and all of a shared one, and keeps it where
    /// quantising will not clip it.
    #[inline(always)]
    fn step(&mut self, row: usize, stride: Stride, (share, shared): (f32, &Tile), limit: f32) {
        let slope = std::mem::replace(&mut self.slopes[row], Tile([0.0; _]));
        let own = self.uphill(row, &slope);
        for (lane, weight) in self.weights[row].0.iter_mut().enumerate() {
            let moved = *weight - stride.rate * (share * own.0[lane] + shared.0[lane]);
            *weight = (moved * stride.shrinking).clamp(-limit, limit);
        }
    }

    #[inline(always)]
    fn uphill(&mut self, row: usize, slope: &Tile) -> Tile {
        let (mut momenta, mut scales, mut uphill) = (self.momenta[row], self.scales[row], *slope);
        for lane in 0..WIDTH_STEP {
            uphill.0[lane] = adam::uphill(slope.0[lane], &mut momenta.0[lane], &mut scales.0[lane]);
        }
        (self.momenta[row], self.scales[row]) = (momenta, scales);
        uphill
    }
}
