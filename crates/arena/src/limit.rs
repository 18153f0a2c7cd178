//! How long an engine may think.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use inarow_core::game::excerpt;

/// Longer than any game, and short enough that sums of times cannot overflow.
const LONGEST: Duration = Duration::from_secs(1_000_000);

/// What bounds each search of an engine. Displays as `tc 10+0.1` or `depth 8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Clock { base: Duration, increment: Duration },
    Movetime(Duration),
    Depth(u64),
    Nodes(u64),
    Solve,
}

impl Limit {
    /// Reads the value of the limit called `name`; `None` if there is no such limit.
    pub fn named(name: &str, value: &str) -> Option<Result<Self>> {
        match name {
            "tc" => Some(Self::clock(value)),
            "movetime" => Some(Self::movetime(value)),
            "depth" => Some(Self::depth(value)),
            "nodes" => Some(Self::nodes(value)),
            _ => None,
        }
    }

    pub fn clock(text: &str) -> Result<Self> {
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        let (minutes, base) = base.split_once(':').unwrap_or(("0", base));
        match [minutes, base, increment].map(seconds) {
            [Some(minutes), Some(base), Some(increment)] if (minutes * 60 + base).as_millis() > 0 => {
                Ok(Self::Clock { base: minutes * 60 + base, increment })
            }
            _ => bail!(
                "bad time control '{}'; expected SECONDS[+INCREMENT] with a start above 0, such as 10+0.1",
                excerpt(text)
            ),
        }
    }

    pub fn movetime(text: &str) -> Result<Self> {
        count("movetime", text, LONGEST.as_millis() as u64).map(Duration::from_millis).map(Self::Movetime)
    }

    pub fn depth(text: &str) -> Result<Self> {
        count("depth", text, 1000).map(Self::Depth)
    }

    pub fn nodes(text: &str) -> Result<Self> {
        count("nodes", text, i64::MAX as u64).map(Self::Nodes)
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: &Duration| time.as_micros() as f64 / 1e6;
        match self {
            Self::Clock { base, increment } => write!(f, "tc {}+{}", seconds(base), seconds(increment)),
            Self::Movetime(time) => write!(f, "movetime {}", time.as_millis()),
            Self::Depth(plies) => write!(f, "depth {plies}"),
            Self::Nodes(nodes) => write!(f, "nodes {nodes}"),
            Self::Solve => f.write_str("solve"),
        }
    }
}

/// Reads a wait in seconds, which must be above 0.
pub fn timeout(text: &str) -> Result<Duration> {
    seconds(text).filter(|time| !time.is_zero()).context("expected seconds above 0 and up to 1000000")
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok().filter(|&time| time <= LONGEST)
}

fn count(name: &str, text: &str, most: u64) -> Result<u64> {
    let number = text.parse().ok().filter(|number| (1..=most).contains(number));
    number
        .with_context(|| format!("bad {name} '{}'; expected a whole number from 1 to {most}", excerpt(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_or_refused() {
        for (text, read) in [("10+0.1", "tc 10+0.1"), ("0.25", "tc 0.25+0"), ("1:30+1.14", "tc 90+1.14")] {
            assert_eq!(Limit::clock(text).unwrap().to_string(), read);
        }
        for text in ["", "0", "0+1", "-1", "1+-1", "inf", "nan", "1e30", "40/60", "1+2+3"] {
            assert!(Limit::clock(text).is_err(), "{text}");
        }
    }
}
