//! The network in floating point: its output, and the slope of its loss by each weight.

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use reedswitch_chess::cpu::Isa;
use reedswitch_chess::dispatch;
use reedswitch_engine::network::{
    BUCKETS, INPUT_WEIGHT_LIMIT, MAX_WIDTH, Network, OUTPUT_WEIGHT_LIMIT, WIDTH_STEP, bucket,
};

use super::example::{Example, MOST_MEN, expected_score};

const MAX_TILES: usize = MAX_WIDTH / WIDTH_STEP;
const FIRST_WEIGHTS: f32 = 0.08;
/// A neuron that starts inside the clipping range has a slope to learn from.
const FIRST_BIAS: f32 = 0.2;

/// As many weights as the registers hold. Loops over one have a fixed length, so they vectorise.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Tile([f32; WIDTH_STEP]);

impl Tile {
    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for lane in 0..WIDTH_STEP {
            self.0[lane] += other.0[lane];
        }
    }

    /// Folds in halves, since the compiler may not reorder a sum of floats.
    #[inline(always)]
    fn sum(self) -> f32 {
        let quarter: [f32; 16] = std::array::from_fn(|lane| {
            (self.0[lane] + self.0[lane + 16]) + (self.0[lane + 32] + self.0[lane + 48])
        });
        let few: [f32; 4] = std::array::from_fn(|lane| {
            (quarter[lane] + quarter[lane + 4]) + (quarter[lane + 8] + quarter[lane + 12])
        });
        few.iter().sum()
    }
}

/// Weights, or their slopes, laid out as `Network::from_floats` takes them.
#[derive(Clone)]
pub(super) struct Model {
    /// The tiles in a row.
    tiles: usize,
    /// The rows, and one more tile that starts with the output biases.
    weights: Vec<Tile>,
}

/// What the forward pass leaves for the backward one.
struct Pass {
    men: usize,
    rows: [[usize; MOST_MEN]; 2],
    clipped: [[Tile; MAX_TILES]; 2],
}

impl Pass {
    fn new() -> Self {
        Self { men: 0, rows: [[0; _]; _], clipped: Zeroable::zeroed() }
    }
}

impl Model {
    pub(super) fn zeroed(width: usize) -> Self {
        let tiles = width / WIDTH_STEP;
        Self { tiles, weights: vec![Tile::zeroed(); Network::ROWS * tiles + 1] }
    }

    pub(super) fn random(width: usize, rng: &mut Rng) -> Self {
        let mut model = Self::zeroed(width);
        model.floats_mut().fill_with(|| FIRST_WEIGHTS * (2.0 * rng.f32() - 1.0));
        model.floats_mut()[Network::BIAS_ROW * width..][..width].fill(FIRST_BIAS);
        model
    }

    pub(super) fn of(network: &Network) -> Self {
        let mut model = Self::zeroed(network.width());
        model.floats_mut().copy_from_slice(&network.to_floats());
        model
    }

    pub(super) fn width(&self) -> usize {
        self.tiles * WIDTH_STEP
    }

