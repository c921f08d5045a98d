//! Sets of squares.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::{Color, Square};

/// A set of squares, one bit each. Iterating yields them from a1 to h8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const FULL: Self = Self(!0);
    /// The squares of a1's colour.
    pub const DARK: Self = Self(0xAA55_AA55_AA55_AA55);

    /// A whole file, 0 to 7.
    #[inline(always)]
    pub const fn file(file: usize) -> Self {
        Self(0x0101_0101_0101_0101 << file)
    }

    /// A whole rank, 0 to 7, counted from `color`'s back rank.
    #[inline(always)]
    pub const fn rank(color: Color, rank: usize) -> Self {
        Self(0xFF << (8 * (rank ^ (7 * color as usize))))
    }

    /// Whether it holds no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it holds a square.
    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether it holds two squares or more.
    #[inline(always)]
    pub const fn several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// The number of its squares.
    #[inline(always)]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it holds this square.
    #[inline(always)]
    pub const fn has(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// Its lowest square; a1 if it is empty.
    #[inline(always)]
    pub const fn first(self) -> Square {
        Square::from_index(self.0.trailing_zeros() as usize)
    }

    /// Its highest square; h8 if it is empty.
    #[inline(always)]
    pub const fn last(self) -> Square {
        Square::from_index(self.0.leading_zeros() as usize ^ 63)
    }

    /// Every square moved one rank in the direction of `color`'s pawns.
    #[inline(always)]
    pub const fn forward(self, color: Color) -> Self {
        // One side shifts left by 8 and right by 0, the other the other way round: no branch.
        let down = 8 * color as u32;
        Self(self.0 << (8 - down) >> down)
    }

    /// Every square moved one file towards the h-file.
    #[inline(always)]
    pub const fn east(self) -> Self {
        Self((self.0 & !Self::file(7).0) << 1)
    }

    /// Every square moved one file towards the a-file.
    #[inline(always)]
    pub const fn west(self) -> Self {
        Self((self.0 & !Self::file(0).0) >> 1)
    }

    /// The squares to the left and right of its squares.
    #[inline(always)]
    pub const fn beside(self) -> Self {
        Self(self.east().0 | self.west().0)
    }

    /// All squares ahead of its squares, as `color`'s pawns move.
    #[inline(always)]
    pub const fn span(self, color: Color) -> Self {
        let mut bits = self.forward(color).0;
        let mut step = 8;
        while step < 64 {
            bits |= match color {
                Color::White => bits << step,
                Color::Black => bits >> step,
            };
            step *= 2;
        }
        Self(bits)
    }
}

/// The squares of a [`Bitboard`], lowest first.
#[derive(Clone, Debug)]
pub struct Squares(u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Bitboard(self.0).first();
        self.0 &= self.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self.0)
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! set_operation {
    ($op:ident $method:ident, $assign:ident $assign_method:ident) => {
        impl $op for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assign for Bitboard {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                self.0.$assign_method(other.0);
            }
        }
    };
}

set_operation!(BitAnd bitand, BitAndAssign bitand_assign);
set_operation!(BitOr bitor, BitOrAssign bitor_assign);
set_operation!(BitXor bitxor, BitXorAssign bitxor_assign);
