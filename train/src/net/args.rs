//! The arguments of `reedswitch-train net`.

use std::path::PathBuf;

use clap::value_parser;
use reedswitch_engine::network::{MAX_WIDTH, Shape, WIDTH_STEP};

/// The width of a network from random weights.
pub(super) const USUAL_WIDTH: usize = 256;

/// Trains a network on self-play games
///
/// Beside the network it writes FILE.svg, a plot of the loss, and until it is done FILE.checkpoint,
/// from which the same command goes on after being stopped or killed.
#[derive(clap::Args, Clone, Debug)]
#[command(
    after_help = "Example:\n  reedswitch-train net games.rsg --start built-in --out next.rsnn"
)]
pub(crate) struct Args {
    /// Files written by `selfplay` or `import`
    #[arg(required = true)]
    pub(crate) games: Vec<PathBuf>,
    /// The network file to write
    #[arg(long, short, value_name = "FILE")]
    pub(crate) out: PathBuf,
    /// Replaces it even if it is an input, or a file of another kind
    #[arg(long)]
    pub(crate) force: bool,
    /// The network to go on from, or `built-in` [default: random weights]
    #[arg(long, value_name = "FILE")]
    pub(crate) start: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) growth: Growth,
    /// The rounds to train for; the validation loss is taken after each
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = value_parser!(u32).range(1..))]
    pub(crate) rounds: u32,
    /// In place of --rounds: as many as it takes to see each example this often
    #[arg(long, value_name = "N", conflicts_with = "rounds", value_parser = passes)]
    pub(crate) passes: Option<f32>,
    /// The batches of 4,096 examples in a round
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = value_parser!(u16).range(1..=4096))]
    pub(crate) batches: u16,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.001, value_parser = fraction)]
    pub(crate) rate: f32,
    /// The last share of the run, over which the rate falls to zero; 0 makes a trunk to go on from
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = fraction)]
    pub(crate) cool: f32,
    /// How strongly weights are pulled to zero, as a share of the rate
    #[arg(long, value_name = "SHARE", default_value_t = 0.01, value_parser = fraction)]
    pub(crate) decay: f32,
    /// The share of the game's result in each target
    #[arg(long, value_name = "SHARE", default_value_t = 0.05, value_parser = fraction)]
    pub(crate) result_weight: f32,
    /// What each later value of the game weighs in a target, as a share of the one before
    #[arg(long, value_name = "SHARE", default_value_t = 0.3, value_parser = fraction)]
    pub(crate) hindsight: f32,
    /// The share of examples that are free: random positions, labelled by the teacher at a glance
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = fraction)]
    pub(crate) free: f32,
    /// The network that labels them, or `built-in` [default: the hand-written evaluation]
    #[arg(long, value_name = "FILE")]
    pub(crate) teacher: Option<PathBuf>,
    /// Threads to share each batch between; their number does not change the network
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) threads: u16,
    /// Decides the first weights and the order of the examples
    #[arg(long, default_value_t = 1)]
    pub(crate) seed: u64,
}

/// The shape of the network to train, where it differs from that of the one to go on from.
#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct Growth {
    /// The neurons for each side, a multiple of 64 [default: the start's, or 256]
    #[arg(long, value_name = "N", value_parser = width)]
    pub(super) width: Option<usize>,
    /// The sets of input weights: 1, 2, 4 or 8 [default: the start's, or 1]
    #[arg(long, value_name = "N", value_parser = king_buckets)]
    pub(super) king_buckets: Option<usize>,
    /// Adds inputs for threats, safe checks and pins, unless the start has them already
    #[arg(long)]
    pub(super) motifs: bool,
}

fn width(text: &str) -> Result<usize, String> {
    let fits = |&width: &usize| Shape::new(width, 1).is_some();
    text.parse().ok().filter(fits).ok_or(format!("a multiple of {WIDTH_STEP} up to {MAX_WIDTH}"))
}

fn king_buckets(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| Shape::new(MAX_WIDTH, count).is_some()).ok_or("1, 2, 4 or 8")
}

pub(crate) fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("a number from 0 to 1")
}

fn passes(text: &str) -> Result<f32, &'static str> {
    let fits = |passes: &f32| (0.01..=1000.0).contains(passes);
    text.parse().ok().filter(fits).ok_or("a number from 0.01 to 1000")
}

impl Args {
    /// A checksum of all that a checkpoint must share with the run that takes it up, but the sizes.
    pub(super) fn recipe(&self) -> u32 {
        let shares = [self.rate, self.decay, self.result_weight, self.hindsight, self.free];
        let files = (&self.games, &self.start, &self.teacher);
        let (rounds, batches, seed) = (self.rounds, self.batches, self.seed);
        // Checkpoints of version 1 know only the usual schedule, and have nothing in its place.
        let schedule = Some((self.passes, self.cool)).filter(|&schedule| schedule != (None, 1.0));
        let schedule = schedule.map_or(String::new(), |schedule| format!("{schedule:?}"));
        let motifs = if self.growth.motifs { " motifs" } else { "" };
        crc32fast::hash(
            format!("{files:?} {shares:?} {rounds} {batches} {seed}{schedule}{motifs}").as_bytes(),
        )
    }
}
