//! The flags that limit each search.

use std::num::ParseIntError;
use std::time::Duration;

use inarow_core::framework::Limits;

#[derive(clap::Args)]
pub(super) struct LimitArgs {
    /// Search this many plies deep
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    depth: Option<u32>,
    /// Search this many nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search for this many milliseconds
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    movetime: Option<Duration>,
}

impl LimitArgs {
    pub fn to_limits(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.depth, limits.nodes, limits.movetime) = (self.depth, self.nodes, self.movetime);
        limits
    }

    /// The limits, or `usual` if none was given.
    pub fn or(&self, usual: Limits) -> Limits {
        Some(self.to_limits()).filter(|limits| *limits != Limits::default()).unwrap_or(usual)
    }
}

pub(super) fn milliseconds(text: &str) -> Result<Duration, ParseIntError> {
    Ok(Duration::from_millis(text.parse::<u32>()?.into()))
}
