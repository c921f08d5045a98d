//! The two sides and their men.

use std::fmt;
use std::ops::{Index, IndexMut, Not};

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Color {
    White,
    Black,
}

impl Color {
    /// White, then Black.
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    /// 1 for White and -1 for Black: turns White's view of a score into this side's, and back.
    #[inline(always)]
    pub const fn sign(self) -> i32 {
        1 - 2 * self as i32
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["White", "Black"][*self])
    }
}

/// A kind of man, of either side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Kind {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Kind {
    /// Every kind, cheapest first.
    pub const ALL: [Self; 6] =
        [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];

    /// The capital letter that stands for it.
    pub fn letter(self) -> char {
        ['P', 'N', 'B', 'R', 'Q', 'K'][self]
    }

    /// The kind that a letter of either case stands for.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.letter() == letter.to_ascii_uppercase())
    }

    /// Its traditional worth in centipawns; a king, which cannot be traded, has none.
    #[inline(always)]
    pub const fn value(self) -> i32 {
        // Without the reference, the array would be built on the stack for every call.
        const VALUES: &[i32; 6] = &[100, 300, 300, 500, 900, 0];
        VALUES[self as usize]
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["pawn", "knight", "bishop", "rook", "queen", "king"][*self])
    }
}

/// A man of one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Piece {
    pub color: Color,
    pub kind: Kind,
}

impl Piece {
    /// Its FEN letter: capital for White.
    pub fn letter(self) -> char {
        [self.kind.letter(), self.kind.letter().to_ascii_lowercase()][self.color]
    }

    /// The piece that a FEN letter stands for.
    pub fn from_letter(letter: char) -> Option<Self> {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        Kind::from_letter(letter).map(|kind| Self { color, kind })
    }
}

/// Lets an array with one element for each value be indexed by the value, free of bounds checks.
macro_rules! index_arrays_by {
    ($key:ty, $count:literal, |$name:ident| $index:expr) => {
        impl<T> Index<$key> for [T; $count] {
            type Output = T;

            #[inline(always)]
            fn index(&self, $name: $key) -> &T {
                &self[$index]
            }
        }

        impl<T> IndexMut<$key> for [T; $count] {
            #[inline(always)]
            fn index_mut(&mut self, $name: $key) -> &mut T {
                &mut self[$index]
            }
        }
    };
}

index_arrays_by!(Color, 2, |color| color as usize);
index_arrays_by!(Kind, 6, |kind| kind as usize);
index_arrays_by!(crate::Wing, 2, |wing| wing as usize);
index_arrays_by!(crate::Square, 64, |square| square.index());
