//! The network in floating point: its output, and the slope of its loss by each weight.
//!
//! The weights are kept in columns of 64 neurons. A batch goes through one column at a time, whose
//! busy rows then stay in the processor's cache, and threads share out the columns, so that they
//! have no slopes to merge and their number does not change the result.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use reedswitch_base::cpu::Isa;
use reedswitch_base::dispatch;
use reedswitch_engine::network::{BUCKETS, Network, Shape, WIDTH_STEP};

use super::example::{Example, Half, expected_score};

/// As many weights as the registers hold. Loops over one have a fixed length, so they vectorise.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Tile(pub(super) [f32; WIDTH_STEP]);

impl Tile {
    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self) {
        for lane in 0..WIDTH_STEP {
            self.0[lane] += other.0[lane];
        }
    }

    /// Folds in halves, since the compiler may not reorder a sum of floats.
    #[inline(always)]
    fn sum(self) -> f32 {
        let eighth: [f32; 8] = std::array::from_fn(|lane| {
            let pair = |first: usize| self.0[lane + first] + self.0[lane + first + 8];
            (pair(0) + pair(16)) + (pair(32) + pair(48))
        });
        let few: [f32; 4] = std::array::from_fn(|lane| eighth[lane] + eighth[lane + 4]);
        (few[0] + few[2]) + (few[1] + few[3])
    }
}

/// One number for each weight of some rows, and for each output bias.
#[derive(Clone)]
pub(super) struct Grid {
    pub(super) columns: Vec<Vec<Tile>>,
    pub(super) output_biases: [f32; BUCKETS],
}

impl Grid {
    pub(super) fn zeroed(width: usize, rows: usize) -> Self {
        let columns = vec![vec![Tile::zeroed(); rows]; width / WIDTH_STEP];
        Self { columns, output_biases: [0.0; _] }
    }

    /// From whole rows followed by the output biases, as `Network::quantise` takes them.
    pub(super) fn from_rows(width: usize, floats: &[f32]) -> Self {
        let (rows, biases) = floats.split_at(floats.len() - BUCKETS);
        let column = |first| {
            let tiles = rows.as_chunks().0[first..].iter().step_by(width / WIDTH_STEP);
            tiles.copied().map(Tile).collect()
        };
        let columns = (0..width / WIDTH_STEP).map(column).collect();
        Self { columns, output_biases: std::array::from_fn(|bucket| biases[bucket]) }
    }

    pub(super) fn to_rows(&self) -> Vec<f32> {
        let row = |row: usize| self.columns.iter().flat_map(move |column| column[row].0);
        (0..self.columns[0].len()).flat_map(row).chain(self.output_biases).collect()
    }
}

/// What the forward pass over a batch leaves for the backward one.
#[derive(Default)]
pub(super) struct Pass {
    /// Like ones together, for the cache and the branch predictor.
    halves: Vec<Half>,
    columns: Vec<Trace>,
    /// For each example: its output, and the slope of its loss by that.
    outputs: Vec<f32>,
    by_output: Vec<f32>,
    pub(super) by_output_bias: [f32; BUCKETS],
}

/// One column's part of that, for each half.
#[derive(Default)]
struct Trace {
    clipped: Vec<Tile>,
    outputs: Vec<f32>,
}

impl Pass {
    /// Runs a batch through the weights, and returns the sum of its squared errors.
    pub(super) fn forward(&mut self, shape: Shape, weights: &Grid, batch: &[Example]) -> f64 {
        self.halves.clear();
        self.halves
            .extend(batch.iter().enumerate().flat_map(|(place, it)| it.halves(shape, place)));
        self.halves.sort_by_cached_key(Half::likeness);
        self.columns.resize_with(weights.columns.len(), Trace::default);
        self.columns.par_iter_mut().zip(&weights.columns).for_each(|(trace, weights)| {
            trace.clipped.resize(self.halves.len(), Tile::zeroed());
            trace.outputs.resize(self.halves.len(), 0.0);
            dispatch!(|isa| isa.run(
                #[inline(always)]
                || trace.fill(weights, &self.halves)
            ));
        });
        self.outputs.clear();
        self.outputs.extend(batch.iter().map(|it| weights.output_biases[it.output_bucket()]));
        for trace in &self.columns {
            for (half, output) in self.halves.iter().zip(&trace.outputs) {
                self.outputs[usize::from(half.example)] += output;
            }
        }

        self.by_output.clear();
        self.by_output_bias = [0.0; _];
        let mut loss = 0.0;
        for (example, &output) in batch.iter().zip(&self.outputs) {
            let score = expected_score(example.fading() * output);
            let error = score - example.target;
            let slope = 2.0 * error * score * (1.0 - score) * example.fading();
            loss += f64::from(error * error);
            self.by_output.push(slope);
            self.by_output_bias[example.output_bucket()] += slope;
        }
        loss
    }

    /// Adds the slope of the loss by each weight of one column to `slopes`.
    #[inline(always)]
    pub(super) fn backward(&self, column: usize, weights: &[Tile], slopes: &mut [Tile]) {
        for (half, clipped) in self.halves.iter().zip(&self.columns[column].clipped) {
            let (by_output, outputs) =
                (self.by_output[usize::from(half.example)], usize::from(half.output_row));
            let (mut by_weight, mut by_sum) = (Tile::zeroed(), Tile::zeroed());
            for lane in 0..WIDTH_STEP {
                let scaled = by_output * clipped.0[lane];
                by_weight.0[lane] = scaled * clipped.0[lane];
                let slope = 2.0 * scaled * weights[outputs].0[lane];
                by_sum.0[lane] = if clipped.0[lane] < 1.0 { slope } else { 0.0 };
            }
            slopes[outputs].add(&by_weight);
            slopes[Network::BIAS_ROW].add(&by_sum);
            for &row in half.rows() {
                slopes[usize::from(row)].add(&by_sum);
            }
        }
    }
}

