//! The browser board's server. It keeps no games: every request brings its own, so tabs cannot clash.

mod api;
mod engines;
mod guard;
mod page;
mod reply;

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use api::Api;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use reply::{Refusal, Reply};
use tokio::net::{TcpListener, TcpStream};

use inarow_core::engine::Session;
use inarow_study::{Options, Route};

/// The longest wait for a request's head, and again for its body.
const PATIENCE: Duration = Duration::from_secs(30);

/// Serves the page until the process is ended.
pub(crate) fn serve_page(listener: std::net::TcpListener, options: Options) -> io::Result<()> {
    const THREADS_FOR_WORK: usize = 16;
    listener.set_nonblocking(true)?;
    let api = Arc::new(Api::new(options));
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().max_blocking_threads(THREADS_FOR_WORK).thread_stack_size(Session::STACK_BYTES);
    runtime.build()?.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        loop {
            match listener.accept().await {
                Ok((stream, _)) => drop(tokio::spawn(converse(stream, api.clone()))),
                // Out of file descriptors, most likely: some will come back.
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    })
}

async fn converse(stream: TcpStream, api: Arc<Api>) {
    let service = service_fn(|request| async {
        Ok::<_, Infallible>(answer(request, &api).await.unwrap_or_else(Refusal::into_reply))
    });
    // Small lines of analysis should not wait for more to fill a packet.
    let _ = stream.set_nodelay(true);
    let mut server = http1::Builder::new();
    server.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
    if let Err(error) = server.serve_connection(TokioIo::new(stream), service).await {
        log::debug!("connection ended: {error}");
    }
}

async fn answer(request: Request<Incoming>, api: &Api) -> Result<Reply, Refusal> {
    guard::admit(request.headers())?;
    let (head, body) = request.into_parts();
    let route = head.uri.path().strip_prefix("/api/").and_then(Route::named);
    match (head.method, page::file(head.uri.path()), route) {
        (Method::GET | Method::HEAD, Some(file), _) => Ok(file),
        (Method::POST, _, Some(route)) => {
            let limit = if route.takes_files() { 16 << 20 } else { 64 << 10 };
            api.answer(route, read(body, limit).await?).await
        }
        (_, None, None) => Err(Refusal::new(StatusCode::NOT_FOUND, "there is nothing at this address")),
        _ => {
            Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "expected GET for the page, and POST for /api"))
        }
    }
}

async fn read(body: Incoming, limit: usize) -> Result<Bytes, Refusal> {
    let too_large = || {
        Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the request is over the limit of {} KB", limit >> 10),
        )
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(PATIENCE, Limited::new(body, limit).collect()).await {
        Ok(Ok(collected)) => Ok(collected.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        _ => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request did not arrive whole")),
    }
}
