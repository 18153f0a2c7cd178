//! The flags that limit each search of `analyse` and `review`.

use std::time::Duration;

use inarow_core::common::Limits;

#[derive(clap::Args)]
pub(super) struct LimitArgs {
    /// Search this many plies deep
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    depth: Option<u32>,
    /// Search this many nodes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search for this many milliseconds
    #[arg(long, value_name = "MS")]
    movetime: Option<u32>,
}

impl LimitArgs {
    pub fn to_limits(&self) -> Limits {
        let movetime = self.movetime.map(|time| Duration::from_millis(time.into()));
        Limits { depth: self.depth, nodes: self.nodes, movetime, ..Limits::default() }
    }
}
