//! What differs between Linux, macOS and Windows: paths, quoting, locks and the end of processes. No shell is used.
#![cfg(feature = "cli")]

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

const BINARY: &str = env!("CARGO_BIN_EXE_inarow");
/// Tells the test program to act as an engine, and names the file that it keeps locked.
const LIFE_SIGN: &str = "INAROW_TEST_LIFE_SIGN";

fn inarow(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(words.split_whitespace()).current_dir(folder).stdin(Stdio::null());
    command
}

/// The status, and both streams.
fn finish(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn succeeds(command: &mut Command) -> String {
    let (status, text) = finish(command);
    assert_eq!(status, Some(0), "{text}");
    text
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "waited two minutes in vain");
        thread::sleep(Duration::from_millis(10));
    }
}

/// Dropping it kills the process.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_match_runs_and_resumes_with_spaces_and_accents_in_its_paths() {
    let folder = tempfile::tempdir().unwrap();
    let engine = Path::new("my engines").join(format!("caf\u{e9}{}", env::consts::EXE_SUFFIX));
    fs::create_dir(folder.path().join("my engines")).unwrap();
    // A link, since a file that was just written may be busy while another test starts a process.
    #[cfg(unix)]
    std::os::unix::fs::symlink(BINARY, folder.path().join(&engine)).unwrap();
    #[cfg(windows)]
    fs::copy(BINARY, folder.path().join(&engine)).unwrap();
    fs::write(folder.path().join("openings.txt"), "\u{feff}a1\r\n\r\nb2\r\n").unwrap();

    let record = Path::new("my engines").join("the record.jsonl");
    let quoted = format!(r#""{}" --game "tictactoe 3x3""#, engine.display());
    for (flags, games) in [("--games 2", 2), ("--games 4 --resume", 4)] {
        let mut command = inarow(folder.path(), "match --game tictactoe --depth 2 --openings openings.txt");
        command.args(flags.split(' ')).arg("--engine").arg(&engine).args(["--engine", &quoted]);
        let text = succeeds(command.arg("--out").arg(&record));
        assert!(!text.contains('\x1b'), "colours in a pipe: {text}");
        assert_eq!(fs::read_to_string(folder.path().join(&record)).unwrap().lines().count(), games);
    }
    assert_eq!(fs::read_dir(folder.path().join("my engines")).unwrap().count(), 2, "a lock was left");
    succeeds(inarow(folder.path(), "review --depth 1").arg(&record));
}

#[test]
fn files_are_replaced_in_place_and_keep_their_line_ends() {
    let folder = tempfile::tempdir().unwrap();
    let suite = folder.path().join("my cases.suite");
    fs::write(&suite, "# why\r\ntictactoe; moves a1; bm c3\r\n").unwrap();
    assert_eq!(finish(inarow(folder.path(), "suite").arg(&suite)).0, Some(1));
    succeeds(inarow(folder.path(), "suite --bless").arg(&suite));
    assert_eq!(fs::read_to_string(&suite).unwrap(), "# why\r\ntictactoe; moves a1; bm b2\r\n");
}

/// A match against an engine that never answers, and takes no notice of the end of its input.
fn stuck_match(folder: &Path) -> Command {
    let engine = format!(r#""{}" --ignored --exact stubborn_engine"#, env::current_exe().unwrap().display());
    let mut command = inarow(folder, "match --game tictactoe --depth 1 --timeout 9999 --out games.jsonl");
    command.args(["--engine", BINARY, "--engine", &engine]).env(LIFE_SIGN, folder.join("alive"));
    command
}

#[test]
#[ignore = "not a test, but the engine of one"]
fn stubborn_engine() {
    if let Some(path) = env::var_os(LIFE_SIGN) {
        let file = File::create(&path).unwrap();
        file.lock().unwrap();
        File::create(Path::new(&path).with_extension("ready")).unwrap();
        thread::sleep(Duration::from_secs(600));
    }
}

#[test]
fn an_engine_does_not_outlive_a_killed_runner() {
    let folder = tempfile::tempdir().unwrap();
    let runner = Running(stuck_match(folder.path()).stdout(Stdio::null()).spawn().unwrap());
    wait_until(|| folder.path().join("alive.ready").exists());
    let sign = File::open(folder.path().join("alive")).unwrap();
    assert!(sign.try_lock().is_err());
    drop(runner);
    wait_until(|| sign.try_lock().is_ok());
}

#[test]
fn a_record_can_be_read_but_not_written_while_its_match_runs() {
    let folder = tempfile::tempdir().unwrap();
    let endless = || {
        let mut command = inarow(folder.path(), "match --game gomoku --depth 1 --games 100000 --resume");
        command.args(["--out", "games.jsonl", "--engine", BINARY, "--engine", BINARY]);
        command
    };
    let _first = Running(endless().stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    wait_until(|| fs::read(folder.path().join("games.jsonl")).is_ok_and(|bytes| bytes.contains(&b'\n')));
    let (status, text) = finish(&mut endless());
    assert!(status == Some(2) && text.contains("another run is writing"), "{text}");
}
