//! A scratch folder in which `inarow` is on the path and the mocks are at hand.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;

pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        for mock in ["engine.sh", "faulty.sh", "gomocup.sh", "swapper.sh"] {
            fs::copy(Path::new(PROJECT).join("tests/arena/mocks").join(mock), sandbox.path(mock)).unwrap();
        }
        sandbox.write("empty", "startpos\n");
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The games of a record, by number.
    pub fn games(&self, name: &str) -> Vec<Value> {
        let mut games: Vec<Value> =
            self.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        games.sort_by_key(|game| game["number"].as_u64());
        games
    }

    pub fn shell(&self, script: &str) -> Command {
        let ours = Path::new(env!("CARGO_BIN_EXE_inarow")).parent().unwrap();
        let mut command = Command::new("sh");
        command.args(["-ec", script]).current_dir(self.0.path()).stdin(Stdio::null());
        command
            .env("PATH", format!("{}:{}", ours.display(), env::var("PATH").unwrap()))
            .env("PROJECT", PROJECT);
        command
    }

    pub fn run(&self, script: &str) -> Ran {
        let output = self.shell(script).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn exits(&self, status: i32, script: &str) -> Ran {
        let ran = self.run(script);
        assert_eq!(ran.status, Some(status), "{script}\n{}{}", ran.out, ran.err);
        ran
    }

    #[track_caller]
    pub fn succeeds(&self, script: &str) -> String {
        self.exits(0, script).out
    }

    /// Expects a wrong call whose message holds `cause`.
    #[track_caller]
    pub fn refuses(&self, script: &str, cause: &str) {
        assert_has(&self.exits(2, script).err, cause);
    }

    /// The report of a `match` command.
    #[track_caller]
    pub fn report(&self, script: &str) -> Value {
        serde_json::from_str(&self.succeeds(&format!("{script} --json"))).unwrap()
    }

    /// Whether every process of the mocks has ended. One that only awaits its parent has.
    pub fn mocks_are_gone(&self) -> bool {
        self.read("pids").lines().all(|id| {
            let state = match fs::read_to_string(format!("/proc/{id}/stat")) {
                Ok(stat) => stat.rsplit(") ").next().unwrap().to_string(),
                Err(_) if cfg!(target_os = "linux") => String::new(),
                Err(_) => self.run(&format!("ps -o stat= -p {id}")).out,
            };
            matches!(state.trim().chars().next(), None | Some('Z' | 'X'))
        })
    }
}

/// A tic-tac-toe match from the empty board between two mocks with these arguments.
pub fn mock_match(first: &str, second: &str) -> String {
    format!(
        "inarow match --game tictactoe --openings empty --engine 'sh engine.sh {first}' --engine 'sh engine.sh {second}'"
    )
}

/// The same from generated openings, so that no game repeats another.
pub fn varied_match(first: &str, second: &str) -> String {
    mock_match(first, second).replace("--openings empty", "")
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "'{part}' is not in:\n{text}");
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !condition() {
        assert!(Instant::now() < deadline, "waited a minute in vain");
        thread::sleep(Duration::from_millis(10));
    }
}
