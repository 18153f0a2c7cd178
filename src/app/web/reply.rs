//! Responses: whole, streamed or refusing.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use http_body_util::{Either, Full};
use hyper::body::{Body, Bytes, Frame};
use hyper::{Response, StatusCode, header};
use serde::Serialize;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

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
    let (sender, receiver) = unbounded_channel();
    (Outlet(sender), reply("application/x-ndjson", Either::Right(Stream(receiver))))
}

pub(super) struct Outlet(UnboundedSender<Bytes>);

impl Outlet {
    pub fn send(&self, value: &impl Serialize) {
        // The work that sends asks `is_abandoned` itself.
        let _ = self.0.send(json_line(value).into());
    }

    /// Whether the connection has closed, as it does when a tab goes or wants something else.
    pub fn is_abandoned(&self) -> bool {
        self.0.is_closed()
    }
}

pub(super) struct Stream(UnboundedReceiver<Bytes>);

impl Body for Stream {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0.poll_recv(context).map(|line| line.map(|line| Ok(Frame::data(line))))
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

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        Self::new(StatusCode::BAD_REQUEST, format!("{error:#}"))
    }
}
