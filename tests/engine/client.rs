//! The example client in `scripts/`.

use std::io::ErrorKind;
use std::process::Command;

use crate::pipe::BINARY;

#[test]
fn the_python_client_plays_a_game_to_its_draw() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/client.py");
    let output = match Command::new("python3").args([script, BINARY]).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return eprintln!("skipped: there is no python3");
        }
        output => output.unwrap(),
    };
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{output:?}");
    assert_eq!(text.matches("cp 0 exact").count(), 9, "{text}");
    assert!(text.ends_with("result: draw\n"), "{text}");
}
