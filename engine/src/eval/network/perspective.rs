//! The rows of weights that one side uses while its king stays in one bucket and on one wing.

use reedswitch_chess::{Color, Square};

use super::shape::MAX_KING_BUCKETS;
use super::simd::Block;
use super::{Input, Network, Shape, View};

#[derive(Clone, Copy)]
pub(super) struct Perspective<'n> {
    pub(super) network: &'n Network,
    view: View,
    king_bucket: usize,
}

impl<'n> Perspective<'n> {
    /// How many one side can have.
    pub(super) const COUNT: usize = 2 * MAX_KING_BUCKETS;

    #[inline(always)]
    pub(super) fn new(network: &'n Network, color: Color, king: Square) -> Self {
        let king_bucket = network.shape.king_bucket(color, king);
        Self { network, view: View::new(color, king), king_bucket }
    }

    /// Which of its side's it is.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        2 * self.king_bucket + usize::from(self.view.is_mirrored())
    }

    #[inline(always)]
    pub(super) fn row(self, input: Input) -> &'n [Block] {
        self.network.row(Shape::first_row(self.king_bucket) + self.view.row(input))
    }
}
