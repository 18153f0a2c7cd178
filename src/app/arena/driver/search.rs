//! What we ask an engine about a position, and what it answers.

use std::fmt;
use std::time::{Duration, Instant};

use super::failure::Failure;
use super::process::{Heard, Process, hang};
use crate::app::arena::limit::Limit;
use crate::game::{Move, MoveError, Player, excerpt};
use crate::notation::Reason;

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
        match played {
            Ok(played) => Ok(EngineAnswer {
                played,
                score: None,
                time: heard.at.saturating_duration_since(self.started),
            }),
            Err(error) => Err(Failure::Fault(Reason::Illegal, format!("'{}': {error}", excerpt(word)))),
        }
    }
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
