//! The largest of a list of numbers, which picking a move comes down to. Compilers make slow code
//! of it, as they expect the list to be long.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use reedswitch_chess::cpu::Cpu;
use reedswitch_chess::cpu::Isa;

/// The numbers that one step takes.
pub(super) const LANES: usize = 8;

/// `i32::MIN` if there are none. Call it inside `Isa::run`.
#[inline(always)]
pub(super) fn largest(isa: impl Isa, chunks: &[[i32; LANES]]) -> i32 {
    let mut best = [i32::MIN; LANES];
    for &chunk in chunks {
        best = larger(isa, best, chunk);
    }
    for distance in [4, 2, 1] {
        best = larger(isa, best, std::array::from_fn(|lane| best[lane ^ distance]));
    }
    best[0]
}

#[inline(always)]
fn larger(isa: impl Isa, a: [i32; LANES], b: [i32; LANES]) -> [i32; LANES] {
    match isa.cpu() {
        #[cfg(target_arch = "x86_64")]
        Cpu::Avx2(_) | Cpu::Avx512(_) => {
            use bytemuck::cast;
            // SAFETY: `isa` proves that the processor has AVX2.
            cast(unsafe { std::arch::x86_64::_mm256_max_epi32(cast(a), cast(b)) })
        }
        _ => std::array::from_fn(|lane| a[lane].max(b[lane])),
    }
}

#[test]
fn every_instruction_set_finds_it_in_every_place() {
    use reedswitch_chess::cpu::Cpu;
    use reedswitch_chess::dispatch;

    for cpu in Cpu::available() {
        assert_eq!(dispatch!(cpu, |isa| isa.run(|| largest(isa, &[]))), i32::MIN);
        for place in 0..3 * LANES {
            let mut chunks = [[-5, i32::MIN, 6, 0, -1, 3, 3, 1]; 3];
            chunks.as_flattened_mut()[place] = 7;
            assert_eq!(dispatch!(cpu, |isa| isa.run(|| largest(isa, &chunks))), 7);
        }
    }
}
