//! The protocol in a WebAssembly worker, which has one thread and hears no message while it searches.
//!
//! For the few lines that must reach a running search, the host has a signal each.

use std::cell::RefCell;
use std::rc::Rc;

use super::conversation::{Conversation, State};
use crate::notation::Lines;
use crate::platform::{Instant, run_tasks, with_polling};

/// The lines that have a signal, by its bit, and then the end of input. `bindings/js/lib/signals.js` has the same list.
const SIGNALLED: [Option<&str>; 5] = [Some("stop"), Some("ponderhit"), Some("quit"), Some("end"), None];

/// How a [`Console`] reaches its host.
#[derive(Clone, Copy, Debug)]
pub struct ConsoleHost {
    /// Passes on whole lines.
    pub write: fn(&str),
    /// A bit for each signalled line that was sent after the line at hand.
    pub signals: fn() -> u32,
}

/// A session of the text protocol.
#[derive(Clone)]
pub struct Console(Rc<RefCell<Conversation>>, ConsoleHost);

impl Console {
    pub fn new(host: ConsoleHost) -> Self {
        Self(Rc::default(), host)
    }

    /// Runs one line. A search that it asks for begins with [`Console::proceed`].
    pub fn send(&self, line: &[u8]) -> State {
        Lines::new(line).flatten().for_each(|line| self.0.borrow_mut().hear(line, Instant::now()));
        self.advance()
    }

    /// Runs the search that was asked for, and gives its answer unless that has to wait for a signal.
    pub fn proceed(&self) -> State {
        let watcher = self.clone();
        with_polling(move || watcher.attend(), run_tasks);
        self.attend();
        if !self.0.borrow().is_open() {
            self.0.borrow_mut().finish();
        }
        self.advance()
    }

    /// Passes on the signals to the search, and its news to the host.
    fn attend(&self) {
        let (mut conversation, signals) = (self.0.borrow_mut(), (self.1.signals)());
        for (_, line) in SIGNALLED.into_iter().enumerate().filter(|(bit, _)| signals >> bit & 1 == 1) {
            conversation.foresee(line);
        }
        conversation.events().try_iter().for_each(|event| conversation.report(Some(event)));
        drop(conversation);
        self.advance();
    }

    fn advance(&self) -> State {
        let mut conversation = self.0.borrow_mut();
        let state = std::iter::repeat_with(|| conversation.step()).find(|&state| state != State::Busy);
        (self.1.write)(&conversation.take_replies());
        state.unwrap_or(State::Ended)
    }
}
