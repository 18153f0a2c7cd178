//! The threads of a batch: any that feeds it, the evaluators, and the caller's own, which takes the answers.
//!
//! Easy positions take microseconds, so items are fed and taken in bunches, and no thread wakes another while there
//! is work at hand.

use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ScopedJoinHandle};
use std::time::Duration;

use super::queue::{Queue, Ticket};
use super::team::{BatchThread, Evaluator, Team};
use crate::platform::{lock, search_thread};

/// The longest that an answer waits for others to be taken with it.
const TAKE_DELAY: Duration = Duration::from_millis(4);
/// How often the caller looks in once every item is begun, when answers wake it anyway. Each look takes a core from a search.
const POLL_DELAY: Duration = Duration::from_millis(25);
/// How long a thread is idle before it joins another's position: most are done by then.
const JOIN_DELAY: Duration = Duration::from_millis(1);

pub struct Batch<In, Out> {
    queue: Mutex<Queue<In, Out>>,
    for_feeder: Condvar,
    for_evaluators: Condvar,
    for_taker: Condvar,
}

impl<In, Out> Default for Batch<In, Out> {
    /// A batch whose items are still to be fed.
    fn default() -> Self {
        let [for_feeder, for_evaluators, for_taker] = Default::default();
        Self { queue: Mutex::new(Queue::new()), for_feeder, for_evaluators, for_taker }
    }
}

impl<In: Send, Out: Send> Batch<In, Out> {
    /// A batch of these items and no more.
    pub fn of(items: impl IntoIterator<Item = In>) -> Self {
        let batch = Self::default();
        batch.feed(items.into_iter().map(|item| (item, 0)));
        batch.end_input();
        batch
    }

    /// Adds items, each with the bytes that it holds on the heap. Waits while the queue is full.
    pub fn feed(&self, items: impl IntoIterator<Item = (In, usize)>) {
        let mut queue = wait_while(&self.for_feeder, lock(&self.queue), |queue| queue.is_full());
        items.into_iter().for_each(|(item, bytes)| queue.add(item, bytes));
        drop(queue);
        self.for_evaluators.notify_all();
        self.for_taker.notify_one();
    }

    pub fn end_input(&self) {
        lock(&self.queue).has_input_ended = true;
        self.for_taker.notify_one();
    }

    /// Gives each evaluator a thread on which to `answer` items, and hands the answers to `take` in order. While there
    /// is work `take` is called many times a second, with answers or without. An error from it ends the batch.
    pub fn run<E: Evaluator>(
        &self,
        evaluators: Vec<E>,
        answer: impl Fn(In, &mut BatchThread<E>) -> Out + Sync,
        take: impl FnMut(Vec<Out>) -> io::Result<()>,
    ) -> io::Result<()> {
        let (team, answer) = (&Team::new(evaluators.len(), E::CAN_JOIN), &answer);
        thread::scope(|scope| {
            let _on_return_or_panic = Closing { batch: self, team };
            let spawn = |(index, evaluator)| {
                search_thread()
                    .spawn_scoped(scope, move || self.work(BatchThread { evaluator, team, index }, answer))
            };
            let threads = evaluators.into_iter().enumerate().map(spawn).collect::<io::Result<Vec<_>>>()?;
            self.take_all(&threads, take)
        })
    }

    fn work<E: Evaluator>(
        &self,
        mut batch_thread: BatchThread<E>,
        answer: impl Fn(In, &mut BatchThread<E>) -> Out,
    ) {
        while let Some((ticket, item)) = self.next_item(&mut batch_thread) {
            let answer = answer(item, &mut batch_thread);
            let mut queue = lock(&self.queue);
            queue.answer(ticket, answer);
            if !queue.can_start() && queue.has_answer() {
                drop(queue);
                self.for_taker.notify_one();
            }
        }
    }

    /// Waits for an item, and meanwhile helps the other evaluators. `None` once the batch has ended.
    fn next_item<E: Evaluator>(&self, batch_thread: &mut BatchThread<E>) -> Option<(Ticket, In)> {
        let mut queue = lock(&self.queue);
        while !batch_thread.team.signals.is_stopped() {
            if let Some(started) = queue.start() {
                return Some(started);
            }
            if !batch_thread.team.is_joinable || queue.is_empty() {
                queue = self.for_evaluators.wait(queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            let waited =
                self.for_evaluators.wait_timeout_while(queue, JOIN_DELAY, |queue| !queue.can_start());
            queue = waited.unwrap_or_else(PoisonError::into_inner).0;
            if !queue.can_start() {
                drop(queue);
                batch_thread.help();
                queue = lock(&self.queue);
            }
        }
        None
    }

    fn take_all(
        &self,
        evaluators: &[ScopedJoinHandle<()>],
        mut take: impl FnMut(Vec<Out>) -> io::Result<()>,
    ) -> io::Result<()> {
        loop {
            let mut queue = wait_while(&self.for_taker, lock(&self.queue), |queue| {
                queue.is_empty() && !queue.has_input_ended
            });
            if queue.is_empty() {
                return Ok(());
            }
            if queue.can_start() || !queue.has_answer() {
                let delay = if queue.can_start() { TAKE_DELAY } else { POLL_DELAY };
                queue = self.for_taker.wait_timeout(queue, delay).unwrap_or_else(PoisonError::into_inner).0;
            }
            let answers = queue.take_answers();
            drop(queue);
            assert!(!evaluators.iter().any(ScopedJoinHandle::is_finished), "a search thread has panicked");
            if !answers.is_empty() {
                self.for_feeder.notify_one();
                self.for_evaluators.notify_all();
            }
            take(answers)?;
        }
    }
}

/// Ends the threads when it is dropped.
struct Closing<'a, In, Out, R> {
    batch: &'a Batch<In, Out>,
    team: &'a Team<R>,
}

impl<In, Out, R> Drop for Closing<'_, In, Out, R> {
    fn drop(&mut self) {
        self.team.stop();
        // Taking the lock means that an evaluator has either not looked at the signals yet or is already asleep.
        drop(lock(&self.batch.queue));
        self.batch.for_evaluators.notify_all();
    }
}

fn wait_while<'a, T>(
    signal: &Condvar,
    guard: MutexGuard<'a, T>,
    condition: impl FnMut(&mut T) -> bool,
) -> MutexGuard<'a, T> {
    signal.wait_while(guard, condition).unwrap_or_else(PoisonError::into_inner)
}
