//! The ways in which a game ends, on the board and off it.

use std::fmt;

use reedswitch_chess::{Color, Game, GameResult, Kind, Outcome, Position};

use crate::draws::is_locked;
use crate::{Event, Session, Thinker};

/// Why a game is over. Each colour is the side that it happened to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// Checkmate.
    Mated(Color),
    /// A draw by rule.
    Drawn(Outcome),
    /// A resignation.
    Resigned(Color),
    /// A draw by agreement.
    Agreed,
    /// The flag fell.
    LostOnTime(Color),
    /// The flag fell, but the other side could never have mated (FIDE's article 6.9).
    DrawnOnTime {
        /// Whose flag it was.
        late: Color,
        /// Whether the other side had its king alone.
        against_bare_king: bool,
    },
}

impl Ending {
    pub(crate) fn on_the_board(game: &Game) -> Option<Self> {
        game.outcome().map(|outcome| match outcome {
            Outcome::Checkmate => Self::Mated(game.position().turn()),
            draw => Self::Drawn(draw),
        })
    }

    pub(crate) fn on_time(late: Color, position: &Position) -> Self {
        let against_bare_king = position.side(!late) == position.pieces(!late, Kind::King);
        if position.can_mate(!late) && !is_locked(position) {
            Self::LostOnTime(late)
        } else {
            Self::DrawnOnTime { late, against_bare_king }
        }
    }

    /// The side whose flag fell, if that is what happened.
    pub(crate) fn late(self) -> Option<Color> {
        match self {
            Self::LostOnTime(late) | Self::DrawnOnTime { late, .. } => Some(late),
            _ => None,
        }
    }

    /// The result that it gives.
    pub fn result(self) -> GameResult {
        match self {
            Self::Mated(loser) | Self::Resigned(loser) | Self::LostOnTime(loser) => {
                GameResult::Win(!loser)
            }
            Self::Drawn(_) | Self::Agreed | Self::DrawnOnTime { .. } => GameResult::Draw,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Mated(loser) => write!(f, "{} wins by checkmate", !loser),
            Self::Drawn(outcome) => write!(f, "Draw by {outcome}"),
            Self::Resigned(loser) => write!(f, "{loser} resigns"),
            Self::Agreed => write!(f, "Draw by agreement"),
            Self::LostOnTime(late) => write!(f, "{late}'s flag fell: {} wins on time", !late),
            Self::DrawnOnTime { late, against_bare_king: true } => {
                write!(f, "{late}'s flag fell: a draw against a bare king")
            }
            Self::DrawnOnTime { late, .. } => {
                write!(f, "{late}'s flag fell: a draw, since {} cannot mate", !late)
            }
        }
    }
}

impl<T: Thinker> Session<T> {
    /// Ends the game off the board.
    pub(crate) fn declare(&mut self, ending: Ending) {
        self.abandon_search();
        self.undone.clear();
        self.declared_ahead = None;
        self.revision += 1;
        (self.declared, self.is_announced) = (Some(ending), false);
    }

    /// Says once that the game is over. To a GUI the engine says so only of a game that it plays in.
    pub(crate) fn announce(&mut self) {
        let Some(ending) = self.ending().filter(|_| !self.is_announced) else { return };
        let has_just_moved = !self.opinion.tried.is_empty();
        if self.is_arbiter()
            || self.is_engine_to_move()
            || has_just_moved
            || self.declared.is_some()
        {
            self.is_announced = true;
            self.close_card(ending);
            if self.plays_on() {
                self.events.push(Event::DrawOffered);
            }
            self.events.push(Event::Ended(ending));
        }
    }

    /// A client that asks for a move in a drawn position may not end the game on our claim, and
    /// would then wait for that move or lose by having none.
    pub(crate) fn plays_on(&self) -> bool {
        self.must_move && self.is_engine_to_move() && self.position().count_moves() > 0
    }
}
