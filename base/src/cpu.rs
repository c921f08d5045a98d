//! One portable binary, tuned at run time.
//!
//! Hot code is generic over an [`Isa`] and wraps its body in [`Isa::run`]. That compiles the body,
//! and all that is inlined into it, once for each instruction set; [`dispatch!`](crate::dispatch)
//! picks the copy that suits the processor. A call that is not inlined merely runs baseline code.
//!
//! ```
//! use reedswitch_base::{cpu::Isa, dispatch};
//!
//! fn bits<I: Isa>(isa: I, word: u64) -> u32 {
//!     isa.run(#[inline(always)] || word.count_ones())
//! }
//! assert_eq!(dispatch!(|isa| bits(isa, 0xFF)), 8);
//! ```
#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
use std::arch::is_aarch64_feature_detected as is_detected;
#[cfg(target_arch = "x86_64")]
use std::arch::is_x86_feature_detected as is_detected;
use std::sync::LazyLock;

/// Proof that the processor has an instruction set.
#[doc(alias("SIMD", "runtime dispatch"))]
pub trait Isa: Copy + Send + Sync {
    /// Calls `body`, which should be an `#[inline(always)]` closure, compiled for this set.
    fn run<R>(self, body: impl FnOnce() -> R) -> R;

    /// Which set it is: a constant, for code that is written once for each.
    fn cpu(self) -> Cpu;
}

/// What every processor of the target has.
#[derive(Clone, Copy, Debug)]
pub struct Baseline;

impl Isa for Baseline {
    #[inline(always)]
    fn run<R>(self, body: impl FnOnce() -> R) -> R {
        #[inline(never)]
        fn call<R>(body: impl FnOnce() -> R) -> R {
            body()
        }
        call(body)
    }

    #[inline(always)]
    fn cpu(self) -> Cpu {
        Cpu::Baseline(self)
    }
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! instruction_set {
    ($(#[$doc:meta])* $name:ident: $($feature:tt),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(());

        impl $name {
            fn detect() -> Option<Self> {
                ($(is_detected!($feature))&&+).then_some(Self(()))
            }
        }

        impl Isa for $name {
            #[inline(always)]
            fn run<R>(self, body: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                fn call<R>(body: impl FnOnce() -> R) -> R {
                    body()
                }
                // SAFETY: only `detect` makes a `self`, and only if it finds these same features.
                unsafe { call(body) }
            }

            #[inline(always)]
            fn cpu(self) -> Cpu {
                Cpu::$name(self)
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
instruction_set! {
    /// Intel since 2008, AMD since 2011.
    Popcnt: "popcnt", "sse4.2"
}

#[cfg(target_arch = "x86_64")]
instruction_set! {
    /// Intel since 2013, AMD since 2015.
    Avx2: "popcnt", "lzcnt", "bmi1", "bmi2", "avx2", "fma"
}

#[cfg(target_arch = "x86_64")]
instruction_set! {
    /// Intel's servers since 2017, AMD since 2022.
    Avx512: "popcnt", "lzcnt", "bmi1", "bmi2", "avx2", "fma", "avx512f", "avx512bw", "avx512vl"
}

#[cfg(target_arch = "aarch64")]
instruction_set! {
    /// 64-bit ARM.
    Neon: "neon"
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Cpu {
    Baseline(Baseline),
    #[cfg(target_arch = "x86_64")]
    Popcnt(Popcnt),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

impl Cpu {
    /// The best set, or the available one that the environment variable `REEDSWITCH_CPU` names.
    #[inline]
    pub fn chosen() -> Self {
        static CHOSEN: LazyLock<Cpu> = LazyLock::new(|| {
            let wanted = std::env::var("REEDSWITCH_CPU").unwrap_or_default();
            let named = Cpu::available().find(|cpu| cpu.name().eq_ignore_ascii_case(&wanted));
            named.or_else(|| Cpu::available().next()).unwrap_or(Cpu::Baseline(Baseline))
        });
        *CHOSEN
    }

    /// The sets that this processor has, best first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(Self::Neon),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Popcnt::detect().map(Self::Popcnt),
            Some(Self::Baseline(Baseline)),
        ]
        .into_iter()
        .flatten()
    }

    /// `baseline`, `popcnt`, `avx2`, `avx512` or `neon`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Baseline(_) => "baseline",
            #[cfg(target_arch = "x86_64")]
            Self::Popcnt(_) => "popcnt",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }
}

/// Evaluates `dispatch!(|isa| expression)` with the [`Isa`](crate::cpu::Isa) of this processor, or
/// `dispatch!(cpu, |isa| expression)` with that of a given [`Cpu`](crate::cpu::Cpu).
#[macro_export]
macro_rules! dispatch {
    (|$isa:ident| $body:expr) => {
        $crate::dispatch!($crate::cpu::Cpu::chosen(), |$isa| $body)
    };
    ($cpu:expr, |$isa:ident| $body:expr) => {
        match $cpu {
            $crate::cpu::Cpu::Baseline($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Popcnt($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Avx2($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::Cpu::Avx512($isa) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::cpu::Cpu::Neon($isa) => $body,
        }
    };
}

/// Starts loading a value into the cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch has no effect that a program can observe.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
