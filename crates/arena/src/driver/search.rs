//! What we ask an engine about a position, and what it answers.

use std::fmt;
use std::time::{Duration, Instant};

use super::failure::Failure;
use super::process::{Heard, Process, hang};
use crate::limit::Limit;
use inarow_core::game::{Move, MoveError, Player, Position, excerpt};
use inarow_core::notation::Reason;

/// One side's time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SideClock {
    pub remaining: Duration,
    pub increment: Duration,
}

/// The terms of one search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub limit: Limit,
    /// X's and O's; read only under [`Limit::Clock`].
    pub clocks: [SideClock; 2],
    /// How late a timed answer may be. By default a clock allows nothing, and a movetime a second.
    pub margin: Option<Duration>,
}

impl Request {
    pub fn new(limit: Limit) -> Self {
        Self { limit, clocks: Default::default(), margin: None }
    }

    fn allowance(&self, mover: Player) -> Option<Duration> {
        match self.limit {
            Limit::Clock { .. } => {
                Some(self.clocks[mover as usize].remaining + self.margin.unwrap_or_default())
            }
            Limit::Movetime(time) => Some(time + self.margin.unwrap_or(Duration::from_secs(1))),
            Limit::Depth(_) | Limit::Nodes(_) | Limit::Solve => None,
        }
    }
}

/// Times one search.
pub(super) struct Stopwatch {
    started: Instant,
    allowance: Option<Duration>,
    timeout: Duration,
}

impl Stopwatch {
    pub fn start(request: &Request, mover: Player, timeout: Duration) -> Self {
        Self { started: Instant::now(), allowance: request.allowance(mover), timeout }
    }

    /// For a search that has just been told to stop.
    pub fn untimed(timeout: Duration) -> Self {
        Self { started: Instant::now(), allowance: None, timeout }
    }

    /// The next line, if it comes in time.
    pub fn hear(&self, process: &mut Process) -> Result<Heard, Failure> {
        let heard = process.hear(self.started + self.allowance.unwrap_or(self.timeout))?;
        heard.ok_or_else(|| match self.allowance {
            Some(time) => Failure::Fault(Reason::Time, format!("no move within {} ms", time.as_millis())),
            None => hang("move", self.timeout),
        })
    }

    /// The answer given by the line `heard`, whose move `word` was read as `played`.
    pub fn stop(
        &self,
        heard: &Heard,
        word: &str,
        played: Result<Move, MoveError>,
    ) -> Result<EngineAnswer, Failure> {
        let played = played.map_err(|error| illegal(word, error))?;
        Ok(EngineAnswer { played, score: None, time: self.time_of(heard) })
    }

    /// The turn of swap2 given by the line `heard`, whose `words` are `swap` or stones that `read` can read.
    pub fn stop_swap2(
        &self,
        heard: &Heard,
        position: &Position,
        words: &[&str],
        read: impl Fn(&Position, &str) -> Result<Move, MoveError>,
    ) -> Result<Swap2Answer, Failure> {
        let (counts, expected) = match position.stone_count() {
            0 => (3..=3, "three stones"),
            3 => (1..=2, "a swap, one stone or two"),
            _ => (1..=1, "a swap or one stone"),
        };
        let is_swap =
            position.stone_count() > 0 && matches!(words, [word] if word.eq_ignore_ascii_case("swap"));
        if !is_swap && !counts.contains(&words.len()) {
            return Err(illegal(&words.join(" "), format!("this turn of swap2 takes {expected}")));
        }
        let mut after = position.clone();
        for word in words.iter().filter(|_| !is_swap) {
            read(&after, word).and_then(|stone| after.push(stone)).map_err(|error| illegal(word, error))?;
        }
        let stones = after.history()[position.history().len()..].into();
        Ok(Swap2Answer { stones, score: None, time: self.time_of(heard) })
    }

    fn time_of(&self, heard: &Heard) -> Duration {
        heard.at.saturating_duration_since(self.started)
    }
}

fn illegal(word: &str, cause: impl fmt::Display) -> Failure {
    Failure::Fault(Reason::Illegal, format!("'{}': {cause}", excerpt(word)))
}

/// A turn of swap2 that can be played, given in time.
#[derive(Clone, Debug)]
pub(crate) struct Swap2Answer {
    /// None to take X; one to take O and move; two to hand the choice back; three as the offer.
    pub stones: Vec<Move>,
    pub score: Option<Claim>,
    pub time: Duration,
}

/// A move that can be played, given in time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EngineAnswer {
    pub played: Move,
    pub score: Option<Claim>,
    pub time: Duration,
}

/// A score as an engine printed it: `cp -12`, `mate 3` or `mate 21 exact`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub is_mate: bool,
    pub amount: i32,
    pub exact: bool,
}

impl Claim {
    /// Reads the score at the start of `words`.
    pub fn read<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Self> {
        let is_mate = match words.next()? {
            "mate" => true,
            "cp" => false,
            _ => return None,
        };
        Some(Self { is_mate, amount: words.next()?.parse().ok()?, exact: words.next() == Some("exact") })
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if self.is_mate { "mate" } else { "cp" };
        write!(f, "{unit} {}{}", self.amount, if self.exact { " exact" } else { "" })
    }
}
