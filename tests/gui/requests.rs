use std::fs;

use serde_json::{Value, json};

use super::{Server, about};

fn import(server: &Server, file: &[u8]) -> Value {
    server.post_bytes("import", &[b"{\"game\": \"connect4\"}\n", file].concat()).json()
}

#[test]
fn every_file_of_the_page_is_in_the_binary() {
    let server = Server::start(&[]);
    for entry in fs::read_dir("web/page").unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        assert_eq!(server.get(&format!("/{name}")).text(), fs::read_to_string(entry.path()).unwrap());
    }
}

#[test]
fn a_view_is_of_the_position_asked_for() {
    let server = Server::start(&[]);
    let end = server.post("view", &about("CONNECT4 7x6", "0 1 0 1 0 1 0")).json();
    assert_eq!([&end["result"], &end["winningCells"]], [&json!("x"), &json!(["a1", "a2", "a3", "a4"])]);
    let early = server.post("view", &about("connect4", "0")).json();
    assert_eq!([&early["result"], &early["stones"]], [&Value::Null, &json!({ "a1": "x" })]);
    assert_eq!(early["legal"], json!(["a2", "b1", "c1", "d1", "e1", "f1", "g1"]));

    let renju = server.post("view", &about("renju", "g8 a1 h8 a3 f9 a5 f10 a7")).json();
    assert_eq!(renju["forbidden"], json!({ "f8": "double three" }));
}

#[test]
fn a_match_record_opens_in_any_encoding_and_while_it_is_being_written() {
    let server = Server::start(&[]);
    let record = fs::read_to_string("tests/samples/match-v1.jsonl").unwrap();
    let whole = import(&server, record.as_bytes());
    assert_eq!(whole["trees"].as_array().unwrap().len(), 6);
    assert_eq!([&whole["trees"][0]["result"], &whole["trees"][0]["forfeit"]], ["o", "a crash"]);
    assert_eq!(whole["trees"][2]["start"], "3/3/xo1 x");

    let utf16: Vec<u8> = format!("\u{feff}{record}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(import(&server, &utf16), whole);
    let cut = import(&server, &record.as_bytes()[..record.len() - 20]);
    assert_eq!(cut["trees"].as_array().unwrap()[..], whole["trees"].as_array().unwrap()[..5]);
    assert_eq!(cut["warning"], "game 6 was left out: line 6 is cut short");
}

#[test]
fn a_tree_goes_out_as_sgf_and_comes_back_the_same() {
    let server = Server::start(&[]);
    let file = b"(;SZ[3]RU[tictactoe]PB[A]PW[B]RE[W+R]C[root];B[bb]C[a \\] b](;W[aa];B[cc])(;W[ab]))";
    let tree = import(&server, file)["trees"][0].take();
    assert_eq!(tree["moves"][3], json!({ "cell": "a2", "parent": 0 }));
    assert_eq!([&tree["result"], &tree["moves"][0]["comment"]], ["o", "a ] b"]);
    let sgf = server.post("export", &json!([tree])).json();
    assert_eq!(import(&server, sgf.as_str().unwrap().as_bytes())["trees"][0], tree);
}

#[test]
fn stones_that_are_set_up_become_a_start() {
    let server = Server::start(&[]);
    let stones = json!({ "game": "tictactoe", "stones": { "a1": "o", "b2": "o" }, "toMove": "x" });
    assert_eq!(server.post("setup", &stones).json()["start"], "3/1o1/o2 x");
}
