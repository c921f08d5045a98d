//! `reedswitch perft`.

use std::sync::atomic::AtomicBool;

use clap::value_parser;
use reedswitch_bench::Perft;
use reedswitch_engine::Setting;

use crate::{console, presets};

/// Counts the legal move sequences of a length, for each first move
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  reedswitch perft 5 --fen \"r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1\""
)]
pub(crate) struct Args {
    /// The length of the sequences, in plies
    depth: u32,
    /// The position [default: the start]
    #[arg(long)]
    fen: Option<String>,
    /// Threads that share the work [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// A cache for counts already made [default: none]
    #[arg(long, value_name = "MB")]
    hash: Option<usize>,
}

pub(crate) fn run(args: &Args, options: &[Setting]) -> anyhow::Result<()> {
    let position = presets::position(options, args.fen.as_deref())?;
    let number = |name| presets::number(options, name);
    let perft = Perft {
        depth: args.depth,
        threads: args.threads.map(usize::from).or(number("Threads")).unwrap_or(1),
        hash_megabytes: args.hash.or(number("Hash")).unwrap_or(0),
        chess960: presets::is_chess960(options),
    };
    Ok(perft.run(&position, &AtomicBool::new(false), &mut console::print)?)
}
