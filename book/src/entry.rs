//! A move as books store it, and its way back to a legal move.

use std::cmp::Reverse;

use reedswitch_chess::{Kind, Move, Position, Square, attacks};

/// A legal move that a book knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// Its share of the choice. 0 means known but never chosen.
    pub weight: u32,
}

/// A move in Polyglot's fifteen bits: promotion, origin and target. Castling is king-takes-rook.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MoveCode(pub(crate) u16);

impl MoveCode {
    pub(crate) const BITS: u32 = 15;

    fn new(from: Square, to: Square, promotion: Option<Kind>) -> Self {
        Self(
            (promotion.map_or(0, |kind| kind as usize) << 12 | from.index() << 6 | to.index())
                as u16,
        )
    }

    #[inline]
    pub(crate) fn of(mv: Move) -> Self {
        Self::new(mv.from(), mv.to(), mv.promotion())
    }

    /// Whether some man could make it in some position.
    pub(crate) fn is_plausible(self) -> bool {
        let [to, from] = [0, 6].map(|shift| Square::from_index(usize::from(self.0 >> shift)));
        match usize::from(self.0 >> 12) {
            0 => (attacks::diagonals(from) | attacks::straights(from) | attacks::knight(from))
                .has(to),
            kind => {
                kind <= Kind::Queen as usize && from.distance(to) == 1 && matches!(to.rank(), 0 | 7)
            }
        }
    }

    /// The move among `legal` that it stands for. Some books castle by the king's two-square step.
    pub(crate) fn find(self, legal: &[Move]) -> Option<Move> {
        let as_step =
            |mv: &Move| Some(Self::new(mv.from(), mv.castling()?.king_target(mv.from()), None));
        let exact = legal.iter().find(|&&mv| Self::of(mv) == self);
        exact
            .or_else(|| legal.iter().find(|mv| mv.from().file() == 4 && as_step(mv) == Some(self)))
            .copied()
    }
}

/// The legal ones of a position's stored moves, each once and the heaviest first.
pub(crate) fn legal_moves(
    position: &Position,
    stored: impl IntoIterator<Item = (MoveCode, u32)>,
) -> Vec<BookMove> {
    let legal = position.legal_moves();
    let mut moves: Vec<BookMove> = Vec::new();
    for (code, weight) in stored {
        let Some(mv) = code.find(&legal) else { continue };
        match moves.iter_mut().find(|known| known.mv == mv) {
            Some(known) => known.weight = known.weight.saturating_add(weight),
            None => moves.push(BookMove { mv, weight }),
        }
    }
    moves.sort_by_key(|known| Reverse(known.weight));
    moves
}
