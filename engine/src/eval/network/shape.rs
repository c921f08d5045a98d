//! The size of a network, and where each of its rows of weights lies.

use std::ops::Range;

use reedswitch_chess::{Color, Square};

use super::{INPUTS, MAX_WIDTH, MOTIFS, Network, View, WIDTH_STEP};

/// The most king buckets.
pub(super) const MAX_KING_BUCKETS: usize = 8;

/// The finest king buckets, by rank and by distance from the edge. Each coarser layout merges
/// neighbouring numbers, so that a network can be refined without changing what it computes.
const FINEST: [[u8; 4]; 8] =
    [[0, 1, 2, 3], [4, 4, 5, 5], [6; 4], [6; 4], [7; 4], [7; 4], [7; 4], [7; 4]];

/// A network's width, and its number of king buckets: sets of input weights, of which a side uses
/// the one for the region where its king stands.
///
/// Its rows are the first bucket's inputs, the biases, the output weights, the inputs of each
/// further bucket, and then the motifs, if it sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    width: usize,
    king_buckets: usize,
    has_motifs: bool,
}

impl Shape {
    pub(super) const LARGEST: Self =
        Self { width: MAX_WIDTH, king_buckets: MAX_KING_BUCKETS, has_motifs: true };

    /// None unless the width is a multiple of [`WIDTH_STEP`] up to [`MAX_WIDTH`], and the buckets
    /// are 1, 2, 4 or 8.
    pub fn new(width: usize, king_buckets: usize) -> Option<Self> {
        let fits = (1..=MAX_WIDTH).contains(&width)
            && width.is_multiple_of(WIDTH_STEP)
            && king_buckets.is_power_of_two()
            && king_buckets <= MAX_KING_BUCKETS;
        fits.then_some(Self { width, king_buckets, has_motifs: false })
    }

    /// The same, with or without the inputs of [`Motifs`](super::Motifs).
    #[must_use]
    pub fn with_motifs(self, has_motifs: bool) -> Self {
        Self { has_motifs, ..self }
    }

    /// Whether it has those inputs.
    #[inline(always)]
    pub fn has_motifs(self) -> bool {
        self.has_motifs
    }

    /// The rows of the motifs, which are the last.
    pub fn motif_rows(self) -> Range<usize> {
        let first = Network::ROWS + (self.king_buckets - 1) * INPUTS;
        first..first + usize::from(self.has_motifs) * MOTIFS
    }

    /// The number of weights in a row.
    #[inline(always)]
    pub fn width(self) -> usize {
        self.width
    }

    /// The number of sets of input weights.
    pub fn king_buckets(self) -> usize {
        self.king_buckets
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.motif_rows().end
    }

    /// The bucket of a side whose king is on this square.
    #[inline(always)]
    pub fn king_bucket(self, color: Color, king: Square) -> usize {
        let seen = View::new(color, king).square(king);
        usize::from(FINEST[seen.rank()][seen.file() % 4]) * self.king_buckets / MAX_KING_BUCKETS
    }

    /// The row of a bucket's first input.
    #[inline(always)]
    pub fn first_row(king_bucket: usize) -> usize {
        king_bucket * INPUTS + usize::from(king_bucket > 0) * (Network::ROWS - INPUTS)
    }
}
