//! `solve --checkpoint`, across kills.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::run;

const SOLVE: &str = "solve --notation digits --game 'connect4 8x4'";

fn with_checkpoint(file: &Path) -> String {
    format!("{SOLVE} --checkpoint '{}'", file.display())
}

/// A solve that has saved some work. The shell runs `prelude` first.
fn started(file: &Path, prelude: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    if !prelude.is_empty() {
        command = Command::new("sh");
        command.args(["-c", &format!("{prelude}; exec \"$0\" \"$@\""), env!("CARGO_BIN_EXE_inarow")]);
    }
    command.args(shell_words::split(&with_checkpoint(file)).unwrap());
    let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    // Its input stays open, so it cannot end by itself.
    child.stdin.as_ref().unwrap().write_all(b"-\n").unwrap();
    while file.metadata().map_or(true, |file| file.len() < 1000) {
        std::thread::sleep(Duration::from_millis(10));
    }
    child
}

#[cfg(unix)]
#[test]
fn under_nohup_a_solve_ignores_a_hang_up_and_still_heeds_kill() {
    use nix::sys::signal::{Signal, kill};

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    let mut solve = started(&file, "trap '' HUP");
    let (process, _input) = (nix::unistd::Pid::from_raw(solve.id() as i32), solve.stdin.take());
    #[cfg(target_os = "linux")]
    {
        let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
        let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:\t")).unwrap();
        assert_eq!(u64::from_str_radix(ignored, 16).unwrap() & 1, 1, "the lowest bit is the hang-up's");
    }
    kill(process, Signal::SIGTERM).unwrap();
    assert_eq!(solve.wait().unwrap().code(), Some(130));
}

#[test]
fn a_killed_solve_goes_on_and_gives_the_same_value() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    let mut first = started(&file, "");
    let rival = run(&with_checkpoint(&file), "");
    assert!(rival.status == 2 && rival.errors.contains("another run is writing it"), "{rival:?}");
    first.kill().unwrap();
    first.wait().unwrap();

    let resumed = run(&with_checkpoint(&file), "-\n");
    assert!(resumed.errors.starts_with("resuming from"), "{resumed:?}");
    assert_eq!((resumed.status, &*resumed.output), (0, "- -1\n"));
}

#[test]
fn a_file_that_does_not_fit_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    assert_eq!(run(&with_checkpoint(&file), "33445\n").status, 0);
    let whole = fs::read(&file).unwrap();
    for (bytes, input, cause) in [
        (&whole[..], "33446\n", "it is of another position"),
        (&whole[..whole.len() - 9], "33445\n", "it is damaged"),
        (b"my notes\n", "33445\n", "it is not a checkpoint"),
    ] {
        fs::write(&file, bytes).unwrap();
        let ran = run(&with_checkpoint(&file), input);
        assert!(ran.status == 2 && ran.output.is_empty() && ran.errors.contains(cause), "{ran:?}");
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
}

#[test]
fn standard_output_is_no_checkpoint() {
    let ran = run(&with_checkpoint(Path::new("-")), "33445\n");
    assert!(ran.status == 2 && ran.output.is_empty() && ran.errors.contains("needs a file"), "{ran:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_found_before_any_work() {
    let ran = run(&with_checkpoint(Path::new("/dev/full")), "-\n");
    assert!(ran.status == 2 && ran.output.is_empty() && ran.errors.contains("No space left"), "{ran:?}");
}

#[test]
fn a_checkpoint_of_version_1_still_opens() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved");
    fs::write(&file, include_bytes!("../samples/solve-v1.checkpoint")).unwrap();
    let ran = run(
        &format!("solve --notation digits --game 'connect4 5x4' --checkpoint '{}'", file.display()),
        "-\n",
    );
    assert!(ran.errors.starts_with("resuming from") && ran.output == "- 0\n", "{ran:?}");
}
