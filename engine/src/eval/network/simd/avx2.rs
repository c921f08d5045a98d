//! AVX2: 16 lanes to a register.
#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256i, _mm256_add_epi16, _mm256_add_epi32, _mm256_madd_epi16, _mm256_max_epi16,
    _mm256_min_epi16, _mm256_mullo_epi16, _mm256_set1_epi16, _mm256_setzero_si256,
    _mm256_sub_epi16,
};

use bytemuck::cast;
use reedswitch_chess::cpu::Avx2;

use super::super::INPUT_ONE;
use super::quad_avx2::Avx2Quad;
use super::{Block, Quad, Simd};

type Registers = [__m256i; 4];

impl Simd for Avx2 {
    type Total = __m256i;

    #[inline(always)]
    fn quad(self) -> impl Quad {
        Avx2Quad::from(self)
    }

    #[inline(always)]
    fn add(self, a: Block, b: Block) -> Block {
        let (mut a, b): (Registers, Registers) = (cast(a), cast(b));
        for (a, b) in a.iter_mut().zip(b) {
            // SAFETY: `self` proves that the processor has AVX2.
            *a = unsafe { _mm256_add_epi16(*a, b) };
        }
        cast(a)
    }

    #[inline(always)]
    fn sub(self, a: Block, b: Block) -> Block {
        let (mut a, b): (Registers, Registers) = (cast(a), cast(b));
        for (a, b) in a.iter_mut().zip(b) {
            // SAFETY: `self` proves that the processor has AVX2.
            *a = unsafe { _mm256_sub_epi16(*a, b) };
        }
        cast(a)
    }

    #[inline(always)]
    fn zero(self) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { _mm256_setzero_si256() }
    }

    #[inline(always)]
    fn weigh(self, mut total: __m256i, sums: Block, weights: Block) -> __m256i {
        let (sums, weights): (Registers, Registers) = (cast(sums), cast(weights));
        for (sum, weight) in sums.into_iter().zip(weights) {
            // SAFETY: `self` proves that the processor has AVX2.
            total = unsafe {
                let clipped = _mm256_min_epi16(
                    _mm256_max_epi16(sum, self.zero()),
                    _mm256_set1_epi16(INPUT_ONE),
                );
                _mm256_add_epi32(
                    total,
                    _mm256_madd_epi16(_mm256_mullo_epi16(clipped, weight), clipped),
                )
            };
        }
        total
    }

    #[inline(always)]
    fn sum(self, a: __m256i, b: __m256i) -> i32 {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            cast::<_, [i32; 8]>(_mm256_add_epi32(a, b)).into_iter().fold(0, i32::wrapping_add)
        }
    }
}
