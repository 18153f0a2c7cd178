//! Which dialect is spoken, and when each command runs: the "Order" rules of `protocol.md`.
//!
//! This is a state machine. It neither waits nor writes, so a pipe and a WebAssembly worker can both feed it.

use std::collections::VecDeque;

use crossbeam_channel::{Receiver, never};

use super::dialect::{Command, Dialect, Ending, Input, Running};
use super::gomocup::Gomocup;
use super::uci::Uci;
use crate::framework::Event;
use crate::game::Game;
use crate::notation::TextLine;
use crate::platform::Instant;

/// Reading pauses while the waiting commands take about this many bytes.
const QUEUE_LIMIT: usize = 4 << 20;
/// What a waiting command takes besides its text, roughly.
const ENTRY_SIZE: usize = 128;

/// What a conversation needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Another line.
    Ready,
    /// The end of the running search.
    Searching,
    /// Nothing, as its input has ended and all is answered.
    Ended,
    /// Another step.
    Busy,
}

/// The place of an input in the order of arrival, from 1.
type Turn = u64;

struct Waiting {
    command: Command,
    turn: Turn,
    arrived: Instant,
}

struct Ping {
    turn: Turn,
    /// The last `stop` before it. The searches that were stopped end at once, so the ping is answered after them.
    after_stop: Turn,
}

/// A session of the text protocol.
#[derive(Default)]
pub struct Conversation {
    /// The game to start in.
    game: Option<Game>,
    /// The first command chooses it.
    dialect: Option<Box<dyn Dialect>>,
    commands: VecDeque<Waiting>,
    command_bytes: usize,
    pings: VecDeque<Ping>,
    running: Option<(Turn, Running)>,
    last_turn: Turn,
    last_stop: Turn,
    last_ponder_hit: Turn,
    has_input_ended: bool,
    /// Whether the input is known to end before any further `stop`.
    is_end_in_sight: bool,
    /// Whether the caller has left, so that the searches still queued should get only a short while.
    pub is_abandoned: bool,
    /// A search that waited behind another gets its full time; one that waited for anything else does not.
    last_search_ended: Option<Instant>,
}

impl Conversation {
    /// With `is_brain`, the dialect is Gomocup whatever the first line says.
    pub fn new(game: Option<Game>, is_brain: bool) -> Self {
        let dialect = is_brain.then(|| Box::new(Gomocup::new(game)) as _);
        Self { game, dialect, ..Self::default() }
    }

    /// Takes in a line. Its command runs in a later [`Conversation::step`].
    pub fn hear(&mut self, line: TextLine, arrived: Instant) {
        let text = line.text.trim();
        if self.has_input_ended || self.dialect.is_none() && (text.is_empty() || text.starts_with('#')) {
            return;
        }
        let dialect = self.dialect.get_or_insert_with(|| {
            if Gomocup::opens_with(text) {
                Box::new(Gomocup::new(self.game))
            } else {
                Box::new(Uci::new(self.game.unwrap_or_default()))
            }
        });
        for input in dialect.read(line) {
            self.last_turn += 1;
            let turn = self.last_turn;
            match input {
                Input::Command(command) => {
                    self.command_bytes += size(&command);
                    self.commands.push_back(Waiting { command, turn, arrived });
                }
                Input::Ping => self.pings.push_back(Ping { turn, after_stop: self.last_stop }),
                Input::Stop => self.last_stop = turn,
                Input::PonderHit => self.last_ponder_hit = turn,
                Input::End => self.end_input(),
                Input::Abandon => {
                    (self.is_abandoned, self.has_input_ended) = (true, true);
                    if self.running.take().is_some() {
                        self.commands.clear();
                    }
                }
            }
        }
    }

