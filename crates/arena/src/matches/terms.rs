//! What all games of a match share: it goes into each record, and a resumed record must agree with it.

use anyhow::{Result, ensure};

use super::pairings::Pairings;
use super::record::{
    ChoiceRecord, EngineRecord, GameRecord, Swap2Action, Swap2Record, TournamentRecord, first_engine_side,
};
use super::referee::{Course, Decision, HouseRules};
use crate::driver::Swap2Answer;
use inarow_core::game::{Game, Move, Player, Position};

pub(super) struct Terms {
    pub id: String,
    pub game: Game,
    pub engines: Vec<EngineRecord>,
    pub pairings: Pairings,
    pub openings: String,
    pub rules: HouseRules,
}

impl Terms {
    pub fn tournament(&self) -> Option<TournamentRecord> {
        (self.engines.len() > 2).then(|| TournamentRecord {
            engines: self.engines.iter().map(|engine| engine.name.clone()).collect(),
            gauntlet: self.pairings.is_gauntlet,
        })
    }

    /// The engines that begin a game as X and as O.
    pub fn seating(&self, number: u64) -> [usize; 2] {
        let [first, second] = self.pairings.of(number);
        if first_engine_side(number) == Player::X { [first, second] } else { [second, first] }
    }

    fn engines_of(&self, number: u64) -> [EngineRecord; 2] {
        self.pairings.of(number).map(|index| self.engines[index].clone())
    }

    pub fn record(&self, number: u64, opening: &Position, course: Course, decision: Decision) -> GameRecord {
        let names = self.seating(number).map(|index| &self.engines[index].name);
        let [x, o] = [course.is_swapped, !course.is_swapped].map(|seat| names[usize::from(seat)].clone());
        let history = course.position.history();
        let mut record = GameRecord {
            version: 0,
            match_id: self.id.clone(),
            number,
            game: self.game.to_string(),
            x,
            o,
            result: decision.outcome.into(),
            reason: decision.reason,
            detail: decision.detail,
            start: opening.start().fen(),
            moves: words(history),
            opening_plies: history.len() - course.answers.len(),
            times_ms: course.answers.iter().map(|answer| answer.time.as_millis() as u64).collect(),
            scores: course.answers.iter().map(|answer| answer.score.map(|claim| claim.to_string())).collect(),
            engines: self.engines_of(number),
            openings: self.openings.clone(),
            max_plies: self.rules.max_plies,
            adjudicate: self.rules.adjudicate,
            swap2: self.rules.opening_rule.map(|_| swap2_record(names, opening, &course.choices)),
            tournament: self.tournament(),
        };
        record.version = record.oldest_version();
        record
    }

    /// A resumed match must be the same experiment.
    pub fn check(&self, record: &GameRecord) -> Result<()> {
        ensure!(record.match_id == self.id, "cannot resume a record that holds several matches");
        let engines = |pair: &[EngineRecord; 2]| {
            pair.each_ref()
                .map(|engine| format!("{} run as '{}'", engine.describe(), engine.command))
                .join(" against ")
        };
        let format = |tournament: &Option<TournamentRecord>| match tournament {
            Some(tournament) => format!("{} of {}", tournament.format(), tournament.engines.join(", ")),
            None => "match of two".into(),
        };
        let HouseRules { max_plies, adjudicate, opening_rule, .. } = self.rules;
        let rule = |is_swap2: bool| if is_swap2 { "swap2" } else { "none" }.to_string();
        for (term, recorded, asked) in [
            ("game", record.game.clone(), self.game.to_string()),
            ("format", format(&record.tournament), format(&self.tournament())),
            ("engines", engines(&record.engines), engines(&self.engines_of(record.number))),
            ("opening rule", rule(record.swap2.is_some()), rule(opening_rule.is_some())),
            ("openings", record.openings.clone(), self.openings.clone()),
            ("--max-plies", or_none(record.max_plies), or_none(max_plies)),
            ("--adjudicate-nodes", or_none(record.adjudicate), or_none(adjudicate)),
        ] {
            ensure!(
                recorded == asked,
                "cannot resume: the record has the {term} {recorded}, but this call has {asked}"
            );
        }
        Ok(())
    }
}

fn or_none(value: Option<impl ToString>) -> String {
    value.map_or("none".into(), |value| value.to_string())
}

fn words(moves: &[Move]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}

/// `names` are the opener's and the other's.
fn swap2_record(names: [&String; 2], opening: &Position, answers: &[Swap2Answer]) -> Swap2Record {
    // An opening that was dealt stands for the offer, so the other engine speaks first.
    let speakers = names.into_iter().cycle().skip(usize::from(opening.stone_count() > 0));
    let choice = |(answer, name): (&Swap2Answer, &String)| ChoiceRecord {
        by: name.clone(),
        action: match answer.stones.len() {
            0 => Swap2Action::TakeX,
            1 => Swap2Action::TakeO,
            2 => Swap2Action::Add,
            _ => Swap2Action::Offer,
        },
        moves: words(&answer.stones),
        time_ms: answer.time.as_millis() as u64,
    };
    Swap2Record { opener: names[0].clone(), choices: answers.iter().zip(speakers).map(choice).collect() }
}
