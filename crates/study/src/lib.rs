//! What the page asks of the engine, whether through the server or WebAssembly. Questions and answers are JSON.

mod error;
pub mod exchange;
mod options;
mod overlay;
mod request;
mod searches;
mod tree;
mod view;
pub mod words;

pub use error::RequestError;
#[cfg(wasm_host)]
pub use inarow_core::protocol::{Console, ConsoleHost};
pub use options::Options;
pub use request::{PageRequest, Route};
pub use searches::PageSearch;
