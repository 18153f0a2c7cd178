//! A child process spoken to in lines. Whatever the child does, no call blocks past its deadline.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, select_biased};

use super::failure::{Failure, printable};
use super::halt::Halt;
use super::transcript::{StandardStream, Transcript};
use super::watchdog::Watchdog;
use inarow_core::notation::{Lines, Reason};

/// More output than this in answer to one command is a flood.
const MOST_BYTES: usize = 16 << 20;
const MOST_LINES: usize = 100_000;
/// How long a process gets to leave by itself.
const GRACE: Duration = Duration::from_secs(1);

/// A line of the child's, and when it was read.
pub struct Heard {
    pub text: String,
    pub at: Instant,
}

/// Dropping it kills the child.
pub struct Process {
    child: Child,
    _watchdog: Watchdog,
    input: Option<Sender<String>>,
    output: Receiver<Heard>,
    /// Arrives when standard error closes.
    last_words: Receiver<String>,
    bytes_heard: Arc<AtomicUsize>,
    lines_heard: usize,
    /// A line that missed the last deadline.
    late: Option<Heard>,
    last_sent: Instant,
    log: LineLog,
    halt: Halt,
}

/// Where the lines to and from one child are written down.
#[derive(Clone)]
struct LineLog {
    id: u32,
    transcript: Option<Transcript>,
}

impl LineLog {
    fn note(&self, stream: StandardStream, line: &str) {
        log::debug!("{} {} {line}", self.id, stream.mark());
        self.transcript.iter().for_each(|transcript| transcript.note(stream, line));
    }
}

