//! `reedswitch-train selfplay`.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use fastrand::Rng;
use reedswitch_bench::random_opening;
use reedswitch_chess::{Color, Game, Outcome, Position};
use reedswitch_engine::{Engine, Limits, Setting};

use crate::games::{Record, Writer};
use crate::progress::Progress;

const RANDOM_PLIES: std::ops::RangeInclusive<u32> = 8..=11;
/// One game in this many starts from a double Chess960 position, for variety.
const CHESS960_EVERY: u32 = 8;
/// An opening with a value beyond this teaches little but how to win when far ahead.
const LOPSIDED: i16 = 500;
/// A game is won once its value has been beyond the first for the second many plies.
const WON: (i32, usize) = (1400, 4);
/// A game is drawn once its value has been within the first for the second many, after the third.
const DRAWN: (i32, usize, usize) = (6, 12, 70);
/// No single search takes more than this many times `--nodes`.
const NODE_CEILING: u64 = 20;

/// Plays the engine against itself and appends the games to a file
///
/// Stop it at any time, even by killing it: only the games in hand are lost, and the same command
/// goes on where it left off.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  reedswitch-train selfplay games.rsg --nodes 5000 --threads 2")]
pub(crate) struct Args {
    /// The file to create or to go on with
    file: PathBuf,
    /// Stops when the file holds this many positions [default: never]
    #[arg(long, value_name = "N")]
    positions: Option<u64>,
    /// Each move is played after the first iteration that ends beyond this many nodes
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..=1 << 40))]
    nodes: u64,
    /// Games to play at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// The network to play with [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Makes the games repeatable on one thread [default: from the clock]
    #[arg(long)]
    seed: Option<u64>,
}

pub(crate) fn run(args: &Args) -> Result<String> {
    let cannot_write = || format!("cannot write {}", args.file.display());
    let writer = Writer::open(&args.file).with_context(cannot_write)?;
    let (earlier_games, earlier_positions) = (writer.games, writer.positions);
    let progress = Progress::new("positions", earlier_positions, args.positions);
    let (writer, started) = (Mutex::new(writer), Instant::now());
    let lock = || writer.lock().unwrap_or_else(PoisonError::into_inner);
    // Mixing in the games so far keeps a resumed run from replaying its start.
    let seed = Rng::with_seed(args.seed.unwrap_or_else(|| fastrand::u64(..))).u64(..)
        ^ earlier_games << 16;

    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(args.threads.into())
        .stack_size(8 << 20)
        .build()?;
    let outcomes = pool.broadcast(|thread| -> Result<()> {
        let mut rng = Rng::with_seed(Rng::with_seed(seed ^ thread.index() as u64).u64(..));
        let mut player = Player::new(args)?;
        while args.positions.is_none_or(|wanted| lock().positions < wanted) {
            let Some(record) = player.play(opening(&mut rng)) else { continue };
            let mut writer = lock();
            writer.append(&record).with_context(cannot_write)?;
            let rate =
                (writer.positions - earlier_positions) as f64 / started.elapsed().as_secs_f64();
            progress.advance(
                record.moves.len() as u64,
                format!("{} games, {rate:.0} positions a second", writer.games),
            );
        }
        Ok(())
    });
    outcomes.into_iter().collect::<Result<()>>()?;
    let writer = lock();
    Ok(format!("{} games, {} positions", writer.games, writer.positions))
}

fn opening(rng: &mut Rng) -> Position {
    let start = match rng.u32(..CHESS960_EVERY) {
        0 => Position::chess960(rng.usize(..960), rng.usize(..960)),
        _ => Position::default(),
    };
    random_opening(start, RANDOM_PLIES, rng)
}

struct Player {
    engine: Engine,
    limits: Limits,
}

impl Player {
    fn new(&Args { nodes, ref network, .. }: &Args) -> Result<Self> {
        // A table no larger than a game fills stays in the processor's cache.
        let hash = Setting::new("Hash", &(nodes / 1000).clamp(1, 256).to_string())?;
        let mut limits = Limits::nodes(nodes * NODE_CEILING);
        limits.soft_nodes = Some(nodes);
        let mut engine = Engine::new(&[hash])?;
        if let Some(path) = network {
            let refusals = engine.set(&Setting::new("EvalFile", &path.to_string_lossy())?)?;
            ensure!(refusals.is_empty(), "{}", refusals.concat());
        }
        Ok(Self { engine, limits })
    }

    /// None if the opening is lopsided or already over.
    fn play(&mut self, start: Position) -> Option<Record> {
        self.engine.new_game();
        let (mut game, mut moves, mut values) = (Game::new(start), Vec::new(), Vec::new());
        loop {
            let (decision, turn) =
                (self.engine.search(&game, &self.limits), game.position().turn());
            let mv = decision
                .best_move()
                .filter(|_| !moves.is_empty() || decision.value.abs() <= LOPSIDED)?;
            game.play(mv);
            moves.push((mv, decision.value));
            values.push(i32::from(decision.value) * turn.sign());
            let result = match game.outcome() {
                Some(Outcome::Checkmate) => Some(if turn == Color::White { 2 } else { 0 }),
                Some(_) => Some(1),
                None => adjudicate(&values),
            };
            if let Some(white_half_points) = result {
                return Some(Record { start, moves, white_half_points });
            }
        }
    }
}

/// White's half points, if the values so far, all for White, leave no doubt.
fn adjudicate(values: &[i32]) -> Option<u8> {
    let lately = |plies: usize, holds: fn(i32) -> bool| {
        values.len() >= plies && values.iter().rev().take(plies).all(|&value| holds(value))
    };
    if lately(WON.1, |value| value >= WON.0) {
        Some(2)
    } else if lately(WON.1, |value| value <= -WON.0) {
        Some(0)
    } else {
        (values.len() >= DRAWN.2 && lately(DRAWN.1, |value| value.abs() <= DRAWN.0)).then_some(1)
    }
}
