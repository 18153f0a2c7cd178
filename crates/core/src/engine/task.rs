//! Handles to work that runs on the search thread.

use crossbeam_channel::Receiver;

use crate::framework::{Event, Report, Signals};

/// What it takes to follow and steer a task. The events end when its answer is ready.
#[derive(Clone, Debug)]
pub(crate) struct Watch {
    pub events: Receiver<Event>,
    pub signals: Signals,
}

/// Work that will give a `T`. Dropping it stops the work.
#[derive(Debug)]
pub(crate) struct Task<T> {
    pub watch: Watch,
    pub(super) answer: Receiver<T>,
}

impl<T> Task<T> {
    pub fn wait(self) -> T {
        #[cfg(wasm_host)]
        crate::platform::run_tasks();
        self.answer.recv().expect("the search thread has panicked")
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.watch.signals.stop();
    }
}

/// A running search, from [`Engine::start`](super::Engine::start). Dropping it stops the search.
///
/// As an iterator it waits for each [`Event`], and ends when the search does.
///
/// ```
/// use inarow::{Engine, Event, Game, Limits};
///
/// let mut limits = Limits::default();
/// limits.infinite = true;
/// let mut engine = Engine::new(Game::GOMOKU);
/// let mut search = engine.start(limits);
/// search.find(|event| matches!(event, Event::Report(report) if report.depth >= 2));
/// search.signals().stop();
/// assert!(search.wait().best_move().is_some());
/// ```
#[derive(Debug)]
#[must_use = "dropping a search stops it"]
pub struct Search(pub(super) Task<Report>);

impl Search {
    /// The remote control, which may be sent to another thread.
    pub fn signals(&self) -> Signals {
        self.0.watch.signals.clone()
    }

    /// Waits for the search to end, and returns its last report.
    pub fn wait(self) -> Report {
        self.0.wait()
    }
}

impl Iterator for Search {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        self.0.watch.events.recv().ok()
    }
}
