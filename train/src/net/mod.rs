//! `reedswitch-train net`: training a network on the processor.

mod args;
mod checkpoint;
mod descent;
mod example;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzzing;
mod model;
mod plot;
mod start;
mod supply;

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use reedswitch_base::{FileKind, Output};
use reedswitch_engine::network::{Network, Shape};

pub(crate) use self::args::{Args, Growth, fraction};
use self::checkpoint::Checkpoint;
use self::descent::Descent;
use self::example::{Example, Labelling};
use self::supply::{Supply, Teacher};
use crate::adam::cosine_decay;
use crate::games;
use crate::progress::Progress;

const BATCH: usize = 4096;
/// The share of a run over which the rate rises, while Adam's means are still poor.
const WARM_UP: f32 = 0.02;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(20);
/// The word that stands for the network in the binary, in place of a file.
pub(crate) const BUILT_IN: &str = "built-in";

const NETWORK: FileKind = FileKind::new("a network", |start| start.starts_with(b"RSNNUE\0"));

/// How a run ended. The losses are mean squared errors.
pub(crate) struct Summary {
    positions: usize,
    training_loss: f32,
    pub(crate) validation_loss: f64,
    pub(crate) teachers_loss: f64,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{} positions; loss {:.6} in training and {:.6} in validation, where the teacher has {:.6}",
            self.positions, self.training_loss, self.validation_loss, self.teachers_loss
        )
    }
}

pub(crate) fn open_network(path: &Path) -> Result<Arc<Network>> {
    if path == BUILT_IN {
        return Ok(Network::built_in());
    }
    Network::open(path).map(Arc::new).with_context(|| format!("cannot read {}", path.display()))
}

pub(crate) fn run(args: &Args) -> Result<Summary> {
    crate::pool(args.threads)?.install(|| train(args))
}

fn train(args: &Args) -> Result<Summary> {
    let [plot_path, checkpoint_path] =
        ["svg", "checkpoint"].map(|end| args.out.with_added_extension(end));
    let inputs = || args.games.iter().chain(&args.start).chain(&args.teacher);
    let guarded = |path, kind| Output::guarded(path, kind, inputs(), args.force);
    let (out, plot_out) = (guarded(&args.out, NETWORK)?, guarded(&plot_path, plot::KIND)?);
    // One of another kind is refused when it is read.
    let checkpoint_out = Output::new(&checkpoint_path)?;
    let mut state = resume(args, first_state(args)?, &checkpoint_path)
        .with_context(|| format!("cannot resume from {}", checkpoint_path.display()))?;
    let mut supply = supply(args)?;

    let mut examples = vec![supply.searched[0]; usize::from(args.batches) * BATCH];
    let free = (args.free * examples.len() as f32) as usize;
    let rounds = args.passes.map_or(args.rounds as usize, |passes| {
        let searched = if free < examples.len() { examples.len() - free } else { free };
        (passes * supply.searched.len() as f32 / searched as f32).ceil() as usize
    });
    let mut descent = Descent::new(&state);
    let progress = Progress::new("rounds", state.losses.len() as u64, Some(rounds as u64));
    let mut last_saved: Option<Instant> = None;
    while state.losses.len() < rounds {
        supply.fill(&mut examples, free, state.losses.len() as u64, args.seed);
        let mut loss = 0.0;
        for batch in examples.chunks(BATCH) {
            let done = (descent.steps() as f32 + 0.5) / (rounds as f32 * f32::from(args.batches));
            loss += descent.learn(batch, args.rate * schedule(done, args.cool), args.decay);
        }
        let held_out = mean_loss(&mut descent, &supply.validation);
        state.losses.push([(loss / examples.len() as f64) as f32, held_out as f32]);
        progress.advance(1, format!("validation loss {held_out:.6}"));
        let is_due = last_saved.is_none_or(|saved| saved.elapsed() >= CHECKPOINT_INTERVAL);
        if is_due || state.losses.len() == rounds {
            descent.save(&mut state);
            checkpoint_out.replace(|file| file.write_all(&state.to_bytes()))?;
            let picture = plot::svg(&state.losses)?;
            plot_out.replace(|file| file.write_all(picture.as_bytes()))?;
            last_saved = Some(Instant::now());
        }
    }
    let network = Network::quantise(state.shape, &state.weights);
    out.replace(|file| file.write_all(&network.to_bytes()))?;
    std::fs::remove_file(&checkpoint_path)?;
    state.weights = network.dequantise();
    Ok(Summary {
        positions: supply.searched.len(),
        training_loss: state.losses[state.losses.len() - 1][0],
        validation_loss: mean_loss(&mut Descent::new(&state), &supply.validation),
        teachers_loss: supply.teachers_loss,
    })
}

