//! Engine against engine: openings, the referee, the record and the statistics.

mod adjudicator;
mod cross_table;
mod draws;
mod elo;
mod generator;
mod openings;
mod pairings;
mod ratings;
mod record;
mod referee;
mod runner;
mod schedule;
mod sprt;
mod standings;
mod summary;
mod tally;
mod terms;

pub use cross_table::CrossTable;
pub use openings::{OpeningSelection, Openings};
pub use pairings::Pairings;
pub use record::{GameRecord, IfPresent};
pub use referee::{HouseRules, OpeningRule};
pub use runner::{Entrant, Match, MatchPlan};
pub use sprt::{Model, Sprt};
pub use standings::Standings;
pub use summary::Summary;
pub use tally::Tally;