impl Trace {
    #[inline(always)]
    fn fill(&mut self, weights: &[Tile], halves: &[Half]) {
        for ((half, clipped), output) in halves.iter().zip(&mut self.clipped).zip(&mut self.outputs)
        {
            // Whatever else is done to this sum is done to copies, so that it stays in registers.
            let mut sum = weights[Network::BIAS_ROW];
            for &row in half.rows() {
                sum.add(&weights[usize::from(row)]);
            }
            for lane in 0..WIDTH_STEP {
                clipped.0[lane] = sum.0[lane].clamp(0.0, 1.0);
            }
            let mut weighed = weights[usize::from(half.output_row)];
            for lane in 0..WIDTH_STEP {
                weighed.0[lane] *= clipped.0[lane] * clipped.0[lane];
            }
            *output = weighed.sum();
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use reedswitch_chess::Position;
    use reedswitch_engine::network::UNITS_PER_OUTPUT;

    use super::super::start;
    use super::*;

    fn random_game(rng: &mut Rng) -> Vec<Position> {
        let step = |at: &Position| rng.choice(at.legal_moves().to_vec()).map(|mv| at.play(mv));
        std::iter::successors(Some(Position::default()), step).take(300).collect()
    }

    /// Large enough that some sums are clipped at each end, and different in each bucket.
    fn wild_weights(shape: Shape, rng: &mut Rng) -> Vec<f32> {
        start::random(shape, rng).iter().map(|weight| 2.0 * weight + 0.1 * rng.f32()).collect()
    }

    #[test]
    fn the_slopes_are_those_that_small_steps_measure() {
        const STEP: f32 = 0.004;
        let (mut rng, shape) =
            (Rng::with_seed(1983), Shape::new(128, 2).unwrap().with_motifs(true));
        let mut weights = Grid::from_rows(128, &start::random(shape, &mut rng));
        weights.columns.iter_mut().flatten().flat_map(|tile| &mut tile.0).for_each(|w| *w *= 2.5);
        let batch: Vec<Example> =
            random_game(&mut rng).iter().step_by(7).map(|at| Example::new(at, 0.9)).collect();
        let (mut pass, mut slopes) = (Pass::default(), Grid::zeroed(128, shape.rows()));
        pass.forward(shape, &weights, &batch);
        for (column, slopes) in slopes.columns.iter_mut().enumerate() {
            pass.backward(column, &weights.columns[column], slopes);
        }
        slopes.output_biases = pass.by_output_bias;

        let mut check = |place: &dyn Fn(&mut Grid, usize) -> &mut f32| {
            let (mut squared_error, mut squared_slope) = (0.0, 0.0);
            for _ in 0..200 {
                let index = rng.usize(..);
                let [above, below, _] = [STEP, -2.0 * STEP, STEP].map(|step| {
                    *place(&mut weights, index) += step;
                    pass.forward(shape, &weights, &batch)
                });
                let measured = (above - below) / f64::from(2.0 * STEP);
                squared_error += (measured - f64::from(*place(&mut slopes, index))).powi(2);
                squared_slope += measured.powi(2);
            }
            assert!(squared_error < 0.002 * squared_slope, "{squared_error} {squared_slope}");
        };
        let ends = [
            0,
            Network::BIAS_ROW,
            Network::OUTPUT_ROW,
            Network::ROWS,
            shape.motif_rows().start,
            shape.rows(),
        ];
        for part in ends.windows(2) {
            let row = |index: usize| part[0] + index / 128 % (part[1] - part[0]);
            check(&|grid, index| &mut grid.columns[index / 64 % 2][row(index)].0[index % 64]);
        }
        check(&|grid, index| &mut grid.output_biases[index % BUCKETS]);
    }

    #[test]
    fn a_network_that_gave_the_faded_targets_has_nothing_to_learn() {
        let network = Network::built_in();
        let weights = Grid::from_rows(network.width(), &network.dequantise());
        let position = Position::from_fen("4k3/5pp1/8/8/8/8/4PPP1/4K3 w - - 88 90").unwrap();
        let loss = |share: f32| {
            let output = share * network.output(&position) as f32 / UNITS_PER_OUTPUT;
            let example = Example::new(&position, expected_score(output));
            Pass::default().forward(network.shape(), &weights, &[example])
        };
        assert!(loss(0.6) < 1e-6 && loss(1.0) > 1e-4, "{} {}", loss(0.6), loss(1.0));
    }

    #[test]
    fn the_engine_computes_what_the_trainer_does() {
        let (mut rng, shape) =
            (Rng::with_seed(1983), Shape::new(128, 8).unwrap().with_motifs(true));
        let wild = Network::quantise(shape, &wild_weights(shape, &mut rng));
        for network in [&wild, &*Network::built_in()] {
            let weights = Grid::from_rows(network.width(), &network.dequantise());
            assert!(Network::quantise(network.shape(), &weights.to_rows()) == *network);
            for position in random_game(&mut rng) {
                let mut pass = Pass::default();
                pass.forward(network.shape(), &weights, &[Example::new(&position, 0.0)]);
                let units = pass.outputs[0] * UNITS_PER_OUTPUT;
                // The weights are rounded already, so only the division at the end differs.
                assert!((units - network.output(&position) as f32).abs() < 1.1, "{position:?}");
            }
        }
    }
}
