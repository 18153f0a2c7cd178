//! A fixed number of engines, lent to one request at a time.

use std::sync::{Arc, Mutex};

use tokio::sync::Semaphore;

use super::reply::{self, Reply};
use inarow_core::engine::Session;
use inarow_study::PageSearch;

const SIZE: usize = 3;

pub(super) struct Pool {
    vacancies: Arc<Semaphore>,
    /// The last one back is the first one out, so a lone tab keeps what its engine has learnt.
    idle: Arc<Mutex<Vec<Session>>>,
}

impl Pool {
    pub fn new() -> Self {
        Self { vacancies: Arc::new(Semaphore::new(SIZE)), idle: Arc::default() }
    }

    /// Waits for an engine, then streams what `search` finds.
    pub async fn lend(&self, search: Box<PageSearch>) -> Reply {
        const UNPOISONED: &str = "nothing panics while it holds the lock";
        let vacancy = self.vacancies.clone().acquire_owned().await.expect("the semaphore is never closed");
        let (idle, (outlet, reply)) = (self.idle.clone(), reply::streamed());
        tokio::task::spawn_blocking(move || {
            let engine = idle.lock().expect(UNPOISONED).pop();
            let mut engine = engine.unwrap_or_default();
            search.run(&mut engine, &outlet.signals, &|answer| outlet.send(&answer));
            idle.lock().expect(UNPOISONED).push(engine);
            drop(vacancy);
        });
        reply
    }
}
