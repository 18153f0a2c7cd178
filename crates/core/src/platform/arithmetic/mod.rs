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
