//! The engine as a conversation in lines, over any reader and writer.

use std::io::{self, Read, Write};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Sender, after, bounded, never, select};

use super::conversation::{Conversation, State};
use crate::game::Game;
use crate::notation::{Lines, TextLine};
use crate::platform::Instant;

/// How long the searches of a caller who has left may still take, all together.
const GRACE: Duration = Duration::from_millis(500);

/// Lines that arrived together, and when.
type Arrival = (Vec<TextLine>, Instant);

/// Speaks the text protocol until `input` ends or says to quit. The first line tells UCI, UGI and Gomocup apart.
///
/// `game` is the game to start in. `input` is read on a thread of its own, so that `stop` reaches a running search.
///
/// ```
/// let mut output = Vec::new();
/// inarow::serve(&b"position moves 3 3 4 4\ngo solve\n"[..], &mut output, None)?;
/// assert!(String::from_utf8_lossy(&output).contains("mate 2 exact"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve(input: impl Read + Send + 'static, output: impl Write, game: Option<Game>) -> io::Result<()> {
    serve_as(input, output, game, false)
}

/// As [`serve`]. With `is_brain`, the dialect is Gomocup whatever the first line says.
pub fn serve_as(
    input: impl Read + Send + 'static,
    mut output: impl Write,
    game: Option<Game>,
    is_brain: bool,
) -> io::Result<()> {
    let (sender, arrivals) = bounded(1);
    // Never joined: it may be waiting for input when the session ends.
    thread::Builder::new().name("input".into()).spawn(move || read_input(Lines::new(input), &sender))?;

    let (mut conversation, mut end_of_grace) = (Conversation::new(game, is_brain), None);
    loop {
        let state = conversation.step();
        output.write_all(conversation.take_replies().as_bytes())?;
        output.flush()?;
        match state {
            State::Ended => return Ok(()),
            State::Busy => continue,
            State::Ready | State::Searching => {}
        }
        if conversation.is_abandoned {
            end_of_grace.get_or_insert_with(|| after(GRACE));
        }
        let arrivals = if conversation.can_hear() { arrivals.clone() } else { never() };
        select! {
            recv(conversation.events()) -> event => match event {
                Ok(event) => conversation.report(Some(event)),
                Err(_) => conversation.finish(),
            },
            recv(arrivals) -> arrival => match arrival {
                Ok((lines, arrived)) => lines.into_iter().for_each(|line| conversation.hear(line, arrived)),
                Err(_) => conversation.end_input(),
            },
            recv(end_of_grace.as_ref().unwrap_or(&never())) -> _ => conversation.stop_all(),
            default(Duration::from_secs(1)) => conversation.report(None),
        }
    }
}

/// Passes on the lines that have arrived together. Input that cannot be read has ended.
fn read_input(mut input: Lines, arrivals: &Sender<Arrival>) {
    let mut lines = Vec::new();
    while let Some(Ok(mut line)) = input.next() {
        // Only its first words matter, and marking its bad bytes may have tripled its size.
        if line.flaw.is_some() {
            line.text = line.text.chars().take(256).collect();
        }
        lines.push(line);
        if !input.has_buffered_line() && arrivals.send((std::mem::take(&mut lines), Instant::now())).is_err()
        {
            return;
        }
    }
}
