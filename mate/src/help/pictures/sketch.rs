//! The men that a picture has so far, and the first *flaw* that keeps them from being a mate or a
//! stalemate. Only another man can mend a flaw, so the ways to do that are the branches of a search.

use reedswitch_chess::{Bitboard, Color, Kind, Square, attacks};

use crate::help::{BLACK, WHITE};

/// Where one more man might mend a flaw.
#[derive(Clone, Copy, Default)]
pub(super) struct Remedy {
    /// By its kind.
    pub(super) white: [Bitboard; 6],
    pub(super) black: Bitboard,
}

impl Remedy {
    #[inline(always)]
    fn any_man_on(squares: Bitboard) -> Self {
        Self { white: [squares; 6], black: squares }
    }

    #[inline(always)]
    fn or_pin(mut self, line: &Line) -> Self {
        self.white[line.slider] |= line.beyond;
        self.white[Kind::Queen] |= line.beyond;
        self
    }
}

/// The line from the black king through one of its men, if nothing stands between them.
struct Line {
    squares: Bitboard,
    /// The kind that pins along it, beside the queen.
    slider: Kind,
    /// The free squares behind the man.
    beyond: Bitboard,
    is_pinned: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Sketch {
    black: Color,
    king: Square,
    sides: [Bitboard; 2],
    kinds: [Bitboard; 6],
    /// The men that are meant to check.
    checkers: Bitboard,
    /// The lines of their checks, which stay empty.
    reserved: Bitboard,
}

impl Sketch {
    pub(super) fn new(black: Color, king: Square) -> Self {
        let (sides, kinds, checkers, reserved) = Default::default();
        Self { black, king, sides, kinds, checkers, reserved }
    }

    #[inline(always)]
    pub(super) fn king(&self) -> Square {
        self.king
    }

    #[inline(always)]
    pub(super) fn with(mut self, side: usize, kind: Kind, square: Square) -> Self {
        self.sides[side] |= square.bit();
        self.kinds[kind] |= square.bit();
        self
    }

