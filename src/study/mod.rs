//! What the page asks of the engine, whether through the server or WebAssembly.
