//! The accumulator refresh cache, or Finny table: a king that changes perspective takes up the sums
//! that were last computed for the new one, and only the men that have moved since are changed.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use reedswitch_chess::{Bitboard, Color, Kind, Position};

use super::perspective::Perspective;
use super::simd::{Block, Simd};
use super::{Input, MAX_BLOCKS, Network};

#[derive(Zeroable)]
struct Entry {
    /// Without the biases, so that all zeros is an empty board.
    sums: [Block; MAX_BLOCKS],
    men: [[u64; 6]; 2],
}

#[derive(Zeroable)]
pub(super) struct RefreshCache {
    entries: [[Entry; Perspective::COUNT]; 2],
    /// Of the network whose sums they are.
    fingerprint: u32,
}

impl RefreshCache {
    /// Empties it if it holds another network's sums.
    pub(super) fn dedicate(&mut self, network: &Network) {
        if self.fingerprint != network.fingerprint {
            bytemuck::write_zeroes(self);
            self.fingerprint = network.fingerprint;
        }
    }

    /// Computes one side's sums.
    #[inline(always)]
    pub(super) fn refresh(
        &mut self,
        simd: impl Simd,
        perspective: Perspective,
        position: &Position,
        side: Color,
        sums: &mut [Block],
    ) {
        let entry = &mut self.entries[side][usize::from(perspective.index())];
        let (mut arrived, mut left) = (ArrayVec::<_, 64>::new(), ArrayVec::<_, 64>::new());
        for color in Color::ALL {
            for kind in Kind::ALL {
                let now = position.pieces(color, kind);
                let then = Bitboard(std::mem::replace(&mut entry.men[color][kind], now.0));
                for square in now & !then {
                    arrived.push(perspective.row(Input::new(color, kind, square)));
                }
                for square in then & !now {
                    left.push(perspective.row(Input::new(color, kind, square)));
                }
            }
        }
        let biases = perspective.network.row(Network::BIAS_ROW);
        // A block at a time, so that it stays in registers.
        for (block, (sum, kept)) in sums.iter_mut().zip(&mut entry.sums).enumerate() {
            let mut total = *kept;
            for row in &arrived {
                total = simd.add(total, row[block]);
            }
            for row in &left {
                total = simd.sub(total, row[block]);
            }
            (*kept, *sum) = (total, simd.add(total, biases[block]));
        }
    }
}