impl Process {
    pub(super) fn spawn(
        mut command: Command,
        transcript: Option<Transcript>,
        halt: &Halt,
    ) -> io::Result<Self> {
        let watchdog = Watchdog::guard(&mut command)?;
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        watchdog.adopt(&child);
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), stderr) = pipes.expect("all three streams are piped");
        let log = LineLog { id: child.id(), transcript };
        let (output_log, error_log) = (log.clone(), log.clone());

        let (input, commands) = crossbeam_channel::unbounded::<String>();
        // A child that does not read must not block us, so even the writing has a thread.
        thread::Builder::new()
            .spawn(move || commands.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;

        let bytes_heard = Arc::new(AtomicUsize::new(0));
        let stdout = Metered { source: stdout, count: Arc::clone(&bytes_heard) };
        let (heard, output) = crossbeam_channel::bounded(1024);
        thread::Builder::new().spawn(move || {
            Lines::new(stdout).map_while(Result::ok).try_for_each(|line| {
                output_log.note(StandardStream::Output, &line.text);
                heard.send(Heard { text: line.text, at: Instant::now() })
            })
        })?;

        let (said, last_words) = crossbeam_channel::bounded(1);
        thread::Builder::new().spawn(move || said.send(last_lines(stderr, &error_log)))?;

        let (input, halt) = (Some(input), halt.clone());
        Ok(Self {
            child,
            _watchdog: watchdog,
            input,
            output,
            last_words,
            bytes_heard,
            lines_heard: 0,
            late: None,
            last_sent: Instant::now(),
            log,
            halt,
        })
    }

    /// Sends one or more lines. A child that is gone shows at the next read.
    pub fn send(&mut self, lines: impl Into<String>) {
        let lines = lines.into() + "\n";
        lines.lines().for_each(|line| self.log.note(StandardStream::Input, line));
        self.last_sent = Instant::now();
        self.bytes_heard.store(0, Ordering::Relaxed);
        self.lines_heard = 0;
        if let Some(input) = &self.input {
            let _ = input.send(lines);
        }
    }

    pub fn last_sent(&self) -> Instant {
        self.last_sent
    }

    pub fn close_input(&mut self) {
        self.log.note(StandardStream::Input, "(end of input)");
        self.input = None;
    }

    /// The next line, or `None` if it did not come by the deadline.
    pub fn hear(&mut self, deadline: Instant) -> Result<Option<Heard>, Failure> {
        if let Some(late) = self.late.take() {
            return Ok(Some(late));
        }
        let heard = select_biased! {
            recv(self.halt.closed) -> _ => return Err(Failure::Halted),
            recv(self.output) -> heard => heard.map(Some),
            default(deadline.saturating_duration_since(Instant::now())) => Ok(None),
        };
        self.lines_heard += 1;
        if self.lines_heard > MOST_LINES || self.bytes_heard.load(Ordering::Relaxed) > MOST_BYTES {
            let detail = format!("more than {MOST_LINES} lines or {} MB for one command", MOST_BYTES >> 20);
            return Err(Failure::Fault(Reason::Flood, detail));
        }
        match heard {
            Ok(Some(heard)) if heard.at <= deadline => Ok(Some(heard)),
            Ok(Some(heard)) => {
                self.late = Some(heard);
                Ok(None)
            }
            // A process that the child started can hold the pipe open after the child's death.
            Ok(None) if matches!(self.child.try_wait(), Ok(None)) => Ok(None),
            _ => Err(self.crash()),
        }
    }

    /// Reads until `accept` takes a line or finds fault with one. `awaited` names the answer.
    pub fn await_line<T>(
        &mut self,
        awaited: &str,
        patience: Duration,
        mut accept: impl FnMut(&str) -> Result<Option<T>, Failure>,
    ) -> Result<T, Failure> {
        let deadline = Instant::now() + patience;
        while let Some(heard) = self.hear(deadline)? {
            if let Some(answer) = accept(heard.text.trim())? {
                return Ok(answer);
            }
        }
        Err(hang(awaited, patience))
    }

    /// Passes over the child's output until it has ended.
    pub fn await_exit(&mut self, patience: Duration) -> Result<ExitStatus, Failure> {
        let deadline = Instant::now() + patience;
        while Instant::now() < deadline {
            if let Ok(Some(status)) = self.child.try_wait() {
                // Its last words belong in the transcript.
                let _ = self.last_words.recv_timeout(GRACE);
                return Ok(status);
            }
            self.output.try_iter().take(MOST_LINES).for_each(drop);
            thread::sleep(Duration::from_millis(2));
        }
        Err(hang("exit", patience))
    }

    /// Says goodbye, and gives the child a moment to leave by itself.
    pub(super) fn close(&mut self, farewell: &str) {
        self.send(farewell);
        self.close_input();
        let deadline = Instant::now() + GRACE;
        while self.output.recv_deadline(deadline).is_ok_and(|heard| heard.at < deadline) {}
    }

    fn crash(&mut self) -> Failure {
        let deadline = Instant::now() + GRACE;
        // The pipes close a moment before the status can be had.
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        let mut detail = match self.child.try_wait() {
            Ok(Some(status)) => format!("it ended with {status}"),
            _ => "it closed its output".to_string(),
        };
        if let Some(words) = self.last_words.recv_deadline(deadline).ok().filter(|words| !words.is_empty()) {
            detail += &format!(", saying '{words}'");
        }
        Failure::Fault(Reason::Crash, detail)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub(super) fn hang(awaited: &str, patience: Duration) -> Failure {
    Failure::Fault(Reason::Hang, format!("no {awaited} within {} s (see --timeout)", patience.as_secs_f64()))
}

/// Enough of standard error's end to hold a panic's message.
fn last_lines(stderr: impl Read + Send, log: &LineLog) -> String {
    let mut last = [const { String::new() }; 3];
    for line in Lines::new(stderr).map_while(Result::ok).filter(|line| !line.text.is_empty()) {
        log.note(StandardStream::Error, &line.text);
        last.rotate_left(1);
        last[2] = line.text;
    }
    printable(&last.join(" "))
}

/// Fails once there is a flood, which ends even a line that has no end.
struct Metered<R> {
    source: R,
    count: Arc<AtomicUsize>,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        if self.count.fetch_add(length, Ordering::Relaxed) + length > MOST_BYTES {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        Ok(length)
    }
}
