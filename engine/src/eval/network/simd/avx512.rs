//! AVX-512: 32 lanes to a register.
#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m512i, _mm512_add_epi16, _mm512_add_epi32, _mm512_madd_epi16, _mm512_max_epi16,
    _mm512_min_epi16, _mm512_mullo_epi16, _mm512_reduce_add_epi32, _mm512_set1_epi16,
    _mm512_setzero_si512, _mm512_sub_epi16,
};

use bytemuck::cast;
use reedswitch_chess::cpu::Avx512;

use super::super::INPUT_ONE;
use super::quad_avx2::Avx2Quad;
use super::{Block, Quad, Simd};

type Registers = [__m512i; 2];

impl Simd for Avx512 {
    type Total = __m512i;

    #[inline(always)]
    fn quad(self) -> impl Quad {
        Avx2Quad::from(self)
    }

    #[inline(always)]
    fn add(self, a: Block, b: Block) -> Block {
        let (mut a, b): (Registers, Registers) = (cast(a), cast(b));
        for (a, b) in a.iter_mut().zip(b) {
            // SAFETY: `self` proves that the processor has AVX-512.
            *a = unsafe { _mm512_add_epi16(*a, b) };
        }
        cast(a)
    }

    #[inline(always)]
    fn sub(self, a: Block, b: Block) -> Block {
        let (mut a, b): (Registers, Registers) = (cast(a), cast(b));
        for (a, b) in a.iter_mut().zip(b) {
            // SAFETY: `self` proves that the processor has AVX-512.
            *a = unsafe { _mm512_sub_epi16(*a, b) };
        }
        cast(a)
    }

    #[inline(always)]
    fn zero(self) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_setzero_si512() }
    }

    #[inline(always)]
    fn weigh(self, mut total: __m512i, sums: Block, weights: Block) -> __m512i {
        let (sums, weights): (Registers, Registers) = (cast(sums), cast(weights));
        for (sum, weight) in sums.into_iter().zip(weights) {
            // SAFETY: `self` proves that the processor has AVX-512.
            total = unsafe {
                let clipped = _mm512_min_epi16(
                    _mm512_max_epi16(sum, self.zero()),
                    _mm512_set1_epi16(INPUT_ONE),
                );
                _mm512_add_epi32(
                    total,
                    _mm512_madd_epi16(_mm512_mullo_epi16(clipped, weight), clipped),
                )
            };
        }
        total
    }

    #[inline(always)]
    fn sum(self, a: __m512i, b: __m512i) -> i32 {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_reduce_add_epi32(_mm512_add_epi32(a, b)) }
    }
}
