//! The items of a batch: handed out in order, answered in any, and given back in order.

use std::collections::VecDeque;

/// The bytes of unstarted items at which feeding pauses.
const MOST_WAITING: usize = 1 << 20;
/// The bytes of started items that are not yet given back, at which no new item is started. An answer is taken to
/// be about as large as its item.
const MOST_STARTED: usize = 4 << 20;

/// The place of an item in the output.
#[derive(Clone, Copy)]
pub(super) struct Ticket(u64);

pub(super) struct Queue<In, Out> {
    /// Each with its size in bytes.
    waiting: VecDeque<(In, usize)>,
    waiting_bytes: usize,
    /// Every item that is started and not yet given back, with its answer once it has one.
    started: VecDeque<(Option<Out>, usize)>,
    started_bytes: usize,
    given_back: u64,
    pub has_input_ended: bool,
}

impl<In, Out> Queue<In, Out> {
    pub fn new() -> Self {
        Self {
            waiting: VecDeque::new(),
            waiting_bytes: 0,
            started: VecDeque::new(),
            started_bytes: 0,
            given_back: 0,
            has_input_ended: false,
        }
    }

    pub fn is_full(&self) -> bool {
        self.waiting_bytes >= MOST_WAITING
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.started.is_empty()
    }

    pub fn can_start(&self) -> bool {
        !self.waiting.is_empty() && self.started_bytes < MOST_STARTED
    }

    pub fn has_answer(&self) -> bool {
        matches!(self.started.front(), Some((Some(_), _)))
    }

    pub fn add(&mut self, item: In, heap_bytes: usize) {
        let bytes = heap_bytes + size_of::<(In, usize)>();
        self.waiting_bytes += bytes;
        self.waiting.push_back((item, bytes));
    }

    pub fn start(&mut self) -> Option<(Ticket, In)> {
        let (item, bytes) = self.can_start().then(|| self.waiting.pop_front())??;
        self.waiting_bytes -= bytes;
        let bytes = bytes + size_of::<Out>();
        self.started_bytes += bytes;
        self.started.push_back((None, bytes));
        Some((Ticket(self.given_back + self.started.len() as u64 - 1), item))
    }

    pub fn answer(&mut self, Ticket(place): Ticket, answer: Out) {
        self.started[(place - self.given_back) as usize].0 = Some(answer);
    }

    /// The answers that no unfinished item comes before.
    pub fn take_answers(&mut self) -> Vec<Out> {
        let count = self.started.iter().take_while(|(answer, _)| answer.is_some()).count();
        self.given_back += count as u64;
        self.started_bytes -= self.started.range(..count).map(|(_, bytes)| bytes).sum::<usize>();
        self.started.drain(..count).filter_map(|(answer, _)| answer).collect()
    }
}
