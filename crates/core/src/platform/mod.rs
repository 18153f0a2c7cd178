//! All that differs by target: the clock, threads, pages of memory and vector instructions.

mod arithmetic;
mod built_in;
#[cfg(not(wasm_host))]
mod clock;
#[cfg(not(wasm_host))]
mod errands;
#[cfg(wasm_host)]
mod host;
mod lanes;
mod mapping;
mod memory;
mod simd;
mod threads;

pub(crate) use arithmetic::{Arithmetic, Block, LAYER_BITS, Layer, NetworkJob, Sums, run_network};
pub(crate) use built_in::built_in;
#[cfg(not(wasm_host))]
pub use clock::Instant;
#[cfg(not(wasm_host))]
pub(crate) use errands::ErrandThread;
#[cfg(wasm_host)]
pub use host::HostInstant as Instant;
#[cfg(wasm_host)]
pub use host::with_chore;
#[cfg(wasm_host)]
pub(crate) use host::{ErrandQueue as ErrandThread, fetched, run_errands};
pub(crate) use lanes::Portable;
pub(crate) use lanes::{Halves, LANES, LaneJob, Lanes, Mask, Pair, Vector, lanes_of, run_on_lanes};
pub(crate) use memory::{CacheLine, MEGABYTE, Pages, largest_that_fits, prefetch};
pub(crate) use simd::Simd;
pub(crate) use threads::STACK_BYTES;
pub use threads::search_thread;
pub(crate) use threads::with_stack_for;
