//! The network's inner loops, in whatever registers the processor has. Every implementation gives the same bits.

#[cfg(target_arch = "aarch64")]
mod neon;
mod plain;
#[cfg(wasm_host)]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use plain::{Arithmetic, Block, Layer, NetworkJob, Sums};

use super::simd::Simd;

/// Runs `job` on the vectors that `simd` names.
#[inline(always)]
pub(crate) fn run_network<J: NetworkJob>(simd: Simd, job: J) -> J::Output {
    #[cfg(target_arch = "x86_64")]
    return x86::run(simd, job);
    #[cfg(target_arch = "aarch64")]
    return neon::run(simd, job);
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    {
        let _ = simd.width();
        #[cfg(wasm_host)]
        return job.run(wasm::WasmArithmetic);
        #[cfg(not(wasm_host))]
        job.run(plain::Plain)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    struct Change(Sums, [Block; 2], [Block; 2]);

    impl NetworkJob for Change {
        type Output = [i16; 32];

        #[inline(always)]
        fn run(self, arithmetic: impl Arithmetic) -> Self::Output {
            arithmetic.add_change(self.0, self.1, self.2).0
        }
    }

    /// Trained weights seldom reach the ends of a byte.
    #[test]
    fn every_path_clips_and_wraps_a_change_as_the_plain_one_does() {
        let (paths, mut random) = (Simd::compared_by("a change of sums"), ChaCha8Rng::seed_from_u64(1));
        for _ in 0..200 {
            let sums = Sums(random.random());
            let [old, new] = random.random::<[[_; 2]; 2]>().map(|pair| pair.map(Block));
            let plain = Change(sums, old, new).run(plain::Plain);
            for &simd in &paths {
                assert_eq!(run_network(simd, Change(sums, old, new)), plain, "{simd:?}");
            }
        }
    }
}
