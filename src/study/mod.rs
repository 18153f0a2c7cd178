//! What the page asks of the engine, whether through the server or WebAssembly. Questions and answers are JSON.

mod error;
pub(crate) mod exchange;
mod options;
mod overlay;
mod request;
mod searches;
mod tree;
mod view;
pub(crate) mod words;

#[cfg(wasm_host)]
pub use crate::protocol::{Console, ConsoleHost, ConsoleState};
pub use error::RequestError;
pub use options::Options;
pub use request::{PageRequest, Route};
pub use searches::PageSearch;
