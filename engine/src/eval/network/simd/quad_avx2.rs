//! Four bitboards in an AVX2 register.
#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m128i, __m256i, _mm_cmpeq_epi8, _mm_movemask_epi8, _mm_packs_epi16, _mm_shuffle_epi8,
    _mm256_add_epi64, _mm256_and_si256, _mm256_cmpeq_epi64, _mm256_or_si256,
    _mm256_permute4x64_epi64, _mm256_shuffle_epi32, _mm256_sllv_epi64, _mm256_srlv_epi64,
    _mm256_xor_si256,
};
use std::ops::{BitAnd, BitOr, Not};

use bytemuck::cast;
use reedswitch_chess::cpu::{Avx2, Avx512};

use super::Quad;

/// The first one is made from the proof that the processor has AVX2, and others only from that one.
#[derive(Clone, Copy)]
pub(in super::super) struct Avx2Quad(__m256i);

impl From<Avx2> for Avx2Quad {
    #[inline(always)]
    fn from(_: Avx2) -> Self {
        Self(cast([0_u64; 4]))
    }
}

impl From<Avx512> for Avx2Quad {
    #[inline(always)]
    fn from(_: Avx512) -> Self {
        Self(cast([0_u64; 4]))
    }
}

impl Quad for Avx2Quad {
    #[inline(always)]
    fn with(self, lanes: [u64; 4]) -> Self {
        Self(cast(lanes))
    }

    #[inline(always)]
    fn lanes(self) -> [u64; 4] {
        cast(self.0)
    }

    #[inline(always)]
    fn up(self, counts: [u64; 4]) -> Self {
        // SAFETY: `self` proves that the processor has AVX2.
        Self(unsafe { _mm256_sllv_epi64(self.0, cast(counts)) })
    }

    #[inline(always)]
    fn down(self, counts: [u64; 4]) -> Self {
        // SAFETY: `self` proves that the processor has AVX2.
        Self(unsafe { _mm256_srlv_epi64(self.0, cast(counts)) })
    }

    #[inline(always)]
    fn swap_sides(self) -> Self {
        // SAFETY: `self` proves that the processor has AVX2.
        Self(unsafe { _mm256_shuffle_epi32::<0b01_00_11_10>(self.0) })
    }

    #[inline(always)]
    fn swap_halves(self) -> Self {
        // SAFETY: `self` proves that the processor has AVX2.
        Self(unsafe { _mm256_permute4x64_epi64::<0b01_00_11_10>(self.0) })
    }

    #[inline(always)]
    fn first_half_twice(self) -> Self {
        // SAFETY: `self` proves that the processor has AVX2.
        Self(unsafe { _mm256_permute4x64_epi64::<0b01_00_01_00>(self.0) })
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        // SAFETY: `self` proves that the processor has AVX2.
        self & Self(unsafe { _mm256_add_epi64(self.0, cast([u64::MAX; 4])) })
    }

    #[inline(always)]
    fn any(self) -> Self {
        // SAFETY: `self` proves that the processor has AVX2.
        !Self(unsafe { _mm256_cmpeq_epi64(self.0, cast([0_u64; 4])) })
    }

    /// Saturation narrows each set to a byte, and never makes zero of anything else.
    #[inline(always)]
    fn flags(sets: [Self; 8]) -> [u8; 2] {
        const BY_SIDE: [u8; 16] = [0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15];
        let set = |index: usize| -> __m128i { cast::<_, [__m128i; 2]>(sets[index].0)[0] };
        // SAFETY: `sets` prove that the processor has AVX2.
        let empty = unsafe {
            let narrow = _mm_packs_epi16;
            let first = narrow(narrow(set(0), set(1)), narrow(set(2), set(3)));
            let second = narrow(narrow(set(4), set(5)), narrow(set(6), set(7)));
            let bytes = _mm_shuffle_epi8(narrow(first, second), cast(BY_SIDE));
            _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, cast([0_u8; 16])))
        };
        (!empty as u16).to_le_bytes()
    }
}

impl BitAnd for Avx2Quad {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: `self` proves that the processor has AVX2.
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }
}

impl BitOr for Avx2Quad {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        // SAFETY: `self` proves that the processor has AVX2.
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }
}

impl Not for Avx2Quad {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        // SAFETY: `self` proves that the processor has AVX2.
        Self(unsafe { _mm256_xor_si256(self.0, cast([u64::MAX; 4])) })
    }
}
