//! What a WebAssembly worker gets from its JavaScript, and what stands in for threads there. `bindings/js` is the
//! other side, and builds with `--cfg wasm_host`.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

// SAFETY: `bindings/js/lib/core.js` gives these functions, with these signatures.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds since the worker began.
    safe fn now() -> f64;
    /// Fetches a file, and says whether it came and has `length` bytes.
    fn fetch_file(name: *const u8, name_length: usize, length: usize) -> bool;
    /// Writes the bytes of the file just fetched.
    fn take_file(bytes: *mut u8);
}

type Poll = Box<dyn FnMut()>;

thread_local! {
    static TASKS: RefCell<VecDeque<Box<dyn FnOnce()>>> = RefCell::default();
    static POLL: RefCell<Option<(Poll, HostInstant)>> = RefCell::default();
}

/// A reading of the host's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HostInstant(Duration);

impl HostInstant {
    /// A search reads the clock often, so this is also when the poll of [`with_polling`] gets its turn.
    pub fn now() -> Self {
        const PAUSE: Duration = Duration::from_millis(20);
        let now = Self(Duration::from_micros((now() * 1000.0) as u64));
        if let Some((mut poll, _)) = POLL
            .with_borrow_mut(|poll| poll.take_if(|(_, last)| now.saturating_duration_since(*last) >= PAUSE))
        {
            poll();
            POLL.set(Some((poll, now)));
        }
        now
    }

    pub fn elapsed(self) -> Duration {
        Self::now().saturating_duration_since(self)
    }

    pub fn saturating_duration_since(self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

/// Runs `work`, and in its course `poll` every few milliseconds. It stands in for a thread that watches a search.
pub fn with_polling(poll: impl FnMut() + 'static, work: impl FnOnce()) {
    POLL.set(Some((Box::new(poll), HostInstant(Duration::ZERO))));
    work();
    POLL.take();
}

/// Stands in for a thread that owns a `State`: its tasks wait for [`run_tasks`].
#[derive(Debug)]
pub(crate) struct TaskQueue<State>(Arc<Mutex<State>>);

impl<State: Default + 'static> TaskQueue<State> {
    pub fn spawn() -> Self {
        Self(Arc::default())
    }

    pub fn send(&self, task: impl FnOnce(&mut State) + Send + 'static) {
        let state = self.0.clone();
        let task = move || task(&mut state.lock().expect("a panic ends the worker"));
        TASKS.with_borrow_mut(|tasks| tasks.push_back(Box::new(task)));
    }
}

/// Runs every task that has been sent.
pub(crate) fn run_tasks() {
    while let Some(task) = TASKS.with_borrow_mut(VecDeque::pop_front) {
        task();
    }
}

/// A file that other targets have built in. It is never freed. A file of another `length`
/// is some other file, such as a host's error page.
pub(crate) fn fetched(name: &str, length: usize) -> Option<&'static [u8]> {
    // SAFETY: the host only reads the bytes of `name`.
    if !unsafe { fetch_file(name.as_ptr(), name.len(), length) } {
        return None;
    }
    let bytes = vec![0; length].leak();
    // SAFETY: the host writes `length` bytes, which is the length of `bytes`.
    unsafe { take_file(bytes.as_mut_ptr()) };
    Some(bytes)
}
