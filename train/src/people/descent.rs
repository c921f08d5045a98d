//! Fitting the model by gradient descent on its surprise at the move that was played.

use fastrand::Rng;
use reedswitch_base::cpu::Isa;
use reedswitch_base::dispatch;
use reedswitch_engine::people::{Activity, Model, NARROW, Row, WIDE, Weights, softmax};

use super::examples::{Example, Examples};
use crate::adam::{Adam, cosine_decay};
use crate::progress::Progress;

const BATCH: usize = 512;
/// The first learning rates of the rows, the head and the openings.
const RATES: [f32; 3] = [0.004, 0.004, 0.02];
/// Each step shrinks the weights by this times the rate, since the games are few.
const WEIGHT_DECAY: f32 = 0.1;
/// A move whose error is smaller than this is learnt from only now and then, as if it were this
/// large. That is the same on average, and most moves' errors are tiny.
const SMALL_ERROR: f32 = 0.04;

struct Learner {
    model: Model,
    gradient: Weights,
    /// The second layer's weights, a row for each of its units.
    transposed: [Row; NARROW],
    activities: Vec<Activity>,
    chances: Vec<f32>,
    rng: Rng,
}

pub(super) fn fit(examples: &Examples, epochs: u16) -> Model {
    let mut learner = Learner::new(examples);
    let mut optimisers = learner.gradient.parts().map(|part| Adam::new(part.len()));
    let mut order: Vec<&Example> = examples.training.iter().collect();
    let batches = order.len().div_ceil(BATCH) * usize::from(epochs);
    let progress = Progress::new("batches", 0, Some(batches as u64));
    for epoch in 1..=epochs {
        learner.rng.shuffle(&mut order);
        let mut surprise = 0.0;
        for batch in order.chunks(BATCH) {
            let pace = cosine_decay(optimisers[0].steps as f32 / batches as f32);
            surprise += f64::from(dispatch!(|isa| learner.study(isa, batch)));
            let parts = learner.model.weights.parts().into_iter().zip(learner.gradient.parts());
            for (((weights, gradient), adam), rate) in parts.zip(&mut optimisers).zip(RATES) {
                adam.step(weights, gradient, rate * pace);
                for weight in weights {
                    *weight *= 1.0 - WEIGHT_DECAY * rate * pace;
                }
                gradient.fill(0.0);
            }
            progress.advance(1, format!("epoch {epoch}"));
        }
        log::info!("epoch {epoch}: surprise {:.3}", surprise / order.len() as f64);
    }
    learner.model
}

impl Learner {
    fn new(examples: &Examples) -> Self {
        let gradient = Weights::new(examples.training[0].scene.inputs, examples.openings.len());
        let (mut weights, mut rng) = (gradient.clone(), Rng::with_seed(1983));
        let mut scatter = |weights: &mut [f32], reach: f32| {
            weights.fill_with(|| reach * (2.0 * rng.f32() - 1.0));
        };
        scatter(weights.parts()[0], 0.03);
        scatter(weights.head.hidden.as_flattened_mut(), 0.25);
        scatter(&mut weights.head.output, 0.3);
        Self {
            model: Model { weights, openings: examples.openings.clone(), care: [0.0; 3] },
            gradient,
            transposed: [Row([0.0; WIDE]); NARROW],
            activities: Vec::new(),
            chances: Vec::new(),
            rng,
        }
    }

    /// Adds a batch to the gradient, and returns its total surprise.
    fn study<I: Isa>(&mut self, isa: I, batch: &[&Example]) -> f32 {
        let hidden = &self.model.weights.head.hidden;
        self.transposed = std::array::from_fn(|unit| Row(hidden.map(|weights| weights[unit])));
        let study = |example: &&Example| {
            isa.run(
                #[inline(always)]
                || self.study_one(example),
            )
        };
        batch.iter().map(study).sum()
    }

    #[inline(always)]
    fn study_one(&mut self, example: &Example) -> f32 {
        let (scene, standing) = (&example.scene, Model::standing(example.elo));
        self.model.activate(scene, standing, &mut self.activities);
        self.chances.clear();
        self.chances.extend(self.activities.iter().map(|it| it.appeal));
        softmax(&mut self.chances);

        let mut shared = Row([0.0; WIDE]);
        for index in 0..self.chances.len() {
            let error = self.chances[index] - f32::from(index == example.played);
            if error.abs() <= SMALL_ERROR * self.rng.f32() {
                continue;
            }
            let error = error.abs().max(SMALL_ERROR).copysign(error);
            let slopes = self.propagate(index, error, standing);
            shared.add(&slopes, 1.0);
            for &input in scene.own(index) {
                self.gradient.rows[usize::from(input)].add(&slopes, 1.0);
            }
        }
        for &input in &scene.shared {
            self.gradient.rows[usize::from(input)].add(&shared, 1.0);
        }
        self.gradient.head.by_rating.add(&shared, standing);
        -self.chances[example.played].max(f32::MIN_POSITIVE).ln()
    }

    /// Takes one move's error back through the head, and returns the first layer's slopes.
    #[inline(always)]
    fn propagate(&mut self, index: usize, error: f32, standing: f32) -> Row {
        let Activity { wide, narrow, opening, .. } = &self.activities[index];
        if let Some(opening) = *opening {
            self.gradient.openings[opening][0] += error;
            self.gradient.openings[opening][1] += error * standing;
        }
        let (head, gradient) = (&*self.model.weights.head, &mut *self.gradient.head);
        let mut narrow_slopes = [0.0; NARROW];
        for unit in 0..NARROW {
            let slope = error * (head.output[unit] + head.output_by_rating[unit] * standing);
            narrow_slopes[unit] = if narrow[unit] > 0.0 { slope } else { 0.0 };
            gradient.output[unit] += error * narrow[unit];
            gradient.output_by_rating[unit] += error * standing * narrow[unit];
            gradient.biases[unit] += narrow_slopes[unit];
        }
        for (gradient, &input) in gradient.hidden.iter_mut().zip(&wide.0) {
            for unit in 0..NARROW {
                gradient[unit] += narrow_slopes[unit] * input;
            }
        }
        let mut slopes = Row([0.0; WIDE]);
        for (weights, &slope) in self.transposed.iter().zip(&narrow_slopes) {
            slopes.add(weights, slope);
        }
        for (slope, &activity) in slopes.0.iter_mut().zip(&wide.0) {
            *slope = if activity > 0.0 { *slope } else { 0.0 };
        }
        slopes
    }
}
