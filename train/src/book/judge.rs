//! Which moves to play. Short searches of every position are backed up through the graph by
//! minimax, so a move is judged by the end of its best line, far beyond any one search's horizon.

use reedswitch_book::BookMove;
use reedswitch_chess::Move;

use super::graph::{Edge, Graph};
use super::verdicts::Verdict;

/// What a rare move may give away against the best, in centipawns.
const TOLERANCE: i32 = 35;
/// More for each doubling of its popularity: many masters know better than a short search.
const TRUST: i32 = 8;
/// A rare move may not lead below this score unless nothing is better; trust lowers it too.
const FLOOR: i32 = -60;
/// A move that masters play less often than once in this many is an oddity, whatever its score.
const ODDITY: u32 = 5000;

/// The minimax value of each node for its side to move. `verdicts` follow `order`.
fn back_up(graph: &Graph, order: &[usize], verdicts: &[Verdict]) -> Vec<i32> {
    // A move that repeats a position finds it still at its own score.
    let mut values = vec![0; graph.nodes.len()];
    for (&index, verdict) in order.iter().zip(verdicts) {
        values[index] = verdict.score;
    }
    for (&index, verdict) in order.iter().zip(verdicts) {
        let edges = &graph.nodes[index].edges;
        // The book has looked deeper at its own moves, so the search speaks only for the others.
        let novelty = edges.iter().all(|edge| edge.mv != verdict.best).then_some(verdict.score);
        let scores = edges.iter().map(|edge| -values[edge.child]).chain(novelty);
        values[index] = scores.max().unwrap_or(verdict.score);
    }
    values
}

fn is_sound(popularity: u32, score: i32, best: i32) -> bool {
    let trust = TRUST * popularity.checked_ilog2().unwrap_or(0) as i32;
    score >= best || score + trust >= (best - TOLERANCE).max(FLOOR)
}

/// The moves of each node: as heavy as they are popular, or 0 if dubious.
pub(super) fn weigh(graph: &Graph, order: &[usize], verdicts: &[Verdict]) -> Vec<Vec<BookMove>> {
    let values = back_up(graph, order, verdicts);
    let weighed = graph.nodes.iter().zip(&values).map(|(node, &best)| {
        let total: u32 = node.edges.iter().map(|edge| edge.popularity).sum();
        let weigh = |&Edge { mv, child, popularity }| {
            let is_played =
                popularity > total / ODDITY && is_sound(popularity, -values[child], best);
            BookMove { mv, weight: if is_played { popularity } else { 0 } }
        };
        node.edges.iter().map(weigh).collect()
    });
    weighed.collect()
}

/// The nodes, in `order`, that a move of weight 0 leads to and that have no move to play.
pub(super) fn unanswered(graph: &Graph, order: &[usize], moves: &[Vec<BookMove>]) -> Vec<usize> {
    let mut needs_answer = vec![false; graph.nodes.len()];
    for (node, moves) in graph.nodes.iter().zip(moves) {
        for (edge, known) in node.edges.iter().zip(moves) {
            needs_answer[edge.child] |= known.weight == 0;
        }
    }
    let is_silent = |index: usize| {
        moves[index].iter().all(|known| known.weight == 0)
            && graph.nodes[index].position.count_moves() > 0
    };
    order.iter().copied().filter(|&index| needs_answer[index] && is_silent(index)).collect()
}

/// Makes the search's move the one to play.
pub(super) fn answer(moves: &mut Vec<BookMove>, best: Move) {
    moves.retain(|known| known.mv != best);
    moves.push(BookMove { mv: best, weight: 1 });
}

#[cfg(test)]
mod tests {
    use reedswitch_book::Books;
    use reedswitch_chess::Game;

    use super::*;

    #[test]
    fn a_refutation_at_the_end_of_a_line_condemns_its_first_move() {
        let mut trap = Game::default();
        trap.play_line("e4 e5 Nf3").unwrap();
        let mut graph = Graph::grow(&Books::default(), [&trap].into_iter(), 0);
        graph
            .nodes
            .iter_mut()
            .flat_map(|node| &mut node.edges)
            .for_each(|edge| edge.popularity = 4);
        let order = graph.leaves_first();
        // Every search follows the line and sees nothing, until Black is winning at its end.
        let verdict = |&index: &usize| {
            let ply = trap.positions().iter().position(|at| *at == graph.nodes[index].position);
            let best = ply.and_then(|ply| trap.moves().get(ply)).copied().unwrap_or(Move::NONE);
            Verdict { score: if ply == Some(3) { 300 } else { 0 }, best }
        };
        let moves = weigh(&graph, &order, &order.iter().map(verdict).collect::<Vec<_>>());
        let shunned: Vec<_> = moves[0].iter().filter(|known| known.weight == 0).collect();
        assert_eq!(shunned, [&BookMove { mv: trap.moves()[0], weight: 0 }]);
        assert!(unanswered(&graph, &order, &moves).is_empty(), "1...e5 answers it");
    }
}
