//! The three stages of a game.

use std::fmt;

use reedswitch_chess::{Color, Position};

/// A stage of the game. None comes again after a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Stage {
    Opening,
    Middlegame,
    Endgame,
}

impl Stage {
    /// In order.
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Endgame];

    pub(crate) fn of(position: &Position, is_in_book: bool) -> Self {
        const OPENING_MOVES: u32 = 10;
        const MOST_IN_MIDDLEGAME: usize = 10;
        const MOST_IN_ENDGAME: usize = 6;
        let officers = (position.officers(Color::White) | position.officers(Color::Black)).len();
        let is_early = position.fullmove_number() <= OPENING_MOVES && officers > MOST_IN_MIDDLEGAME;
        if officers <= MOST_IN_ENDGAME {
            Self::Endgame
        } else if is_early || is_in_book {
            Self::Opening
        } else {
            Self::Middlegame
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["opening", "middlegame", "endgame"][*self as usize])
    }
}
