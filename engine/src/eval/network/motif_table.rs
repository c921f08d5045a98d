//! The motifs' rows, added up beforehand for each combination in a group of eight. Any position then
//! takes the same few additions, and no branch depends on how many motifs it has.

use reedswitch_chess::Position;
use reedswitch_chess::cpu::Baseline;

use super::Motifs;
use super::simd::{Block, Simd};

const COMBINATIONS: usize = 1 << 8;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct MotifTable {
    /// For a network without motifs, one row of zeros.
    sums: Vec<Block>,
    /// In a row.
    blocks: usize,
}

impl MotifTable {
    /// From a row for each motif, or from none.
    pub(super) fn new(rows: &[Block], blocks: usize) -> Self {
        let groups = rows.chunks(8 * blocks);
        let mut sums = vec![Block::ZERO; (groups.len() * COMBINATIONS).max(1) * blocks];
        for (sums, rows) in sums.chunks_mut(COMBINATIONS * blocks).zip(groups) {
            for combination in 1..COMBINATIONS {
                let (first, rest) =
                    (combination.trailing_zeros() as usize, combination & (combination - 1));
                for block in 0..blocks {
                    sums[combination * blocks + block] =
                        Baseline.add(sums[rest * blocks + block], rows[first * blocks + block]);
                }
            }
        }
        Self { sums, blocks }
    }

    /// Rows that add up to those of the position's motifs.
    #[inline(always)]
    pub(super) fn rows(&self, simd: impl Simd, position: &Position) -> [&[Block]; Motifs::GROUPS] {
        let mut rows = [&self.sums[..self.blocks]; _];
        if self.sums.len() > self.blocks {
            let motifs = Motifs::find(simd, position);
            for (group, row) in rows.iter_mut().enumerate() {
                let index = group * COMBINATIONS + usize::from(motifs.group(group));
                *row = &self.sums[index * self.blocks..][..self.blocks];
            }
        }
        rows
    }
}
