//! `reedswitch-train`: the tools that make the engine's numbers out of its own games.

mod adam;
mod book;
mod cycle;
mod duel;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
mod games;
mod import;
mod net;
mod parameters;
mod people;
mod play;
mod progress;
mod selfplay;
mod spsa;
mod tune;
mod wdl;

use anyhow::Result;
use clap::Parser;

/// Self-play and tuning for Reedswitch's authors.
#[derive(Parser)]
#[command(name = "reedswitch-train", version, after_help = "Example:\n  reedswitch-train loop run")]
enum Command {
    Loop(cycle::Args),
    Selfplay(selfplay::Args),
    Import(import::Args),
    Net(net::Args),
    Match(duel::Args),
    Spsa(spsa::Args),
    Tune(tune::Args),
    Wdl(wdl::Args),
    Book(book::Args),
    People(people::Args),
}

/// Runs the command that the process's arguments name, and returns its result as text.
pub fn run() -> Result<String> {
    Ok(match Command::parse() {
        Command::Loop(args) => cycle::run(&args)?,
        Command::Selfplay(args) => {
            let (games, positions) = selfplay::run(&args)?;
            format!("{games} games, {positions} positions")
        }
        Command::Import(args) => import::run(&args)?,
        Command::Net(args) => net::run(&args)?.to_string(),
        Command::Match(args) => duel::run(&args)?.to_string(),
        Command::Spsa(args) => spsa::run(&args)?.to_string(),
        Command::Tune(args) => tune::run(&args)?,
        Command::Wdl(args) => wdl::run(&args)?,
        Command::Book(args) => book::run(&args)?,
        Command::People(args) => people::run(&args)?,
    })
}

/// Threads with room for a search.
fn pool(threads: u16) -> Result<rayon::ThreadPool> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(threads.into()).stack_size(8 << 20).build()?)
}
