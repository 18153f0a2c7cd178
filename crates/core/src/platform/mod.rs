//! All that differs by target: the clock, threads, pages of memory and vector instructions.

mod arithmetic;
mod built_in;
#[cfg(wasm_host)]
mod host;
mod lanes;
mod mapping;
mod memory;
mod simd;
#[cfg(not(wasm_host))]
mod task_thread;
mod threads;

pub(crate) use arithmetic::{Arithmetic, Block, Layer, NetworkJob, Sums, run_network};
pub(crate) use built_in::built_in;
#[cfg(wasm_host)]
pub use host::HostInstant as Instant;
#[cfg(wasm_host)]
pub use host::with_polling;
#[cfg(wasm_host)]
pub(crate) use host::{TaskQueue as TaskThread, fetched, run_tasks};
pub(crate) use lanes::Portable;
pub(crate) use lanes::{LANES, LaneJob, Lanes, Mask, Pair, Vector, lanes_of, run_on_lanes};
pub(crate) use memory::{CacheLine, MEGABYTE, Pages, can_spare, largest_that_fits, line_of, prefetch};
pub(crate) use simd::Simd;
#[cfg(not(wasm_host))]
pub(crate) use task_thread::TaskThread;
pub(crate) use threads::{STACK_BYTES, lock, with_stack_for};
pub use threads::{all_cores, search_thread};
#[cfg(not(wasm_host))]
pub use web_time::Instant;
