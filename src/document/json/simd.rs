//! Picks an instruction set at run time, and runs scanners written once for all of them.
//!
//! This is the crate's only `unsafe` code. It adds the carry-less multiply that `fearless_simd`
//! lacks; [`Portable`] is its safe twin.
#![allow(unsafe_code)]

use std::sync::LazyLock;

use fearless_simd::{Level, Simd, dispatch};

/// An instruction set. Holding a value proves that the processor has it.
pub(super) trait Backend: Copy {
    type Simd: Simd;

    fn simd(self) -> Self::Simd;

    /// Sets each bit to the XOR of itself and all lower bits.
    fn prefix_xor(self, bits: u64) -> u64;

    /// Hides where a mask came from. Otherwise LLVM may move the bit arithmetic that follows back
    /// into vectors, a bit at a time, which costs hundreds of instructions.
    fn opaque(self, mask: u64) -> u64;

    /// Runs a scanner as a function of its own, so that its loop has all the registers.
    fn call<K: Kernel>(self, kernel: K) -> K::Output;
}

/// A scanner and its arguments. `run` must be `#[inline(always)]`, as must all that it calls with
/// the backend, or it is compiled without the backend's instructions.
pub(super) trait Kernel {
    type Output;

    fn run<B: Backend>(self, backend: B) -> Self::Output;
}

/// The backend that was picked at run time.
#[derive(Clone, Copy, Debug)]
pub(super) enum Engine {
    #[cfg(target_arch = "x86_64")]
    Clmul(x86::Clmul),
    Portable(Level),
}

impl Engine {
    #[inline]
    pub(super) fn best() -> Self {
        static BEST: LazyLock<Engine> = LazyLock::new(|| {
            #[cfg(target_arch = "x86_64")]
            if let Some(backend) = x86::Clmul::detect() {
                return Engine::Clmul(backend);
            }
            Engine::Portable(Level::new())
        });
        *BEST
    }

    #[cfg(test)]
    pub(super) fn all() -> [Self; 3] {
        [
            Self::best(),
            Self::Portable(Level::new()),
            Self::Portable(Level::baseline()),
        ]
    }

    #[inline(always)]
    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Clmul(backend) => backend.call(kernel),
            Self::Portable(level) => run_portable(level, kernel),
        }
    }
}

#[inline(never)]
fn run_portable<K: Kernel>(level: Level, kernel: K) -> K::Output {
    dispatch!(level, simd => Portable(simd).call(kernel))
}

/// Any instruction set that `fearless_simd` has, with shifts in place of the carry-less multiply.
#[derive(Clone, Copy)]
struct Portable<S>(S);

impl<S: Simd> Backend for Portable<S> {
    type Simd = S;

    #[inline(always)]
    fn simd(self) -> S {
        self.0
    }

    #[inline(always)]
    fn prefix_xor(self, mut bits: u64) -> u64 {
        for shift in [1, 2, 4, 8, 16, 32] {
            bits ^= bits << shift;
        }
        bits
    }

    #[inline(always)]
    fn opaque(self, mask: u64) -> u64 {
        std::hint::black_box(mask)
    }

    #[inline(never)]
    fn call<K: Kernel>(self, kernel: K) -> K::Output {
        self.0.vectorize(
            #[inline(always)]
            || kernel.run(self),
        )
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        _mm_clmulepi64_si128, _mm_cvtsi64_si128, _mm_cvtsi128_si64, _mm_set1_epi8,
    };

    use fearless_simd::{Avx2, Level};

    use super::{Backend, Kernel};

    /// AVX2 with the carry-less multiply.
    #[derive(Clone, Copy, Debug)]
    pub(in crate::document::json) struct Clmul(Avx2);

    impl Clmul {
        pub(super) fn detect() -> Option<Self> {
            if !is_x86_feature_detected!("pclmulqdq") {
                return None;
            }
            Level::new().as_avx2().map(Self)
        }
    }

    impl Backend for Clmul {
        type Simd = Avx2;

        #[inline(always)]
        fn simd(self) -> Avx2 {
            self.0
        }

        #[inline(always)]
        fn call<K: Kernel>(self, kernel: K) -> K::Output {
            #[target_feature(
                enable = "avx2,bmi1,bmi2,cmpxchg16b,f16c,fma,fxsr,lzcnt,movbe,popcnt,xsave"
            )]
            #[target_feature(enable = "pclmulqdq")]
            #[inline(never)]
            fn with_features<K: Kernel>(backend: Clmul, kernel: K) -> K::Output {
                kernel.run(backend)
            }
            // SAFETY: the `Avx2` token proves the first list of features, which is the one that
            // `fearless_simd` enables for it, and `detect` builds `self` only with PCLMULQDQ.
            unsafe { with_features(self, kernel) }
        }

        #[inline(always)]
        fn opaque(self, mut mask: u64) -> u64 {
            // SAFETY: the template is a comment, so it does nothing, as the options promise.
            unsafe {
                std::arch::asm!("/* {0} */", inout(reg) mask, options(pure, nomem, nostack, preserves_flags))
            };
            mask
        }

        #[inline(always)]
        fn prefix_xor(self, bits: u64) -> u64 {
            // SAFETY: these touch no memory. They need SSE2, which every x86-64 has, and
            // PCLMULQDQ, which holds because `detect` builds `self` only after finding it.
            unsafe {
                let product =
                    _mm_clmulepi64_si128(_mm_cvtsi64_si128(bits as i64), _mm_set1_epi8(-1), 0);
                _mm_cvtsi128_si64(product) as u64
            }
        }
    }
}
