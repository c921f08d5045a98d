//! The moves that a man needs from square to square on an empty board.

use std::sync::LazyLock;

use reedswitch_chess::{Bitboard, Color, Kind, Square, attacks};

/// The distance to a square that is out of reach. It is more than any real one, and a few of them
/// fit a byte.
pub(super) const FAR: u8 = 31;
/// A pawn with this many men to take is treated as if it had any number.
const MANY_VICTIMS: usize = 3;

/// No way on an empty board is longer.
pub(super) const LONGEST: u8 = 11;

pub(super) type Distances = [u8; 64];
/// The same as sets of squares, by the moves allowed.
pub(super) type Ranges = [Bitboard; LONGEST as usize + 1];

pub(super) struct Atlas {
    officers: [[Distances; 64]; 6],
    ranges: [[Ranges; 64]; 6],
    /// By colour, for a pawn that stays one and finds every victim that it needs.
    pawns: [[Distances; 64]; 2],
    /// By colour and by the captures allowed, and by way of promotion too.
    pawn_ranges: Vec<[Ranges; 64]>,
}

pub(super) static ATLAS: LazyLock<Atlas> = LazyLock::new(Atlas::new);

fn by_square<T>(mut make: impl FnMut(Square) -> T) -> [T; 64] {
    std::array::from_fn(|index| make(Square::from_index(index)))
}

/// The squares that are so many moves away at most.
#[inline(always)]
pub(super) fn within(distances: &Distances, moves: u8) -> Bitboard {
    const TOPS: u64 = 0x8080_8080_8080_8080;
    /// Gathers the top bits of eight bytes in the highest.
    const GATHER: u64 = 0x0002_0408_1020_4081;
    let (limit, mut squares) = (u64::from_le_bytes([moves.min(FAR - 1); 8]) | TOPS, 0);
    for (rank, &bytes) in distances.as_chunks().0.iter().enumerate() {
        let near = (limit - u64::from_le_bytes(bytes)) & TOPS;
        squares |= near.wrapping_mul(GATHER) >> 56 << (8 * rank);
    }
    Bitboard(squares)
}

fn flood(kind: Kind, from: Square) -> Distances {
    let (mut distances, mut seen, mut front) = ([FAR; 64], from.bit(), from.bit());
    for moves in 0.. {
        let mut next = Bitboard::EMPTY;
        for square in front {
            distances[square] = moves;
            next |= attacks::of(Color::White, kind, square, Bitboard::EMPTY);
        }
        (front, seen) = (next & !seen, seen | next);
        if front.is_empty() {
            break;
        }
    }
    distances
}

fn pawn_distance(color: Color, victims: usize, from: Square, to: Square) -> u8 {
    let (from, to) = (from.relative_to(color), to.relative_to(color));
    let files = from.file().abs_diff(to.file());
    match to.rank().checked_sub(from.rank()) {
        Some(ranks) if files <= ranks && (files <= victims || victims == MANY_VICTIMS) => {
            (ranks - usize::from(from.rank() == 1 && ranks >= files + 2)) as u8
        }
        _ => FAR,
    }
}

impl Atlas {
    fn new() -> Self {
        let officers = Kind::ALL.map(|kind| by_square(|from| flood(kind, from)));
        let as_pawn =
            |color, victims, from| by_square(|to| pawn_distance(color, victims, from, to));
        let any_way = |color, victims, from| {
            let steps = as_pawn(color, victims, from);
            let mut any_way = steps;
            for last in Bitboard::rank(color, 7).into_iter().filter(|&last| steps[last] < FAR) {
                let (queen, knight) = (&officers[Kind::Queen][last], &officers[Kind::Knight][last]);
                for (to, best) in any_way.iter_mut().enumerate() {
                    *best = (*best).min(steps[last] + queen[to].min(knight[to]));
                }
            }
            any_way
        };
        let ranges_of = |distances: &_| std::array::from_fn(|moves| within(distances, moves as u8));
        let ranges = Kind::ALL.map(|kind| by_square(|from| ranges_of(&officers[kind][from])));
        let pawns = Color::ALL.map(|color| by_square(|from| as_pawn(color, MANY_VICTIMS, from)));
        let sorts = Color::ALL.into_iter().flat_map(|c| (0..=MANY_VICTIMS).map(move |v| (c, v)));
        let pawn_ranges = sorts
            .map(|(color, victims)| by_square(|from| ranges_of(&any_way(color, victims, from))))
            .collect();
        Self { officers, ranges, pawns, pawn_ranges }
    }

    /// Of any man; a pawn may promote on its way.
    #[inline(always)]
    pub(super) fn ranges(&self, pawns: Pawns, kind: Kind, from: Square) -> &Ranges {
        if kind == Kind::Pawn {
            &self.pawn_ranges[pawns.index()][from]
        } else {
            &self.ranges[kind][from]
        }
    }

    /// The squares that a man who is not a pawn reaches within `moves`.
    #[inline(always)]
    pub(super) fn range(&self, kind: Kind, from: Square, moves: u8) -> Bitboard {
        self.ranges[kind][from][usize::from(moves.min(LONGEST))]
    }

    /// For a man that is not a pawn.
    #[inline(always)]
    pub(super) fn officer(&self, kind: Kind, from: Square) -> &Distances {
        &self.officers[kind][from]
    }

    /// For a pawn that stays one, or has just promoted.
    #[inline(always)]
    pub(super) fn pawn(&self, color: Color, from: Square) -> &Distances {
        &self.pawns[color][from]
    }
}

/// Which way a side's pawns go, and how often they can change their file.
#[derive(Clone, Copy)]
pub(super) struct Pawns {
    color: Color,
    victims: usize,
}

impl Pawns {
    #[inline(always)]
    pub(super) fn new(color: Color, victims: usize) -> Self {
        Self { color, victims: victims.min(MANY_VICTIMS) }
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.color as usize * (MANY_VICTIMS + 1) + self.victims
    }
}

/// Where castling with `rook` puts the king and that rook.
#[inline(always)]
pub(super) fn castled(king: Square, rook: Square) -> [Square; 2] {
    let files = if rook.file() > king.file() { [6, 5] } else { [2, 3] };
    files.map(|file| Square::new(file, king.rank()))
}
