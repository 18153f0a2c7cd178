//! Several boards side by side, in whatever registers the processor has. The Connect Four solver is written once over
//! these traits, and every implementation gives the same bits.

#[cfg(target_arch = "aarch64")]
mod neon;
mod pair;
mod portable;
mod traits;
#[cfg(wasm_host)]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use pair::Pair;
pub(crate) use portable::Portable;
pub(crate) use traits::{LANES, LaneJob, Lanes, Mask, Vector, lanes_of};

use super::simd::Simd;

/// Runs `job` on the vectors that `simd` names.
pub(crate) fn run_on_lanes<J: LaneJob>(simd: Simd, job: J) -> J::Output {
    #[cfg(target_arch = "x86_64")]
    return x86::run(simd, job);
    #[cfg(target_arch = "aarch64")]
    return neon::run(simd, job);
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    {
        let _ = simd.width();
        #[cfg(wasm_host)]
        return job.run::<wasm::Simd128>();
        #[cfg(not(wasm_host))]
        job.run::<portable::Portable>()
    }
}
