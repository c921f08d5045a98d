//! One man's way to its place in a final picture: how long it is, and where it can capture.

use std::sync::LazyLock;

use reedswitch_chess::{Bitboard, Color, Kind, Square, attacks};

use super::distance::{ATLAS, FAR, LONGEST, within};

pub(super) const PROMOTIONS: [Kind; 4] = [Kind::Queen, Kind::Rook, Kind::Bishop, Kind::Knight];
const CACHE_ENTRIES: usize = 1 << 13;

/// What a man is at the end and where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Goal(u16);

impl Goal {
    /// Any will do.
    pub(super) const OPEN: Self = Self(6 * 64);
    /// A power of two, so that a mask replaces the bounds check.
    const COUNT: usize = 8 * 64;

    #[inline(always)]
    pub(super) fn new(kind: Kind, square: Square) -> Self {
        Self((kind as usize * 64 + square.index()) as u16)
    }

    #[inline(always)]
    pub(super) fn square(self) -> Square {
        Square::from_index(usize::from(self.0) % 64)
    }
}

/// The moves that a man needs to each goal.
#[derive(Clone)]
pub(super) struct Route([u8; Goal::COUNT]);

impl Route {
    fn new(color: Color, kind: Kind, from: Square) -> Self {
        let mut route = Self([FAR; Goal::COUNT]);
        route.0[usize::from(Goal::OPEN.0)] = 0;
        if kind == Kind::Pawn {
            let steps = ATLAS.pawn(color, from);
            route.shorten(kind, steps, 0);
            for last in Bitboard::rank(color, 7) {
                route.0[usize::from(Goal::new(kind, last).0)] = FAR;
                for kind in PROMOTIONS {
                    route.shorten(kind, ATLAS.officer(kind, last), steps[last]);
                }
            }
        } else {
            route.shorten(kind, ATLAS.officer(kind, from), 0);
        }
        route
    }

    /// Allows for another way: `onwards` from where the man is after `moves`.
    pub(super) fn shorten(&mut self, kind: Kind, onwards: &[u8; 64], moves: u8) {
        for (best, onwards) in self.0[kind as usize * 64..].iter_mut().zip(onwards) {
            *best = (*best).min(moves + onwards);
        }
    }

    #[inline(always)]
    pub(super) fn to(&self, goal: Goal) -> u8 {
        self.0[usize::from(goal.0) % Goal::COUNT]
    }

    /// Where the man can be a `kind` within `moves`.
    pub(super) fn range(&self, kind: Kind, moves: u8) -> Bitboard {
        within(&self.0.as_chunks().0[kind as usize], moves)
    }
}

static ROUTES: LazyLock<Vec<Route>> = LazyLock::new(|| {
    let sorts = Kind::ALL.map(|kind| (Color::White, kind));
    let sorts = sorts.into_iter().chain([(Color::Black, Kind::Pawn)]);
    sorts
        .flat_map(|(color, kind)| {
            Bitboard::FULL.into_iter().map(move |from| Route::new(color, kind, from))
        })
        .collect()
});

/// A man where it stands now.
#[derive(Clone, Copy)]
pub(super) struct Man {
    pub(super) kind: Kind,
    pub(super) square: Square,
}

impl Man {
    #[inline(always)]
    fn index(self, color: Color) -> usize {
        let is_apart = self.kind == Kind::Pawn && color == Color::Black;
        (if is_apart { Kind::ALL.len() } else { self.kind as usize }) * 64 + self.square.index()
    }

    #[inline(always)]
    pub(super) fn route(self, color: Color) -> &'static Route {
        &ROUTES[self.index(color)]
    }
}

/// What a man can do on the way to its goal, with so many moves to spare.
#[derive(Clone, Copy, Default)]
pub(super) struct Trip {
    key: u32,
    /// The captures without which a pawn does not reach its file.
    pub(super) victims: u8,
    /// Where its victims may stand.
    pub(super) zone: Bitboard,
    /// The same while it is a pawn.
    pub(super) pawn_zone: Bitboard,
}

impl Trip {
    #[inline(never)]
    fn new(color: Color, man: Man, goal: Goal, spare: u8) -> Self {
        let moves = man.route(color).to(goal) + spare;
        let rest = |kind, square| Man { kind, square }.route(color).to(goal);
        let landings = |kind, from: Square, spent: u8| {
            let distances = ATLAS.officer(kind, from);
            let there = |to: Square| if to == from { 2 } else { distances[to] };
            let near = ATLAS.range(kind, from, moves - spent).into_iter();
            let fitting = near.filter(|&to| spent + there(to) + rest(kind, to) <= moves);
            fitting.fold(Bitboard::EMPTY, |all, to| all | to.bit())
        };
        if man.kind != Kind::Pawn {
            return Self { zone: landings(man.kind, man.square, 0), ..Self::default() };
        }

        let steps = ATLAS.pawn(color, man.square);
        let (mut trip, last_rank) = (Self::default(), Bitboard::rank(color, 7));
        let kinds = |square| if last_rank.has(square) { &PROMOTIONS[..] } else { &[Kind::Pawn] };
        let mut victims = if goal == Goal::OPEN { 0 } else { usize::MAX };
        for square in within(steps, moves) {
            for &kind in kinds(square).iter().filter(|&&k| steps[square] + rest(k, square) <= moves)
            {
                if kind != Kind::Pawn {
                    trip.zone |= landings(kind, square, steps[square]);
                }
                if kind != Kind::Pawn || rest(kind, square) == 0 {
                    victims = victims.min(square.file().abs_diff(man.square.file()));
                }
            }
            for to in attacks::pawn(color, square) {
                if kinds(to).iter().any(|&kind| steps[square] + 1 + rest(kind, to) <= moves) {
                    trip.pawn_zone |= to.bit();
                }
            }
        }
        let passers = (trip.pawn_zone & Bitboard::rank(color, 5)).forward(!color);
        trip.pawn_zone |= passers;
        Self { victims: victims.min(8) as u8, zone: trip.zone | trip.pawn_zone, ..trip }
    }
}

/// One thread's cache.
pub(super) struct Trips(Vec<Trip>);

impl Trips {
    pub(super) fn new() -> Self {
        Self(vec![Trip::default(); CACHE_ENTRIES])
    }

    #[inline(always)]
    pub(super) fn get(&mut self, color: Color, man: Man, goal: Goal, spare: u8) -> &Trip {
        let spare = spare.min(2 * LONGEST);
        let key =
            1 << 31 | u32::from(spare) << 18 | u32::from(goal.0) << 9 | man.index(color) as u32;
        let slot = &mut self.0[(key.wrapping_mul(0x9E37_79B1) >> 16) as usize % CACHE_ENTRIES];
        if slot.key != key {
            *slot = Trip { key, ..Trip::new(color, man, goal, spare) };
        }
        slot
    }
}
