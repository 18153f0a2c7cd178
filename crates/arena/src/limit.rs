//! The limit of an engine, as flags, suites and records spell it: `tc 10+0.1`, `depth 8`.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use inarow_core::framework::{Clock, Limits};
use inarow_core::game::excerpt;

/// Longer than any game, and short enough that sums of times cannot overflow.
const LONGEST: Duration = Duration::from_secs(1_000_000);

/// Reads the value of the limit called `name`; `None` if there is no such limit.
pub(crate) fn named(name: &str, value: &str) -> Option<Result<Limits>> {
    let count = |most: u64| {
        let number = value.parse().ok().filter(|number| (1..=most).contains(number));
        number.with_context(|| format!("bad {name} '{}'; expected a number from 1 to {most}", excerpt(value)))
    };
    Some(match name {
        "tc" => time_control(value),
        "movetime" => count(LONGEST.as_millis() as u64).map(Duration::from_millis).map(Limits::movetime),
        "depth" => count(1000).map(|plies| Limits::depth(plies as u32)),
        "nodes" => count(i64::MAX as u64).map(Limits::nodes),
        _ => return None,
    })
}

pub(crate) fn spell(limits: &Limits) -> String {
    let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
    match *limits {
        Limits { infinite: true, .. } => "infinite".into(),
        Limits { clock: Some(clock), .. } => {
            format!("tc {}+{}", seconds(clock.remaining), seconds(clock.increment))
        }
        Limits { movetime: Some(time), .. } => format!("movetime {}", time.as_millis()),
        Limits { depth: Some(plies), .. } => format!("depth {plies}"),
        Limits { nodes: Some(nodes), .. } => format!("nodes {nodes}"),
        Limits { mate: Some(moves), .. } => format!("mate {moves}"),
        Limits { threats: Some(kind), .. } => kind.to_string(),
        _ => "solve".into(),
    }
}

/// Reads `[MINUTES:]SECONDS[+INCREMENT]`.
pub fn time_control(text: &str) -> Result<Limits> {
    let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
    let (minutes, base) = base.split_once(':').unwrap_or(("0", base));
    match [minutes, base, increment].map(seconds) {
        [Some(minutes), Some(base), Some(increment)] if (minutes * 60 + base).as_millis() > 0 => {
            Ok(Limits::default().with_clock(Clock::new(minutes * 60 + base, increment)))
        }
        _ => bail!("bad time control '{}'; expected SECONDS[+INCREMENT], such as 10+0.1", excerpt(text)),
    }
}

/// Reads a wait in seconds, which must be above 0.
pub fn timeout(text: &str) -> Result<Duration> {
    seconds(text).filter(|time| !time.is_zero()).context("expected seconds above 0 and up to 1000000")
}

/// How long a move may take before it counts as an overrun of `movetime`. Pipes and the scheduler cost a little.
pub(crate) fn with_slack(movetime: Duration) -> Duration {
    movetime + (movetime / 10).max(Duration::from_millis(10))
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok().filter(|&time| time <= LONGEST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_are_read_or_refused() {
        for (text, read) in [("10+0.1", "tc 10+0.1"), ("0.25", "tc 0.25+0"), ("1:30+1.14", "tc 90+1.14")] {
            assert_eq!(spell(&time_control(text).unwrap()), read);
        }
        for text in ["", "0", "0+1", "-1", "1+-1", "inf", "nan", "1e30", "40/60", "1+2+3"] {
            assert!(time_control(text).is_err(), "{text}");
        }
    }
}
