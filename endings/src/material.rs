//! The endings, and which table holds a given set of men.
//!
//! For each placing of the kings a table has a *plane*: a row for each square of one man, with a bit
//! for each square of the other. An ending of three men has planes of a single row.

use std::fmt;

use reedswitch_chess::{Bitboard, Color, Kind, Piece, Position, Square};

use crate::MOST_MEN;

/// The index of the man whose square chooses the row, and of the one whose square chooses the bit.
pub(crate) const ROW: usize = 0;
pub(crate) const COLUMN: usize = 1;
pub(crate) const PROMOTIONS: [Kind; 4] = [Kind::Queen, Kind::Rook, Kind::Bishop, Kind::Knight];

/// The men beside the kings, in any order and of any colours.
pub(crate) type Men = [Option<Piece>; 2];

/// The men as their table has them: White has the strongest, and the weakest of two chooses the row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Material(pub(crate) Men);

/// How a set of men differs from its [`Material`].
#[derive(Clone, Copy)]
pub(crate) struct Disguise {
    pub(crate) swaps_colors: bool,
    pub(crate) swaps_men: bool,
}

/// The men of a position with their squares, if there are few enough.
pub(crate) fn men_of(position: &Position) -> Option<(Men, [Square; 2])> {
    let others = position.occupied() & !position.kind(Kind::King);
    let squares = [others.first(), others.last()];
    let man = |index: usize| position.piece_on(squares[index]).filter(|_| others.len() > index);
    (position.occupied().len() <= MOST_MEN).then(|| ([man(0), man(1)], squares))
}

impl Material {
    /// The number of values that [`index`](Self::index) can have.
    pub(crate) const COUNT: usize = 11 * 11;

    pub(crate) fn new(men: Men) -> (Self, Disguise) {
        let strength =
            |man: Option<Piece>| man.map(|man| (man.kind as u8, man.color == Color::White));
        let swaps_men = strength(men[ROW]) > strength(men[COLUMN]);
        let men = if swaps_men { [men[COLUMN], men[ROW]] } else { men };
        let swaps_colors = men[COLUMN].is_some_and(|man| man.color == Color::Black);
        let recolored =
            |man: Piece| if swaps_colors { Piece { color: !man.color, ..man } } else { man };
        (Self(men.map(|man| man.map(recolored))), Disguise { swaps_colors, swaps_men })
    }

    pub(crate) fn of(position: &Position) -> Option<Self> {
        men_of(position).map(|(men, _)| Self::new(men).0)
    }

    pub(crate) fn index(self) -> usize {
        let code = |man: Option<Piece>| {
            man.map_or(0, |man| 1 + man.kind as usize * 2 + man.color as usize)
        };
        code(self.0[ROW]) * 11 + code(self.0[COLUMN])
    }

    pub(crate) fn is_bare(self) -> bool {
        self.0[COLUMN].is_none()
    }

    pub(crate) fn has_pawns(self) -> bool {
        self.0.iter().flatten().any(|man| man.kind == Kind::Pawn)
    }

    fn is_opposed(self) -> bool {
        self.0[ROW].is_some_and(|man| man.color == Color::Black)
    }

    pub(crate) fn has_en_passant(self) -> bool {
        self.is_opposed() && self.0[COLUMN].is_some_and(|man| man.kind == Kind::Pawn)
    }

    /// The rows of a plane.
    pub(crate) fn rows(self) -> usize {
        if self.0[ROW].is_some() { 64 } else { 1 }
    }

    /// Where one of the men can stand. A missing one counts as being on a1, in nobody's way.
    pub(crate) fn squares(self, man: usize, kings: Bitboard) -> Bitboard {
        match self.0[man] {
            None => Bitboard(1),
            Some(Piece { kind: Kind::Pawn, .. }) => {
                !(kings | Bitboard::rank(Color::White, 0) | Bitboard::rank(Color::Black, 0))
            }
            Some(_) => !kings,
        }
    }

    /// Whether the table keeps the positions with this side to move. White's are left to a search of
    /// one ply, which halves the memory, unless a capture or a promotion in another ending leads to
    /// them.
    pub(crate) fn keeps(self, turn: Color) -> bool {
        turn == Color::Black || self.0[ROW].is_none() || (self.is_opposed() && !self.has_pawns())
    }

    /// The men after one of them has been taken, or has become something else.
    pub(crate) fn with(self, man: usize, kind: Option<Kind>) -> Men {
        let mut men = self.0;
        men[man] = men[man].zip(kind).map(|(man, kind)| Piece { kind, ..man });
        men
    }

    /// The endings that one capture or one promotion leads to.
    pub(crate) fn sequels(self) -> impl Iterator<Item = Self> {
        let changes = [ROW, COLUMN].into_iter().flat_map(move |man| {
            let kind = self.0[man].map(|man| man.kind);
            let promotions = PROMOTIONS.into_iter().filter(move |_| kind == Some(Kind::Pawn));
            kind.map(|_| None).into_iter().chain(promotions.map(Some)).map(move |kind| (man, kind))
        });
        changes.map(move |(man, kind)| Self::new(self.with(man, kind)).0)
    }
}

impl fmt::Display for Material {
    /// `KQvKR`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let letters = |color: Color| -> String {
            let men = self.0.iter().rev().flatten().filter(|man| man.color == color);
            men.map(|man| man.kind.letter().to_ascii_uppercase()).collect()
        };
        write!(f, "K{}vK{}", letters(Color::White), letters(Color::Black))
    }
}
