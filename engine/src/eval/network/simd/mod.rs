//! The network's arithmetic, once for each instruction set. All of it wraps, so the order of the
//! additions cannot matter and every set gives the same bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod quad;
#[cfg(target_arch = "x86_64")]
mod quad_avx2;

use bytemuck::{Pod, Zeroable};

pub(super) use self::quad::Quad;

/// A run of weights or sums: two cache lines.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block([i16; Block::LANES]);

impl Block {
    pub(super) const LANES: usize = 64;
    pub(super) const ZERO: Self = Self([0; _]);

    pub(super) fn from_lanes(lanes: [i16; Self::LANES]) -> Self {
        Self(lanes)
    }
}

/// Arithmetic on blocks. A value of the type is the proof that the processor can do it.
pub(super) trait Simd: Copy {
    /// A running total, spread over the lanes of a register.
    type Total: Copy;

    fn quad(self) -> impl Quad;
    fn add(self, a: Block, b: Block) -> Block;
    fn sub(self, a: Block, b: Block) -> Block;
    fn zero(self) -> Self::Total;
    /// Adds each sum, clipped and squared, times its weight. It multiplies by the weight first,
    /// because that product fits in 16 bits and the square does not.
    fn weigh(self, total: Self::Total, sums: Block, weights: Block) -> Self::Total;
    fn sum(self, a: Self::Total, b: Self::Total) -> i32;
}

/// Evaluates `with_simd!(isa, |simd| expression)` with the [`Simd`] of an instruction set. The
/// choice is made by the compiler.
macro_rules! with_simd {
    ($isa:expr, |$simd:ident| $body:expr) => {
        reedswitch_chess::dispatch!($isa.cpu(), |$simd| $body)
    };
}
pub(super) use with_simd;
