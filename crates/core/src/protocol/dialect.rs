//! What a dialect of the protocol does: it says what each line means, and what that does to the engine.

use std::fmt::{Display, Write};

use crate::engine::Watch;
use crate::framework::{Effort, Event};
use crate::game::Result;
use crate::notation::TextLine;
use crate::platform::Instant;

pub(super) const NAME: &str = "inarow";
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(super) const AUTHOR: &str = "the inarow project";

/// One way of talking to the engine.
pub(super) trait Dialect {
    /// Reads a line as it arrives, which may be long before its turn.
    fn read(&mut self, line: TextLine) -> Vec<Input>;

    /// Carries out a command whose clock has run since `started`. If it begins a search, nothing else is run
    /// until `finish` has been called.
    fn run(&mut self, command: Command, started: Instant) -> Option<Running>;

    /// Answers [`Input::Ping`].
    fn pong(&mut self, _is_searching: bool) {}

    /// Passes on news of the running search, or with `None` that it has had none for a second.
    fn report(&mut self, event: Option<Event>);

    /// Gives the answer of the search, whose events have ended.
    fn finish(&mut self);

    fn take_replies(&mut self) -> String;
}

/// A command stays text until its turn, as its words can be read only against the board of that time.
pub(super) struct Command {
    /// In lower case.
    pub name: String,
    /// All that follows the name, or why it cannot be trusted.
    pub rest: Result<String, String>,
}

/// The search that a command has begun, if any, or why the command is refused.
pub(super) type Begun = Result<Option<Running>>;

/// What gives a search's answer, once it has ended.
pub(super) type Answer<D> = Option<Box<dyn FnOnce(&mut D)>>;

/// What a line asks for.
pub(super) enum Input {
    /// Waits for its turn.
    Command(Command),
    /// Is answered in its turn, or at once during a search.
    Ping,
    /// Ends every search asked for before it.
    Stop,
    /// Starts the clock of every pondering search asked for before it.
    PonderHit,
    /// Nothing after this is read.
    End,
    /// As `End`, for a caller that will not wait. If a search is running, a manager has given up on it, and
    /// nothing more is answered. Otherwise this may close a script, whose searches get a short while.
    Abandon,
}

/// A search that a command has begun.
pub(super) struct Running {
    pub watch: Watch,
    pub ending: Ending,
}

/// What it takes for a search to end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    ByItself,
    AfterPonderHit,
    WhenStopped,
}

/// Lines that wait to be written.
#[derive(Default)]
pub(super) struct Replies(String);

impl Replies {
    pub fn send(&mut self, line: impl Display) {
        writeln!(self.0, "{line}").expect("a string accepts any text");
    }

    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.0)
    }
}

pub fn bench_line(effort: Effort) -> String {
    let Effort { nodes, elapsed, .. } = effort;
    format!("bench nodes {nodes} time {} nps {}", elapsed.as_millis(), nodes_per_second(effort))
}

pub(super) fn nodes_per_second(effort: Effort) -> u128 {
    u128::from(effort.nodes) * 1_000_000 / effort.elapsed.as_micros().max(1)
}
