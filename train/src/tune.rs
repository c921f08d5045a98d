//! `reedswitch-train tune`: logistic regression of the evaluation's weights.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::value_parser;
use rayon::prelude::*;
use reedswitch_base::{FileKind, Output};
use reedswitch_engine::tuning::{self, Features};

use crate::adam::{Adam, cosine_decay};
use crate::games::{self, Record};
use crate::progress::Progress;

/// The value that multiplies the odds of the expected score by e. It fixes the evaluation's units.
const SCALE: f32 = 200.0;
const BATCH: usize = 8192;
const LEARNING_RATE: f32 = 1.5;
/// One game in this many is held out, to show overfitting.
const VALIDATE_EVERY: usize = 20;
const WEIGHTS: FileKind = FileKind::new("a table of weights", |start| {
    start.starts_with(b"//! Written by `reedswitch-train tune`")
});

/// Fits the hand-written evaluation to self-play games, starting from the built-in weights
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  reedswitch-train tune games.rsg --out engine/src/eval/weights.rs"
)]
pub(crate) struct Args {
    /// Files written by `selfplay`
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The Rust source file to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// Replaces it even if it is an input, or a file of another kind
    #[arg(long)]
    force: bool,
    /// Passes over the positions
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// The share of the game's result in each target, in percent; the rest is the search's value
    #[arg(long, value_name = "PERCENT", default_value_t = 30, value_parser = value_parser!(u8).range(..=100))]
    result_weight: u8,
    /// How hard weights are pulled to plain material; it holds those of rare features still
    #[arg(long, value_name = "PULL", default_value_t = 0.05)]
    prior: f32,
}

struct Example {
    features: Features,
    /// White's expected score.
    target: f32,
}

fn expected_score(value: f32) -> f32 {
    1.0 / (1.0 + (-value / SCALE).exp())
}

impl Example {
    /// The prediction's error, and the slope of its square by the two sums of weights.
    fn error(&self, weights: &[[f32; 2]]) -> (f32, [f32; 2]) {
        let Features { counts, phase, winnability } = &self.features;
        let mut sums = [0.0; 2];
        for &(index, count) in counts {
            let weight = weights[usize::from(index)];
            sums = [0, 1].map(|half| sums[half] + weight[half] * f32::from(count));
        }
        let blend = sums[0] * phase + sums[1] * (1.0 - phase);
        let share = winnability[usize::from(blend <= 0.0)];
        let predicted = expected_score(blend * share);
        let error = predicted - self.target;
        let slope = 2.0 * error * predicted * (1.0 - predicted) * share / SCALE;
        (error, [slope * phase, slope * (1.0 - phase)])
    }
}

fn examples<'a>(
    records: impl ParallelIterator<Item = &'a Record>,
    result_weight: f32,
) -> Vec<Example> {
    let example = |sample: games::Sample| {
        let target = result_weight * sample.result
            + (1.0 - result_weight) * expected_score(sample.value as f32);
        Features::of(&sample.position).map(|features| Example { features, target })
    };
    records.flat_map_iter(|record| record.quiet_samples().filter_map(example)).collect()
}

fn loss(examples: &[Example], weights: &[[f32; 2]]) -> f64 {
    let squared_error = |example: &Example| f64::from(example.error(weights).0).powi(2);
    examples.par_iter().map(squared_error).sum::<f64>() / examples.len().max(1) as f64
}

/// The slope of the summed squared errors by each weight.
fn gradient(examples: &[Example], weights: &[[f32; 2]]) -> Vec<[f32; 2]> {
    let zero = || vec![[0.0; 2]; weights.len()];
    let of_chunk = |chunk: &[Example]| {
        let mut gradient = zero();
        for example in chunk {
            let slopes = example.error(weights).1;
            for &(index, count) in &example.features.counts {
                let sum = &mut gradient[usize::from(index)];
                *sum = [0, 1].map(|half| sum[half] + slopes[half] * f32::from(count));
            }
        }
        gradient
    };
    examples.par_chunks(BATCH / 8).map(of_chunk).reduce(zero, |mut total, part| {
        total
            .as_flattened_mut()
            .iter_mut()
            .zip(part.as_flattened())
            .for_each(|(sum, slope)| *sum += slope);
        total
    })
}

pub(crate) fn run(args: &Args) -> Result<String> {
    let out = Output::guarded(&args.out, WEIGHTS, &args.games, args.force)?;
    let records = games::read(&args.games)?;
    let split = |held_out: bool| {
        let chosen = records
            .par_iter()
            .enumerate()
            .filter(|(index, _)| (index % VALIDATE_EVERY == 0) == held_out);
        examples(chosen.map(|(_, record)| record), f32::from(args.result_weight) / 100.0)
    };
    let (mut training, validation) = (split(false), split(true));
    ensure!(!training.is_empty(), "there are too few games to tune on");
    fastrand::Rng::with_seed(0).shuffle(&mut training);
    // Copied in their new order, the examples are read from memory in sequence.
    let training: Vec<Example> = training
        .iter()
        .map(|example| Example { features: example.features.clone(), ..*example })
        .collect();

    let (mut weights, priors) = (tuning::weights(), tuning::priors());
    let loss_before = loss(&validation, &weights);
    let mut adam = Adam::new(2 * weights.len());
    let progress = Progress::new("epochs", 0, Some(args.epochs.into()));
    for epoch in 0..args.epochs {
        let rate = LEARNING_RATE * cosine_decay(epoch as f32 / args.epochs as f32);
        for batch in training.chunks(BATCH) {
            let mut gradient = gradient(batch, &weights).into_flattened();
            let pull = args.prior / SCALE * batch.len() as f32 / training.len() as f32;
            for ((slope, weight), prior) in
                gradient.iter_mut().zip(weights.as_flattened()).zip(priors.as_flattened())
            {
                *slope += pull * (weight - prior);
            }
            adam.step(weights.as_flattened_mut(), &gradient, rate);
        }
        progress.advance(1, format!("validation loss {:.6}", loss(&validation, &weights)));
    }

    out.replace(|file| file.write_all(tuning::source(&weights).as_bytes()))?;
    Ok(format!(
        "{} positions, training loss {:.6}, validation loss {loss_before:.6} before and {:.6} after",
        training.len(),
        loss(&training, &weights),
        loss(&validation, &weights),
    ))
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    let features = Features { counts: vec![(0, 2), (1, -1)], phase: 0.25, winnability: [0.5, 1.0] };
    let examples = [Example { features, target: 0.9 }];
    let weights = [[80.0, 120.0], [30.0, -10.0]];
    for (index, slope) in gradient(&examples, &weights).into_flattened().into_iter().enumerate() {
        let shifted = |by: f32| {
            let mut weights = weights;
            weights.as_flattened_mut()[index] += by;
            loss(&examples, &weights)
        };
        let measured = (shifted(1.0) - shifted(-1.0)) / 2.0;
        assert!((f64::from(slope) / measured - 1.0).abs() < 0.01, "{slope} for {measured}");
    }
}
