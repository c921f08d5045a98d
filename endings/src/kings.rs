//! The placings of the two kings that differ by more than a symmetry of the board: 462 of them, or
//! 1,806 where pawns allow only the mirror between the wings.

use std::sync::LazyLock;

use reedswitch_chess::{Bitboard, Color, Square, attacks};

use crate::material::Material;

/// Up to three reflections, made in the order of their bits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Symmetry(u8);

impl Symmetry {
    const FILES: u8 = 1;
    const RANKS: u8 = 2;
    const DIAGONAL: u8 = 4;

    #[inline(always)]
    pub(crate) fn is_identity(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    fn has(self, reflection: u8) -> bool {
        self.0 & reflection != 0
    }

    /// Where it takes the square of this index.
    #[inline(always)]
    pub(crate) fn apply(self, square: usize) -> usize {
        let flipped = square
            ^ (7 * usize::from(self.has(Self::FILES)))
            ^ (56 * usize::from(self.has(Self::RANKS)));
        (if self.has(Self::DIAGONAL) { flipped >> 3 | flipped << 3 } else { flipped }) & 63
    }

    /// Takes the squares in each of some bitboards back to where they came from.
    #[inline(always)]
    pub(crate) fn undo(self, boards: &mut [u64]) {
        #[inline(always)]
        fn exchange(boards: &mut [u64], steps: [(u64, u32); 3]) {
            for board in boards {
                for (mask, distance) in steps {
                    let differing = (*board ^ *board >> distance) & mask;
                    *board ^= differing | differing << distance;
                }
            }
        }
        const DIAGONAL: [(u64, u32); 3] =
            [(0x00AA_00AA_00AA_00AA, 7), (0x0000_CCCC_0000_CCCC, 14), (0x0000_0000_F0F0_F0F0, 28)];
        const FILES: [(u64, u32); 3] =
            [(0x5555_5555_5555_5555, 1), (0x3333_3333_3333_3333, 2), (0x0F0F_0F0F_0F0F_0F0F, 4)];
        if self.has(Self::DIAGONAL) {
            exchange(boards, DIAGONAL);
        }
        if self.has(Self::FILES) {
            exchange(boards, FILES);
        }
        if self.has(Self::RANKS) {
            for board in boards {
                *board = board.swap_bytes();
            }
        }
    }
}

/// The plane that holds a placing of the kings, and what takes the placing there.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    plane: u16,
    pub(crate) symmetry: Symmetry,
}

impl Place {
    #[inline(always)]
    pub(crate) fn plane(self) -> usize {
        self.plane.into()
    }
}

pub(crate) struct Kings {
    /// White's king and Black's, for each plane.
    pub(crate) pairs: Vec<[Square; 2]>,
    /// By both squares. Kings that touch get plane 0.
    places: Vec<[Place; 64]>,
}

#[inline(always)]
pub(crate) fn both(kings: [Square; 2]) -> Bitboard {
    kings[0].bit() | kings[1].bit()
}

/// The squares that one king can step to, as far as the other is concerned.
#[inline(always)]
pub(crate) fn steps(kings: [Square; 2], color: Color) -> Bitboard {
    attacks::king(kings[color]) & !attacks::king(kings[!color])
}

#[inline(always)]
pub(crate) fn moved(mut kings: [Square; 2], color: Color, to: Square) -> [Square; 2] {
    kings[color] = to;
    kings
}

impl Kings {
    pub(crate) fn of(material: Material) -> &'static Self {
        static WITH_PAWNS: LazyLock<Kings> = LazyLock::new(|| Kings::new(2));
        static WITHOUT: LazyLock<Kings> = LazyLock::new(|| Kings::new(8));
        if material.has_pawns() { &WITH_PAWNS } else { &WITHOUT }
    }

    /// The lowest of a placing's images stands for it, and so has its plane before the others.
    fn new(symmetries: u8) -> Self {
        let mut kings = Self { pairs: Vec::new(), places: vec![[Place::default(); 64]; 64] };
        for pair in (0..64 * 64).map(|index| [index / 64, index % 64]) {
            let squares = pair.map(Square::from_index);
            if squares[0].distance(squares[1]) <= 1 {
                continue;
            }
            let image = |symmetry: Symmetry| pair.map(|square| symmetry.apply(square));
            let symmetry =
                (0..symmetries).map(Symmetry).min_by_key(|&it| image(it)).unwrap_or_default();
            let plane = if symmetry.is_identity() {
                kings.pairs.push(squares);
                kings.pairs.len() as u16 - 1
            } else {
                kings.place(image(symmetry).map(Square::from_index)).plane
            };
            kings.places[pair[0]][pair[1]] = Place { plane, symmetry };
        }
        kings
    }

    #[inline(always)]
    pub(crate) fn place(&self, [white, black]: [Square; 2]) -> Place {
        self.places[white.index()][black]
    }

    /// Where the steps of one king lead from a plane.
    #[inline(always)]
    pub(crate) fn neighbours(&self, plane: usize, color: Color) -> impl Iterator<Item = Place> {
        let kings = self.pairs[plane];
        steps(kings, color).into_iter().map(move |to| self.place(moved(kings, color, to)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_placings_are_as_many_as_the_literature_has() {
        assert_eq!([8, 2].map(|symmetries| Kings::new(symmetries).pairs.len()), [462, 1806]);
    }

    #[test]
    fn undoing_a_symmetry_brings_every_square_back() {
        for symmetry in (0..8).map(Symmetry) {
            let mut boards: [u64; 64] = std::array::from_fn(|square| 1 << symmetry.apply(square));
            symmetry.undo(&mut boards);
            assert_eq!(boards, std::array::from_fn(|square| 1 << square));
        }
    }
}
