//! The men of a problem, each with a number that it keeps as it moves. A picture gives its places
//! to numbers, so that the moves which it needs are a plain sum.

use reedswitch_chess::{Color, Kind, Move, Position, Square};

use super::distance::{ATLAS, castled};
use super::routes::{Man, Route};

/// The number of each side's king.
pub(super) const KING: usize = 0;
pub(super) const MOST_MEN: usize = 16;

/// Some men of one side.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Men(pub(super) u16);

impl Men {
    #[inline(always)]
    pub(super) fn has(self, number: usize) -> bool {
        self.0 >> number & 1 == 1
    }

    #[inline(always)]
    pub(super) fn with(self, number: usize) -> Self {
        Self(self.0 | 1 << number)
    }

    #[inline(always)]
    pub(super) fn without(self, number: usize) -> Self {
        Self(self.0 & !(1 << number))
    }

    #[inline(always)]
    pub(super) fn and(self, others: Self) -> Self {
        Self(self.0 & others.0)
    }

    #[inline(always)]
    pub(super) fn except(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    #[inline(always)]
    pub(super) fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub(super) fn len(self) -> u8 {
        self.0.count_ones() as u8
    }

    #[inline(always)]
    pub(super) fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let number = self.any().then(|| self.0.trailing_zeros() as usize % MOST_MEN)?;
            self.0 &= self.0 - 1;
            Some(number)
        })
    }
}

/// One side's men.
#[derive(Clone, Copy)]
pub(super) struct Troop<'a> {
    pub(super) color: Color,
    pub(super) men: [Man; MOST_MEN],
    pub(super) routes: [&'a Route; MOST_MEN],
    pub(super) alive: Men,
    pub(super) pawns: Men,
    /// Those that have not left the square they have in the diagram.
    pub(super) unmoved: Men,
    pub(super) may_castle: bool,
}

/// Castling is counted as the rook's move, and takes the king along for nothing.
pub(super) fn kings_route(position: &Position, color: Color) -> Route {
    let square = position.king(color);
    let mut route = Man { kind: Kind::King, square }.route(color).clone();
    for rook in position.castling_rooks() & position.side(color) {
        route.shorten(Kind::King, ATLAS.officer(Kind::King, castled(square, rook)[0]), 0);
    }
    route
}

impl<'a> Troop<'a> {
    /// The stronger men come first, as they are the harder to place.
    pub(super) fn new(position: &Position, color: Color, kings_route: &'a Route) -> Self {
        let king = Man { kind: Kind::King, square: position.king(color) };
        let (alive, pawns, unmoved) = Default::default();
        let (men, routes) = ([king; MOST_MEN], [kings_route; MOST_MEN]);
        let may_castle = (position.castling_rooks() & position.side(color)).any();
        let mut troop = Self { color, men, routes, alive, pawns, unmoved, may_castle };
        let kinds = Kind::ALL.into_iter().rev();
        let men = kinds.flat_map(|kind| {
            position.pieces(color, kind).into_iter().map(move |square| Man { kind, square })
        });
        for (number, man) in men.enumerate() {
            troop.alive = troop.alive.with(number);
            if number != KING {
                troop.put(number, man);
            }
        }
        Self { unmoved: troop.alive, ..troop }
    }

    #[inline(always)]
    fn put(&mut self, number: usize, man: Man) {
        (self.men[number], self.routes[number]) = (man, man.route(self.color));
        let others = self.pawns.without(number);
        self.pawns = if man.kind == Kind::Pawn { others.with(number) } else { others };
        self.unmoved = self.unmoved.without(number);
    }

    #[inline(always)]
    pub(super) fn number_on(&self, square: Square) -> usize {
        self.alive.iter().find(|&number| self.men[number].square == square).unwrap_or(KING)
    }

    /// After its own move, which has led to `next`.
    #[inline(always)]
    pub(super) fn make(&mut self, mv: Move, next: &Position) {
        let number = self.number_on(mv.from());
        if mv.castling().is_some() {
            let (rook, [king_to, rook_to]) = (self.number_on(mv.to()), castled(mv.from(), mv.to()));
            self.put(KING, Man { kind: Kind::King, square: king_to });
            self.put(rook, Man { kind: Kind::Rook, square: rook_to });
        } else {
            let kind = mv.promotion().unwrap_or(self.men[number].kind);
            self.put(number, Man { kind, square: mv.to() });
        }
        if self.may_castle && (next.castling_rooks() & next.side(self.color)).is_empty() {
            (self.may_castle, self.routes[KING]) = (false, self.men[KING].route(self.color));
        }
    }

    /// After the other side's capture.
    #[inline(always)]
    pub(super) fn lose(&mut self, mv: Move) {
        let square = if mv.is_en_passant() { mv.to().forward(self.color) } else { mv.to() };
        self.alive = self.alive.without(self.number_on(square));
    }

    /// Tells positions apart in which like men have changed places.
    #[inline(always)]
    pub(super) fn key(&self) -> u64 {
        let squares = self.alive.iter().map(|number| self.men[number].square.index() as u64);
        scramble(squares.fold(self.alive.0.into(), |key: u64, square| {
            key.wrapping_mul(0x1_0000_01B3).wrapping_add(square)
        }))
    }
}

/// The finaliser of `SplitMix64`: no two numbers give the same.
#[inline(always)]
pub(super) fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}
