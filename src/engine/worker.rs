//! The thread that owns the tables.

use std::thread;

use crossbeam_channel::{Sender, bounded, unbounded};

use super::{Task, Watch};
use crate::search::{Event, STACK_BYTES, Searcher, Signals};

type Job = Box<dyn FnOnce(&mut Searcher) + Send>;

/// A thread with stack enough for the deepest search.
pub(crate) fn search_thread() -> thread::Builder {
    thread::Builder::new().name("search".into()).stack_size(STACK_BYTES)
}

/// Runs jobs one after another. Its thread ends once it is dropped and the last job is done.
#[derive(Debug)]
pub(super) struct Worker {
    jobs: Sender<Job>,
    latest: Signals,
}

impl Worker {
    pub fn spawn() -> Self {
        let (jobs, inbox) = unbounded::<Job>();
        let work = move || {
            let mut searcher = Searcher::default();
            inbox.into_iter().for_each(|job| job(&mut searcher));
        };
        search_thread().spawn(work).expect("cannot start the search thread");
        Self { jobs, latest: Signals::default() }
    }

    /// Stops the job before, which might otherwise never end, and starts this one after it.
    pub fn start<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut Searcher, &Signals, &mut dyn FnMut(Event)) -> T + Send + 'static,
    ) -> Task<T> {
        std::mem::take(&mut self.latest).stop();
        let signals = self.latest.clone();
        let (event_sender, events) = unbounded();
        let (answer_sender, answer) = bounded(1);
        // A failed send means that the task was dropped, so nobody wants the news.
        let job = move |searcher: &mut Searcher| {
            let _ = answer_sender.send(job(searcher, &signals, &mut |event| drop(event_sender.send(event))));
        };
        self.jobs.send(Box::new(job)).expect("the search thread has panicked");
        Task { watch: Watch { events, signals: self.latest.clone() }, answer }
    }

    pub fn call<T: Send + 'static>(&mut self, job: impl FnOnce(&mut Searcher) -> T + Send + 'static) -> T {
        self.start(|searcher, _, _| job(searcher)).wait()
    }
}
