//! The 64 squares.

use std::fmt;

use crate::{Bitboard, Color};

/// A square, numbered from a1 = 0 along the ranks to h8 = 63. Files and ranks count from 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square with this number, modulo 64.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self((index & 63) as u8)
    }

    /// The square on a file and a rank, each below 8.
    #[inline(always)]
    pub const fn new(file: usize, rank: usize) -> Self {
        Self::from_index(rank * 8 + file)
    }

    /// Reads a name such as `e4`, in either case.
    pub fn parse(name: &str) -> Option<Self> {
        let &[file, rank] = name.as_bytes() else { return None };
        let (file, rank) = (file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1'));
        (file < 8 && rank < 8).then(|| Self::new(file.into(), rank.into()))
    }

    /// Its number. The mask shows the compiler that it fits a table of 64.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    /// 0 for the a-file to 7 for the h-file.
    #[inline(always)]
    pub const fn file(self) -> usize {
        self.index() % 8
    }

    /// 0 for White's back rank to 7 for Black's.
    #[inline(always)]
    pub const fn rank(self) -> usize {
        self.index() / 8
    }

    /// The letter of its file.
    pub const fn file_letter(self) -> char {
        (b'a' + self.file() as u8) as char
    }

    /// The square as `color` sees it, with its own back rank first.
    #[inline(always)]
    pub const fn relative_to(self, color: Color) -> Self {
        Self(self.0 ^ (56 * color as u8))
    }

    /// The next square in the direction of `color`'s pawns. Wraps round at the edge.
    #[inline(always)]
    pub const fn forward(self, color: Color) -> Self {
        self.offset(8 * color.sign())
    }

    #[inline(always)]
    pub(crate) const fn offset(self, step: i32) -> Self {
        Self::from_index((self.0 as i32 + step) as usize)
    }

    /// The number of king's moves to another square.
    #[inline(always)]
    pub fn distance(self, other: Self) -> usize {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }

    /// The set of this square alone.
    #[inline(always)]
    pub const fn bit(self) -> Bitboard {
        Bitboard(1 << self.index())
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.file_letter(), self.rank() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
