//! `reedswitch solve`.

mod batch;
mod input;
mod json;
mod text;

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reedswitch_engine::Setting;
use reedswitch_mate::{Goal, MAX_LENGTH, Query, Report, Solver, Tree};

use crate::console;
use input::Problem;

const DEFAULT_HASH_MEGABYTES: usize = 128;
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);

/// Set by Ctrl-C, so that what is proved so far can still be printed.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Proves the shortest mate with all its keys, or that there is none
#[derive(clap::Args)]
#[command(after_help = "Examples:
  reedswitch solve \"kbK5/pp6/1P6/8/8/8/8/R7 w - -\" --tree
  reedswitch solve problems.epd --time 10 --json --option Hash=1024")]
pub(crate) struct Args {
    /// A position, or a file with a FEN or EPD on each line; - is standard input
    #[arg(value_name = "FEN|FILE", required = true)]
    input: Vec<String>,
    /// The most moves that a mate may take [default: what the EPD says, else 16]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=i64::from(MAX_LENGTH)))]
    mate: Option<u8>,
    /// Lists every key that mates within N, each with its own length
    #[arg(long)]
    all: bool,
    /// Prints set play, tries, threats, variations and duals
    #[arg(long)]
    tree: bool,
    /// Seconds for each problem [default: no limit]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Threads, shared among a file's problems [default: one a core]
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

struct Solution {
    report: Report,
    /// None unless it was asked for and finished in time.
    tree: Option<Tree>,
    time: Duration,
}

pub(crate) fn run(args: &Args, options: &[Setting]) -> anyhow::Result<()> {
    let preset = |name| options.iter().rfind(|setting| setting.name() == name).map(Setting::value);
    let number = |name| preset(name).and_then(|value| value.parse().ok());
    let chess960 = preset("UCI_Chess960") == Some("true");
    let cores = || thread::available_parallelism().map_or(1, NonZero::get);
    let threads = args.threads.map(usize::from).or(number("Threads")).unwrap_or_else(cores);
    let megabytes = number("Hash").unwrap_or(DEFAULT_HASH_MEGABYTES);

    let lines = input::read(&args.input, args.mate)?;
    let problems = lines.iter().flatten().count();
    let solvers = share_resources(problems, megabytes, threads)?;
    // Without the handler, Ctrl-C merely ends the program.
    let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed));
    let bar = progress_bar(lines.len());
    let mut tally = text::Tally::default();
    batch::run_in_order(
        solvers,
        &lines,
        |solver, line| {
            let is_wanted = !INTERRUPTED.load(Relaxed);
            is_wanted
                .then(|| line.as_ref().map(|problem| (problem, solve(solver, problem, args, &bar))))
        },
        |outcome| {
            bar.inc(1);
            bar.suspend(|| match outcome {
                Ok((problem, solution)) => {
                    tally.add(&solution.report);
                    console::print(&if args.json {
                        json::solution(problem, &solution, chess960)
                    } else {
                        text::solution(problem, &solution, args.tree, lines.len() > 1)
                    });
                }
                Err(bad) => {
                    log::error!("{}: {}", args.input[0], bad.error);
                    if args.json {
                        console::print(&json::bad_line(bad));
                    }
                }
            });
        },
    )?;
    drop(bar);
    if lines.len() > 1 && !args.json {
        console::print(&tally.to_string());
    }
    ensure!(!INTERRUPTED.load(Relaxed), "interrupted");
    match lines.len() - problems {
        0 => Ok(()),
        bad => bail!("{} could not be read", text::count(bad, "line")),
    }
}

/// Separate problems need no coordination, so threads share a problem only if there are too few.
fn share_resources(
    problems: usize,
    megabytes: usize,
    threads: usize,
) -> anyhow::Result<Vec<Solver>> {
    let count = problems.min(threads).min(megabytes).max(1);
    let solvers = (0..count).map(|index| Solver::new(megabytes / count, (threads + index) / count));
    let refusal = |_| anyhow::anyhow!("{megabytes} MB are not available; lower --option Hash=MB");
    solvers.collect::<Result<_, _>>().map_err(refusal)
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

fn solve(solver: &mut Solver, problem: &Problem, args: &Args, bar: &ProgressBar) -> Solution {
    let start = Instant::now();
    let should_stop =
        |_| INTERRUPTED.load(Relaxed) || args.time.is_some_and(|time| start.elapsed() >= time);
    let goal = if args.all { Goal::EveryKey } else { Goal::Shortest };
    let query = Query::new(&problem.position, problem.within, goal);
    let report = solver.solve(&query, &should_stop, &|report| {
        if !bar.is_hidden() {
            bar.set_message(text::progress(problem, report));
        }
    });
    // The tree must hold every key that is listed.
    let moves = report.mates.last().map_or(problem.within, reedswitch_mate::Mate::length);
    let wants_tree = args.tree && report.is_complete;
    let tree = wants_tree.then(|| solver.tree(&problem.position, moves, &should_stop)).flatten();
    Solution { report, tree, time: start.elapsed() }
}
