//! `reedswitch-train net`: training a network on the processor.

mod checkpoint;
mod example;
mod model;
mod plot;
mod supply;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use fastrand::Rng;
use rayon::prelude::*;
use reedswitch_book::Output;
use reedswitch_chess::cpu::Isa;
use reedswitch_chess::dispatch;
use reedswitch_engine::network::{MAX_WIDTH, Network, WIDTH_STEP};

use self::checkpoint::Checkpoint;
use self::example::{Example, Labelling};
use self::model::Model;
use self::supply::{Supply, Teacher};
use crate::adam::cosine_decay;
use crate::games;
use crate::progress::Progress;

const BATCH: usize = 4096;
/// The share of a run over which the rate rises, while Adam's means are still poor.
const WARM_UP: f32 = 0.02;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(20);

/// Trains a network on self-play games
///
/// Beside the network it writes FILE.svg, a plot of the loss, and until it is done FILE.checkpoint,
/// from which the same command goes on after being stopped or killed.
#[derive(clap::Args, Debug)]
#[command(
    after_help = "Example:\n  reedswitch-train net games.rsg --start built-in --out next.rsnn"
)]
pub(crate) struct Args {
    /// Files written by `selfplay` or `import`
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The network file to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The network to go on from, or `built-in` [default: random weights]
    #[arg(long, value_name = "FILE", conflicts_with = "width")]
    start: Option<PathBuf>,
    /// The neurons for each side, a multiple of 64
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = width)]
    width: usize,
    /// The rounds to train for; the validation loss is taken after each
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// The batches of 4,096 examples in a round
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = value_parser!(u16).range(1..=4096))]
    batches: u16,
    /// The highest learning rate; it falls to zero by the end
    #[arg(long, default_value_t = 0.001, value_parser = fraction)]
    rate: f32,
    /// How strongly weights are pulled to zero, as a share of the rate
    #[arg(long, value_name = "SHARE", default_value_t = 0.01, value_parser = fraction)]
    decay: f32,
    /// The share of the game's result in each target
    #[arg(long, value_name = "SHARE", default_value_t = 0.05, value_parser = fraction)]
    result_weight: f32,
    /// What each later value of the game weighs in a target, as a share of the one before
    #[arg(long, value_name = "SHARE", default_value_t = 0.3, value_parser = fraction)]
    hindsight: f32,
    /// The share of examples that are free: random positions, labelled by the teacher at a glance
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = fraction)]
    free: f32,
    /// The network that labels them, or `built-in` [default: the hand-written evaluation]
    #[arg(long, value_name = "FILE")]
    teacher: Option<PathBuf>,
    /// Threads to share each batch between
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=64))]
    threads: u16,
    /// Decides the first weights and the order of the examples
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn width(text: &str) -> Result<usize, String> {
    let fits = |width: &usize| (1..=MAX_WIDTH).contains(width) && width.is_multiple_of(WIDTH_STEP);
    text.parse().ok().filter(fits).ok_or(format!("a multiple of {WIDTH_STEP} up to {MAX_WIDTH}"))
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("a number from 0 to 1")
}

fn open_network(path: &Path) -> Result<Arc<Network>> {
    if path == "built-in" {
        return Ok(Network::built_in());
    }
    Network::open(path).map(Arc::new).with_context(|| format!("cannot read {}", path.display()))
}

pub(crate) fn run(args: &Args) -> Result<String> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(args.threads.into())
        .build()?
        .install(|| train(args))
}

