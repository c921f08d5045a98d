//! One game, between two engines or of one against itself.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use reedswitch_chess::{Color, Game, Outcome, Position};
use reedswitch_engine::{Clock, Engine, Limits, Setting};

use crate::games::Record;
use crate::net::BUILT_IN;
use crate::parameters::Parameters;

/// An opening with a value beyond this teaches little but how to win when far ahead.
const LOPSIDED: i16 = 500;
/// Between two players, one beyond this tells little about which is the stronger.
const UNFAIR: i16 = 200;
/// A game is won once its value has been beyond the first for the second many plies.
const WON: [(i32, usize); 2] = [(1400, 4), (850, 10)];
/// A game is drawn once its value has been within the first for the second many, after the third.
const DRAWN: (i32, usize, usize) = (6, 12, 70);
/// No single search takes more than this many times its soft limit.
const NODE_CEILING: u64 = 20;

/// What a player may spend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Budget {
    /// On each move: it is played after the first iteration that ends beyond this many nodes.
    SoftNodes(u64),
    /// On each move, and not one more: fair between searches whose iterations differ in size.
    Nodes(u64),
    Clock(Clock),
}

impl FromStr for Budget {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = |text: &str| {
            let seconds = text.parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds));
            seconds.map(Duration::from_secs_f64)
        };
        let budget = match text.split_once('+') {
            Some((start, increment)) => {
                let start = seconds(start).filter(|start| !start.is_zero());
                start.zip(seconds(increment)).map(|(remaining, increment)| {
                    Self::Clock(Clock { remaining, increment, moves_to_go: None })
                })
            }
            None => {
                text.parse().ok().filter(|nodes| (1..=1 << 40).contains(nodes)).map(Self::Nodes)
            }
        };
        budget.ok_or("nodes a move, such as 10000, or a clock in seconds, such as 2+0.02")
    }
}

/// What sets one player apart from another.
#[derive(Clone, Default)]
pub(crate) struct Contestant {
    /// None for the built-in one.
    pub(crate) network: Option<PathBuf>,
    pub(crate) parameters: Parameters,
}

pub(crate) struct Player {
    engine: Engine,
    budget: Budget,
    pub(crate) parameters: Parameters,
}

impl Player {
    pub(crate) fn new(contestant: &Contestant, budget: Budget) -> Result<Self> {
        // A table no larger than a game fills stays in the processor's cache.
        let megabytes = match budget {
            Budget::SoftNodes(nodes) | Budget::Nodes(nodes) => (nodes / 2000).clamp(1, 256),
            Budget::Clock(_) => 16,
        };
        let hash = Setting::new("Hash", &megabytes.to_string())?;
        let mut engine = Engine::new(&[hash, Setting::new("Move Overhead", "1")?])?;
        if let Some(path) = contestant.network.as_ref().filter(|path| *path != BUILT_IN) {
            let refusals = engine.set(&Setting::new("EvalFile", &path.to_string_lossy())?)?;
            ensure!(refusals.is_empty(), "{}", refusals.concat());
        }
        Ok(Self { engine, budget, parameters: contestant.parameters.clone() })
    }

    fn new_game(&mut self) -> Limits {
        self.engine.new_game();
        let mut limits = Limits::default();
        match self.budget {
            Budget::SoftNodes(nodes) => {
                (limits.soft_nodes, limits.nodes) = (Some(nodes), Some(nodes * NODE_CEILING));
            }
            Budget::Nodes(nodes) => limits.nodes = Some(nodes),
            Budget::Clock(clock) => limits.clock = Some(clock),
        }
        limits
    }
}

/// A game of one player against itself. None if the opening is lopsided or already over.
pub(crate) fn play(player: &mut Player, start: Position) -> Option<Record> {
    play_within(&mut [player], start, LOPSIDED)
}

/// An opening played from both sides, and the first player's half points in the two games.
pub(crate) fn play_pair(
    [one, other]: &mut [Player; 2],
    start: Position,
) -> Option<([Record; 2], u8)> {
    let first = play_within(&mut [&mut *one, &mut *other], start, UNFAIR)?;
    let second = play_within(&mut [other, one], start, i16::MAX)?;
    let for_white = 2 + first.white_half_points - second.white_half_points;
    Some(([first, second], if start.turn() == Color::White { for_white } else { 4 - for_white }))
}

/// The players take turns, the first first.
fn play_within(players: &mut [&mut Player], start: Position, largest_lead: i16) -> Option<Record> {
    let mut game = Game::new(start);
    if game.outcome().is_some() {
        return None;
    }
    let mut limits: Vec<Limits> = players.iter_mut().map(|player| player.new_game()).collect();
    let (mut moves, mut values) = (Vec::new(), Vec::new());
    loop {
        let (index, turn) = (moves.len() % players.len(), game.position().turn());
        let (player, limits) = (&mut players[index], &mut limits[index]);
        player.parameters.take_effect();
        let started = limits.clock.map(|_| Instant::now());
        let decision = player.engine.search(&game, limits);
        if let Some((clock, started)) = limits.clock.as_mut().zip(started) {
            // No flag falls: on a busy machine that would measure the machine.
            clock.remaining = clock.remaining.saturating_sub(started.elapsed()) + clock.increment;
        }
        let is_fair = !moves.is_empty() || decision.value.abs() <= largest_lead;
        let mv = decision.best_move().filter(|_| is_fair)?;
        game.play(mv);
        moves.push((mv, decision.value));
        values.push(i32::from(decision.value) * turn.sign());
        let result = match game.outcome() {
            Some(Outcome::Checkmate) => Some(if turn == Color::White { 2 } else { 0 }),
            Some(_) => Some(1),
            None => adjudicate(&values, game.position().occupied().len()),
        };
        if let Some(white_half_points) = result {
            return Some(Record { start, moves, white_half_points });
        }
    }
}

/// White's half points, if the values so far, all for White, leave no doubt.
fn adjudicate(values: &[i32], men: usize) -> Option<u8> {
    /// With this few men a great lead may be a fortress, which only playing on will show.
    const FEW_MEN: usize = 10;
    let lately = |plies: usize, holds: &dyn Fn(i32) -> bool| {
        values.len() >= plies && values.iter().rev().take(plies).all(|&value| holds(value))
    };
    let rules = if men <= FEW_MEN { &WON[..1] } else { &WON[..] };
    let is_won_by =
        |sign: i32| rules.iter().any(|&(lead, plies)| lately(plies, &|value| sign * value >= lead));
    if is_won_by(1) {
        Some(2)
    } else if is_won_by(-1) {
        Some(0)
    } else {
        let is_late = values.len() >= DRAWN.2 || men <= FEW_MEN;
        (is_late && lately(DRAWN.1, &|value| value.abs() <= DRAWN.0)).then_some(1)
    }
}
