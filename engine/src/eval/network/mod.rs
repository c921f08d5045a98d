//! The tournament evaluation: an NNUE, `(768 x king buckets -> width) x 2 -> 1`.
//!
//! Each side sees the board from its own end, with horizontal mirroring so that its king is on the
//! queen's wing, and sums one row of weights for each man, from the bucket in which its king stands.
//! The side to move adds a row for each tactical motif on the board. The two sums, its own first, are
//! clipped to 0..1 and squared (`SCReLU`); the number of men chooses the output bucket, whose weights
//! turn them into a value.

mod accumulator;
mod format;
mod inputs;
mod motif_table;
mod motifs;
mod perspective;
mod quantise;
mod reach;
mod refresh;
mod shape;
mod simd;
mod survey;

use std::sync::{Arc, LazyLock};

use reedswitch_chess::cpu::Isa;
use reedswitch_chess::{Position, dispatch};

pub(crate) use self::accumulator::Accumulators;
pub use self::format::NetworkError;
pub use self::inputs::{BUCKETS, INPUTS, Input, View, bucket};
pub use self::motifs::{MOTIFS, Motifs};
use self::perspective::{Outlook, Perspective};
pub use self::shape::Shape;
use self::simd::{Block, Simd, with_simd};
pub(crate) use self::survey::Survey;
use super::{endgame, fortress};
use crate::value::Value;

/// A network's width is a multiple of this.
pub const WIDTH_STEP: usize = Block::LANES;
/// The greatest width.
pub const MAX_WIDTH: usize = 1024;
/// The value of an output of 1. Training reads the output as the log of the odds of winning.
pub const UNITS_PER_OUTPUT: f32 = 256.0;
/// The search fades the output as the fifty-move draw nears, as if to reach zero at this count.
pub const FADING_HALFMOVES: i32 = 220;
/// No input weight or bias may exceed this, so that the sum for a full board fits in 16 bits.
pub const INPUT_WEIGHT_LIMIT: f32 = (i16::MAX / 33 / INPUT_ONE) as f32;
/// No motif's weight may exceed this, so that all of them fit in what those leave.
pub const MOTIF_WEIGHT_LIMIT: f32 =
    (i16::MAX % (33 * INPUT_ONE) / MOTIFS as i16) as f32 / INPUT_ONE as f32;
/// No output weight may exceed this, so that its product with a clipped sum fits in 16 bits.
pub const OUTPUT_WEIGHT_LIMIT: f32 = (i16::MAX / INPUT_ONE) as f32 / OUTPUT_ONE as f32;

/// What 1.0 is quantised to in the two layers.
const INPUT_ONE: i16 = 255;
const OUTPUT_ONE: i16 = 128;
/// The same for an output and its bias.
const OUTPUT_SUM_ONE: i32 = INPUT_ONE as i32 * INPUT_ONE as i32 * OUTPUT_ONE as i32;
const MAX_BLOCKS: usize = MAX_WIDTH / Block::LANES;

/// A quantised network. Every instruction set gives it the same values, to the last bit.
#[derive(Clone, PartialEq, Eq)]
#[doc(alias = "NNUE")]
pub struct Network {
    /// The checksum of its file. It comes first, so that unequal networks are soon told apart.
    fingerprint: u32,
    shape: Shape,
    rows: Vec<Block>,
    output_biases: [i32; BUCKETS],
    motif_table: Vec<motif_table::Column>,
    outlooks: [[Outlook; 64]; 2],
}

impl Network {
    /// The row of the first layer's biases.
    pub const BIAS_ROW: usize = INPUTS;
    /// The first row of output weights; each output bucket has two.
    pub const OUTPUT_ROW: usize = INPUTS + 1;
    /// The number of rows with one king bucket.
    pub const ROWS: usize = Self::OUTPUT_ROW + 2 * BUCKETS;