fn train(args: &Args) -> Result<String> {
    let [plot_path, checkpoint_path] =
        ["svg", "checkpoint"].map(|end| args.out.with_added_extension(end));
    let (out, plot_out, checkpoint_out) =
        (Output::new(&args.out)?, Output::new(&plot_path)?, Output::new(&checkpoint_path)?);
    ensure!(!args.games.iter().any(|games| out.is_at(games)), "--out names a file of games");
    let model = match &args.start {
        Some(path) => Model::of(&*open_network(path)?),
        None => Model::random(args.width, &mut Rng::with_seed(args.seed)),
    };
    let mut state = Checkpoint::new(&args.recipe(), model);
    state
        .resume(&checkpoint_path)
        .with_context(|| format!("cannot resume from {}", checkpoint_path.display()))?;
    let supply = args.supply()?;

    let mut examples = vec![supply.searched[0]; usize::from(args.batches) * BATCH];
    let free = (args.free * examples.len() as f32) as usize;
    let mut slopes = vec![Model::zeroed(state.model.width()); args.threads.into()];
    let progress = Progress::new("rounds", state.losses.len() as u64, Some(args.rounds.into()));
    let mut last_saved: Option<Instant> = None;
    while state.losses.len() < args.rounds as usize {
        supply.fill(&mut examples, free, state.losses.len() as u64, args.seed);
        let loss: f64 =
            examples.chunks(BATCH).map(|batch| step(args, &mut state, batch, &mut slopes)).sum();
        let held_out = mean_loss(&state.model, &supply.validation);
        state.losses.push([(loss / examples.len() as f64) as f32, held_out as f32]);
        progress.advance(1, format!("validation loss {held_out:.6}"));
        let is_due = last_saved.is_none_or(|saved| saved.elapsed() >= CHECKPOINT_INTERVAL);
        if is_due || state.losses.len() == args.rounds as usize {
            checkpoint_out.replace(|file| file.write_all(&state.to_bytes()))?;
            let picture = plot::svg(&state.losses)?;
            plot_out.replace(|file| file.write_all(picture.as_bytes()))?;
            last_saved = Some(Instant::now());
        }
    }
    let network = Network::from_floats(state.model.floats());
    out.replace(|file| file.write_all(&network.to_bytes()))?;
    std::fs::remove_file(&checkpoint_path)?;
    Ok(format!(
        "{} positions; loss {:.6} in training and {:.6} in validation, where the teacher has {:.6}",
        supply.searched.len(),
        state.losses[state.losses.len() - 1][0],
        mean_loss(&Model::of(&network), &supply.validation),
        supply.teachers_loss,
    ))
}

impl Args {
    /// All that a checkpoint must share with the run that takes it up.
    fn recipe(&self) -> String {
        let shares = [self.rate, self.decay, self.result_weight, self.hindsight, self.free];
        let files = (&self.games, &self.start, &self.teacher);
        format!("{files:?} {shares:?} {} {} {}", self.rounds, self.batches, self.seed)
    }

    fn supply(&self) -> Result<Supply> {
        let teacher = self.teacher.as_deref().map(open_network).transpose()?;
        let supply = Supply::new(
            games::read(&self.games)?,
            Labelling { result_weight: self.result_weight, hindsight: self.hindsight },
            teacher.map_or(Teacher::HandWritten, Teacher::Network),
        );
        let has_enough = !supply.searched.is_empty() && !supply.validation.is_empty();
        ensure!(has_enough, "there are too few games to hold some out for validation");
        Ok(supply)
    }
}

/// Learns from one batch, with a buffer of slopes for each thread, and returns its loss.
fn step(args: &Args, state: &mut Checkpoint, batch: &[Example], slopes: &mut [Model]) -> f64 {
    let parts = batch.par_chunks(batch.len().div_ceil(slopes.len()));
    let loss =
        parts.zip(&mut *slopes).map(|(part, slopes)| state.model.loss(part, Some(slopes))).sum();
    let done = (state.adam.steps as f32 + 0.5) / (args.rounds as f32 * f32::from(args.batches));
    let rate = args.rate * cosine_decay(done) * (done / WARM_UP).min(1.0);
    let (total, others) = slopes.split_at_mut(1);
    dispatch!(|isa| isa.run(
        #[inline(always)]
        || {
            for other in others.iter_mut() {
                total[0].absorb(other);
            }
            state.adam.step(state.model.floats_mut(), total[0].floats(), rate);
            state.model.restrain(1.0 - rate * args.decay);
            total[0].floats_mut().fill(0.0);
        }
    ));
    loss
}

fn mean_loss(model: &Model, examples: &[Example]) -> f64 {
    let total: f64 = examples.par_chunks(BATCH).map(|part| model.loss(part, None)).sum();
    total / examples.len() as f64
}
