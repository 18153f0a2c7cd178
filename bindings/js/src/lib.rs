//! The functions that `lib/core.js` calls. Text goes in through one buffer, and comes out through the host's `write`.
//! `build.js` builds this; for any other target it is empty.
#![cfg(wasm_host)]

use std::cell::RefCell;
use std::time::Duration;

use inarow_core::engine::Session;
use inarow_core::framework::Signals;
use inarow_core::platform::with_polling;
use inarow_core::protocol::{Console, ConsoleHost};
use inarow_study::{Options, answer};

// SAFETY: `lib/core.js` gives these functions, with these signatures.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn write(channel: Channel, text: *const u8, length: usize);
    safe fn signals() -> u32;
}

#[repr(u32)]
enum Channel {
    Output,
    Error,
}

thread_local! {
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::default();
    static CONSOLE: RefCell<Console> =
        RefCell::new(Console::new(ConsoleHost { write: |text| say(Channel::Output, text), signals: || signals() }));
}

fn say(channel: Channel, text: &str) {
    if !text.is_empty() {
        // SAFETY: the host only reads the bytes of `text`, before it returns.
        unsafe { write(channel, text.as_ptr(), text.len()) }
    }
}

/// Makes a panic tell its cause before it traps.
// SAFETY: no other symbol has any of the names below, which all begin with `inarow_`.
#[unsafe(no_mangle)]
extern "C" fn inarow_start() {
    std::panic::set_hook(Box::new(|panic| say(Channel::Error, &panic.to_string())));
}

/// Room for the `length` bytes that the next call reads.
#[unsafe(no_mangle)]
extern "C" fn inarow_input(length: usize) -> *mut u8 {
    INPUT.set(vec![0; length]);
    INPUT.with_borrow_mut(|input| input.as_mut_ptr())
}

/// Runs the input as a line of the protocol, and returns the console's state.
#[unsafe(no_mangle)]
extern "C" fn inarow_send() -> u32 {
    CONSOLE.with_borrow_mut(|console| console.send(&INPUT.take())) as u32
}

/// Goes on with the console's search, and returns its state.
#[unsafe(no_mangle)]
extern "C" fn inarow_proceed() -> u32 {
    CONSOLE.with_borrow(Console::proceed) as u32
}

/// Answers a request of the page. The input is the route's name, of `name_length` bytes, and then the body.
#[unsafe(no_mangle)]
extern "C" fn inarow_request(name_length: usize, movetime_ms: u32) {
    let input = INPUT.take();
    let (name, body) = input.split_at(name_length);
    let options = Options { movetime: Duration::from_millis(movetime_ms.into()), ..Options::default() };
    let (route, stopper) = (String::from_utf8_lossy(name), Signals::default());
    let watched = stopper.clone();
    let watch = move || _ = (signals() != 0).then(|| stopper.stop());
    let send = |line: &str| say(Channel::Output, line);
    SESSION.with_borrow_mut(|session| {
        with_polling(watch, || answer(&route, body, &options, session, &watched, &send))
    });
}
