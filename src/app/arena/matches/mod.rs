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

pub(crate) use cross_table::CrossTable;
pub(crate) use openings::{OpeningSelection, Openings};
pub(crate) use pairings::Pairings;
pub(crate) use record::{GameRecord, IfPresent};
pub(crate) use referee::{HouseRules, OpeningRule};
pub(crate) use runner::{Entrant, Match, MatchPlan};
pub(crate) use sprt::{Model, Sprt};
pub(crate) use standings::Standings;
pub(crate) use summary::Summary;
pub(crate) use tally::Tally;
