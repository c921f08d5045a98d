//! A middlegame and an endgame value in one integer, so that one addition serves both.

use std::ops::{AddAssign, Mul};

use bytemuck::Zeroable;

#[derive(Clone, Copy, Debug, Default, Zeroable)]
pub(super) struct Pair(i32);

pub(super) const fn p(middlegame: i32, endgame: i32) -> Pair {
    Pair(endgame * 0x1_0000 + middlegame)
}

impl Pair {
    #[inline(always)]
    pub(super) const fn middlegame(self) -> i32 {
        self.0 as i16 as i32
    }

    /// Rounding returns what a negative middlegame half has borrowed.
    #[inline(always)]
    pub(super) const fn endgame(self) -> i32 {
        (self.0 + 0x8000) >> 16
    }
}

impl AddAssign for Pair {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Mul<i32> for Pair {
    type Output = Self;

    #[inline(always)]
    fn mul(self, count: i32) -> Self {
        Self(self.0 * count)
    }
}
