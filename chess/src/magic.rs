//! Magic bitboards: sliding attacks by multiplicative hashing, from the tables that `build.rs` generates.
#![allow(unsafe_code, clippy::unreadable_literal)]

use crate::{Bitboard, Square};

struct Magic {
    mask: u64,
    factor: u64,
    shift: u32,
    offset: u32,
}

include!(concat!(env!("OUT_DIR"), "/magics.rs"));

#[inline(always)]
fn look_up(magic: &Magic, occupied: Bitboard) -> Bitboard {
    let hash = (occupied.0 & magic.mask).wrapping_mul(magic.factor) >> magic.shift;
    // SAFETY: `hash` has 64 - `shift` bits, and that many slots follow `offset` (tested below).
    Bitboard(unsafe { *ATTACKS.get_unchecked(magic.offset as usize + hash as usize) })
}

/// The squares that a bishop attacks, up to and including the first occupied one on each ray.
#[doc(alias = "magic bitboards")]
#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    look_up(&BISHOP[square], occupied)
}

/// The squares that a rook attacks, up to and including the first occupied one on each ray.
#[doc(alias = "magic bitboards")]
#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    look_up(&ROOK[square], occupied)
}

#[test]
fn every_hash_lands_inside_the_table() {
    for magic in BISHOP.iter().chain(&ROOK) {
        assert!(magic.offset as usize + (1 << (64 - magic.shift)) <= ATTACKS.len());
    }
}
