//! A fixed number of engines, lent to one request at a time.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::body::{Body, Bytes};
use inarow_core::engine::Session;
use inarow_core::framework::Signals;
use inarow_study::Options;
use tokio::sync::{Semaphore, mpsc};

const POOL_SIZE: usize = 3;

struct Pool {
    vacancies: Semaphore,
    /// The last one back is the first one out, so a lone tab keeps what its engine has learnt.
    idle: Mutex<Vec<Session>>,
}

pub(super) struct Engines {
    options: Options,
    /// For moves, for long searches and for the rest, so that no request waits for one of a slower kind. An engine
    /// that never searches takes no memory.
    pools: [Pool; 3],
}

/// A reply is dropped when its connection closes, as it does when a tab goes or wants something else.
struct StopOnDrop(Signals);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Engines {
    pub fn new(options: Options) -> Self {
        let pool = |_| Pool { vacancies: Semaphore::new(POOL_SIZE), idle: Mutex::default() };
        Self { options, pools: std::array::from_fn(pool) }
    }

    /// Streams the lines of the answer, once an engine is free.
    pub fn answer(self: Arc<Self>, route: String, question: Bytes) -> Body {
        const UNPOISONED: &str = "nothing panics while it holds the lock";
        let ((sender, lines), signals) = (mpsc::unbounded_channel(), Signals::default());
        let stop = StopOnDrop(signals.clone());
        tokio::spawn(async move {
            let options = self.options;
            let pool = &self.pools[match route.as_str() {
                "move" | "hint" | "attempt" => 0,
                "analysis" | "review" | "win" => 1,
                _ => 2,
            }];
            let _vacancy = pool.vacancies.acquire().await;
            let mut engine = pool.idle.lock().expect(UNPOISONED).pop().unwrap_or_default();
            let work = tokio::task::spawn_blocking(move || {
                let send = |line: &str| drop(sender.send(Ok::<_, Infallible>(format!("{line}\n"))));
                inarow_study::answer(&route, &question, &options, &mut engine, &signals, &send);
                engine
            });
            let engine = work.await;
            pool.idle.lock().expect(UNPOISONED).extend(engine);
        });
        Body::from_stream(futures_util::stream::unfold((lines, stop), async |(mut lines, stop)| {
            Some((lines.recv().await?, (lines, stop)))
        }))
    }
}
