//! A child process spoken to in lines. Whatever the child does, no call blocks past its deadline.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use inarow_core::framework::Signals;
use inarow_core::notation::{Lines, Reason};

use super::failure::{Failure, printable};
use super::transcript::{ERRORS, INPUT, OUTPUT, Transcript};
use super::watchdog::Watchdog;

/// More output than this in answer to one command is a flood.
const MOST_BYTES: usize = 16 << 20;
const MOST_LINES: usize = 100_000;
/// How long a process gets to leave by itself.
const GRACE: Duration = Duration::from_secs(1);
/// How often a wait looks at the signals.
const POLL: Duration = Duration::from_millis(20);

/// A line of the child's, and when it was read.
type Heard = (String, Instant);

/// Dropping it kills the child.
pub(crate) struct Process {
    pub transcript: Transcript,
    /// The longest wait for any answer that no clock bounds.
    pub timeout: Duration,
    pub last_sent: Instant,
    pub(super) line_end: &'static str,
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
    signals: Signals,
}

impl Process {
    pub(super) fn spawn(command: &mut Command, timeout: Duration, signals: &Signals) -> io::Result<Self> {
        let watchdog = Watchdog::guard(command)?;
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        watchdog.adopt(&child);
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), stderr) = pipes.expect("all three streams are piped");
        let (transcript, id) = (Transcript::default(), child.id());
        let noted_lines = |source: Box<dyn Read + Send>, mark| {
            let transcript = transcript.clone();
            let lines = Lines::new(source).map_while(Result::ok).map(|line| line.text);
            lines.inspect(move |line| transcript.note(id, mark, line))
        };

        let (input, commands) = crossbeam_channel::unbounded::<String>();
        // A child that does not read must not block us, so even the writing has a thread.
        thread::Builder::new()
            .spawn(move || commands.iter().try_for_each(|it| stdin.write_all(it.as_bytes())))?;

        let bytes_heard = Arc::new(AtomicUsize::new(0));
        let mut lines = noted_lines(Box::new(Metered(stdout, Arc::clone(&bytes_heard))), OUTPUT);
        let (heard, output) = crossbeam_channel::bounded(1024);
        thread::Builder::new()
            .spawn(move || lines.try_for_each(|line| heard.send((line, Instant::now()))))?;

        // Three lines hold a panic's message.
        let lines = noted_lines(Box::new(stderr), ERRORS).filter(|line| !line.is_empty());
        let last_three =
            || lines.fold([const { String::new() }; 3], |[_, one, two], three| [one, two, three]);
        let (said, last_words) = crossbeam_channel::bounded(1);
        thread::Builder::new().spawn(move || said.send(printable(&last_three().join(" "))))?;

        Ok(Self {
            transcript,
            timeout,
            last_sent: Instant::now(),
            line_end: "\n",
            child,
            _watchdog: watchdog,
            input: Some(input),
            output,
            last_words,
            bytes_heard,
            lines_heard: 0,
            late: None,
            signals: signals.clone(),
        })
    }

    /// Sends one or more lines. A child that is gone shows at the next read.
    pub fn send(&mut self, lines: &str) {
        lines.lines().for_each(|line| self.transcript.note(self.child.id(), INPUT, line.trim_end()));
        (self.last_sent, self.lines_heard) = (Instant::now(), 0);
        self.bytes_heard.store(0, Ordering::Relaxed);
        if let Some(input) = &self.input {
            let _ = input.send(lines.replace('\n', self.line_end) + self.line_end);
        }
    }

    pub fn close_input(&mut self) {
        self.transcript.note(self.child.id(), INPUT, "(end of input)");
        self.input = None;
    }

    /// The next line, or `None` if it did not come by the deadline.
    pub fn hear(&mut self, deadline: Instant) -> Result<Option<Heard>, Failure> {
        let heard = loop {
            match self
                .late
                .take()
                .map_or_else(|| self.output.recv_deadline(deadline.min(Instant::now() + POLL)), Ok)
            {
                _ if self.signals.is_stopped() => return Err(Failure::Halted),
                Err(RecvTimeoutError::Timeout) if Instant::now() < deadline => {}
                heard => break heard,
            }
        };
        self.lines_heard += 1;
        if self.lines_heard > MOST_LINES || self.bytes_heard.load(Ordering::Relaxed) > MOST_BYTES {
            let detail = format!("more than {MOST_LINES} lines or {} MB for one command", MOST_BYTES >> 20);
            return Err(Failure::Fault(Reason::Flood, detail));
        }
        match heard {
            Ok(heard) => self.late = Some(heard),
            // A process that the child started can hold the pipe open after the child's death.
            Err(RecvTimeoutError::Timeout) if matches!(self.child.try_wait(), Ok(None)) => {}
            Err(_) => return Err(self.crash()),
        }
        Ok(self.late.take_if(|(_, heard_at)| *heard_at <= deadline))
    }

    /// Reads until `accept` takes a line or finds fault with one. `awaited` names the answer.
    pub fn await_line<T>(
        &mut self,
        awaited: &str,
        patience: Duration,
        mut accept: impl FnMut(&str) -> Result<Option<T>, Failure>,
    ) -> Result<T, Failure> {
        let deadline = Instant::now() + patience;
        while let Some((line, _)) = self.hear(deadline)? {
            if let Some(answer) = accept(line.trim())? {
                return Ok(answer);
            }
        }
        Err(hang(awaited, patience))
    }

    /// Passes over the child's output until it has ended. Returns its status, and the end of its standard error.
    pub fn await_exit(&mut self, patience: Duration) -> Result<(ExitStatus, String), Failure> {
        let deadline = Instant::now() + patience;
        while Instant::now() < deadline {
            if let Ok(Some(status)) = self.child.try_wait() {
                return Ok((status, self.last_words.recv_timeout(GRACE).unwrap_or_default()));
            }
            self.output.try_iter().take(MOST_LINES).for_each(drop);
            thread::sleep(Duration::from_millis(1));
        }
        Err(hang("exit", patience))
    }

    /// Says goodbye, and gives the child a moment to leave by itself.
    pub(super) fn close(&mut self, farewell: &str) {
        self.send(farewell);
        self.close_input();
        let deadline = Instant::now() + GRACE;
        while self.output.recv_deadline(deadline).is_ok_and(|(_, heard_at)| heard_at < deadline) {}
    }

    fn crash(&mut self) -> Failure {
        let detail = match self.await_exit(GRACE) {
            Ok((status, words)) if words.is_empty() => format!("it ended with {status}"),
            Ok((status, words)) => format!("it ended with {status}, saying '{words}'"),
            Err(_) => "it closed its output".into(),
        };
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

/// Counts the bytes read, and fails once there is a flood, which ends even a line that has no end.
struct Metered<R>(R, Arc<AtomicUsize>);

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        let is_flood = self.1.fetch_add(length, Ordering::Relaxed) + length > MOST_BYTES;
        if is_flood { Err(io::ErrorKind::QuotaExceeded.into()) } else { Ok(length) }
    }
}
