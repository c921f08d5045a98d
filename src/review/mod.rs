//! `reedswitch review`.

mod batch;
mod json;
mod outputs;
mod progress;
mod text;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{bail, ensure};
use clap::value_parser;
use reedswitch_base::{Input, processors};
use reedswitch_chess::{GameTrees, PgnError, excerpt};
use reedswitch_engine::Setting;
use reedswitch_review::{Effort, Reviewer, Season};

use crate::{console, presets};
use batch::{Batch, Outcome};
use outputs::Outputs;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Judges every move of some games: where they were lost, and what to play instead
///
/// It writes the games again with scores, glyphs, reasons and better lines, and keeps all that they
/// held. Ctrl-C keeps the games that are done.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  reedswitch review games.pgn -o reviewed.pgn --html report.html\n  \
                        reedswitch review season.pgn.gz --player Polgar --puzzles mine.epd --json"
)]
pub(crate) struct Args {
    /// A PGN file, plain or compressed, or - for standard input
    file: PathBuf,
    /// Writes the PGN here, and not to standard output
    #[arg(short, long, value_name = "OUT.pgn", value_parser = file_name)]
    output: Option<PathBuf>,
    /// Writes a report for a browser, as one file
    #[arg(long, value_name = "OUT.html", value_parser = file_name)]
    html: Option<PathBuf>,
    /// Writes each mistake that had one clear answer, as EPD
    #[arg(long, value_name = "OUT.epd", value_parser = file_name)]
    puzzles: Option<PathBuf>,
    /// Sums up this person's openings and weakest stage, and makes puzzles of their mistakes only
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Seconds for each position, on average
    #[arg(long, value_name = "S", conflicts_with = "nodes", value_parser = console::seconds)]
    time: Option<Duration>,
    /// Nodes for each position, on average [default: 150000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Positions to search at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Prints a line of JSON for each game, in place of the PGN and the summaries
    #[arg(long)]
    json: bool,
    /// Replaces the input, or a file of another kind
    #[arg(long)]
    force: bool,
}

fn file_name(text: &str) -> Result<PathBuf, &'static str> {
    if text == "-" {
        Err("expected a file's name; without -o, the PGN is printed")
    } else {
        Ok(text.into())
    }
}

impl Args {
    fn effort(&self) -> Effort {
        self.nodes.map(Effort::Nodes).or(self.time.map(Effort::Time)).unwrap_or_default()
    }

    fn threads(&self, options: &[Setting]) -> usize {
        (self.threads.map(usize::from))
            .or_else(|| presets::number(options, "Threads"))
            .unwrap_or_else(processors::count)
    }
}

pub(crate) fn run(args: &Args, options: &[Setting]) -> anyhow::Result<()> {
    let name = args.file.display();
    let games = GameTrees::new(Input::open(&args.file, &["pgn"])?);
    let mut outputs = Outputs::open(args)?;
    let mut season = args.player.as_deref().map(Season::new);
    let (threads, bar) = (args.threads(options), progress::Bar::new(&args.file));
    let batch = Batch {
        reviewer: Reviewer::new(options, threads)?,
        effort: args.effort(),
        wants_puzzles: args.puzzles.is_some(),
        player: season.clone(),
        bar: bar.clone(),
    };
    // Without the handler, Ctrl-C merely ends the program.
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed));

    let (mut reviewed, mut bad, mut is_cut_short) = (0, 0, false);
    for (number, source, outcome) in batch.run(games, threads, outputs.is_in_place()) {
        match outcome {
            Outcome::Reviewed(game) if !is_cut_short => {
                reviewed += 1;
                if let Some(season) = &mut season {
                    season.add(&game.tree, &game.review);
                }
                bar.suspend(|| outputs.add(number, &game, season.as_ref()))?;
            }
            Outcome::Bad(error) => {
                bad += 1;
                bar.suspend(|| log::error!("{name}, game {number}, {error}"));
                let is_whole = !matches!(error.cause, PgnError::Text(_) | PgnError::TooManyNotes);
                ensure!(is_whole || !outputs.is_in_place(), "{name} is left as it was");
                bar.suspend(|| outputs.copy(&source))?;
            }
            // What replaces the input must hold all of its games, reviewed or not.
            _ if outputs.is_in_place() => {
                is_cut_short = true;
                outputs.copy(&source)?;
            }
            _ => break,
        }
    }
    bar.finish();

    let absent = season.as_ref().filter(|it| reviewed > 0 && it.results().games == 0);
    if let Some(season) = absent {
        log::warn!("no game of {name} has a player called '{}'", excerpt(season.name()));
    }
    outputs.finish(season.as_ref())?;
    let done = text::count(reviewed, "game", "games");
    match (INTERRUPTED.load(Relaxed), reviewed, bad) {
        (true, ..) => bail!("interrupted, with {done} done"),
        (_, 0, 0) => bail!("{name} has no game"),
        (_, _, 0) => Ok(()),
        _ => bail!("{done} reviewed; {bad} could not be read"),
    }
}
