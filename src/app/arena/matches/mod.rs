//! Engine against engine: openings, the referee, the record and the statistics.

mod elo;
mod generator;
mod openings;
mod record;
mod referee;
mod runner;
mod schedule;
mod sprt;
mod summary;
mod tally;

pub(crate) use openings::Openings;
pub(crate) use record::{GameRecord, IfPresent};
pub(crate) use runner::{Entrant, Match, MatchPlan};
pub(crate) use sprt::{Model, Sprt};
pub(crate) use summary::Summary;
pub(crate) use tally::Tally;
