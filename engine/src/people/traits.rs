//! The vocabulary in which moves are described: small whole numbers, each with its range.

use std::ops::Mul;

use reedswitch_chess::{Color, Kind, Square};

/// One of `size` alternatives. The product of two has an alternative for each pair.
#[derive(Clone, Copy)]
pub(super) struct Trait {
    value: usize,
    size: usize,
}

impl Mul for Trait {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { value: self.value * other.size + other.value, size: self.size * other.size }
    }
}

pub(super) fn flag(holds: bool) -> Trait {
    up_to(holds.into(), 1)
}

/// A count, of which all above `most` look alike.
pub(super) fn up_to(count: usize, most: usize) -> Trait {
    Trait { value: count.min(most), size: most + 1 }
}

/// How many of these rising edges a value has reached.
pub(super) fn band(value: i32, edges: &[i32]) -> Trait {
    up_to(edges.iter().filter(|&&edge| value >= edge).count(), edges.len())
}

/// The same on both sides of zero.
pub(super) fn signed_band(value: i32, edges: &[i32]) -> Trait {
    let (reached, middle) = (band(value.abs(), edges).value, edges.len());
    up_to(if value < 0 { middle - reached } else { middle + reached }, 2 * middle)
}

/// Whether a count has fallen, stayed or risen.
pub(super) fn trend(before: usize, after: usize) -> Trait {
    signed_band(after as i32 - before as i32, &[1])
}

/// The first of these that holds, or none.
pub(super) fn first_of(cases: &[bool]) -> Trait {
    up_to(cases.iter().position(|&holds| holds).unwrap_or(cases.len()), cases.len())
}

pub(super) fn kind(kind: Kind) -> Trait {
    up_to(kind as usize, 5)
}

pub(super) fn kind_or_none(kind: Option<Kind>) -> Trait {
    up_to(kind.map_or(6, |kind| kind as usize), 6)
}

/// A square, as one side sees the board.
pub(super) fn square(square: Square, side: Color) -> Trait {
    up_to(square.relative_to(side).index(), 63)
}

/// Appends the input that each trait turns on, numbering from `first`, and returns the first
/// number left over.
pub(super) fn encode(traits: &[Trait], first: usize, inputs: &mut Vec<u16>) -> usize {
    traits.iter().fold(first, |first, it| {
        inputs.push((first + it.value) as u16);
        first + it.size
    })
}
