//! A position with its history, and the ways in which a game ends.

use std::fmt;

use crate::{Move, Position};

/// A start position and the moves played from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// One more than there are moves.
    positions: Vec<Position>,
    moves: Vec<Move>,
}

/// Why a game is over. After a checkmate the side to move has lost; the rest are draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Outcome {
    Checkmate,
    Stalemate,
    InsufficientMaterial,
    FiftyMoves,
    Repetition,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Self {
        Self { positions: vec![start], moves: Vec::new() }
    }

    /// The position on the board now.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Every position from the start to the present one.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves played. [`Move::NONE`] is a pass.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move, which must be legal.
    pub fn play(&mut self, mv: Move) {
        debug_assert!(self.position().is_legal(mv), "{mv:?} in {:?}", self.position());
        self.positions.push(self.position().play(mv));
        self.moves.push(mv);
    }

    /// Gives the move to the other side. In check it does nothing and returns false.
    pub fn pass(&mut self) -> bool {
        let Some(next) = self.position().pass() else { return false };
        self.positions.push(next);
        self.moves.push(Move::NONE);
        true
    }

    /// Takes back the last move and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    /// The positions since the last capture or pawn move, the present one included: the only
    /// ones that can come again.
    pub fn repeatable_positions(&self) -> &[Position] {
        let first = self.moves.len().saturating_sub(self.position().halfmove_clock().into());
        &self.positions[first..]
    }

    /// How often the present position has stood on the board, this time included.
    pub fn occurrences(&self) -> usize {
        self.occurrences_of(self.position())
    }

    /// How often a position has stood on the board since the last capture or pawn move.
    #[doc(alias("repetition", "threefold"))]
    pub fn occurrences_of(&self, position: &Position) -> usize {
        self.repeatable_positions().iter().filter(|earlier| earlier.key() == position.key()).count()
    }

    /// Why the game is over, if it is, taking every draw that could be claimed as claimed.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = self.position();
        if position.count_moves() == 0 {
            Some(if position.in_check() { Outcome::Checkmate } else { Outcome::Stalemate })
        } else if position.has_insufficient_material() {
            Some(Outcome::InsufficientMaterial)
        } else if position.halfmove_clock() >= 100 {
            Some(Outcome::FiftyMoves)
        } else {
            (self.occurrences() >= 3).then_some(Outcome::Repetition)
        }
    }
}

impl Default for Game {
    /// A new game of standard chess.
    fn default() -> Self {
        Self::new(Position::default())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient material",
            Self::FiftyMoves => "the fifty-move rule",
            Self::Repetition => "threefold repetition",
        })
    }
}
