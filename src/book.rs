//! `reedswitch book`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use reedswitch_base::{Output, is_standard_input, processors};
use reedswitch_book::{BookMove, Books, Builder, Opening, POLYGLOT, Report};
use reedswitch_chess::{Game, Pgn, Position};
use reedswitch_engine::Setting;
use serde_json::json;

use crate::{console, presets};

/// Builds, shows and exports opening books
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reedswitch book show --moves \"e4 e5\"")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Build(Build),
    Show(Show),
    /// Writes a book as PGN games from the start position, with every move at least once
    #[command(after_help = "Example:\n  reedswitch book lines --book mine.bin > mine.pgn")]
    Lines(Source),
}

/// Makes a Polyglot book from PGN, text books and other Polyglot books
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reedswitch book build games.pgn -o mine.bin --min-games 3")]
struct Build {
    /// The files to read, which may be .zst, .gz, .bz2 or .zip; - is standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The book to write; an old one is replaced only when the new one is complete
    #[arg(short, long, value_name = "OUT.bin")]
    output: PathBuf,
    /// The plies to take from each game
    #[arg(long, value_name = "N", default_value_t = Books::DEFAULT_DEPTH, value_parser = value_parser!(u32).range(1..))]
    max_ply: u32,
    /// Leaves out the moves of fewer games than this
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_games: u16,
    /// Replaces OUT.bin even if it is an input, or is not a Polyglot book
    #[arg(long)]
    force: bool,
}

/// Lists a position's book moves with their weights, and names the opening
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reedswitch book show --moves \"e4 e5\" --json")]
struct Show {
    #[command(flatten)]
    source: Source,
    /// The position [default: the start]
    #[arg(long)]
    fen: Option<String>,
    /// Moves to play first, in SAN or coordinates
    #[arg(long)]
    moves: Option<String>,
    /// Prints one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct Source {
    /// A Polyglot, text or PGN book, or - [default: the one that the engine would play from]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

pub(crate) fn run(args: &Args, options: &[Setting]) -> Result<()> {
    match &args.action {
        Action::Build(build) => build.run(options),
        Action::Show(show) => show.run(options),
        Action::Lines(source) => {
            source.open(options)?.lines().for_each(print_line);
            Ok(())
        }
    }
}

impl Source {
    fn open(&self, options: &[Setting]) -> Result<Books> {
        let (books, warnings) = if let Some(path) = &self.book {
            Books::only(path)?
        } else {
            let mut books = Books::default();
            books.set_book_file(presets::value(options, "BookFile").map(Path::new))?;
            let warnings =
                books.set_user_book(presets::value(options, "UserBook").map(Path::new))?;
            (books, warnings)
        };
        for warning in warnings {
            log::warn!("{warning}");
        }
        Ok(books)
    }
}

impl Build {
    fn run(&self, options: &[Setting]) -> Result<()> {
        let mut bytes = 0;
        for input in self.inputs.iter().filter(|input| !is_standard_input(input)) {
            bytes += fs::metadata(input).with_context(|| input.display().to_string())?.len();
        }
        let output = Output::guarded(&self.output, POLYGLOT, &self.inputs, self.force)?.into();
        let is_sized = self.inputs.iter().all(|input| input.is_file());
        let template =
            if is_sized { "{wide_bar} {bytes}/{total_bytes}, {eta} left" } else { "{bytes} read" };
        let bar = ProgressBar::new(bytes).with_style(ProgressStyle::with_template(template)?);
        let report = |report| match report {
            Report::Progress(bytes) => bar.inc(bytes),
            Report::Warning(warning) => bar.suspend(|| log::warn!("{warning}")),
        };

        let threads = presets::number(options, "Threads").unwrap_or_else(processors::count);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.start_handler(move |index| processors::spread(index, threads)).build()?.install(|| {
            let mut builder = Builder::new(self.max_ply as usize);
            let read = self.inputs.iter().try_for_each(|input| builder.add(input, &report));
            bar.finish_and_clear();
            read?;
            let totals = format!("{} games, {} skipped", builder.games(), builder.skipped());
            let written = builder.write(&output, self.min_games);
            if let Ok(moves) = written {
                console::print(&format!("{moves} moves written to {}", self.output.display()));
            }
            console::print(&totals);
            Ok(written.map(drop)?)
        })
    }
}

impl Show {
    fn run(&self, options: &[Setting]) -> Result<()> {
        let mut game = Game::new(presets::position(options, self.fen.as_deref())?);
        for row in self.moves.iter().flat_map(|moves| moves.lines()) {
            game.play_line(row).context("bad --moves")?;
        }
        let (position, opening) = (game.position(), Opening::of(&game));
        let moves = self.source.open(options)?.moves(position);
        if self.json {
            let chess960 = presets::is_chess960(options) || position.needs_chess960();
            let describe = |&BookMove { mv, weight }| json!({"uci": mv.uci(chess960), "san": position.san(mv), "weight": weight});
            let (name, eco) = opening.map(|opening| (opening.name, opening.eco)).unzip();
            let moves: Vec<_> = moves.iter().map(describe).collect();
            console::print(&json!({"opening": name, "eco": eco, "moves": moves}).to_string());
        } else {
            print_table(position, opening, &moves);
        }
        Ok(())
    }
}

fn print_table(position: &Position, opening: Option<Opening>, moves: &[BookMove]) {
    if let Some(opening) = opening {
        console::print(&opening.to_string());
    }
    console::print(if moves.is_empty() { "No book moves" } else { "Move     Weight   Share" });
    let total: f64 = moves.iter().map(|known| f64::from(known.weight)).sum();
    for &BookMove { mv, weight } in moves {
        let share = match weight {
            0 => "never".to_owned(),
            _ => format!("{:.2}%", 100.0 * f64::from(weight) / total),
        };
        console::print(&format!("{:<8}{weight:>7} {share:>7}", position.san(mv)));
    }
}

fn print_line(game: Game) {
    let opening = Opening::of(&game);
    let mut pgn = Pgn { game, ..Pgn::default() };
    if let Some(Opening { eco, name }) = opening {
        pgn.set_tag("ECO", eco);
        pgn.set_tag("Opening", name);
    }
    let text = pgn.to_string();
    console::print(text.strip_suffix('\n').unwrap_or(&text));
}
