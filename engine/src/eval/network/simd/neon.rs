//! NEON: 8 lanes to a register.
#![allow(unsafe_code)]

use std::arch::aarch64::{
    int16x8_t, int32x4_t, vaddq_s16, vaddq_s32, vaddvq_s32, vdupq_n_s16, vdupq_n_s32, vget_low_s16,
    vmaxq_s16, vminq_s16, vmlal_high_s16, vmlal_s16, vmulq_s16, vsubq_s16,
};

use bytemuck::cast;
use reedswitch_chess::cpu::Neon;

use super::super::INPUT_ONE;
use super::quad::PlainQuad;
use super::{Block, Quad, Simd};

type Registers = [int16x8_t; 8];

impl Simd for Neon {
    /// One for the low halves and one for the high, so that neither waits for the other.
    type Total = [int32x4_t; 2];

    #[inline(always)]
    fn quad(self) -> impl Quad {
        PlainQuad::default()
    }

    #[inline(always)]
    fn add(self, a: Block, b: Block) -> Block {
        let (mut a, b): (Registers, Registers) = (cast(a), cast(b));
        for (a, b) in a.iter_mut().zip(b) {
            // SAFETY: `self` proves that the processor has NEON.
            *a = unsafe { vaddq_s16(*a, b) };
        }
        cast(a)
    }

    #[inline(always)]
    fn sub(self, a: Block, b: Block) -> Block {
        let (mut a, b): (Registers, Registers) = (cast(a), cast(b));
        for (a, b) in a.iter_mut().zip(b) {
            // SAFETY: `self` proves that the processor has NEON.
            *a = unsafe { vsubq_s16(*a, b) };
        }
        cast(a)
    }

    #[inline(always)]
    fn zero(self) -> Self::Total {
        // SAFETY: `self` proves that the processor has NEON.
        [unsafe { vdupq_n_s32(0) }; 2]
    }

    #[inline(always)]
    fn weigh(self, [mut low, mut high]: Self::Total, sums: Block, weights: Block) -> Self::Total {
        let (sums, weights): (Registers, Registers) = (cast(sums), cast(weights));
        for (sum, weight) in sums.into_iter().zip(weights) {
            // SAFETY: `self` proves that the processor has NEON.
            unsafe {
                let clipped = vminq_s16(vmaxq_s16(sum, vdupq_n_s16(0)), vdupq_n_s16(INPUT_ONE));
                let weighted = vmulq_s16(clipped, weight);
                low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(clipped));
                high = vmlal_high_s16(high, weighted, clipped);
            }
        }
        [low, high]
    }

    #[inline(always)]
    fn sum(self, a: Self::Total, b: Self::Total) -> i32 {
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { vaddvq_s32(vaddq_s32(vaddq_s32(a[0], a[1]), vaddq_s32(b[0], b[1]))) }
    }
}
