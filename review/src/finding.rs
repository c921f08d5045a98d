//! What one search found, and what that is worth between people.

use reedswitch_chess::{Game, Move, Outcome};
use reedswitch_engine::{Line, Score};

/// The log-odds are `SCALE * asinh(centipawns / KNEE)`: in proportion to a small advantage, but people
/// throw away even a great one. `scripts/fit_expectation.py` fits both to rated games from Lichess.
const SCALE: f64 = 1.22;
const KNEE: f64 = 275.0;
/// What people score from the most decided positions, forced mates among them, in the same fit.
const DECIDED: f64 = 96.0;

/// The points of a hundred that a person with this score can expect against an equal.
///
/// ```
/// use reedswitch_engine::Score;
/// use reedswitch_review::expected_score;
///
/// assert_eq!(expected_score(Score::Centipawns(0)), 50.0);
/// assert_eq!(expected_score(Score::Mate(-3)), 0.0);
/// ```
pub fn expected_score(score: Score) -> f64 {
    match score {
        Score::Centipawns(centipawns) => {
            100.0 / (1.0 + (-SCALE * (f64::from(centipawns) / KNEE).asinh()).exp())
        }
        Score::Mate(moves) if moves > 0 => 100.0,
        Score::Mate(_) => 0.0,
    }
}

/// A line of play from some position, and its score for the side to move there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// For the side to move.
    pub score: Score,
    /// Empty where the game is over.
    pub line: Vec<Move>,
}

impl Finding {
    /// The plies of a line that are kept. Those beyond are little better than guesses.
    const LONGEST: usize = 15;

    /// The end of a game, if the rules make it one.
    pub(crate) fn by_rule(game: &Game) -> Option<Self> {
        let is_mate = game.outcome()? == Outcome::Checkmate;
        let score = if is_mate { Score::Mate(0) } else { Score::Centipawns(0) };
        Some(Self { score, line: Vec::new() })
    }

    /// The line's first move.
    pub fn mv(&self) -> Option<Move> {
        self.line.first().copied()
    }

    /// The [`expected_score`], in which a forced mate is no surer than any other crushing advantage.
    pub fn points(&self) -> f64 {
        expected_score(self.score).clamp(100.0 - DECIDED, DECIDED)
    }

    /// Centipawns that can be compared, in which a shorter mate is more.
    pub(crate) fn worth(&self) -> i32 {
        const MATE: i32 = 1_000_000;
        match self.score {
            Score::Centipawns(centipawns) => centipawns,
            Score::Mate(moves) if moves > 0 => MATE - moves,
            Score::Mate(moves) => -MATE - moves,
        }
    }

    /// The same, seen one ply earlier by the side whose move leads to it.
    pub(crate) fn preceded_by(&self, mv: Move) -> Self {
        let score = match self.score {
            Score::Centipawns(centipawns) => Score::Centipawns(-centipawns),
            Score::Mate(moves) if moves > 0 => Score::Mate(-moves),
            Score::Mate(moves) => Score::Mate(1 - moves),
        };
        let line = std::iter::once(mv).chain(self.line.iter().copied());
        Self { score, line: line.take(Self::LONGEST).collect() }
    }
}

impl From<&Line> for Finding {
    fn from(line: &Line) -> Self {
        Self { score: line.score, line: line.moves.iter().copied().take(Self::LONGEST).collect() }
    }
}
