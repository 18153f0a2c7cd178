//! The server of `inarow gui`: the real binary, over real connections. `web/tests` tests the page.

mod guards;
mod requests;
mod searches;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

const BINARY: &str = env!("CARGO_BIN_EXE_inarow");

struct Server {
    process: Child,
    /// `127.0.0.1:PORT`
    host: String,
}

struct Response {
    status: u16,
    head: String,
    body: BufReader<TcpStream>,
}

impl Server {
    fn start(options: &[&str]) -> Self {
        let mut command = Command::new(BINARY);
        command.args(["gui", "--port", "0", "--no-open"]).args(options).stdout(Stdio::piped());
        let mut server = Self { process: command.spawn().unwrap(), host: String::new() };
        let address =
            BufReader::new(server.process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        server.host = address.strip_prefix("http://").unwrap().strip_suffix('/').unwrap().into();
        server
    }

    fn send(&self, request: &[u8]) -> Response {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream.write_all(request).unwrap();
        let (mut body, mut head) = (BufReader::new(stream), String::new());
        while !head.ends_with("\r\n\r\n") {
            assert!(body.read_line(&mut head).unwrap() > 0, "{head}");
        }
        Response { status: head[9..12].parse().unwrap(), head, body }
    }

    /// In HTTP/1.0, so that a stream comes without chunks and ends with its connection.
    fn post_bytes(&self, route: &str, body: &[u8]) -> Response {
        let (host, length) = (&self.host, body.len());
        let head = format!("POST /api/{route} HTTP/1.0\r\nHost: {host}\r\nContent-Length: {length}\r\n\r\n");
        self.send(&[head.as_bytes(), body].concat())
    }

    fn post(&self, route: &str, question: &Value) -> Response {
        self.post_bytes(route, question.to_string().as_bytes())
    }

    fn get(&self, path: &str) -> Response {
        self.send(format!("GET {path} HTTP/1.0\r\nHost: {}\r\n\r\n", self.host).as_bytes())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Response {
    fn lines(self) -> impl Iterator<Item = Value> {
        self.body.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap())
    }

    fn json(self) -> Value {
        self.lines().next().unwrap()
    }

    fn text(mut self) -> String {
        let mut text = String::new();
        self.body.read_to_string(&mut text).unwrap();
        text
    }
}

fn about(game: &str, moves: &str) -> Value {
    json!({ "game": game, "moves": moves.split_whitespace().collect::<Vec<_>>() })
}
