//! Zobrist hashing: the random numbers from which position keys are made.

use crate::{Bitboard, Color, Kind, Square};

/// The `n`th output of the `SplitMix64` generator.
const fn random(n: usize) -> u64 {
    let mut z = (n as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

const fn row(number: usize) -> [u64; 64] {
    let mut keys = [0; 64];
    let mut square = 0;
    while square < 64 {
        keys[square] = random(64 * number + square);
        square += 1;
    }
    keys
}

static PIECES: [[[u64; 64]; 6]; 2] = [
    [row(0), row(1), row(2), row(3), row(4), row(5)],
    [row(6), row(7), row(8), row(9), row(10), row(11)],
];
/// Castling rooks stand on the back ranks and en-passant squares never do, so they share a row.
static RIGHTS: [u64; 64] = row(12);

pub(crate) const BLACK_TO_MOVE: u64 = random(64 * 13);

#[inline(always)]
pub(crate) fn piece(color: Color, kind: Kind, square: Square) -> u64 {
    PIECES[color][kind][square]
}

#[inline(always)]
pub(crate) fn en_passant(square: Square) -> u64 {
    RIGHTS[square]
}

#[inline(always)]
pub(crate) fn castling(rooks: Bitboard) -> u64 {
    rooks.into_iter().fold(0, |key, rook| key ^ RIGHTS[rook])
}