    /// All but the fingerprint.
    fn assemble(shape: Shape, rows: Vec<Block>, output_biases: [i32; BUCKETS]) -> Self {
        let blocks = shape.width() / Block::LANES;
        let motif_table = motif_table::columns(&rows[shape.motif_rows().start * blocks..], blocks);
        Self {
            fingerprint: 0,
            shape,
            rows,
            output_biases,
            motif_table,
            outlooks: Outlook::all(shape),
        }
    }

    /// The network in the binary.
    #[allow(clippy::missing_panics_doc)] // The build has checked it.
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let bytes = include_bytes!(env!("REEDSWITCH_NETWORK"));
            Arc::new(Network::from_bytes(bytes).expect("the embedded network is whole"))
        });
        Arc::clone(&BUILT_IN)
    }

    /// Its width and its number of king buckets.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The checksum of its file.
    pub(crate) fn fingerprint(&self) -> u32 {
        self.fingerprint
    }

    /// The number of weights in a row.
    pub fn width(&self) -> usize {
        self.shape.width()
    }

    /// The output for the side to move in units of value, computed from nothing.
    pub fn output(&self, position: &Position) -> i32 {
        dispatch!(|isa| self.output_with(isa, position))
    }

    fn output_with<I: Isa>(&self, isa: I, position: &Position) -> i32 {
        isa.run(
            #[inline(always)]
            move || with_simd!(isa, |simd| self.compute(simd, position)),
        )
    }

    #[inline(always)]
    fn compute(&self, simd: impl Simd, position: &Position) -> i32 {
        let (bucket, mut totals) = (bucket(position.occupied().len()), [simd.zero(); 2]);
        for (turn, color) in [position.turn(), !position.turn()].into_iter().enumerate() {
            let perspective = Perspective::new(self, color, position.king(color));
            let (mut rows, mut count) = ([&[][..]; 128], 0);
            Input::for_each(position, |input| {
                rows[count % 128] = perspective.row(input);
                count += 1;
            });
            if turn == 0 && self.shape.has_motifs() {
                for motif in Motifs::find(simd, position).indices() {
                    rows[count % 128] = self.row(self.shape.motif_rows().start + motif);
                    count += 1;
                }
            }
            let weights = self.output_weights(bucket, turn);
            // A block at a time, so that it stays in registers.
            for (block, &bias) in self.row(Self::BIAS_ROW).iter().enumerate() {
                let mut sum = bias;
                for row in &rows[..count] {
                    sum = simd.add(sum, row[block]);
                }
                totals[turn] = simd.weigh(totals[turn], sum, weights[block]);
            }
        }
        self.finish(simd, bucket, totals)
    }

    /// The value for the side to move, computed from nothing.
    pub(crate) fn evaluate(&self, position: &Position) -> Value {
        known_value(position).unwrap_or_else(|| fortress::discount(position, self.output(position)))
    }

    /// The blocks in a row.
    #[inline(always)]
    fn blocks(&self) -> usize {
        self.shape.width() / Block::LANES
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[Block] {
        &self.rows[row * self.blocks()..][..self.blocks()]
    }

    /// The weights for the sums of the side to move, whose `turn` is 0, or of the other.
    #[inline(always)]
    fn output_weights(&self, bucket: usize, turn: usize) -> &[Block] {
        self.row(Self::OUTPUT_ROW + 2 * bucket + turn)
    }

    /// Turns the two sides' weighed sums into units of value.
    #[inline(always)]
    fn finish<S: Simd>(&self, simd: S, bucket: usize, [ours, theirs]: [S::Total; 2]) -> i32 {
        let total = simd.sum(ours, theirs).wrapping_add(self.output_biases[bucket]);
        total / (OUTPUT_SUM_ONE / UNITS_PER_OUTPUT as i32)
    }
}

/// Games are adjudicated before a bare king is mated, so the network has never seen how it is done.
#[inline(always)]
fn known_value(position: &Position) -> Option<Value> {
    endgame::hunt_bare_king(position).map(|value| Value(value * position.turn().sign()))
}
