//! Responses: whole, streamed or refusing.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use http_body_util::{Either, Full};
use hyper::body::{Body, Bytes, Frame};
use hyper::{Response, StatusCode, header};
use serde::Serialize;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use inarow_core::common::Signals;
use inarow_study::RequestError;

/// The page runs only its own scripts, talks only to this server, and is framed by nobody.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) type Reply = Response<Either<Full<Bytes>, Stream>>;

fn reply(content_type: &str, body: Either<Full<Bytes>, Stream>) -> Reply {
    Response::builder()
        .header(header::CONTENT_TYPE, content_type)
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CACHE_CONTROL, "no-store")
        .body(body)
        .expect("the headers are valid")
}

pub(super) fn whole(content_type: &str, body: impl Into<Bytes>) -> Reply {
    reply(content_type, Either::Left(Full::new(body.into())))
}

pub(super) fn json(value: &impl Serialize) -> Reply {
    whole("application/json", json_line(value))
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string") + "\n"
}

/// A reply of JSON lines, which ends when its outlet is dropped.
pub(super) fn streamed() -> (Outlet, Reply) {
    let ((sender, lines), signals) = (unbounded_channel(), Signals::default());
    let stream = Stream { lines, signals: signals.clone() };
    (Outlet { sender, signals }, reply("application/x-ndjson", Either::Right(stream)))
}

pub(super) struct Outlet {
    sender: UnboundedSender<Bytes>,
    /// Stopped when the connection closes, as it does when a tab goes or wants something else.
    pub signals: Signals,
}

impl Outlet {
    pub fn send(&self, value: &impl Serialize) {
        // If nobody listens, the signals say so.
        let _ = self.sender.send(json_line(value).into());
    }
}

pub(super) struct Stream {
    lines: UnboundedReceiver<Bytes>,
    signals: Signals,
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.signals.stop();
    }
}

impl Body for Stream {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.lines.poll_recv(context).map(|line| line.map(|line| Ok(Frame::data(line))))
    }
}

/// Why a request was not served.
pub(super) struct Refusal {
    status: StatusCode,
    cause: String,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl Into<String>) -> Self {
        Self { status, cause: cause.into() }
    }

    pub fn into_reply(self) -> Reply {
        let mut reply = json(&serde_json::json!({ "error": self.cause }));
        *reply.status_mut() = self.status;
        reply
    }
}

impl From<RequestError> for Refusal {
    fn from(error: RequestError) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error.to_string())
    }
}
