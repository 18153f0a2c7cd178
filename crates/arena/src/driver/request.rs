//! What we ask an engine about a position, and what it answers.

use std::time::{Duration, Instant};

use inarow_core::framework::{Clock, Limits, Score};
use inarow_core::game::{Action, Game, Opening, Player, Position, excerpt};
use inarow_core::notation::Reason;

use super::failure::Failure;
use super::process::{Process, hang};
use super::protocol::Spelling;
use super::spec::EngineSpec;

/// A running engine, in its protocol.
pub(crate) trait Connection: Send {
    /// Greets the engine and gives it its options, before all else. Returns what it calls itself.
    fn greet(&mut self, spec: &EngineSpec) -> Result<Option<String>, Failure>;
    fn new_game(&mut self, game: Game) -> Result<(), Failure>;
    fn ask(&mut self, position: &Position, request: &Request) -> Result<Answer, Failure>;
    fn process(&mut self) -> &mut Process;
}

/// The terms of one search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// Their clock is the time control. An infinite search is told to stop after a moment.
    pub limits: Limits,
    /// X's and O's as they stand, under a time control.
    pub clocks: [Clock; 2],
    /// How late a timed answer may be.
    pub margin: Duration,
    /// The opening, if a turn of it is asked for and not a move.
    pub opening: Option<Opening>,
}

/// An answer that can be played, given in time.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    /// An ordinary move places one stone, or a pass.
    pub action: Action,
    pub score: Option<Score>,
    pub time: Duration,
}

impl Request {
    pub fn new(limits: Limits, margin: Duration) -> Self {
        Self { limits, margin, ..Self::default() }
    }

    /// The side whose engine is asked, and whose clock runs.
    pub fn actor(&self, position: &Position) -> Player {
        self.opening.as_ref().map_or(position.to_move(), Opening::actor)
    }

    /// Sends `command`, and waits until `words_of` finds the words of the answer in a line.
    pub(super) fn put(
        &self,
        process: &mut Process,
        command: &str,
        (position, spelling): (&Position, Spelling),
        mut words_of: impl FnMut(&mut Process, &str) -> Result<Option<String>, Failure>,
    ) -> Result<Answer, Failure> {
        let clock = self.limits.clock.map(|_| self.clocks[self.actor(position) as usize].remaining);
        let allowance = clock.or(self.limits.movetime).map(|time| time + self.margin);
        let started = Instant::now();
        process.send(command);
        if self.limits.infinite {
            std::thread::sleep(Duration::from_millis(100));
            process.send(if spelling == Spelling::Points { "YXSTOP" } else { "stop" });
        }
        while let Some((line, heard_at)) = process.hear(started + allowance.unwrap_or(process.timeout))? {
            if let Some(words) = words_of(process, line.trim())? {
                let answer =
                    self.read(position, spelling, &words, heard_at.saturating_duration_since(started));
                return answer.map_err(|cause| {
                    Failure::Fault(Reason::Illegal, format!("'{}': {cause}", excerpt(&words)))
                });
            }
        }
        Err(match allowance {
            Some(time) => Failure::Fault(Reason::Time, format!("no move within {} ms", time.as_millis())),
            None => hang("move", process.timeout),
        })
    }

    fn read(
        &self,
        position: &Position,
        spelling: Spelling,
        words: &str,
        time: Duration,
    ) -> anyhow::Result<Answer> {
        let respelt = |word: &str| spelling.read(position, word).map(|stone| stone.to_string());
        let action = match self.opening.clone() {
            Some(mut opening) => {
                // The words that are no cells are those of the step, such as `swap`.
                let words = words
                    .split(' ')
                    .map(|word| if word.contains(',') { respelt(word) } else { Ok(word.into()) });
                let action = Action::read(position, &words.collect::<Result<Vec<_>, _>>()?.join(" "))?;
                opening.act(&action).map(|()| action)?
            }
            None => {
                anyhow::ensure!(!words.contains(' '), "expected one move");
                let played = spelling.read(position, words)?;
                anyhow::ensure!(
                    self.limits.may_pass || !played.is_pass(),
                    "only an opening rule of Renju allows a pass"
                );
                Action::Place(vec![played])
            }
        };
        Ok(Answer { action, score: None, time })
    }
}
