//! What the engine thinks of the game, gathered from its searches.

use reedswitch_chess::{Color, Move};
use reedswitch_engine::{Bound, Decision, Line, Score};

/// The engine resigns after this many moves in a row with a score this bad, in centipawns.
const HOPELESS_MOVES: u32 = 5;
const HOPELESS_SCORE: i32 = -700;
/// A score this near to a draw's is level.
pub(crate) const LEVEL_MARGIN: i32 = 30;

#[derive(Debug, Default)]
pub(crate) struct Opinion {
    /// The latest score, and the side that it is for.
    score: Option<(Color, Score)>,
    /// The play expected from the present position.
    pub(crate) expected: Vec<Move>,
    /// If the last move was the engine's: those that it has played in that position, in order.
    pub(crate) tried: Vec<Move>,
    /// The length of the mate that the last of those begins, if it does.
    pub(crate) mate_in: Option<i32>,
    hopeless_moves: [u32; 2],
    /// The engine's moves in a row that had a level score.
    pub(crate) level_moves: u32,
    /// The game's length in plies when the engine last offered a draw.
    pub(crate) offered_at: Option<usize>,
}

fn mate_in(line: &Line) -> Option<i32> {
    if let Score::Mate(moves @ 1..) = line.score { Some(moves) } else { None }
}

impl Opinion {
    pub(crate) fn expected_move(&self) -> Option<Move> {
        self.expected.first().copied()
    }

    /// Notes a line from the present position, in which `turn` is to move.
    pub(crate) fn note(&mut self, turn: Color, line: &Line) {
        if line.rank == 1 {
            self.score = (line.depth > 0).then_some((turn, line.score));
            self.expected = line.moves.to_vec();
        }
    }

    pub(crate) fn note_decision(&mut self, turn: Color, decision: &Decision, draw_score: i32) {
        self.note(turn, &decision.line);
        self.mate_in = mate_in(&decision.line);
        let level = -LEVEL_MARGIN..=draw_score + LEVEL_MARGIN;
        let is_level = matches!(decision.line.score, Score::Centipawns(it) if level.contains(&it));
        self.level_moves = if is_level { self.level_moves + 1 } else { 0 };
        if decision.is_from_book {
            // The line behind a book move is only for show.
            self.score = None;
            self.expected.clear();
        }
    }

    pub(crate) fn follow(&mut self, mv: Move) {
        if self.expected_move() == Some(mv) {
            self.expected.remove(0);
        } else {
            self.expected.clear();
        }
        self.tried.clear();
    }

    /// Follows a move of the engine's, which it chose from all but `rejected`.
    pub(crate) fn follow_own(&mut self, mv: Move, rejected: &[Move]) {
        self.follow(mv);
        self.tried = [rejected, &[mv]].concat();
    }

    /// Counts the line that a side has decided on, and tells whether it is time to give up.
    pub(crate) fn despairs(&mut self, turn: Color, line: &Line) -> bool {
        let (is_mated, is_hopeless) = match line.score {
            Score::Mate(moves) => (moves < 0 && line.bound != Bound::Lower, moves < 0),
            Score::Centipawns(centipawns) => (false, centipawns <= HOPELESS_SCORE),
        };
        let count = &mut self.hopeless_moves[turn];
        *count = if is_hopeless { *count + 1 } else { 0 };
        is_mated || *count >= HOPELESS_MOVES
    }

    /// Whether a draw, worth `draw_score` centipawns, is as good for `side` as the latest score.
    pub(crate) fn welcomes_draw(&self, side: Color, draw_score: i32) -> bool {
        self.score.is_some_and(|(scored, score)| {
            let sign = side.sign() * scored.sign();
            match score {
                Score::Mate(moves) => sign * moves < 0,
                Score::Centipawns(centipawns) => sign * centipawns <= draw_score,
            }
        })
    }

    /// Whether the move to be replaced began a mate, and `line` is no mate as short.
    pub(crate) fn is_no_key(&self, line: &Line) -> bool {
        self.mate_in.is_some_and(|shortest| mate_in(line).is_none_or(|moves| moves > shortest))
    }
}
