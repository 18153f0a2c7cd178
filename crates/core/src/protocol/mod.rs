//! Lines to commands and replies to lines, in each dialect, and the order in which commands run. `protocol.md` is the
//! reference.

#[cfg(wasm_host)]
mod console;
mod conversation;
mod dialect;
mod gomocup;
mod serve;
mod uci;
mod words;

#[cfg(wasm_host)]
pub use console::{Console, ConsoleHost};
pub use conversation::{Conversation, State};
pub use dialect::bench_line;
pub use serve::{serve, serve_as};
