//! `reedswitch solve`.

mod batch;
mod input;
mod json;
mod tally;

use std::collections::HashSet;
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reedswitch_chess::excerpt;
use reedswitch_engine::Setting;
use reedswitch_mate::{
    Answer, Goal, MAX_LENGTH, Phases, Problem, Reader, Refusal, Solver, Stipulation,
};

use crate::console;
use tally::Tally;

const DEFAULT_HASH_MEGABYTES: usize = 128;
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);

/// Set by Ctrl-C, so that what is proved so far can still be printed.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Solves mates, helpmates, selfmates and other problems, or proves that they have no solution
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reedswitch solve \"kbK5/pp6/1P6/8/8/8/8/R7 w - -\" --tree
  reedswitch solve \"White Kg4 Rb4 Sd3 Black Ka3 Qa6 h#2\"
  reedswitch solve problems.epd --time 10 --json --option Hash=1024")]
pub(crate) struct Args {
    /// A FEN or piece list with its stipulation, or a file: EPD, PGN or Popeye's input, compressed
    /// or not; - is standard input
    #[arg(value_name = "FEN|FILE", required = true)]
    input: Vec<String>,
    /// The most moves that a solution may take [default: what the input says, else 16]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_LENGTH)))]
    mate: Option<u8>,
    /// #N, =N, h#N, h#N.5, h=N, s#N, r#N, ser-h#N or ser-#N [default: what the input says]
    #[arg(long, value_name = "S")]
    stipulation: Option<Stipulation>,
    /// Lists every key that mates within N, each with its own length
    #[arg(long)]
    all: bool,
    /// Prints set play, tries, threats, variations and duals
    #[arg(long)]
    tree: bool,
    /// Seconds for each problem [default: no limit]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Threads, for one problem or shared among several [default: one a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Prints a line of JSON for each problem
    #[arg(long)]
    json: bool,
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.filter(|time| !time.is_zero()).ok_or("expected seconds above zero, such as 2.5")
}

pub(crate) fn run(args: &Args, options: &[Setting]) -> anyhow::Result<()> {
    let preset = |name| options.iter().rfind(|setting| setting.name() == name).map(Setting::value);
    let number = |name| preset(name).and_then(|value| value.parse().ok());
    let chess960 = preset("UCI_Chess960") == Some("true");
    let cores = || thread::available_parallelism().map_or(1, NonZero::get);
    let threads = args.threads.map(usize::from).or(number("Threads")).unwrap_or_else(cores);
    let megabytes = number("Hash").unwrap_or(DEFAULT_HASH_MEGABYTES);

    let entries = read(args, chess960)?;
    let problems = entries.iter().flatten().count();
    let refusal = |_| anyhow!("{megabytes} MB are not available; lower --option Hash=MB");
    // Separate problems need no coordination, so threads share one only when there are too few.
    let solvers = Solver::new(megabytes, threads).map_err(refusal)?.split(problems);
    // Without the handler, Ctrl-C merely ends the program.
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed));
    let (bar, mut tally) = (progress_bar(entries.len()), Tally::default());
    let is_file = entries.len() > 1;
    batch::run_in_order(
        solvers,
        &entries,
        |solver, entry| {
            let is_wanted = !INTERRUPTED.load(Relaxed);
            is_wanted.then(|| entry.as_ref().map(|problem| (problem, solve(solver, problem, &bar))))
        },
        |outcome| {
            bar.inc(1);
            bar.suspend(|| match outcome {
                Ok((problem, (answer, time))) => {
                    tally.add(problem, &answer);
                    console::print(&if args.json {
                        json::answer(problem, &answer, time, chess960)
                    } else {
                        let (text, seconds) = (problem.describe(&answer), time.as_secs_f64());
                        let gap = if is_file { "\n" } else { "" };
                        format!("{text}\n{} nodes, {seconds:.3} s{gap}", answer.nodes)
                    });
                }
                Err(refusal) => {
                    log::error!("{}: {refusal}", args.input[0].lines().next().unwrap_or_default());
                    if args.json {
                        console::print(&json::refusal(refusal));
                    }
                }
            });
        },
    )?;
    drop(bar);
    if is_file && !args.json {
        console::print(&tally.to_string());
    }
    ensure!(!INTERRUPTED.load(Relaxed), "interrupted");
    match entries.len() - problems {
        0 => Ok(()),
        bad => bail!("{} could not be read", tally::count(bad, "line")),
    }
}

/// The problems as the flags want them solved. Each warning is given once.
fn read(args: &Args, chess960: bool) -> anyhow::Result<Vec<Result<Problem, Refusal>>> {
    let mut reader = Reader::default();
    (reader.stipulation, reader.moves, reader.chess960) = (args.stipulation, args.mate, chess960);
    let (mut entries, mut warned) = (input::read(&args.input, reader)?, HashSet::new());
    for problem in entries.iter_mut().flatten() {
        problem.goal = if args.all { Goal::EveryKey } else { problem.goal };
        problem.phases = if args.tree { Phases::ALL } else { problem.phases };
        problem.time = args.time.or(problem.time);
        for warning in problem.warnings.iter().filter(|&warning| warned.insert(warning.clone())) {
            let colon = if problem.id.is_empty() { "" } else { ": " };
            log::warn!("{}{colon}{warning}", excerpt(&problem.id));
        }
    }
    Ok(entries)
}

/// Hidden unless standard error is a terminal.
fn progress_bar(problems: usize) -> ProgressBar {
    let template = match problems {
        1 => "{spinner} {elapsed} {wide_msg}",
        _ => "[{bar:30}] {pos}/{len} {elapsed} {wide_msg}",
    };
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    let bar = ProgressBar::new(problems as u64)
        .with_style(style.progress_chars("=> "))
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(REDRAW_INTERVAL);
    }
    bar
}

fn solve(solver: &mut Solver, problem: &Problem, bar: &ProgressBar) -> (Answer, Duration) {
    let start = Instant::now();
    let should_stop =
        |_| INTERRUPTED.load(Relaxed) || problem.time.is_some_and(|time| start.elapsed() >= time);
    let answer = solver.answer(problem, &should_stop, &|answer| {
        if !bar.is_hidden() {
            bar.set_message(progress(problem, answer));
        }
    });
    (answer, start.elapsed())
}

/// The state of a running search.
fn progress(problem: &Problem, answer: &Answer) -> String {
    let found = answer.solutions.first().map(|best| {
        format!(", {} solves it in {}", problem.san(&problem.position, best.key()), best.length())
    });
    let (id, disproved, limit) =
        (excerpt(&problem.id), answer.none_within, problem.stipulation.moves());
    format!("{id} searched to {disproved} of {limit}{}", found.unwrap_or_default())
}
