//! `bench --against`: our speed as a ratio to another engine's, taken in turns in one run so that
//! the machine's load and clock speed cancel out.

use std::path::Path;
use std::time::{Duration, Instant};

use reedswitch_chess::{Game, Position};
use reedswitch_engine::{Engine, Limits};

use crate::peer::Peer;
use crate::signature::positions;
use crate::{BenchError, Print, per_second};

const MOVE_TIME: Duration = Duration::from_millis(400);
const PATIENCE: Duration = Duration::from_mins(2);
/// Each position is counted to the first depth with at least this many leaves.
const LEAST_LEAVES: u64 = 20_000_000;
const PERFT_POSITIONS: usize = 8;

/// Nodes a second, ours and theirs, for each position.
#[derive(Default)]
struct Rates(Vec<[u64; 2]>);

impl Rates {
    fn add(&mut self, rates @ [ours, theirs]: [u64; 2], print: Print) {
        self.0.push(rates);
        print(&format!(
            "{:3}{ours:13}{theirs:13}{:8.2}",
            self.0.len(),
            ours as f64 / theirs as f64
        ));
    }

    /// Geometric means, and the 95% confidence interval of their ratio.
    fn summary(&self, what: &str, peer: &str) -> String {
        let count = self.0.len() as f64;
        let mean = |of: &dyn Fn([f64; 2]) -> f64| {
            self.0.iter().map(|rates| of(rates.map(|rate| (rate as f64).ln()))).sum::<f64>() / count
        };
        let (ours, theirs) = (mean(&|logs| logs[0]), mean(&|logs| logs[1]));
        let variance = mean(&|logs| (logs[0] - logs[1] - (ours - theirs)).powi(2));
        let (ratio, error) = ((ours - theirs).exp(), 1.96 * (variance / (count - 1.0)).sqrt());
        format!(
            "{what}: {:.0} nps, {peer} {:.0} nps, ratio {ratio:.2} +/- {:.2}",
            ours.exp(),
            theirs.exp(),
            ratio * error.exp_m1()
        )
    }
}

/// Compares the search, and perft if the other engine has it. Both get our `Hash` and `Threads`.
pub fn compare(engine: &mut Engine, program: &Path, print: Print) -> Result<(), BenchError> {
    let mut peer = Peer::start(program)?;
    for name in ["Hash", "Threads"] {
        peer.offer(
            name,
            engine.options().get(name).as_ref().map_or("", |setting| setting.value()),
        )?;
    }
    peer.offer("OwnBook", "false")?;
    let heading = |what: &str| format!("{what:6}{:>10}{:>13}{:>8}", "ours", "theirs", "ratio");

    let mut search = Rates::default();
    print(&heading("search"));
    for position in positions() {
        engine.new_game();
        let ours = engine.search(&Game::new(position), &Limits::move_time(MOVE_TIME)).line;
        search
            .add([per_second(ours.nodes, ours.elapsed), search_rate(&mut peer, &position)?], print);
    }

    if let Some(command) = perft_command(&mut peer)? {
        let mut perft = Rates::default();
        print(&heading("perft"));
        for position in positions().step_by(positions().count() / PERFT_POSITIONS) {
            perft.add(perft_rates(&mut peer, command, &position)?, print);
        }
        print(&perft.summary("perft", &peer.name));
    }
    print(&search.summary("search", &peer.name));
    Ok(())
}

/// By the engine's last report of both nodes and time, since some stop reporting before they stop.
fn search_rate(peer: &mut Peer, position: &Position) -> Result<u64, BenchError> {
    peer.send("ucinewgame")?;
    peer.send(&format!("position fen {}", position.fen()))?;
    peer.sync()?;
    peer.send(&format!("go movetime {}", MOVE_TIME.as_millis()))?;
    let lines = peer.read_until("bestmove", PATIENCE, |line| line.starts_with("bestmove"))?;
    let rate = |line: &String| {
        let field = |name| {
            line.split_whitespace().skip_while(|&word| word != name).nth(1)?.parse::<u64>().ok()
        };
        let (nodes, millis) = field("nodes").zip(field("time")).filter(|&(n, t)| n > 0 && t > 0)?;
        Some(per_second(nodes, Duration::from_millis(millis)))
    };
    let rate = lines.iter().rev().find_map(rate);
    rate.ok_or_else(|| BenchError(format!("{} does not report its nodes and time", peer.name)))
}

fn leaves_in(line: &str) -> Option<u64> {
    line.strip_prefix("Nodes searched:").unwrap_or(line).trim().parse().ok()
}

/// Perft is not part of UCI; these are its two usual spellings.
fn perft_command(peer: &mut Peer) -> Result<Option<&'static str>, BenchError> {
    for command in ["perft", "go perft"] {
        peer.send(&format!("position startpos\n{command} 2"))?;
        // An engine without it may take this for an endless search.
        std::thread::sleep(Duration::from_millis(200));
        peer.send("stop")?;
        if peer.sync()?.iter().any(|line| leaves_in(line) == Some(Position::default().perft(2))) {
            return Ok(Some(command));
        }
    }
    Ok(None)
}

fn perft_rates(
    peer: &mut Peer,
    command: &str,
    position: &Position,
) -> Result<[u64; 2], BenchError> {
    let (mut depth, mut leaves, mut our_time) = (0, 0, Duration::ZERO);
    while leaves < LEAST_LEAVES {
        let started = Instant::now();
        depth += 1;
        leaves = position.perft(depth);
        our_time = started.elapsed();
    }
    peer.send(&format!("position fen {}", position.fen()))?;
    peer.sync()?;
    let started = Instant::now();
    peer.send(&format!("{command} {depth}"))?;
    let lines = peer.read_until("its perft count", PATIENCE, |line| leaves_in(line).is_some())?;
    let their_time = started.elapsed();
    if lines.last().and_then(|line| leaves_in(line)) != Some(leaves) {
        return Err(BenchError(format!(
            "{} disagrees on perft {depth} of {}",
            peer.name,
            position.fen()
        )));
    }
    Ok([our_time, their_time].map(|time| per_second(leaves, time)))
}
