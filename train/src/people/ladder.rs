//! `reedswitch-train people ladder`: matches between ratings, with the built-in model.

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use rayon::prelude::*;
use reedswitch_base::Output;
use reedswitch_chess::{Color, Game, GameResult, PGN, Pgn};
use reedswitch_engine::{Clock, Engine, Limits, Setting};

use crate::progress::Progress;

/// Plays each rating against the next, from the first move to the end of every game
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reedswitch-train people ladder 1000 1400 --pgn games.pgn")]
pub(super) struct Args {
    /// The ratings; one given twice plays itself
    #[arg(num_args = 2.., default_values_t = [600, 1000, 1400, 1800, 2200, 2600],
        value_parser = value_parser!(u32).range(600..=2800))]
    ratings: Vec<u32>,
    /// Games in each match
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u16).range(1..))]
    games: u16,
    /// Writes the games to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Replaces that file even if it is not PGN
    #[arg(long)]
    force: bool,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
}

/// A game, and the nodes of each move of the second player.
struct Played {
    pgn: Pgn,
    second: Color,
    nodes: Vec<u64>,
}

fn play(ratings: [u32; 2], round: u16) -> Result<Played> {
    let second = Color::ALL[usize::from(round % 2)];
    let rating = |side| ratings[usize::from(side == second)].to_string();
    let engine = |side| -> Result<Engine> {
        let seed = (u32::from(round) * 3000 + ratings[0]).to_string();
        let options = [
            ("UCI_LimitStrength", "true"),
            ("UCI_Elo", &rating(side)),
            ("Seed", &seed),
            ("Hash", "2"),
        ];
        let settings: Result<Vec<_>, _> =
            options.iter().map(|(name, it)| Setting::new(name, it)).collect();
        Ok(Engine::new(&settings?)?)
    };
    let mut engines = [engine(Color::White)?, engine(Color::Black)?];
    let (mut game, mut limits, mut nodes) = (Game::default(), Limits::default(), Vec::new());
    limits.clock =
        Some(Clock { remaining: std::time::Duration::from_hours(1), ..Clock::default() });
    while game.outcome().is_none() {
        let turn = game.position().turn();
        let decision = engines[turn].search(&game, &limits);
        nodes.extend((turn == second).then_some(decision.line.nodes));
        let Some(mv) = decision.best_move() else { break };
        game.play(mv);
    }
    let mut pgn = Pgn::new(game);
    pgn.set_tag("WhiteElo", rating(Color::White));
    pgn.set_tag("BlackElo", rating(Color::Black));
    Ok(Played { pgn, second, nodes })
}

fn summary([first, second]: [u32; 2], games: &[Played]) -> String {
    let won_by = |winner: fn(Color) -> Color| {
        games.iter().filter(|it| it.pgn.result == GameResult::Win(winner(it.second))).count()
    };
    let (wins, losses) = (won_by(|second| second), won_by(|second| !second));
    let draws = games.len() - wins - losses;
    let score = 50.0 * (2 * wins + draws) as f64 / games.len() as f64;
    let nodes = || games.iter().flat_map(|it| &it.nodes);
    let (usual, most) =
        (nodes().sum::<u64>() / nodes().count().max(1) as u64, nodes().max().unwrap_or(&0));
    format!(
        "{second} against {first}: +{wins} -{losses} ={draws}, {score:.0}%; \
         {usual} nodes a move, {most} at most"
    )
}

pub(super) fn run(args: &Args) -> Result<String> {
    let guarded = |path: &PathBuf| Output::guarded(path, PGN, None::<PathBuf>, args.force);
    let (output, pool) = (args.pgn.as_ref().map(guarded).transpose()?, crate::pool(args.threads)?);
    let total = u64::from(args.games) * (args.ratings.len() as u64 - 1);
    let (progress, mut lines, mut played) =
        (Progress::new("games", 0, Some(total)), Vec::new(), Vec::new());
    for &ratings in args.ratings.array_windows() {
        let game = |round| {
            progress.advance(1, lines.last().cloned().unwrap_or_default());
            play(ratings, round)
        };
        let games =
            pool.install(|| (0..args.games).into_par_iter().map(game).collect::<Result<Vec<_>>>())?;
        lines.push(summary(ratings, &games));
        played.extend(games);
    }
    if let Some(output) = output {
        output.replace(|file| played.iter().try_for_each(|it| write!(file, "{}", it.pgn)))?;
    }
    Ok(lines.join("\n"))
}