    pub(super) fn floats(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.weights)[..Network::ROWS * self.width() + BUCKETS]
    }

    pub(super) fn floats_mut(&mut self) -> &mut [f32] {
        let len = self.floats().len();
        &mut bytemuck::cast_slice_mut(&mut self.weights)[..len]
    }

    /// Shrinks every weight by a factor, and keeps it where quantising will not change it.
    #[inline(always)]
    pub(super) fn restrain(&mut self, factor: f32) {
        let width = self.width();
        let rows = &mut self.floats_mut()[..Network::ROWS * width];
        let (inputs, outputs) = rows.split_at_mut(Network::OUTPUT_ROW * width);
        for (weights, limit) in [(inputs, INPUT_WEIGHT_LIMIT), (outputs, OUTPUT_WEIGHT_LIMIT)] {
            for weight in weights {
                *weight = (*weight * factor).clamp(-limit, limit);
            }
        }
    }

    /// Adds another model's numbers to its own, and leaves the other at zero.
    #[inline(always)]
    pub(super) fn absorb(&mut self, other: &mut Self) {
        for (ours, theirs) in self.weights.iter_mut().zip(&mut other.weights) {
            ours.add(&std::mem::replace(theirs, Tile::zeroed()));
        }
    }

    /// The sum of the squared errors. With `slopes`, adds that sum's slope by each weight to it.
    pub(super) fn loss(&self, examples: &[Example], slopes: Option<&mut Self>) -> f64 {
        dispatch!(|isa| isa.run(
            #[inline(always)]
            || self.run_through(examples, slopes)
        ))
    }

    #[inline(always)]
    fn run_through(&self, examples: &[Example], mut slopes: Option<&mut Self>) -> f64 {
        let (mut pass, mut loss) = (Pass::new(), 0.0);
        for example in examples {
            let score = expected_score(self.forward(example, &mut pass));
            let error = score - example.target;
            loss += f64::from(error * error);
            if let Some(slopes) = &mut slopes {
                self.backward(&pass, 2.0 * error * score * (1.0 - score), slopes);
            }
        }
        loss
    }

    #[inline(always)]
    fn at(&self, row: usize, tile: usize) -> usize {
        row * self.tiles + tile
    }

    #[inline(always)]
    fn forward(&self, example: &Example, pass: &mut Pass) -> f32 {
        pass.men = example.rows(&mut pass.rows);
        let (bucket, mut output) = (bucket(pass.men), Tile::zeroed());
        for tile in 0..self.tiles {
            // Both sides at once, so that neither's additions wait for each other.
            let mut sums = [self.weights[self.at(Network::BIAS_ROW, tile)]; 2];
            for (&ours, &theirs) in pass.rows[0][..pass.men].iter().zip(&pass.rows[1]) {
                sums[0].add(&self.weights[self.at(ours, tile)]);
                sums[1].add(&self.weights[self.at(theirs, tile)]);
            }
            for (side, sum) in sums.iter().enumerate() {
                let weights = &self.weights[self.at(Network::OUTPUT_ROW + 2 * bucket + side, tile)];
                let mut clipped = *sum;
                for lane in 0..WIDTH_STEP {
                    clipped.0[lane] = sum.0[lane].clamp(0.0, 1.0);
                    output.0[lane] += clipped.0[lane] * clipped.0[lane] * weights.0[lane];
                }
                pass.clipped[side][tile] = clipped;
            }
        }
        output.sum() + self.weights[self.at(Network::ROWS, 0)].0[bucket]
    }

    #[inline(always)]
    fn backward(&self, pass: &Pass, by_output: f32, slopes: &mut Self) {
        let (bucket, slopes) = (bucket(pass.men), &mut slopes.weights[..]);
        slopes[self.at(Network::ROWS, 0)].0[bucket] += by_output;
        for side in 0..2 {
            for tile in 0..self.tiles {
                let outputs = self.at(Network::OUTPUT_ROW + 2 * bucket + side, tile);
                let (clipped, weights) = (pass.clipped[side][tile], self.weights[outputs]);
                let (mut by_weight, mut by_sum) = (Tile::zeroed(), Tile::zeroed());
                for lane in 0..WIDTH_STEP {
                    let scaled = by_output * clipped.0[lane];
                    by_weight.0[lane] = scaled * clipped.0[lane];
                    by_sum.0[lane] =
                        if clipped.0[lane] < 1.0 { 2.0 * scaled * weights.0[lane] } else { 0.0 };
                }
                slopes[outputs].add(&by_weight);
                slopes[self.at(Network::BIAS_ROW, tile)].add(&by_sum);
                for &row in &pass.rows[side][..pass.men] {
                    slopes[self.at(row, tile)].add(&by_sum);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use reedswitch_chess::Position;
    use reedswitch_engine::network::UNITS_PER_OUTPUT;

    use super::*;

    fn random_game(rng: &mut Rng) -> Vec<Position> {
        let step = |at: &Position| rng.choice(at.legal_moves().to_vec()).map(|mv| at.play(mv));
        std::iter::successors(Some(Position::default()), step).take(300).collect()
    }

    #[test]
    fn the_slopes_are_those_that_small_steps_measure() {
        const STEP: f32 = 0.004;
        let mut rng = Rng::with_seed(1983);
        let mut model = Model::random(128, &mut rng);
        // Large enough that some sums are clipped at each end.
        model.restrain(2.5);
        let examples: Vec<Example> =
            random_game(&mut rng).iter().step_by(7).map(|at| Example::new(at, 0.9)).collect();
        let mut slopes = Model::zeroed(128);
        model.loss(&examples, Some(&mut slopes));

        let ends = [0, Network::BIAS_ROW, Network::OUTPUT_ROW, Network::ROWS].map(|row| row * 128);
        for part in [&ends[..], &[slopes.floats().len()]].concat().windows(2) {
            let (mut squared_error, mut squared_slope) = (0.0, 0.0);
            for _ in 0..400 {
                let index = rng.usize(part[0]..part[1]);
                let [above, below, _] = [STEP, -2.0 * STEP, STEP].map(|step| {
                    model.floats_mut()[index] += step;
                    model.loss(&examples, None)
                });
                let measured = (above - below) / f64::from(2.0 * STEP);
                squared_error += (measured - f64::from(slopes.floats()[index])).powi(2);
                squared_slope += measured.powi(2);
            }
            assert!(squared_error < 0.002 * squared_slope, "{squared_error} {squared_slope}");
        }
    }

    #[test]
    fn the_engine_computes_what_the_trainer_does() {
        let mut rng = Rng::with_seed(1983);
        let (built_in, random) = (Model::of(&Network::built_in()), Model::random(128, &mut rng));
        // The built-in weights are rounded already, so only the division at the end differs.
        for (model, tolerance) in [(built_in, 1.1), (random, 5.0)] {
            let network = Network::from_floats(model.floats());
            for position in random_game(&mut rng) {
                let output = model.forward(&Example::new(&position, 0.0), &mut Pass::new());
                let difference = output * UNITS_PER_OUTPUT - network.output(&position) as f32;
                assert!(difference.abs() < tolerance, "{position:?}: {difference}");
            }
        }
    }
}
