//! `reedswitch-train`: the tools that make the engine's numbers out of its own games.

mod adam;
mod book;
mod games;
mod import;
mod net;
mod progress;
mod selfplay;
mod tune;
mod wdl;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Self-play and tuning for Reedswitch's authors.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  reedswitch-train selfplay games.rsg --positions 1000000"
)]
enum Command {
    Book(book::Args),
    Import(import::Args),
    Net(net::Args),
    Selfplay(selfplay::Args),
    Tune(tune::Args),
    Wdl(wdl::Args),
}

fn main() -> ExitCode {
    let wanted = env_logger::Env::default().default_filter_or("info");
    env_logger::Builder::from_env(wanted).format_target(false).init();
    let outcome = match Command::parse() {
        Command::Book(args) => book::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Net(args) => net::run(&args),
        Command::Selfplay(args) => selfplay::run(&args),
        Command::Tune(args) => tune::run(&args),
        Command::Wdl(args) => wdl::run(&args),
    };
    // Each command returns its result as text, so that a closed pipe is ignored in one place.
    match outcome {
        Ok(result) => {
            let _ = writeln!(io::stdout(), "{result}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
