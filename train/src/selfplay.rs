//! `reedswitch-train selfplay`.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::value_parser;

use crate::parameters::Parameters;
use crate::play::{self, Budget, Contestant, Openings, Player, lock};
use crate::progress::Progress;

/// Plays the engine against itself and appends the games to a file
///
/// Stop it at any time, even by killing it: only the games in hand are lost, and the same command
/// goes on where it left off.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reedswitch-train selfplay games.rsg --nodes 5000 --threads 2")]
pub(crate) struct Args {
    /// The file to create or to go on with
    pub(crate) file: PathBuf,
    /// Stops when the file holds this many positions [default: never]
    #[arg(long, value_name = "N")]
    pub(crate) positions: Option<u64>,
    /// Each move is played after the first iteration that ends beyond this many nodes
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..=1 << 40))]
    pub(crate) nodes: u64,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    pub(crate) threads: u16,
    /// The network to play with [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    pub(crate) network: Option<PathBuf>,
    /// The search's parameters, as `spsa` writes them [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    pub(crate) parameters: Option<PathBuf>,
    /// Makes the games repeatable on one thread [default: from the clock]
    #[arg(long)]
    pub(crate) seed: Option<u64>,
}

/// The games and the positions that the file then holds.
pub(crate) fn run(args: &Args) -> Result<(u64, u64)> {
    let parameters = Parameters::open_or_default(args.parameters.as_deref())?;
    let contestant = Contestant { network: args.network.clone(), parameters };
    let writer = play::open_games(&args.file)?;
    let (seed, earlier_positions) = (play::seed(args.seed, writer.games), writer.positions);
    let progress = Progress::new("positions", earlier_positions, args.positions);
    let (writer, openings, started) = (Mutex::new(writer), Openings::default(), Instant::now());

    play::on_threads(args.threads, seed, |rng| {
        let mut player = Player::new(&contestant, Budget::SoftNodes(args.nodes))?;
        while args.positions.is_none_or(|wanted| lock(&writer).positions < wanted) {
            let Some(record) = play::play(&mut player, openings.varied(rng)) else { continue };
            let mut writer = lock(&writer);
            writer
                .append(&record)
                .with_context(|| format!("cannot write {}", args.file.display()))?;
            let rate =
                (writer.positions - earlier_positions) as f64 / started.elapsed().as_secs_f64();
            progress.advance(
                record.moves.len() as u64,
                format!("{} games, {rate:.0} positions a second", writer.games),
            );
        }
        Ok(())
    })?;
    let writer = lock(&writer);
    Ok((writer.games, writer.positions))
}
