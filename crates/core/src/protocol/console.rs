//! The protocol in a WebAssembly worker, which has one thread and hears no message while it searches.
//!
//! Lines run one after another. For the few that must reach a running search, the host has a signal each.

use std::cell::RefCell;
use std::rc::Rc;

use super::dialect::{Dialect, Ending, Input, Replies, Running};
use super::gomocup::Gomocup;
use super::uci::Uci;
use crate::game::Game;
use crate::notation::{Lines, TextLine};
use crate::platform::{Instant, run_errands, with_chore};

/// The lines that have a signal, by its bit. `bindings/js/lib/signals.js` has the same list.
const SIGNALLED: [&str; 4] = ["stop", "ponderhit", "quit", "end"];
/// The signal that no more lines will come.
const END_OF_INPUT: u32 = 1 << SIGNALLED.len();

/// How a [`Console`] reaches its host.
#[derive(Clone, Copy, Debug)]
pub struct ConsoleHost {
    /// Passes on whole lines.
    pub write: fn(&str),
    /// A bit for each signalled line that was sent after the line at hand.
    pub signals: fn() -> u32,
}

/// What a [`Console`] is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConsoleState {
    /// The next line.
    Ready,
    /// A call of [`Console::proceed`], as a search has been asked for or its answer is held back for a signal.
    Searching,
    /// Nothing, as it was told to quit.
    Ended,
}

/// A session of the text protocol. Its first line chooses the dialect.
pub struct Console {
    host: ConsoleHost,
    talk: Option<Box<dyn Talk>>,
}

impl Console {
    /// A session that has heard nothing yet.
    pub fn new(host: ConsoleHost) -> Self {
        Self { host, talk: None }
    }

    /// Runs one line. A search that it asks for begins with [`Console::proceed`].
    pub fn send(&mut self, line: &[u8]) -> ConsoleState {
        let is_said =
            |line: &TextLine| !line.text.trim().is_empty() && !line.text.trim_start().starts_with('#');
        let Some(line) = Lines::new(line).flatten().find(is_said) else { return ConsoleState::Ready };
        let host = self.host;
        let talk = self.talk.get_or_insert_with(|| {
            if Gomocup::opens_with(&line.text) {
                Speaker::shared(Gomocup::new(None), host)
            } else {
                Speaker::shared(Uci::new(Game::default()), host)
            }
        });
        talk.hear(line)
    }

    /// Runs the search that was asked for, and gives its answer unless that has to wait for a signal.
    pub fn proceed(&mut self) -> ConsoleState {
        self.talk.as_ref().map_or(ConsoleState::Ready, |talk| talk.proceed())
    }
}

trait Talk {
    fn hear(&self, line: TextLine) -> ConsoleState;
    fn proceed(&self) -> ConsoleState;
}

struct Speaker<D> {
    dialect: D,
    host: ConsoleHost,
    replies: Replies,
    running: Option<Running>,
}

impl<D: Dialect + 'static> Speaker<D> {
    fn shared(dialect: D, host: ConsoleHost) -> Box<dyn Talk> {
        Box::new(Rc::new(RefCell::new(Self { dialect, host, replies: Replies::default(), running: None })))
    }

    /// Lets the search feel the signals, and passes on its news. Returns whether its answer may be given.
    fn attend(&mut self) -> bool {
        let Some(Running { watch, ending }) = &mut self.running else { return true };
        let signals = (self.host.signals)();
        for (_, text) in SIGNALLED.into_iter().enumerate().filter(|(bit, _)| signals >> bit & 1 == 1) {
            for input in self.dialect.read(TextLine { number: 0, text: text.into(), flaw: None }) {
                match input {
                    Input::Stop | Input::Abandon => watch.signals.stop(),
                    Input::End if *ending != Ending::ByItself => watch.signals.stop(),
                    Input::PonderHit if *ending == Ending::AfterPonderHit => {
                        watch.signals.ponder_hit();
                        *ending = Ending::ByItself;
                    }
                    _ => {}
                }
            }
        }
        if signals & END_OF_INPUT != 0 && *ending != Ending::ByItself {
            watch.signals.stop();
        }
        watch.events.try_iter().for_each(|event| self.dialect.report(event, &mut self.replies));
        (self.host.write)(&self.replies.take());
        *ending == Ending::ByItself || watch.signals.is_stopped()
    }
}

impl<D: Dialect + 'static> Talk for Rc<RefCell<Speaker<D>>> {
    fn hear(&self, line: TextLine) -> ConsoleState {
        let Speaker { dialect, host, replies, running } = &mut *self.borrow_mut();
        let mut has_ended = false;
        for input in dialect.read(line) {
            match input {
                Input::Command(command) => *running = dialect.run(command, Instant::now(), replies),
                Input::Ping => dialect.pong(false, replies),
                // Their signals have done the work.
                Input::Stop | Input::PonderHit => {}
                Input::End | Input::Abandon => has_ended = true,
            }
        }
        (host.write)(&replies.take());
        match running {
            _ if has_ended => ConsoleState::Ended,
            Some(_) => ConsoleState::Searching,
            None => ConsoleState::Ready,
        }
    }

    fn proceed(&self) -> ConsoleState {
        let watcher = self.clone();
        with_chore(move || _ = watcher.borrow_mut().attend(), run_errands);
        let speaker = &mut *self.borrow_mut();
        if !speaker.attend() {
            return ConsoleState::Searching;
        }
        speaker.running = None;
        speaker.dialect.finish(&mut speaker.replies);
        (speaker.host.write)(&speaker.replies.take());
        ConsoleState::Ready
    }
}
