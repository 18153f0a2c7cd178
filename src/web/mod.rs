//! The study board's server. It keeps no games: every request brings its own, so tabs cannot clash.

mod engines;
mod guard;

use std::io;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use engines::Engines;
use inarow_core::engine::Session;
use inarow_study::Options;
use include_dir::{Dir, include_dir};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/page");
const LARGEST_REQUEST: usize = 16 << 20;

/// Serves the page until the process is ended.
pub(crate) fn serve_page(listener: std::net::TcpListener, options: Options) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let router = Router::new()
        .route("/api/{route}", post(answer))
        .fallback(get(file))
        .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
        .layer(middleware::from_fn(guard::own_page_only))
        .with_state(Arc::new(Engines::new(options)));
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().thread_stack_size(Session::STACK_BYTES).build()?.block_on(async {
        // Small lines of analysis should not wait for more to fill a packet.
        let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|tcp| drop(tcp.set_nodelay(true)));
        axum::serve(listener, router).await
    })
}

async fn answer(State(engines): State<Arc<Engines>>, Path(route): Path<String>, question: Bytes) -> Body {
    engines.answer(route, question)
}

async fn file(address: Uri) -> Result<impl IntoResponse, StatusCode> {
    let name = if address.path() == "/" { "index.html" } else { address.path().trim_start_matches('/') };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, kind)], PAGE.get_file(name).ok_or(StatusCode::NOT_FOUND)?.contents()))
}
