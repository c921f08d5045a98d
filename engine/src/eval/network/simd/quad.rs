//! Four bitboards in one register: White's and Black's, twice over.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Not};

/// Every operation works on each lane alone, but for those that say how they move lanes.
pub(in super::super) trait Quad:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    /// Another of its kind. It takes `self` as the proof that the processor can hold one.
    fn with(self, lanes: [u64; 4]) -> Self;
    fn lanes(self) -> [u64; 4];
    /// Shifts towards h8. A count of 64 or more leaves nothing.
    fn up(self, counts: [u64; 4]) -> Self;
    /// Likewise towards a1.
    fn down(self, counts: [u64; 4]) -> Self;
    fn swap_sides(self) -> Self;
    fn swap_halves(self) -> Self;
    fn first_half_twice(self) -> Self;
    /// Without its lowest square.
    fn without_first(self) -> Self;
    /// All squares where it has any.
    fn any(self) -> Self;

    /// Whether the first half has no squares.
    #[inline(always)]
    fn is_empty(self) -> bool {
        let [white, black, ..] = self.lanes();
        white | black == 0
    }

    /// For White and for Black, a bit for each set that has any squares in the first half.
    #[inline(always)]
    fn flags(sets: [Self; 8]) -> [u8; 2] {
        let mut flags = sets[0].with([0; 4]);
        for (index, squares) in sets.into_iter().enumerate() {
            flags = flags | (squares.any() & squares.with([1 << index; 4]));
        }
        let [whites, blacks, ..] = flags.lanes();
        [whites as u8, blacks as u8]
    }
}

/// The same in plain Rust.
#[derive(Clone, Copy, Default)]
pub(in super::super) struct PlainQuad([u64; 4]);

impl Quad for PlainQuad {
    #[inline(always)]
    fn with(self, lanes: [u64; 4]) -> Self {
        Self(lanes)
    }

    #[inline(always)]
    fn lanes(self) -> [u64; 4] {
        self.0
    }

    #[inline(always)]
    fn up(self, counts: [u64; 4]) -> Self {
        Self(from_fn(|lane| self.0[lane].unbounded_shl(counts[lane] as u32)))
    }

    #[inline(always)]
    fn down(self, counts: [u64; 4]) -> Self {
        Self(from_fn(|lane| self.0[lane].unbounded_shr(counts[lane] as u32)))
    }

    #[inline(always)]
    fn swap_sides(self) -> Self {
        Self(from_fn(|lane| self.0[lane ^ 1]))
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        Self(from_fn(|lane| self.0[lane ^ 2]))
    }

    #[inline(always)]
    fn first_half_twice(self) -> Self {
        Self(from_fn(|lane| self.0[lane % 2]))
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        Self(from_fn(|lane| self.0[lane] & self.0[lane].wrapping_sub(1)))
    }

    #[inline(always)]
    fn any(self) -> Self {
        Self(from_fn(|lane| if self.0[lane] == 0 { 0 } else { u64::MAX }))
    }
}

impl BitAnd for PlainQuad {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane] & other.0[lane]))
    }
}

impl BitOr for PlainQuad {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane] | other.0[lane]))
    }
}

impl Not for PlainQuad {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(from_fn(|lane| !self.0[lane]))
    }
}
