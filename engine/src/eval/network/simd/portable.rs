//! Plain Rust, which the compiler vectorises as well as it can.

use reedswitch_chess::cpu;

use super::super::INPUT_ONE;
use super::quad::PlainQuad;
use super::{Block, Quad, Simd};

/// The instruction sets that have no code of their own.
pub(in super::super) trait Portable: Copy {}

impl Portable for cpu::Baseline {}
#[cfg(target_arch = "x86_64")]
impl Portable for cpu::Popcnt {}

impl<P: Portable> Simd for P {
    type Total = i32;

    #[inline(always)]
    fn quad(self) -> impl Quad {
        PlainQuad::default()
    }

    #[inline(always)]
    fn add(self, mut a: Block, b: Block) -> Block {
        a.0.iter_mut().zip(b.0).for_each(|(a, b)| *a = a.wrapping_add(b));
        a
    }

    #[inline(always)]
    fn sub(self, mut a: Block, b: Block) -> Block {
        a.0.iter_mut().zip(b.0).for_each(|(a, b)| *a = a.wrapping_sub(b));
        a
    }

    #[inline(always)]
    fn zero(self) -> i32 {
        0
    }

    #[inline(always)]
    fn weigh(self, total: i32, sums: Block, weights: Block) -> i32 {
        sums.0.iter().zip(&weights.0).fold(total, |total, (&sum, &weight)| {
            let clipped = sum.clamp(0, INPUT_ONE);
            total.wrapping_add(i32::from(clipped.wrapping_mul(weight)) * i32::from(clipped))
        })
    }

    #[inline(always)]
    fn sum(self, a: i32, b: i32) -> i32 {
        a.wrapping_add(b)
    }
}
