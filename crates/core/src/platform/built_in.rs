//! Large files: part of the program, except in a WebAssembly worker, which fetches each when it is first needed.

/// The `Option<&'static $kind>` that `$read` makes, once, of the file beside the caller. It is `None` only for as long
/// as a worker cannot fetch the file.
macro_rules! built_in {
    ($name:literal, $kind:ty, $read:expr) => {{
        static READ: std::sync::OnceLock<$kind> = std::sync::OnceLock::new();
        READ.get().or_else(|| {
            #[cfg(not(wasm_host))]
            let bytes = include_bytes!($name);
            #[cfg(wasm_host)]
            let bytes = $crate::platform::fetched($name, const { include_bytes!($name).len() })?;
            Some(READ.get_or_init(|| $read(bytes)))
        })
    }};
}
pub(crate) use built_in;