    /// The man on `square` is meant to check.
    pub(super) fn with_check(mut self, square: Square) -> Self {
        self.checkers |= square.bit();
        self.reserved |= attacks::between(self.king, square);
        self
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> Bitboard {
        self.sides[WHITE] | self.sides[BLACK]
    }

    #[inline(always)]
    pub(super) fn vacant(&self) -> Bitboard {
        !(self.occupied() | self.reserved)
    }

    /// For each kind, the squares from which a man of `color` attacks `square`.
    #[inline(always)]
    pub(super) fn posts(color: Color, square: Square, occupied: Bitboard) -> [Bitboard; 6] {
        let (diagonal, straight) =
            (attacks::bishop(square, occupied), attacks::rook(square, occupied));
        let (pawn, knight) = (attacks::pawn(!color, square), attacks::knight(square));
        [pawn, knight, diagonal, straight, diagonal | straight, attacks::king(square)]
    }

    #[inline(always)]
    fn men_on(&self, side: usize, posts: &[Bitboard; 6]) -> Bitboard {
        let men = posts.iter().zip(&self.kinds).map(|(&posts, &men)| posts & men);
        men.fold(Bitboard::EMPTY, |all, men| all | men) & self.sides[side]
    }

    /// None if the men make the end that is wanted. Black has `more_men` to place at most.
    #[inline(always)]
    pub(super) fn flaw(&self, more_men: usize) -> Option<Remedy> {
        if let Some(remedy) = self.stray_check() {
            return Some(remedy);
        }
        if !self.checkers.several() {
            for man in self.sides[BLACK] ^ self.king.bit() {
                let remedy =
                    if self.checkers.any() { self.parry(man) } else { self.step(man, more_men) };
                if remedy.is_some() {
                    return remedy;
                }
            }
        }
        self.flight()
    }

    #[inline(always)]
    fn stray_check(&self) -> Option<Remedy> {
        for (side, color) in [(BLACK, self.black), (WHITE, !self.black)] {
            for king in self.kinds[Kind::King] & !self.sides[side] {
                let checkers = self.men_on(side, &Self::posts(color, king, self.occupied()));
                if let Some(checker) = (checkers & !self.checkers).into_iter().next() {
                    return Some(Remedy::any_man_on(attacks::between(king, checker)));
                }
            }
        }
        None
    }

    #[inline(always)]
    fn flight(&self) -> Option<Remedy> {
        let (white, occupied) = (self.sides[WHITE], self.occupied() ^ self.king.bit());
        let mut guarded = attacks::pawns(!self.black, white & self.kinds[Kind::Pawn]);
        for kind in [Kind::Knight, Kind::Bishop, Kind::Rook, Kind::Queen, Kind::King] {
            for square in white & self.kinds[kind] {
                guarded |= attacks::of(!self.black, kind, square, occupied);
            }
        }
        let flights = attacks::king(self.king) & !self.sides[BLACK] & !guarded;
        // One on which a white man stands has the fewest remedies.
        let flight = (flights & white).into_iter().chain(flights).next()?;
        Some(Remedy { white: Self::posts(!self.black, flight, occupied), black: flight.bit() })
    }

    #[inline(always)]
    fn kind_on(&self, square: Square) -> Kind {
        Kind::ALL.into_iter().find(|&kind| self.kinds[kind].has(square)).unwrap_or(Kind::King)
    }

    #[inline(always)]
    fn line_through(&self, man: Square) -> Line {
        let (occupied, is_straight) = (self.occupied(), attacks::straights(self.king).has(man));
        let slider = if is_straight { Kind::Rook } else { Kind::Bishop };
        let is_open = (attacks::between(self.king, man) & occupied).is_empty();
        let squares = if is_open { attacks::ray(self.king, man) } else { Bitboard::EMPTY };
        let seen = attacks::of(self.black, slider, man, occupied) & squares;
        let behind = seen & !attacks::between(self.king, man);
        let pinners = (self.kinds[slider] | self.kinds[Kind::Queen]) & self.sides[WHITE];
        Line { squares, slider, beyond: behind & !occupied, is_pinned: (behind & pinners).any() }
    }

    /// Of a mate: the man could take the checker or step in.
    #[inline(always)]
    fn parry(&self, man: Square) -> Option<Remedy> {
        let (kind, occupied) = (self.kind_on(man), self.occupied());
        let mut parries = attacks::of(self.black, kind, man, occupied);
        if kind == Kind::Pawn {
            let step = man.bit().forward(self.black) & !occupied;
            let leap = (step & Bitboard::rank(self.black, 2)).forward(self.black);
            parries = (parries & self.checkers) | ((step | leap) & self.reserved);
        }
        let parries = parries & (self.checkers | self.reserved);
        if parries.is_empty() {
            return None;
        }
        let ways = parries.into_iter().map(|to| attacks::between(man, to));
        let (way, line) = (ways.min_by_key(|way| way.len())?, self.line_through(man));
        (!line.is_pinned).then(|| Remedy::any_man_on(way).or_pin(&line))
    }

    /// Of a stalemate: the man could move.
    #[inline(always)]
    fn step(&self, man: Square, more_men: usize) -> Option<Remedy> {
        let kind = self.kind_on(man);
        let near = attacks::of(self.black, kind, man, Bitboard::FULL);
        let steps = match kind {
            Kind::Pawn => {
                (man.bit().forward(self.black) & !self.occupied()) | (near & self.sides[WHITE])
            }
            _ => near & !self.sides[BLACK],
        };
        if steps.is_empty() {
            return None;
        }
        let line = self.line_through(man);
        let along = steps & line.squares;
        let steps =
            if line.is_pinned || (kind == Kind::Pawn && along.any()) { along } else { steps };
        let first = steps.into_iter().next()?.bit();
        let can_be_walled = (steps & self.sides[WHITE]).is_empty();
        let remedy = match kind {
            Kind::Pawn if can_be_walled => Remedy::any_man_on(first),
            _ if can_be_walled && steps.len() <= more_men => {
                Remedy { black: first, ..Remedy::default() }
            }
            _ => Remedy::default(),
        };
        Some(if along.any() { remedy } else { remedy.or_pin(&line) })
    }
}
