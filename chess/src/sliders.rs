//! Sliding attacks by hyperbola quintessence. Magic bitboards take fewer steps, but their 800 kB of
//! tables push the network's weights out of the cache, and the search is slower with them.

use crate::attacks::walk;
use crate::{Bitboard, Square};

/// What one square needs, in half a cache line. The lines leave out the square itself.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Lines {
    file: u64,
    diagonals: [u64; 2],
    /// The square on a board turned upside down.
    flipped: u64,
}

static LINES: [Lines; 64] = {
    const fn line(square: usize, (files, ranks): (i32, i32)) -> u64 {
        walk(square, (files, ranks), 7) | walk(square, (-files, -ranks), 7)
    }
    let (mut table, mut at) = ([Lines { file: 0, diagonals: [0; 2], flipped: 0 }; 64], 0);
    while at < 64 {
        let diagonals = [line(at, (1, 1)), line(at, (-1, 1))];
        table[at] =
            Lines { file: line(at, (0, 1)), diagonals, flipped: (1_u64 << at).swap_bytes() };
        at += 1;
    }
    table
};

/// Turning the board over does not reverse a rank, so ranks are looked up: by which of the six inner
/// squares are occupied, then by the file.
static ALONG_A_RANK: [[u8; 8]; 64] = {
    let (mut table, mut i) = ([[0; 8]; 64], 0);
    while i < 64 * 8 {
        let (occupied, square) = (((i / 8) as u8) << 1, 1_u8 << (i % 8));
        let others = occupied & !square;
        let west = others.reverse_bits().wrapping_sub(square.reverse_bits()).reverse_bits();
        table[i / 8][i % 8] = others.wrapping_sub(square) ^ west;
        i += 1;
    }
    table
};

/// Subtracting a square from the men on its line flips every bit from it up to the first of them.
/// Upside down, it does so in the other direction.
#[inline(always)]
fn along(line: u64, square: Square, occupied: Bitboard) -> u64 {
    let men = occupied.0 & line;
    let down = men.swap_bytes().wrapping_sub(LINES[square].flipped).swap_bytes();
    (men.wrapping_sub(square.bit().0) ^ down) & line
}

/// The squares that a bishop attacks, up to and including the first occupied one on each ray.
#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    let [rising, falling] = LINES[square].diagonals;
    Bitboard(along(rising, square, occupied) | along(falling, square, occupied))
}

/// The squares that a rook attacks, up to and including the first occupied one on each ray.
#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    let (rank_start, file) = (8 * square.rank(), square.file());
    let inner = (occupied.0 >> rank_start >> 1) as usize % 64;
    let rank = u64::from(ALONG_A_RANK[inner][file]) << rank_start;
    Bitboard(rank | along(LINES[square].file, square, occupied))
}

#[test]
fn a_slider_attacks_what_nothing_stands_in_front_of() {
    use crate::attacks::{between, diagonals, straights};

    for from in Bitboard::FULL {
        let slide: [(fn(_, _) -> _, _); 2] = [(bishop, diagonals(from)), (rook, straights(from))];
        for (attacks, lines) in slide {
            let next_subset = |men: &u64| Some(men.wrapping_sub(lines.0) & lines.0);
            for men in std::iter::successors(Some(0), next_subset).take(1 << lines.len()) {
                let is_in_sight = |&to: &Square| between(from, to).0 & men == 0;
                let expected = lines.into_iter().filter(is_in_sight).map(|to| to.bit().0).sum();
                assert_eq!(attacks(from, Bitboard(men)), Bitboard(expected));
                assert_eq!(attacks(from, Bitboard(men) | !lines), Bitboard(expected));
            }
        }
    }
}
