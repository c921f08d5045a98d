//! `reedswitch analyse`.

mod crew;
mod write;

use std::num::NonZeroUsize;
use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::value_parser;
use reedswitch_base::Input;
use reedswitch_chess::{Epd, EpdReader, Position, excerpt};
use reedswitch_engine::{Limits, Setting};

use self::crew::Crew;
use crate::{console, presets};

const DEFAULT_TIME: Duration = Duration::from_secs(2);
const SAVE_HASH: &str = "Save Hash";

/// Gives the best lines of a position, or adds the best move and its score to each line of an EPD file
#[derive(clap::Args)]
#[command(
    visible_alias = "analyze",
    after_help = "Examples:\n  \
        reedswitch analyse \"r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq -\" --lines 3\n  \
        reedswitch analyse openings.epd --depth 18 > scored.epd"
)]
pub(crate) struct Args {
    /// A FEN or `startpos`; or a file of EPD, or of PGN with FEN tags, where - is standard input
    #[arg(value_name = "FEN|FILE", required = true)]
    source: Vec<String>,
    /// Seconds for each position [default: 2]
    #[arg(long, value_name = "S", value_parser = console::seconds)]
    time: Option<Duration>,
    /// Nodes for each position
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Plies for each position
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// The number of best moves to show
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    lines: Option<u16>,
    /// [default: all cores; one for a single position to a depth or a number of nodes]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Prints a line of JSON for each position
    #[arg(long)]
    json: bool,
}

impl Args {
    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.move_time, limits.nodes, limits.depth) = (self.time, self.nodes, self.depth);
        if limits == Limits::default() { Limits::move_time(DEFAULT_TIME) } else { limits }
    }

    fn threads(&self, options: &[Setting]) -> Option<usize> {
        self.threads.map(usize::from).or(presets::number(options, "Threads"))
    }

    /// The options of an engine on this many threads. `Save Hash` has to wait for the search.
    fn settings(&self, options: &[Setting], threads: usize) -> anyhow::Result<Vec<Setting>> {
        let mut settings = options.to_vec();
        settings.retain(|setting| setting.name() != SAVE_HASH);
        settings.push(Setting::new("UCI_AnalyseMode", "true")?);
        settings.push(Setting::new("Threads", &threads.to_string())?);
        if let Some(lines) = self.lines {
            settings.push(Setting::new("MultiPV", &lines.to_string())?);
        }
        Ok(settings)
    }
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

pub(crate) fn run(args: &Args, options: &[Setting]) -> anyhow::Result<()> {
    // The shell splits a FEN that has no quotation marks.
    let text = args.source.join(" ");
    let text = if text == "startpos" { Position::default().fen() } else { text };
    if is_position(&text) {
        let epd = Epd::read(&text, presets::is_chess960(options)).context("bad FEN")?;
        return one_position(args, options, epd);
    }
    ensure!(args.source.len() == 1, "give one FEN or one file, not '{}'", excerpt(&text));
    whole_file(args, options, Path::new(&text))
}

/// A faulty FEN should be explained, and a missing file reported as missing.
fn is_position(text: &str) -> bool {
    const RANK_SEPARATORS: usize = 7;
    let is_board = |word: &str| {
        let (strokes, is_path) = (word.matches('/').count(), word.contains('.'));
        let has_only_men = word.chars().all(|c| "/12345678pnbrqkPNBRQK".contains(c));
        (strokes > 0 && has_only_men) || (strokes >= RANK_SEPARATORS - 1 && !is_path)
    };
    !Path::new(text).exists() && text.split_whitespace().any(is_board)
}

fn one_position(args: &Args, options: &[Setting], epd: Epd) -> anyhow::Result<()> {
    epd.warning().inspect(|warning| log::warn!("{warning}"));
    // On several threads, a search to a depth or a number of nodes would not repeat.
    let usual = if args.depth.is_none() && args.nodes.is_none() { cores() } else { 1 };
    let settings = args.settings(options, args.threads(options).unwrap_or(usual))?;
    let (crew, chess960) = (Crew::new(&settings, 1)?, presets::is_chess960(options));
    crew.analyse([epd].into_iter(), &args.limits(), |analysis| {
        console::print(&if args.json { analysis.json(chess960) } else { analysis.text() });
    });
    if let Some(save) = options.iter().find(|setting| setting.name() == SAVE_HASH) {
        crew.set(save)?;
    }
    Ok(())
}

fn whole_file(args: &Args, options: &[Setting], path: &Path) -> anyhow::Result<()> {
    let (name, chess960) = (path.display(), presets::is_chess960(options));
    ensure!(
        options.iter().all(|setting| setting.name() != SAVE_HASH),
        "{SAVE_HASH} is for the analysis of one position"
    );
    if args.lines.is_some_and(|lines| lines > 1) && !args.json {
        log::warn!("EPD has room for one line; --json gives them all");
    }
    let input = Input::open(path, &["epd", "fen", "pgn"])?;
    let crew = Crew::new(&args.settings(options, 1)?, args.threads(options).unwrap_or(cores()))?;

    let (mut done, mut bad_lines, mut fatal) = (0, 0, None);
    let positions = EpdReader::new(input).chess960(chess960).map_while(|line| match line {
        Ok(epd) => {
            epd.warning().inspect(|warning| log::warn!("{name}, line {}: {warning}", epd.line));
            Some(Some(epd))
        }
        Err(error) if error.cause.is_fatal() => {
            fatal = Some(error.cause);
            None
        }
        Err(error) => {
            log::error!("{name}, {error}");
            bad_lines += 1;
            Some(None)
        }
    });
    let is_whole = crew.analyse(positions.flatten().fuse(), &args.limits(), |analysis| {
        // A search that Ctrl-C cut short would pass for a whole one.
        if analysis.is_whole {
            console::print(&if args.json { analysis.json(chess960) } else { analysis.epd() });
            done += 1;
        }
    });
    if let Some(cause) = fatal {
        return Err(cause).context(format!("cannot read {name}"));
    }
    ensure!(is_whole, "stopped after {done} positions");
    ensure!(done > 0, "{name} has no position to analyse");
    ensure!(bad_lines == 0, "{bad_lines} of the lines of {name} could not be read");
    Ok(())
}
