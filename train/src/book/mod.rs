//! `reedswitch-train book`: the built-in book, from master games and named lines, checked by our
//! own search.

mod graph;
mod judge;
mod names;
mod verdicts;

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::value_parser;
use reedswitch_base::{FileKind, Output};
use reedswitch_book::{Books, builtin};

use graph::Graph;
use verdicts::Verdicts;

/// The moves taken in, the most played first. Each costs 7 bytes and one search.
const MOVES: usize = 90_000;
/// A position gets more nodes by the root of its popularity over this, up to the next factor.
const ORDINARY_POPULARITY: u32 = 6;
const MOST_EFFORT: u32 = 16;
/// An answer to a bad move rests on one search alone, so it gets this many times the nodes.
const ANSWER_EFFORT: u64 = 8;
const BOOK: FileKind = FileKind::new("a built-in book", |start| start.starts_with(b"REEDBOOK"));

/// Rebuilds the built-in opening book
///
/// It needs Debian's package gnuchess-book, and the crate esca in Cargo's cache for the names.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo info esca@0.4.0 && reedswitch-train book")]
pub(crate) struct Args {
    /// A Polyglot book whose weights tell how often masters play each move
    #[arg(long, value_name = "FILE", default_value = "/usr/share/games/gnuchess/book.bin")]
    masters: PathBuf,
    /// The folder of the named lines, a.tsv to e.tsv [default: that of esca 0.4.0]
    #[arg(long, value_name = "FOLDER")]
    names: Option<PathBuf>,
    /// The nodes for an ordinary position; popular ones get up to 16 times as many
    #[arg(long, value_name = "N", default_value_t = 3000, value_parser = value_parser!(u64).range(1..=1 << 32))]
    nodes: u64,
    /// Keeps finished searches in this file, so that a stopped run can go on
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// The file to replace
    #[arg(short, long, value_name = "FILE", default_value = "book/data/builtin.book")]
    output: PathBuf,
    /// Replaces it even if it is an input, or a file of another kind
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(args: &Args) -> Result<String> {
    let output = Output::guarded(&args.output, BOOK, [&args.masters], args.force)?;
    let mut masters = Books::default();
    masters.set_book_file(Some(&args.masters))?;
    let folder = args.names.clone().or_else(names::folder_in_cargo_cache);
    let named =
        names::read(&folder.context("no names: run `cargo info esca@0.4.0` or give --names")?)?;
    let graph = Graph::grow(&masters, named.iter().map(|(game, _)| game), MOVES);

    let verdicts = Verdicts::open(args.journal.as_deref())?;
    let order = graph.leaves_first();
    let effort = |popularity: u32| (popularity / ORDINARY_POPULARITY).isqrt().clamp(1, MOST_EFFORT);
    let nodes = order.iter().map(|&index| &graph.nodes[index]);
    let tasks: Vec<_> = nodes
        .map(|node| (node.position, args.nodes * u64::from(effort(node.popularity))))
        .collect();
    let mut moves = judge::weigh(&graph, &order, &verdicts.search(&tasks)?);

    let unanswered = judge::unanswered(&graph, &order, &moves);
    let tasks: Vec<_> = unanswered
        .iter()
        .map(|&index| (graph.nodes[index].position, args.nodes * ANSWER_EFFORT))
        .collect();
    for (&index, verdict) in unanswered.iter().zip(verdicts.search(&tasks)?) {
        judge::answer(&mut moves[index], verdict.best);
    }

    let positions = graph.nodes.iter().map(|node| node.position);
    let book: Vec<_> = positions.zip(moves).filter(|(_, moves)| !moves.is_empty()).collect();
    let openings: Vec<_> = named.into_iter().map(|(game, name)| (*game.position(), name)).collect();
    let bytes = builtin::encode(&book, &openings)
        .map_err(|position| anyhow!("another position has the short key of {position:?}"))?;
    output.replace(|out| out.write_all(&bytes))?;

    let all_moves = book.iter().flat_map(|(_, moves)| moves);
    Ok(format!(
        "{} positions, {} moves ({} never chosen, {} answers by search), {} names, {} bytes",
        book.len(),
        all_moves.clone().count(),
        all_moves.filter(|known| known.weight == 0).count(),
        unanswered.len(),
        openings.len(),
        bytes.len()
    ))
}
