use std::process::Command;

use serde_json::json;

use super::{BINARY, Server, about};

#[test]
fn only_its_own_page_is_served() {
    let server = Server::start(&[]);
    let port = server.host.strip_prefix("127.0.0.1:").unwrap();
    for (headers, status) in [
        ("Host: 127.0.0.1:PORT\r\n", 200),
        ("Host: localhost:PORT\r\nOrigin: http://localhost:PORT\r\n", 200),
        ("", 403),
        ("Host: other.example:PORT\r\n", 403),
        ("Host: 127.0.0.1.other.example:PORT\r\n", 403),
        ("Host: localhost:PORT@other.example\r\n", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://other.example\r\n", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: http://127.0.0.1:1\r\n", 403),
        ("Host: 127.0.0.1:PORT\r\nOrigin: null\r\n", 403),
    ] {
        for start in ["GET /", "POST /api/options"] {
            let request = format!("{start} HTTP/1.0\r\n{}\r\n", headers.replace("PORT", port));
            assert_eq!(server.send(request.as_bytes()).status, status, "{request}");
        }
    }
    assert!(server.get("/").head.contains("content-security-policy: default-src 'self'"));
}

#[test]
fn a_large_request_is_refused() {
    assert_eq!(Server::start(&[]).post_bytes("import", &vec![b' '; (16 << 20) + 1]).status, 413);
}

#[test]
fn a_bad_request_is_told_why_and_the_server_goes_on() {
    let server = Server::start(&[]);
    for (route, question, cause) in [
        ("view", json!(7), "invalid type"),
        ("view", about("chess", ""), "unknown game 'chess'"),
        ("view", about("tictactoe", "a1 a1"), "move 2: cell a1 is occupied"),
        ("move", json!({ "game": "connect4", "level": 0 }), "bad level 0"),
        ("move", about("tictactoe 2x1 k 2", "a1 b1"), "already over"),
        ("analysis", about("tictactoe 2x1 k 2", "a1 b1"), "already over"),
        ("review", json!({ "game": "connect4", "start": "7/7" }), "2 rows"),
        ("export", json!([{ "game": "renju", "moves": [{ "cell": "h8", "parent": 7 }] }]), "out of order"),
        ("setup", json!({ "game": "connect4", "stones": { "a2": "x" }, "toMove": "o" }), "floating"),
        ("setup", json!({ "game": "tictactoe", "stones": { "z9": "x" }, "toMove": "o" }), "z9"),
        ("attempt", about("tictactoe", "a1"), "the value before"),
        ("import", json!({}), "EOF"),
        ("nothing", json!({}), "no such request"),
    ] {
        let error = server.post(route, &question).json()["error"].to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(["/nothing", "/api/view", "/"].map(|path| server.get(path).status), [404, 405, 200]);
}

#[test]
fn a_busy_port_is_named_with_the_way_out() {
    let server = Server::start(&[]);
    let port = server.host.strip_prefix("127.0.0.1:").unwrap();
    let second = Command::new(BINARY).args(["gui", "--no-open", "--port", port]).output().unwrap();
    let message = String::from_utf8(second.stderr).unwrap();
    assert!(message.contains(&format!("port {port} is already in use")) && message.contains("--port 0"));
    assert_eq!((second.status.code(), second.stdout), (Some(2), Vec::new()));
}
