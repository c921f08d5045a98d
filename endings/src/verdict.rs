//! What a table says of a position.

use std::cmp::Ordering;

use reedswitch_chess::Position;

use crate::FIFTY_MOVES;

/// What best play gives the side to move, and in how many plies. The greater is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It wins.
    Win(u8),
    /// Neither side can force mate.
    Draw,
    /// It loses; in 0 plies if it is mated.
    Loss(u8),
}

impl Verdict {
    /// The same for the side that has just moved, before it did.
    #[inline]
    pub fn earlier(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Draw => Self::Draw,
            Self::Loss(plies) => Self::Win(plies + 1),
        }
    }

    /// Whether its plies fit into what the fifty-move rule leaves of the position's halfmove clock.
    /// A mate that does not fit may still be won, by a capture or a pawn move on the way.
    #[inline]
    pub fn is_in_time(self, position: &Position) -> bool {
        match self {
            Self::Win(plies) | Self::Loss(plies) => {
                u32::from(position.halfmove_clock()) + u32::from(plies) <= FIFTY_MOVES
            }
            Self::Draw => true,
        }
    }

    /// The same result with no distance: a capture or a pawn move has just started a new count.
    pub(crate) fn afresh(self) -> Self {
        match self {
            Self::Win(_) => Self::Win(0),
            Self::Draw => Self::Draw,
            Self::Loss(_) => Self::Loss(0),
        }
    }

    /// A number from 1 up that is in the same order as the verdicts.
    #[inline(always)]
    pub(crate) fn merit(self) -> u8 {
        match self {
            Self::Win(plies) => u8::MAX - plies,
            Self::Draw => Self::DRAWN,
            Self::Loss(plies) => plies + 1,
        }
    }

    #[inline(always)]
    pub(crate) fn from_merit(merit: u8) -> Self {
        match merit.cmp(&Self::DRAWN) {
            Ordering::Greater => Self::Win(u8::MAX - merit),
            Ordering::Equal => Self::Draw,
            Ordering::Less => Self::Loss(merit - 1),
        }
    }

    const DRAWN: u8 = 128;
}

impl Ord for Verdict {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |verdict: &Self| match *verdict {
            Self::Win(plies) => (1, -i32::from(plies)),
            Self::Draw => (0, 0),
            Self::Loss(plies) => (-1, i32::from(plies)),
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Verdict {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
