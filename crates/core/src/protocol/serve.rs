//! The engine as a conversation in lines, over any reader and writer.

use std::io::{self, Read, Write};
use std::thread;

use crossbeam_channel::{Sender, bounded};

use super::gomocup::Gomocup;
use super::order::{self, Arrival};
use super::uci::Uci;
use crate::game::Game;
use crate::notation::Lines;
use crate::platform::Instant;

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
    output: impl Write,
    game: Option<Game>,
    is_brain: bool,
) -> io::Result<()> {
    let (sender, arrivals) = bounded(1);
    // Never joined: it may be waiting for input when the session ends.
    thread::Builder::new().name("input".into()).spawn(move || read_input(Lines::new(input), &sender))?;

    let is_blank = |text: &str| text.trim().is_empty() || text.trim_start().starts_with('#');
    let Some(first) = arrivals.iter().find(|arrival| arrival.lines.iter().any(|line| !is_blank(&line.text)))
    else {
        return Ok(());
    };
    let opening = first.lines.iter().find(|line| !is_blank(&line.text));
    if is_brain || opening.is_some_and(|line| Gomocup::opens_with(&line.text)) {
        order::converse(Gomocup::new(game), first, &arrivals, output)
    } else {
        order::converse(Uci::new(game.unwrap_or_default()), first, &arrivals, output)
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
        if !input.has_buffered_line() {
            let arrival = Arrival { lines: std::mem::take(&mut lines), arrived: Instant::now() };
            if arrivals.send(arrival).is_err() {
                return;
            }
        }
    }
}
