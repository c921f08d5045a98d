//! `reedswitch suite`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::{ArgGroup, value_parser};
use reedswitch_base::Input;
use reedswitch_bench::{Attempt, Problem, Totals};
use reedswitch_chess::{EpdReader, excerpt};
use reedswitch_engine::{Engine, Limits, Score, Setting};
use serde_json::json;

use crate::{console, presets};

/// Runs a test suite of EPD positions with bm, am or dm, or the points of the STS
#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("limit").required(true).multiple(true),
    after_help = "Examples:\n  reedswitch suite wac.epd --nodes 200000\n  \
                  reedswitch suite bt2450.epd --time 900 --rating 2450 --option Style=Classic"
)]
pub(crate) struct Args {
    /// EPD, or PGN with FEN tags; it may be .zst, .gz, .bz2 or .zip, and - is standard input
    file: PathBuf,
    /// Seconds for each position
    #[arg(long, value_name = "S", group = "limit", value_parser = console::seconds)]
    time: Option<Duration>,
    /// Nodes for each position
    #[arg(long, value_name = "N", group = "limit", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Plies for each position
    #[arg(long, value_name = "N", group = "limit", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Adds the BT2450 rating: BASE less twice the minutes taken, 15 for each position not solved
    #[arg(long, value_name = "BASE")]
    rating: Option<i32>,
    /// Prints a line of JSON for each position, and one with the totals
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args, options: &[Setting]) -> anyhow::Result<()> {
    let name = args.file.display();
    let file = Input::open(&args.file, &["epd", "fen", "pgn"]).map_err(|error| error.cause);
    let file = file.with_context(|| format!("cannot read {name}"))?;
    let mut engine = Engine::new(options)?;
    let mut limits = Limits::default();
    (limits.move_time, limits.nodes, limits.depth) = (args.time, args.nodes, args.depth);

    let (mut totals, mut bad_lines) = (Totals::default(), 0);
    for epd in EpdReader::new(file).chess960(presets::is_chess960(options)) {
        let problem = match epd {
            Ok(epd) => {
                if let Some(warning) = epd.warning() {
                    log::warn!("{name}, line {}: {warning}", epd.line);
                }
                Problem::new(&epd).map_err(|error| format!("line {}: {error}", epd.line))
            }
            // What was run before an archive broke off is still summed up.
            Err(error) if error.cause.is_fatal() && totals.problems == 0 => {
                return Err(error.cause).context(format!("cannot read {name}"));
            }
            Err(error) => Err(error.to_string()),
        };
        match problem {
            Ok(problem) => {
                if totals.problems == 0 && !args.json {
                    console::print(&columns([
                        "Position", "Result", "Move", "Score", "Depth", "Seconds", "Nodes",
                        "Answer",
                    ]));
                }
                let attempt = problem.attempt(&mut engine, &limits);
                console::print(&if args.json {
                    json_row(&problem, &attempt)
                } else {
                    row(&problem, &attempt)
                });
                totals.add(&attempt);
            }
            Err(message) => {
                log::error!("{name}, {message}");
                bad_lines += 1;
            }
        }
    }
    ensure!(totals.problems > 0, "{name} has no position to test");
    print_totals(&totals, args);
    ensure!(bad_lines == 0, "{bad_lines} of the lines of {name} could not be run");
    Ok(())
}

fn columns([id, result, mv, score, depth, seconds, nodes, answer]: [&str; 8]) -> String {
    format!("{id:16} {result:7} {mv:7} {score:>7} {depth:>5} {seconds:>8} {nodes:>11}  {answer}")
}

fn played(problem: &Problem, attempt: &Attempt) -> String {
    problem.position.san(attempt.line.moves.first().copied().unwrap_or_default())
}

/// Depth, time and nodes are those of the solution, or of the whole search if there was none.
fn row(problem: &Problem, attempt: &Attempt) -> String {
    let at = attempt.solution.as_ref().unwrap_or(&attempt.line);
    let points =
        attempt.points.map_or(String::new(), |(earned, most)| format!("  {earned}/{most} points"));
    columns([
        &excerpt(&problem.id),
        if attempt.solution.is_some() { "solved" } else { "MISSED" },
        &played(problem, attempt),
        &attempt.line.score.to_string(),
        &at.depth.to_string(),
        &format!("{:.3}", at.elapsed.as_secs_f64()),
        &at.nodes.to_string(),
        &(problem.answer() + &points),
    ])
}

fn json_row(problem: &Problem, attempt: &Attempt) -> String {
    let at = attempt.solution.as_ref().unwrap_or(&attempt.line);
    let score = match attempt.line.score {
        Score::Centipawns(centipawns) => json!({ "cp": centipawns }),
        Score::Mate(moves) => json!({ "mate": moves }),
    };
    json!({
        "id": problem.id,
        "fen": problem.position.fen(),
        "solved": attempt.solution.is_some(),
        "move": played(problem, attempt),
        "answer": problem.answer(),
        "score": score,
        "depth": at.depth,
        "seconds": at.elapsed.as_secs_f64(),
        "nodes": at.nodes,
        "points": attempt.points.map(|(earned, _)| earned),
    })
    .to_string()
}

fn print_totals(totals: &Totals, args: &Args) {
    let rating = args.rating.map(|base| totals.rating(base));
    if args.json {
        let (points, most_points) = totals.points.unzip();
        let summary = json!({
            "positions": totals.problems,
            "solved": totals.solved,
            "nodes": totals.nodes,
            "points": points,
            "most_points": most_points,
            "rating": rating,
        });
        return console::print(&summary.to_string());
    }
    console::print(&format!("\n{} nodes in all", totals.nodes));
    if let Some((earned, most)) = totals.points {
        console::print(&format!("{earned}/{most} points"));
    }
    if let Some(rating) = rating {
        console::print(&format!(
            "Rating: {rating} ({:.2} minutes)",
            totals.time.as_secs_f64() / 60.0
        ));
    }
    console::print(&format!("{}/{} solved", totals.solved, totals.problems));
}
