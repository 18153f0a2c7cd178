//! The thread that owns the tables.

use crossbeam_channel::{bounded, unbounded};

use super::session::Session;
use super::task::{Task, Watch};
use crate::common::{Event, Signals};
use crate::platform::ErrandThread;

/// Runs errands one after another. Its thread ends once it is dropped and the last errand is done.
#[derive(Debug)]
pub(super) struct Worker {
    thread: ErrandThread<Session>,
    latest: Signals,
}

impl Worker {
    pub fn spawn() -> Self {
        Self { thread: ErrandThread::spawn(), latest: Signals::default() }
    }

    /// Stops the errand before, which might otherwise never end, and starts this one after it.
    pub fn start<T: Send + 'static>(
        &mut self,
        errand: impl FnOnce(&mut Session, &Signals, &mut dyn FnMut(Event)) -> T + Send + 'static,
    ) -> Task<T> {
        std::mem::take(&mut self.latest).stop();
        let signals = self.latest.clone();
        let (event_sender, events) = unbounded();
        let (answer_sender, answer) = bounded(1);
        // A failed send means that the task was dropped, so nobody wants the news.
        let errand = move |session: &mut Session| {
            let _ =
                answer_sender.send(errand(session, &signals, &mut |event| drop(event_sender.send(event))));
        };
        self.thread.send(errand);
        Task { watch: Watch { events, signals: self.latest.clone() }, answer }
    }

    pub fn call<T: Send + 'static>(&mut self, errand: impl FnOnce(&mut Session) -> T + Send + 'static) -> T {
        self.start(|session, _, _| errand(session)).wait()
    }
}
