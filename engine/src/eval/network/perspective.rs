//! The rows of weights that one side uses while its king stays in one bucket and on one wing.

use std::array::from_fn;

use reedswitch_chess::{Color, Square};

use super::shape::MAX_KING_BUCKETS;
use super::simd::Block;
use super::{Input, Network, Shape, View};

/// What a king's square decides. A network keeps them all, as every evaluation needs two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Outlook {
    first_block: u32,
    view: View,
    index: u8,
}

impl Outlook {
    /// By the side, then by its king's square.
    pub(super) fn all(shape: Shape) -> [[Self; 64]; 2] {
        Color::ALL.map(|color| from_fn(|king| Self::new(shape, color, Square::from_index(king))))
    }

    fn new(shape: Shape, color: Color, king: Square) -> Self {
        let (view, king_bucket) = (View::new(color, king), shape.king_bucket(color, king));
        let first_block = (Shape::first_row(king_bucket) * shape.width() / Block::LANES) as u32;
        Self { first_block, view, index: 2 * king_bucket as u8 + u8::from(view.is_mirrored()) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Perspective<'n> {
    pub(super) network: &'n Network,
    /// The network's own, copied so that the compiler knows that no store changes them.
    pub(super) blocks: usize,
    rows: &'n [Block],
    outlook: Outlook,
}

impl<'n> Perspective<'n> {
    /// How many one side can have.
    pub(super) const COUNT: usize = 2 * MAX_KING_BUCKETS;

    #[inline(always)]
    pub(super) fn new(network: &'n Network, color: Color, king: Square) -> Self {
        let outlook = network.outlooks[color][king];
        Self { network, blocks: network.blocks(), rows: &network.rows, outlook }
    }

    /// Which of its side's it is.
    #[inline(always)]
    pub(super) fn index(self) -> u8 {
        self.outlook.index
    }

    #[inline(always)]
    pub(super) fn row(self, input: Input) -> &'n [Block] {
        let first = self.outlook.first_block as usize + self.outlook.view.row(input) * self.blocks;
        &self.rows[first..first + self.blocks]
    }
}
