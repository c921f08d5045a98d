//! A short turn for the mate solver. The search prunes by material, and so may overlook a mate that
//! needs a sacrifice and then a quiet move.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use reedswitch_chess::{Game, Move};
use reedswitch_engine::{Bound, Line, Score};
use reedswitch_mate::{Goal, Query, Solver};

pub(super) const TABLE_MEGABYTES: usize = 1;
/// Longer mates are beyond its nodes, and the fifty-move rule could spoil more of them.
const WITHIN: u8 = 6;
/// It gets one node for this many of the search's, and no turn if that comes to very few.
const SHARE: u64 = 6;
const FEWEST_NODES: u64 = 1000;

/// Replaces a search's line with a mate by one of `first_moves`, if one is soon proved.
pub(super) fn look_for_mate(
    solver: &mut Solver,
    game: &Game,
    first_moves: &[Move],
    stop: &AtomicBool,
    line: &mut Line,
) {
    let most_nodes = line.nodes / SHARE;
    if most_nodes < FEWEST_NODES || matches!(line.score, Score::Mate(_)) || may_be_drawn(game) {
        return;
    }
    let mut solve = |within, goal| {
        let query = Query { position: game.position(), within, goal, first_moves };
        let should_stop = |nodes| nodes >= most_nodes || stop.load(Relaxed);
        let report = solver.solve(&query, &should_stop, &|_| {});
        line.nodes += report.nodes;
        report.mates.into_iter().next()
    };
    // Asked for the shortest at once, it would spend these few nodes on ruling out short mates.
    let Some(found) = solve(WITHIN, Goal::AnyMate) else { return };
    let mate = solve(found.length(), Goal::Shortest).unwrap_or(found);
    (line.score, line.bound) = (Score::Mate(mate.length().into()), Bound::Exact);
    line.moves = mate.line().iter().copied().collect();
}

/// The solver knows neither repetition nor the fifty-move rule.
fn may_be_drawn(game: &Game) -> bool {
    const FIFTY_MOVES: u32 = 100;
    u32::from(game.position().halfmove_clock()) + 2 * u32::from(WITHIN) > FIFTY_MOVES
        || game.repeatable_positions().iter().any(|earlier| game.occurrences_of(earlier) > 1)
}