/// The share of the highest rate when a share of the run is `done`: warm-up, stable, decay.
fn schedule(done: f32, cool: f32) -> f32 {
    let cooled = if done > 1.0 - cool { (1.0 - (1.0 - done) / cool).min(1.0) } else { 0.0 };
    (done / WARM_UP).min(1.0) * cosine_decay(cooled)
}

impl Growth {
    /// The shape that a network grows into.
    pub(crate) fn of(self, start: Shape) -> Result<Shape> {
        let (width, buckets) = (start.width(), start.king_buckets());
        let shape = Shape::new(self.width.unwrap_or(width), self.king_buckets.unwrap_or(buckets));
        shape
            .map(|shape| shape.with_motifs(self.motifs || start.has_motifs()))
            .filter(|shape| shape.width() >= width && shape.king_buckets() >= buckets)
            .with_context(|| {
                format!(
                    "a network of width {width} and {buckets} king buckets cannot shrink; \
                 train a smaller one with it as --teacher"
                )
            })
    }
}

fn first_state(args: &Args) -> Result<Checkpoint> {
    let mut rng = Rng::with_seed(args.seed);
    let (shape, weights) = if let Some(path) = &args.start {
        let network = open_network(path)?;
        let shape = args.growth.of(network.shape())?;
        (shape, start::grown(&network, shape, &mut rng))
    } else {
        let Growth { width, king_buckets, motifs } = args.growth;
        let shape = Shape::new(width.unwrap_or(args::USUAL_WIDTH), king_buckets.unwrap_or(1));
        let shape = shape.context("no network has this shape")?.with_motifs(motifs);
        (shape, start::random(shape, &mut rng))
    };
    Ok(Checkpoint::new(args.recipe(), shape, weights))
}

fn resume(args: &Args, first: Checkpoint, path: &Path) -> Result<Checkpoint> {
    let Some(saved) = Checkpoint::open(path)? else { return Ok(first) };
    // The built-in network may have had another shape when the run began.
    let is_shaped_by_start =
        args.start.is_some() && args.growth.width.or(args.growth.king_buckets).is_none();
    let shape = first.shape.with_motifs(saved.shape.has_motifs());
    ensure!(
        saved.recipe == first.recipe && (saved.shape == shape || is_shaped_by_start),
        "it belongs to a run with other arguments; delete it to start afresh"
    );
    Ok(saved)
}

fn supply(args: &Args) -> Result<Supply> {
    let teacher = args.teacher.as_deref().map(open_network).transpose()?;
    let supply = Supply::new(
        games::read(&args.games)?,
        Labelling { result_weight: args.result_weight, hindsight: args.hindsight },
        teacher.map_or(Teacher::HandWritten, Teacher::Network),
    );
    let has_enough = !supply.searched.is_empty() && !supply.validation.is_empty();
    ensure!(has_enough, "there are too few games to hold some out for validation");
    Ok(supply)
}

fn mean_loss(descent: &mut Descent, examples: &[Example]) -> f64 {
    examples.chunks(BATCH).map(|batch| descent.loss(batch)).sum::<f64>() / examples.len() as f64
}
