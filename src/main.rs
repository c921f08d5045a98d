//! The `reedswitch` binary: engine mode, and one small module for each other command.

mod analyse;
mod bench;
#[cfg(feature = "board")]
mod board;
mod book;
mod console;
mod genfens;
mod perft;
#[cfg(feature = "play")]
mod play;
mod presets;
#[cfg(feature = "review")]
mod review;
mod solve;
mod suite;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use reedswitch_base::allocator::Allocator;
use reedswitch_engine::{Engine, Setting};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// A fast tournament chess engine that also does what the 1980s chess computers did.
///
/// With no command it is a UCI and XBoard engine, for a GUI such as Cute Chess or Arena.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  reedswitch --option Hash=256 --option Threads=2")]
struct Cli {
    /// Presets an engine option; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", global = true)]
    options: Vec<Setting>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Analyse(analyse::Args),
    Bench(bench::Args),
    #[cfg(feature = "board")]
    Board(board::Args),
    Book(book::Args),
    Genfens(genfens::Args),
    Perft(perft::Args),
    Solve(solve::Args),
    #[cfg(feature = "play")]
    Play(play::Args),
    #[cfg(feature = "review")]
    Review(review::Args),
    Suite(suite::Args),
}

impl Command {
    /// A game must outlive an option that asks for too much memory.
    fn is_game(&self) -> bool {
        match self {
            #[cfg(feature = "board")]
            Self::Board(_) => true,
            #[cfg(feature = "play")]
            Self::Play(_) => true,
            _ => false,
        }
    }
}

fn main() -> ExitCode {
    console::start_logging();
    let Cli { options, command } = Cli::parse_from(genfens::command_line());
    options.iter().filter_map(Setting::warning).for_each(|warning| log::warn!("{warning}"));
    if command.as_ref().is_some_and(|command| !command.is_game()) {
        Allocator::exit_when_exhausted();
    }
    let outcome = match command {
        None => engine_mode(&options),
        Some(Command::Analyse(args)) => analyse::run(&args, &options),
        Some(Command::Bench(args)) => bench::run(&args, options),
        #[cfg(feature = "board")]
        Some(Command::Board(args)) => board::run(&args, &options),
        Some(Command::Book(args)) => book::run(&args, &options),
        Some(Command::Genfens(args)) => genfens::run(&args),
        Some(Command::Perft(args)) => perft::run(&args, &options),
        Some(Command::Solve(args)) => solve::run(&args, &options),
        #[cfg(feature = "play")]
        Some(Command::Play(args)) => play::run(args, &options),
        #[cfg(feature = "review")]
        Some(Command::Review(args)) => review::run(&args, &options),
        Some(Command::Suite(args)) => suite::run(&args, &options),
    };
    outcome.map_or_else(|error| console::fail(&error), |()| ExitCode::SUCCESS)
}

fn engine_mode(options: &[Setting]) -> anyhow::Result<()> {
    if io::stdin().is_terminal() {
        let version = env!("CARGO_PKG_VERSION");
        let next = if cfg!(feature = "play") {
            "For a game, 'quit' and run 'reedswitch board' or 'reedswitch play'."
        } else {
            "To leave, type 'quit'."
        };
        console::print(&format!("Reedswitch {version} awaits a GUI. {next}"));
    }
    Ok(reedswitch_protocol::serve(Engine::new(options)?)?)
}
