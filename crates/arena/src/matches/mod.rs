//! Engine against engine: openings, the referee, the record and the statistics.

mod adjudicator;
mod elo;
mod generator;
mod openings;
mod ratings;
mod record;
mod referee;
mod report;
mod runner;
mod schedule;
mod sprt;
mod standings;
mod tally;
mod terms;

pub(crate) use openings::check_opening;
pub use record::GameRecord;
pub use report::Report;
pub use runner::Match;
pub use standings::Standings;
pub use terms::MatchPlan;
