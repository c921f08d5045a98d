//! The ways in which a game ends, on the board and off it.

use std::fmt;

use reedswitch_chess::{Color, Game, GameResult, Kind, Outcome, Position};

/// Why a game is over. Each colour is the side that it happened to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Mated(Color),
    Drawn(Outcome),
    Resigned(Color),
    Agreed,
    LostOnTime(Color),
    /// The flag fell, but the other side could never have mated.
    DrawnOnTime(Color),
}

impl Ending {
    pub(crate) fn on_the_board(game: &Game) -> Option<Self> {
        game.outcome().map(|outcome| match outcome {
            Outcome::Checkmate => Self::Mated(game.position().turn()),
            draw => Self::Drawn(draw),
        })
    }

    pub(crate) fn on_time(late: Color, position: &Position) -> Self {
        let has_bare_king = position.side(!late) == position.pieces(!late, Kind::King);
        if has_bare_king { Self::DrawnOnTime(late) } else { Self::LostOnTime(late) }
    }

    pub(crate) fn result(self) -> GameResult {
        match self {
            Self::Mated(loser) | Self::Resigned(loser) | Self::LostOnTime(loser) => {
                GameResult::Win(!loser)
            }
            Self::Drawn(_) | Self::Agreed | Self::DrawnOnTime(_) => GameResult::Draw,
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
            Self::DrawnOnTime(late) => write!(f, "{late}'s flag fell: a draw against a bare king"),
        }
    }
}
