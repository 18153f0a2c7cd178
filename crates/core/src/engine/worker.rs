//! The thread that owns the tables.

use crossbeam_channel::{bounded, unbounded};

use super::session::Session;
use super::task::{Task, Watch};
use crate::framework::{Event, Signals};
use crate::platform::TaskThread;

/// Runs tasks one after another. Its thread ends once it is dropped and the last task is done.
#[derive(Debug)]
pub(super) struct Worker {
    thread: TaskThread<Session>,
    latest: Signals,
}

impl Worker {
    pub fn spawn() -> Self {
        Self { thread: TaskThread::spawn(), latest: Signals::default() }
    }

    /// Stops the task before, which might otherwise never end, and starts this one after it.
    pub fn start<T: Send + 'static>(
        &mut self,
        task: impl FnOnce(&mut Session, &Signals, &mut dyn FnMut(Event)) -> T + Send + 'static,
    ) -> Task<T> {
        std::mem::take(&mut self.latest).stop();
        let signals = self.latest.clone();
        let (event_sender, events) = unbounded();
        let (answer_sender, answer) = bounded(1);
        // A failed send means that the task was dropped, so nobody wants the news.
        let task = move |session: &mut Session| {
            let _ = answer_sender.send(task(session, &signals, &mut |event| drop(event_sender.send(event))));
        };
        self.thread.send(task);
        Task { watch: Watch { events, signals: self.latest.clone() }, answer }
    }

    pub fn call<T: Send + 'static>(&mut self, task: impl FnOnce(&mut Session) -> T + Send + 'static) -> T {
        self.start(|session, _, _| task(session)).wait()
    }
}
