//! `reedswitch bench`.

use std::path::PathBuf;

use clap::value_parser;
use reedswitch_bench::Bench;
use reedswitch_engine::{Engine, Setting};

use crate::console;

/// Measures the search on built-in positions; on one thread the node count identifies the build
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  reedswitch bench\n  reedswitch bench 16 1 12\n  reedswitch bench --against stockfish"
)]
pub(crate) struct Args {
    /// DEPTH, or HASH THREADS DEPTH
    #[arg(value_name = "N", num_args = 1..=3, value_parser = value_parser!(u32).range(1..), conflicts_with_all = ["depth", "against"])]
    numbers: Vec<u32>,
    /// The depth to search each position to
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), conflicts_with = "against")]
    depth: Option<u32>,
    /// Search threads [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1024))]
    threads: Option<u32>,
    /// The size of the hash table [default: 16]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u32).range(1..=1 << 20))]
    hash: Option<u32>,
    /// Compares node rates with another UCI engine, position by position
    #[arg(long, value_name = "ENGINE")]
    against: Option<PathBuf>,
}

pub(crate) fn run(args: &Args, mut options: Vec<Setting>) -> anyhow::Result<()> {
    let words: Vec<String> = args.numbers.iter().map(u32::to_string).collect();
    let Bench { settings, depth } = words.join(" ").parse()?;
    for warning in settings.iter().filter_map(Setting::warning) {
        log::warn!("{warning}");
    }
    options.extend(settings);
    for (name, value) in [("Threads", args.threads), ("Hash", args.hash)] {
        options.extend(value.map(|value| Setting::new(name, &value.to_string())).transpose()?);
    }
    let mut engine = Engine::new(&options)?;
    match &args.against {
        Some(program) => reedswitch_bench::compare(&mut engine, program, &mut console::print)?,
        None => reedswitch_bench::bench(&mut engine, args.depth.or(depth), &mut console::print),
    }
    Ok(())
}
