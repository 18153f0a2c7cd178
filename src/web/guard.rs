//! Keeps other sites' pages from using the server.

use hyper::header::{HOST, ORIGIN};
use hyper::{HeaderMap, StatusCode};

use super::reply::Refusal;

/// `Host` gives away a foreign name that was pointed at this machine, and `Origin` a request from a foreign page.
/// The port is not checked, so that a tunnel may use another.
pub(super) fn admit(headers: &HeaderMap) -> Result<(), Refusal> {
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    if !(name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) || port.parse::<u16>().is_err() {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "the Host must be 127.0.0.1 or localhost"));
    }
    let own = format!("http://{host}");
    if headers.get_all(ORIGIN).iter().any(|origin| !origin.as_bytes().eq_ignore_ascii_case(own.as_bytes())) {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "the Origin must be this server's own page"));
    }
    Ok(())
}
