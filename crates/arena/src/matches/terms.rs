//! What a match is to be, and what all its games share.

use anyhow::{Result, ensure};
use clap::value_parser;
use inarow_core::game::{Game, OpeningRule};
use inarow_core::notation::{MatchGame, RECORD_VERSION, Reason};

use super::openings::{OpeningPlan, Openings, check_opening};
use super::record::{EngineRecord, GameRecord, RecordPlan, Swap2Record, TournamentRecord};
use super::referee::HouseRules;
use super::sprt::Sprt;
use crate::driver::EngineProcess;
use crate::limit;

/// A match as the user asked for it.
#[derive(clap::Args)]
#[command(next_help_heading = "Games")]
pub struct MatchPlan {
    /// The game, such as 'connect4 9x6 k 5' or renju
    #[arg(long, value_name = "SPEC", default_value = "connect4")]
    pub(super) game: Game,
    /// Pair the first engine with each of the others [default: a round robin]
    #[arg(long)]
    gauntlet: bool,
    /// How many games for each pairing; each opening is played twice [default: 100, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub(super) games: Option<u64>,
    /// How many games at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    pub(super) concurrency: u16,
    #[command(flatten)]
    pub(super) openings: OpeningPlan,
    #[command(flatten)]
    pub(super) rules: HouseRules,
    #[command(flatten)]
    pub test: Sprt,
    #[command(flatten)]
    pub record: RecordPlan,
}

/// What all games of a match share. It goes into each record, and a resumed record must agree with it.
pub(super) struct Terms<'a> {
    pub plan: &'a MatchPlan,
    pub id: String,
    engines: Vec<EngineRecord>,
    /// The engines of each, by their places in the call.
    pub pairings: Vec<[usize; 2]>,
    openings: String,
}

impl<'a> Terms<'a> {
    pub fn new(plan: &'a MatchPlan, engines: &[EngineProcess], openings: &Openings) -> Result<Self> {
        let firsts = 0..if plan.gauntlet { 1 } else { engines.len() };
        let pairings = firsts.flat_map(|first| (first + 1..engines.len()).map(move |second| [first, second]));
        let (id, openings) = (format!("{:016x}", rand::random::<u64>()), openings.description.clone());
        Ok(Self { plan, id, engines: describe(engines)?, pairings: pairings.collect(), openings })
    }

    /// A resumed match must be the same experiment.
    pub fn check(&self, record: &GameRecord) -> Result<()> {
        ensure!(record.match_id == self.id, "cannot resume a record that holds several matches");
        for (recorded, asked) in record.terms().into_iter().zip(self.blank(record.number).0.terms()) {
            ensure!(recorded == asked, "cannot resume: the record has {recorded}, but this call has {asked}");
        }
        check_opening(self.plan.rules.opening_rule, &record.dealt_opening()?)
    }

    /// The record of a game that is yet to be played, and the places of the engines that begin it as X and as O.
    pub fn blank(&self, number: u64) -> (GameRecord, [usize; 2]) {
        let pairing = self.pairings[((number - 1) / 2 % self.pairings.len() as u64) as usize];
        let seating = if number % 2 == 1 { pairing } else { [pairing[1], pairing[0]] };
        let MatchPlan { game, gauntlet, rules, .. } = *self.plan;
        let engines: Vec<String> = self.engines.iter().map(|engine| engine.name.clone()).collect();
        let (game, [x, o]) = (game.to_string(), seating.map(|place| engines[place].clone()));
        let (result, start, moves, opening_plies) = Default::default();
        let (opening, is_swap2) =
            (rules.opening_rule.map(|rule| rule.to_string()), rules.opening_rule == Some(OpeningRule::Swap2));
        let record = GameRecord {
            version: RECORD_VERSION,
            match_id: self.id.clone(),
            number,
            swap2: is_swap2.then(|| Swap2Record { opener: x.clone(), choices: Vec::new() }),
            opening_steps: rules.opening_rule.filter(|_| !is_swap2).map(|_| Vec::new()),
            played: MatchGame {
                game,
                x,
                o,
                result,
                reason: Reason::Line,
                start,
                moves,
                opening_plies,
                opening,
            },
            detail: None,
            times_ms: Vec::new(),
            scores: Vec::new(),
            engines: pairing.map(|place| self.engines[place].clone()),
            openings: self.openings.clone(),
            max_plies: rules.max_plies,
            adjudicate: rules.adjudicate.then_some(rules.adjudicate_nodes),
            tournament: (engines.len() > 2).then_some(TournamentRecord { engines, gauntlet }),
        };
        (record, seating)
    }
}

/// A name that engines share gets the place of each in the call.
fn describe(engines: &[EngineProcess]) -> Result<Vec<EngineRecord>> {
    let mut records: Vec<EngineRecord> = Vec::new();
    for (EngineProcess { spec, protocol, .. }, place) in engines.iter().zip(1..) {
        let mut name = spec.name.clone().unwrap_or_default();
        if engines.iter().filter(|other| other.spec.name == spec.name).count() > 1 {
            name += &format!(" #{place}");
        }
        ensure!(records.iter().all(|it| it.name != name), "two engines are called '{name}'; rename one");
        let (options, limit) = (spec.options.iter().cloned().collect(), limit::spell(&spec.limits));
        let (command, protocol) = (spec.command.clone(), protocol.to_string());
        records.push(EngineRecord { name, command, protocol, options, limit });
    }
    Ok(records)
}
