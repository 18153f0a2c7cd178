//! The lines between reader and writer: handed out in order, answered in any, and given back in order.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex};

use crate::game::Position;
use crate::search::{Signals, Solution};
use crate::text::TextLine;

/// The bytes of unstarted lines at which reading pauses.
const MOST_WAITING: usize = 1 << 20;
/// The bytes of unwritten answers at which no new line is started.
const MOST_ANSWERED: usize = 4 << 20;
/// What a line or an answer takes besides its text, roughly.
const ENTRY_SIZE: usize = 96;

/// The text for a line.
#[derive(Default)]
pub(super) struct Answer {
    pub row: Vec<u8>,
    /// For standard error, if the line was refused.
    pub complaint: Option<String>,
}

/// A position that idle threads may join. The first to finish leaves its solution here.
pub(super) struct Joinable {
    pub position: Position,
    pub signals: Signals,
    pub solution: Mutex<Option<Solution>>,
}

enum Slot {
    Started(Option<Arc<Joinable>>),
    Answered(Answer),
}

/// The place of a line in the output.
#[derive(Clone, Copy)]
pub(super) struct Ticket(u64);

#[derive(Default)]
pub(super) struct Queue {
    waiting: VecDeque<TextLine>,
    waiting_bytes: usize,
    /// Every line that is started and not yet written.
    slots: VecDeque<Slot>,
    answered_bytes: usize,
    written: u64,
    /// How the reading ended, once it has.
    pub reading: Option<io::Result<()>>,
}

impl Queue {
    pub fn is_full(&self) -> bool {
        self.waiting_bytes >= MOST_WAITING
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.slots.is_empty()
    }

    pub fn can_start(&self) -> bool {
        !self.waiting.is_empty() && self.answered_bytes < MOST_ANSWERED
    }

    pub fn has_answer(&self) -> bool {
        matches!(self.slots.front(), Some(Slot::Answered(_)))
    }

    pub fn add(&mut self, lines: &mut Vec<TextLine>) {
        self.waiting_bytes += lines.iter().map(|line| line.text.len() + ENTRY_SIZE).sum::<usize>();
        self.waiting.extend(lines.drain(..));
    }

    pub fn start(&mut self) -> Option<(Ticket, TextLine)> {
        let line = self.can_start().then(|| self.waiting.pop_front())??;
        self.waiting_bytes -= line.text.len() + ENTRY_SIZE;
        self.slots.push_back(Slot::Started(None));
        Some((Ticket(self.written + self.slots.len() as u64 - 1), line))
    }

    pub fn invite(&mut self, ticket: Ticket, joinable: Arc<Joinable>) {
        *self.slot(ticket) = Slot::Started(Some(joinable));
    }

    /// Of the unfinished positions with the fewest threads, the one that holds up the most output.
    pub fn join(&self) -> Option<Arc<Joinable>> {
        let open = self.slots.iter().filter_map(|slot| match slot {
            Slot::Started(Some(joinable)) if !joinable.signals.is_stopped() => Some(joinable),
            _ => None,
        });
        open.min_by_key(|joinable| Arc::strong_count(joinable)).cloned()
    }

    pub fn answer(&mut self, ticket: Ticket, answer: Answer) {
        self.answered_bytes += answer.row.len() + ENTRY_SIZE;
        *self.slot(ticket) = Slot::Answered(answer);
    }

    /// The answers that no unfinished line comes before.
    pub fn take_answers(&mut self) -> Vec<Answer> {
        let mut answers = Vec::new();
        while let Some(Slot::Answered(answer)) = self.slots.front_mut() {
            self.answered_bytes -= answer.row.len() + ENTRY_SIZE;
            answers.push(std::mem::take(answer));
            self.slots.pop_front();
            self.written += 1;
        }
        answers
    }

    fn slot(&mut self, Ticket(place): Ticket) -> &mut Slot {
        &mut self.slots[(place - self.written) as usize]
    }
}
