//! When each command runs: the "Order" rules of `protocol.md`, the same for every dialect.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::time::Duration;

use crossbeam_channel::{Receiver, after, never, select};

use super::dialect::{Dialect, Ending, Input, Replies, Running};
use crate::notation::TextLine;
use crate::platform::Instant;

/// Reading pauses while the waiting commands take about this many bytes.
const QUEUE_LIMIT: usize = 4 << 20;
/// What a waiting command takes besides its text, roughly.
const ENTRY_SIZE: usize = 128;

/// How long the searches asked for before [`Input::Abandon`] may still take, all together.
const GRACE: Duration = Duration::from_millis(500);

/// Lines that arrived together.
pub(super) struct Arrival {
    pub lines: Vec<TextLine>,
    pub arrived: Instant,
}

/// The place of an input in the order of arrival, from 1.
type Turn = u64;

struct Waiting<C> {
    command: C,
    turn: Turn,
    arrived: Instant,
    size: usize,
}

struct Ping {
    turn: Turn,
    /// The last stop before it. The searches which that ends are as good as over, so the ping waits for them.
    after_stop: Turn,
}

struct Conversation<D: Dialect> {
    dialect: D,
    replies: Replies,
    commands: VecDeque<Waiting<D::Command>>,
    command_bytes: usize,
    pings: VecDeque<Ping>,
    running: Option<(Turn, Running)>,
    last_turn: Turn,
    last_stop: Turn,
    last_ponder_hit: Turn,
    has_input_ended: bool,
    end_of_grace: Receiver<std::time::Instant>,
    /// A search that waited behind another gets its full time; one that waited for anything else does not.
    last_search_ended: Instant,
}

/// Runs a session until its input has ended and all that came before is answered.
pub(super) fn converse<D: Dialect>(
    dialect: D,
    first: Arrival,
    input: &Receiver<Arrival>,
    mut output: impl Write,
) -> io::Result<()> {
    let mut conversation = Conversation {
        dialect,
        replies: Replies::default(),
        commands: VecDeque::new(),
        command_bytes: 0,
        pings: VecDeque::new(),
        running: None,
        last_turn: 0,
        last_stop: 0,
        last_ponder_hit: 0,
        has_input_ended: false,
        end_of_grace: never(),
        last_search_ended: first.arrived,
    };
    conversation.admit(Some(first));
    while conversation.step(input) {
        conversation.steer_search();
        output.write_all(conversation.replies.take().as_bytes())?;
        output.flush()?;
    }
    Ok(())
}

impl<D: Dialect> Conversation<D> {
    /// Does the next thing, waiting for it if need be. False once nothing is left.
    fn step(&mut self, input: &Receiver<Arrival>) -> bool {
        let next_command = self.commands.front().map_or(Turn::MAX, |waiting| waiting.turn);
        if let Some((_, running)) = &self.running {
            let events = running.watch.events.clone();
            let input = if self.can_read() { input.clone() } else { never() };
            select! {
                recv(events) -> event => match event {
                    Ok(event) => self.dialect.report(event, &mut self.replies),
                    Err(_) => self.finish_search(),
                },
                recv(input) -> arrival => self.admit(arrival.ok()),
                recv(self.end_of_grace) -> _ => self.last_stop = Turn::MAX,
                default(Duration::from_secs(1)) => self.dialect.tick(&mut self.replies),
            }
        } else if self.pings.front().is_some_and(|ping| ping.turn < next_command) {
            self.pings.pop_front();
            self.dialect.pong(false, &mut self.replies);
        } else if let Some(Waiting { command, turn, arrived, size }) = self.commands.pop_front() {
            self.command_bytes -= size;
            let started = arrived.max(self.last_search_ended);
            self.running =
                self.dialect.run(command, started, &mut self.replies).map(|running| (turn, running));
        } else if self.has_input_ended {
            return false;
        } else {
            self.admit(input.recv().ok());
        }
        true
    }

    fn can_read(&self) -> bool {
        !self.has_input_ended && self.command_bytes + self.pings.len() * ENTRY_SIZE < QUEUE_LIMIT
    }

    /// Takes in some lines, or with `None` the end of input.
    fn admit(&mut self, arrival: Option<Arrival>) {
        let Some(Arrival { lines, arrived }) = arrival else {
            self.has_input_ended = true;
            return;
        };
        for line in lines {
            let size = line.text.len() + ENTRY_SIZE;
            for input in self.dialect.read(line) {
                self.last_turn += 1;
                let turn = self.last_turn;
                match input {
                    Input::Command(command) => {
                        self.command_bytes += size;
                        self.commands.push_back(Waiting { command, turn, arrived, size });
                    }
                    Input::Ping => self.pings.push_back(Ping { turn, after_stop: self.last_stop }),
                    Input::Stop => self.last_stop = turn,
                    Input::PonderHit => self.last_ponder_hit = turn,
                    Input::End => self.has_input_ended = true,
                    Input::Abandon => {
                        (self.end_of_grace, self.has_input_ended) = (after(GRACE), true);
                        if self.running.take().is_some() {
                            self.commands.clear();
                        }
                    }
                }
            }
            if self.has_input_ended {
                return;
            }
        }
    }

    /// Lets the running search feel all that has arrived after its `go`.
    fn steer_search(&mut self) {
        let Some((turn, Running { watch, ending })) = &self.running else { return };
        let is_hit = *turn < self.last_ponder_hit;
        if is_hit {
            watch.signals.ponder_hit();
        }
        let is_open = *ending == Ending::WhenStopped || *ending == Ending::AfterPonderHit && !is_hit;
        // Once reading has ended or the queue is full, no `stop` could ever reach an open search.
        if *turn < self.last_stop || is_open && !self.can_read() {
            watch.signals.stop();
        }
        while self.pings.front().is_some_and(|ping| ping.after_stop < *turn) {
            self.pings.pop_front();
            self.dialect.pong(true, &mut self.replies);
        }
    }

    fn finish_search(&mut self) {
        self.running = None;
        self.dialect.finish(&mut self.replies);
        self.last_search_ended = Instant::now();
    }
}