    /// Lets the running search feel a line that is known to have been sent, though it will be heard only later.
    /// `None` is the end of input.
    #[cfg(wasm_host)]
    pub fn foresee(&mut self, text: Option<&str>) {
        let line = text.map(|text| TextLine { number: 0, text: text.into(), flaw: None });
        let inputs =
            self.dialect.as_mut().zip(line).map_or(vec![Input::End], |(dialect, line)| dialect.read(line));
        for input in inputs {
            self.last_turn += 1;
            match input {
                Input::Stop | Input::Abandon => self.last_stop = self.last_turn,
                Input::PonderHit => self.last_ponder_hit = self.last_turn,
                Input::End => self.is_end_in_sight = true,
                Input::Command(_) | Input::Ping => {}
            }
        }
    }

    pub fn end_input(&mut self) {
        (self.has_input_ended, self.is_end_in_sight) = (true, true);
    }

    /// Ends every search, the queued ones too.
    pub fn stop_all(&mut self) {
        self.last_stop = Turn::MAX;
    }

    /// Whether there is room for more lines, and a use for them.
    pub fn can_hear(&self) -> bool {
        !self.has_input_ended && self.command_bytes + self.pings.len() * ENTRY_SIZE < QUEUE_LIMIT
    }

    /// Runs the next command, or lets the running search feel all that has arrived after its `go`.
    pub fn step(&mut self) -> State {
        let idle = if self.has_input_ended { State::Ended } else { State::Ready };
        // Once reading has ended or the queue is full, no `stop` could ever reach an open search.
        let must_stop = self.is_open() && (self.is_end_in_sight || !self.can_hear());
        let Some(dialect) = &mut self.dialect else { return idle };
        if let Some((turn, Running { watch, .. })) = &self.running {
            if *turn < self.last_ponder_hit {
                watch.signals.ponder_hit();
            }
            if *turn < self.last_stop || must_stop {
                watch.signals.stop();
            }
            while self.pings.front().is_some_and(|ping| ping.after_stop < *turn) {
                self.pings.pop_front();
                dialect.pong(true);
            }
            return State::Searching;
        }
        let next_command = self.commands.front().map_or(Turn::MAX, |waiting| waiting.turn);
        if self.pings.front().is_some_and(|ping| ping.turn < next_command) {
            self.pings.pop_front();
            dialect.pong(false);
            return State::Busy;
        }
        let Some(Waiting { command, turn, arrived }) = self.commands.pop_front() else { return idle };
        self.command_bytes -= size(&command);
        let started = arrived.max(self.last_search_ended.unwrap_or(arrived));
        self.running = dialect.run(command, started).map(|running| (turn, running));
        State::Busy
    }

    /// Whether the running search holds its answer back until a signal comes.
    pub fn is_open(&self) -> bool {
        self.running.as_ref().is_some_and(|(turn, Running { watch, ending })| match ending {
            _ if watch.signals.is_stopped() => false,
            Ending::ByItself => false,
            Ending::AfterPonderHit => self.last_ponder_hit < *turn,
            Ending::WhenStopped => true,
        })
    }

    /// The events of the running search. Each is for [`Conversation::report`], and their end for `finish`.
    pub fn events(&self) -> Receiver<Event> {
        self.running.as_ref().map_or(never(), |(_, running)| running.watch.events.clone())
    }

    /// Passes on news of the running search, or with `None` that it has had none for a second.
    pub fn report(&mut self, event: Option<Event>) {
        if let Some(dialect) = &mut self.dialect {
            dialect.report(event);
        }
    }

    /// Gives the answer of the search, whose events have ended.
    pub fn finish(&mut self) {
        if let Some((dialect, _)) = self.dialect.as_mut().zip(self.running.take()) {
            dialect.finish();
            self.last_search_ended = Some(Instant::now());
        }
    }

    /// The lines that are to be written.
    pub fn take_replies(&mut self) -> String {
        self.dialect.as_mut().map(|dialect| dialect.take_replies()).unwrap_or_default()
    }
}

fn size(command: &Command) -> usize {
    ENTRY_SIZE + command.name.len() + command.rest.as_ref().map_or_else(String::len, String::len)
}
