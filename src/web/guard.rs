//! Keeps other sites' pages from using the server, and the page from using other sites.

use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// The page runs only its own scripts, talks only to this server, and is framed by nobody.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// `Host` gives away a foreign name that was pointed at this machine, and `Origin` a request from a foreign page.
/// The port is not checked, so that a tunnel may use another.
pub(super) async fn own_page_only(request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    if !(name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) || port.parse::<u16>().is_err() {
        return (StatusCode::FORBIDDEN, "the Host must be 127.0.0.1 or localhost").into_response();
    }
    let (own, origins) = (format!("http://{host}"), request.headers().get_all(header::ORIGIN));
    if origins.iter().any(|origin| !origin.as_bytes().eq_ignore_ascii_case(own.as_bytes())) {
        return (StatusCode::FORBIDDEN, "the Origin must be this server's own page").into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}
