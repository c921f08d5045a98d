//! The motifs' rows, added up beforehand for each combination in a group of eight. Any position then
//! takes the same few additions, and no branch depends on how many motifs it has.

use reedswitch_chess::cpu::Baseline;

use super::Motifs;
use super::simd::{Block, Simd};

const COMBINATIONS: usize = 1 << 8;
/// Padded, or the groups' commonest combinations would all compete for one set of the cache.
const GROUP: usize = COMBINATIONS + 3;

/// One block of every combination's sum. Its fixed length spares the checks of bounds.
pub(super) type Column = [Block; Motifs::GROUPS * GROUP];

/// A column for each block of a row, from the motifs' rows. Without rows they are all zeros.
pub(super) fn columns(rows: &[Block], blocks: usize) -> Vec<Column> {
    let mut columns: Vec<Column> = bytemuck::zeroed_vec(blocks);
    for (block, column) in columns.iter_mut().enumerate() {
        for (sums, rows) in column.chunks_mut(GROUP).zip(rows.chunks(8 * blocks)) {
            for combination in 1..COMBINATIONS {
                let first = rows[combination.trailing_zeros() as usize * blocks + block];
                sums[combination] = Baseline.add(sums[combination & (combination - 1)], first);
            }
        }
    }
    columns
}

/// Adds one block of each motif's row.
#[inline(always)]
pub(super) fn add(simd: impl Simd, mut sum: Block, column: &Column, motifs: Motifs) -> Block {
    for group in 0..Motifs::GROUPS {
        sum = simd.add(sum, column[group * GROUP + usize::from(motifs.group(group))]);
    }
    sum
}
