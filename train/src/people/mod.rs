//! `reedswitch-train people`: the model of how people play, on which limited strength draws.

mod care;
mod descent;
mod examples;
mod ladder;
mod rated;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::value_parser;
use reedswitch_base::Output;
use reedswitch_engine::people::{MODEL_FILE, Model};

use self::examples::Examples;

/// Fits the model of how people play, and measures the scale of limited strength
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reedswitch-train people fit rated.pgn.gz -o people.rsppl")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Fit(Fit),
    Calibrate(Calibrate),
    Ladder(ladder::Args),
}

/// Fits a new model to rated games, calibrates it, and tests it on a tenth of them that it holds out
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reedswitch-train people fit rated.pgn.gz -o people.rsppl")]
struct Fit {
    #[command(flatten)]
    data: Data,
    /// The model to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Passes over the games
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u16).range(1..))]
    epochs: u16,
    /// Replaces the output even if it is another kind of file
    #[arg(long)]
    force: bool,
}

/// Sets a model's care so that each rating loses as much as people do, going by our own search
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reedswitch-train people calibrate people.rsppl rated.pgn.gz")]
struct Calibrate {
    /// The model to change
    model: PathBuf,
    #[command(flatten)]
    data: Data,
}

#[derive(clap::Args)]
struct Data {
    /// A PGN file, compressed or not, with both players' ratings in its tags
    games: PathBuf,
    /// Positions to calibrate on
    #[arg(long, value_name = "N", default_value_t = 12_000, value_parser = value_parser!(u32).range(1..))]
    positions: u32,
    /// Threads with which to look at the positions
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
}

pub(crate) fn run(args: &Args) -> Result<String> {
    match &args.command {
        Command::Fit(args) => fit(args),
        Command::Calibrate(Calibrate { model: path, data }) => {
            let (model, output) = (open(path)?, Output::new(path)?);
            calibrate(model, &rated::read(&data.games)?.training, data, &output)
        }
        Command::Ladder(args) => ladder::run(args),
    }
}

fn open(path: &Path) -> Result<Model> {
    let read = || anyhow::Ok(Model::from_bytes(&fs::read(path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn fit(Fit { data, output, epochs, force }: &Fit) -> Result<String> {
    let output = Output::guarded(output, MODEL_FILE, [&data.games], *force)?;
    let games = rated::read(&data.games)?;
    let examples = crate::pool(data.threads)?.install(|| Examples::of(&games))?;
    // What is tested is what will be played with: the weights as the file rounds them.
    let model = Model::from_bytes(&descent::fit(&examples, *epochs).to_bytes())?;
    let test = examples.test(&model);
    drop(examples);
    Ok(format!("{test}\n{}", calibrate(model, &games.training, data, &output)?))
}

fn calibrate(
    mut model: Model,
    games: &[rated::RatedGame],
    data: &Data,
    output: &Output,
) -> Result<String> {
    let report = crate::pool(data.threads)?
        .install(|| care::calibrate(&mut model, games, data.positions as usize))?;
    output.replace(|file| file.write_all(&model.to_bytes()))?;
    Ok(report)
}
