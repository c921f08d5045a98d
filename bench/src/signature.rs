//! `bench`: the search's speed, and a node count that identifies the build.

use std::time::Duration;

use reedswitch_chess::cpu::Cpu;
use reedswitch_chess::{Game, Position};
use reedswitch_engine::{Engine, Limits};

use crate::{Print, per_second};

const DEFAULT_DEPTH: u32 = 16;

/// Openings, middlegames and endings, in about the proportions in which a game meets them.
pub(crate) fn positions() -> impl Iterator<Item = Position> {
    include_str!("positions.fen").lines().filter_map(|fen| Position::from_fen(fen).ok())
}

/// Searches the built-in positions, each from a fresh start. On one thread the node count is the
/// same on every processor and system.
pub fn bench(engine: &mut Engine, depth: Option<u32>, print: Print) {
    let limits = Limits::depth(depth.unwrap_or(DEFAULT_DEPTH));
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for (number, position) in (1..).zip(positions()) {
        engine.new_game();
        let decision = engine.search(&Game::new(position), &limits);
        let (line, best) = (&decision.line, position.san(decision.best_move().unwrap_or_default()));
        print(&format!(
            "{number:3}  {best:7}{:>7}{:10}  {}",
            line.score,
            line.nodes,
            position.epd()
        ));
        nodes += line.nodes;
        time += line.elapsed;
    }
    engine.new_game();
    print(&format!("SIMD path: {}", Cpu::chosen().name()));
    print(&format!("{nodes} nodes {} nps", per_second(nodes, time)));
}

#[test]
fn every_built_in_position_is_playable() {
    let playable = positions().filter(|position| position.count_moves() > 1).count();
    assert_eq!(playable, include_str!("positions.fen").lines().count());
}
