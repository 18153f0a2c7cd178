//! Answering the page's requests, each of which is a POST.

use hyper::StatusCode;
use hyper::body::Bytes;

use super::engines::Pool;
use super::reply::{self, Refusal, Reply};
use inarow_study::{Options, PageRequest, Route};

pub(super) struct Api {
    options: Options,
    /// Two pools, so that a move never waits for someone's long analysis.
    players: Pool,
    analysts: Pool,
}

impl Api {
    pub fn new(options: Options) -> Self {
        Self { options, players: Pool::new(), analysts: Pool::new() }
    }

    pub async fn answer(&self, route: Route, body: Bytes) -> Result<Reply, Refusal> {
        let options = self.options;
        let read = move || PageRequest::read(route, &body, &options);
        let request = if route.takes_files() {
            let failure = |_| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the file could not be read");
            tokio::task::spawn_blocking(read).await.map_err(failure)?
        } else {
            read()
        };
        Ok(match request? {
            PageRequest::Answered(answer) => reply::json(&answer),
            PageRequest::Search(search) if matches!(route, Route::Move | Route::Swap2 | Route::Attempt) => {
                self.players.lend(search).await
            }
            PageRequest::Search(search) => self.analysts.lend(search).await,
        })
    }
}
