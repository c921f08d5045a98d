//! What a position is worth inside a search.

use std::ops::{Add, Neg, Sub};

/// The deepest ply that a search reaches.
pub(crate) const MAX_PLY: usize = 128;

/// A value for the side to move, in the evaluation's own units or as a distance to mate from the
/// root. It fits in sixteen bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Value(pub(crate) i32);

impl Value {
    pub(crate) const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(32_001);
    /// Marks the absence of a value in tables.
    pub(crate) const NONE: Self = Self(32_002);
    const MATE: i32 = 32_000;
    /// Mates lie beyond this. Wins that a tablebase knows count down from just under it.
    const LONGEST_MATE: i32 = 31_500;
    /// Both lie beyond this and evaluations within it.
    const DECISIVE: i32 = 31_000;

    #[inline(always)]
    pub(crate) const fn mate_in(plies: usize) -> Self {
        Self(Self::MATE - plies as i32)
    }

    #[inline(always)]
    pub(crate) const fn mated_in(plies: usize) -> Self {
        Self(plies as i32 - Self::MATE)
    }

    /// A position that a tablebase calls won is reached after this many plies.
    #[inline(always)]
    pub(crate) const fn table_win_in(plies: usize) -> Self {
        Self(Self::LONGEST_MATE - 1 - plies as i32)
    }

    /// An evaluation, kept clear of the mates.
    #[inline(always)]
    pub(crate) fn evaluation(units: i32) -> Self {
        Self(units.clamp(1 - Self::DECISIVE, Self::DECISIVE - 1))
    }

    #[inline(always)]
    pub(crate) const fn is_win(self) -> bool {
        self.0 >= Self::DECISIVE
    }

    #[inline(always)]
    pub(crate) const fn is_loss(self) -> bool {
        self.0 <= -Self::DECISIVE
    }

    #[inline(always)]
    pub(crate) const fn is_decisive(self) -> bool {
        self.0.abs() >= Self::DECISIVE
    }

    /// The plies until either side mates.
    pub(crate) fn plies_to_mate(self) -> Option<usize> {
        (self.0.abs() >= Self::LONGEST_MATE).then(|| (Self::MATE - self.0.abs()).max(0) as usize)
    }

    /// Counts a mate from the node at `ply`, not from the root, so that it holds on every path.
    #[inline(always)]
    pub(crate) fn relative_to_node(self, ply: usize) -> Self {
        self.shift_mate(ply as i32)
    }

    /// Undoes [`relative_to_node`](Self::relative_to_node).
    #[inline(always)]
    pub(crate) fn relative_to_root(self, ply: usize) -> Self {
        self.shift_mate(-(ply as i32))
    }

    #[inline(always)]
    fn shift_mate(self, plies: i32) -> Self {
        if self.is_decisive() { self + self.0.signum() * plies } else { self }
    }

    /// The lower edge of a window round this value; it is open once it would reach the mates.
    pub(crate) fn below(self, width: i32) -> Self {
        if (self - width).is_decisive() { -Self::INFINITE } else { self - width }
    }

    /// The upper edge, likewise.
    pub(crate) fn above(self, width: i32) -> Self {
        -(-self).below(width)
    }

    /// Halfway to another value. A margin that a shallow search found is only half believed.
    #[inline(always)]
    pub(crate) fn towards(self, other: Self) -> Self {
        if self.is_decisive() || other.is_decisive() {
            self
        } else {
            Self(self.0.midpoint(other.0))
        }
    }
}

impl Neg for Value {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Value {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Value {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Value {
    type Output = i32;

    #[inline(always)]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}
