//! An answer as text, CSV or JSON.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;
use serde_json::value::RawValue;

use crate::cli::output::{csv_cell, csv_line, inert};
use inarow_core::common::{Score, ThreatKind, ThreatOutcome, Value};
use inarow_core::game::{Game, Move, Position, Rule, excerpt};
use inarow_core::notation::{Notation, TableRow, first_word};
use inarow_core::solve::Solution;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Output {
    /// The input and its value; from `solve` with `pons` and `digits`, as Pascal Pons's solver prints them
    Text,
    /// Comma-separated values, under a row of names
    Csv,
    /// A JSON object a line
    Jsonl,
}

/// What is asked about each position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Solve,
    WeakSolve,
    Analyse,
}

/// How lines are read and rows are written.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub(super) game: Game,
    pub(super) notation: Notation,
    pub(super) output: Output,
    pub(super) goal: Goal,
    pub(super) all_moves: bool,
}

/// What a solver or a search found.
pub(crate) struct Assessment {
    pub solution: Solution,
    /// The best line, from a search.
    pub pv: Vec<Move>,
    /// What was asked of the threat solver, and its verdict.
    pub threats: Option<(ThreatKind, ThreatOutcome)>,
}

impl From<Solution> for Assessment {
    fn from(solution: Solution) -> Self {
        Self { solution, pv: Vec::new(), threats: None }
    }
}

/// What became of a line.
#[derive(Clone, Copy)]
pub(super) enum LineResult<'a> {
    /// With no solution if time ran out.
    Position(&'a Position, Option<&'a Assessment>),
    Refused(&'a str),
}

const FIELDS: &str = "line,input,id,to_move,result,mate,plies,pons,cp,exact,best,moves,error";

#[derive(Serialize)]
struct Row<'a> {
    line: u64,
    input: &'a str,
    id: Option<&'a RawValue>,
    to_move: Option<char>,
    #[serde(flatten)]
    worth: Worth,
    best: Option<String>,
    moves: Option<Vec<MoveRow>>,
    error: Option<&'a str>,
    /// The other columns of a table.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    fields: BTreeMap<&'a str, &'a str>,
    /// Only `analyse` has the field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pv: Option<Option<Vec<String>>>,
}

#[derive(Serialize)]
struct MoveRow {
    r#move: String,
    #[serde(flatten)]
    worth: Worth,
}

#[derive(Default, Serialize)]
struct Worth {
    result: Option<&'static str>,
    mate: Option<i32>,
    plies: Option<u32>,
    pons: Option<i32>,
    cp: Option<i32>,
    exact: Option<bool>,
}

impl Format {
    /// LineResult the best of equal moves costs time, which is saved when it is not shown.
    pub fn shows_best_move(&self) -> bool {
        !self.is_pons()
    }

    fn is_pons(&self) -> bool {
        self.output == Output::Text && self.notation.is_digits() && self.goal != Goal::Analyse
    }

    pub fn header(&self) -> Vec<u8> {
        let last = if self.goal == Goal::Analyse { ",pv\n" } else { "\n" };
        if self.output == Output::Csv { [FIELDS, last].concat().into() } else { Vec::new() }
    }

    /// The row with its line end.
    pub(super) fn row(&self, source: &TableRow, id: Option<&RawValue>, finding: LineResult) -> Vec<u8> {
        let mut row = match self.output {
            Output::Text if self.is_pons() => {
                let id = source
                    .id
                    .as_ref()
                    .map(|id| id.replace(char::is_whitespace, "_") + " ")
                    .unwrap_or_default();
                (id + &self.pons_text(source.text().unwrap_or(&source.line.text), finding)).into_bytes()
            }
            Output::Text => self.text(&source.line.text, finding).into_bytes(),
            Output::Csv => csv_row(&self.fields(source, id, finding)).into_bytes(),
            Output::Jsonl => to_json(&self.fields(source, id, finding)).into_bytes(),
        };
        row.push(b'\n');
        row
    }

    fn pons_text(&self, input: &str, finding: LineResult) -> String {
        const FULL_COLUMN: i32 = -1000;
        let (position, solution) = match finding {
            LineResult::Position(position, found) => (position, found.map(|found| &found.solution)),
            LineResult::Refused(error) => {
                return format!("{} error: {error}", excerpt(first_word(input).unwrap_or(input)));
            }
        };
        let first_digit = if self.notation == Notation::Pons { b'1' } else { b'0' };
        let mut text = String::with_capacity(position.history().len() + 8);
        text.extend(
            position.history().iter().map(|played| char::from(first_digit + played.cell().column() as u8)),
        );
        if text.is_empty() {
            text.push('-');
        }
        let Some(solution) = solution else { return text + " unknown" };
        let pons = |score: Score| match (score.pons(position.empty_count()), score.value) {
            (Some(pons), _) if self.goal == Goal::Solve => pons,
            (_, Value::Win(_)) => 1,
            (_, Value::Loss(_)) => -1,
            _ => 0,
        };
        let mut add = |number: i32| write!(text, " {number}").expect("a string accepts any text");
        if self.all_moves {
            for column in 0..self.game.width() {
                let scored = solution.moves.iter().find(|(first, _)| first.cell().column() == column);
                add(scored.map_or(FULL_COLUMN, |&(_, score)| pons(score)));
            }
        } else {
            add(pons(solution.score));
        }
        text
    }

    /// Fields split by tabs: the input, the value, the best move, then each move with its value.
    fn text(&self, input: &str, finding: LineResult) -> String {
        let input = input.trim().replace(char::is_control, " ");
        let solution = match finding {
            LineResult::Position(
                _,
                Some(Assessment { threats: Some((kind, ThreatOutcome::RuledOut)), .. }),
            ) => {
                return format!("{input}\tno {kind}");
            }
            LineResult::Position(_, Some(found)) => &found.solution,
            LineResult::Position(_, None) => return format!("{input}\tunknown"),
            LineResult::Refused(error) => return format!("{}\terror: {error}", excerpt(&input)),
        };
        let value = |score: Score| match (result(score), self.goal) {
            (Some(result), Goal::WeakSolve) => result.into(),
            (Some(result), _) => format!("{result} {score}"),
            (None, _) => score.to_string(),
        };
        let best = solution.best.as_ref().map_or("(none)".into(), Move::to_string);
        let mut text = format!("{input}\t{}\tbestmove {best}", value(solution.score));
        if let LineResult::Position(_, Some(Assessment { threats: Some(_), pv, .. })) = finding {
            text += "\tpv";
            text.extend(pv.iter().map(|played| format!(" {played}")));
        }
        for &(first, score) in solution.moves.iter().filter(|_| self.all_moves) {
            write!(text, "\t{first}: {}", value(score)).expect("a string accepts any text");
        }
        text
    }

    fn fields<'a>(&self, source: &'a TableRow, id: Option<&'a RawValue>, finding: LineResult<'a>) -> Row<'a> {
        let (line, input, worth) = (source.line.number, source.line.text.as_str(), Worth::default());
        let fields = source.others.iter().map(|(name, value)| (&name[..], &value[..])).collect();
        let pv = (self.goal == Goal::Analyse).then_some(None);
        let mut row =
            Row { line, input, id, to_move: None, worth, best: None, moves: None, error: None, fields, pv };
        match finding {
            LineResult::Refused(error) => row.error = Some(error),
            LineResult::Position(position, solution) => {
                row.to_move = Some(position.to_move().letter());
                row.worth.exact = Some(false);
                if let Some(Assessment { solution: Solution { score, best, moves }, pv, .. }) = solution {
                    row.pv = row.pv.and(Some(Some(pv.iter().map(Move::to_string).collect())));
                    let move_row = |&(first, score): &(Move, Score)| MoveRow {
                        r#move: first.to_string(),
                        worth: self.worth(position, score),
                    };
                    row.worth = self.worth(position, *score);
                    row.best = best.as_ref().map(Move::to_string);
                    row.moves = self.all_moves.then(|| moves.iter().map(move_row).collect());
                }
            }
        }
        row
    }

    fn worth(&self, position: &Position, score: Score) -> Worth {
        let (plies, cp) = match score.value {
            Value::Estimate(cp) => (None, Some(cp)),
            // A weak solution says nothing of the distance.
            Value::Win(_) | Value::Loss(_) if self.goal == Goal::WeakSolve && !score.exact => (None, None),
            Value::Win(plies) | Value::Loss(plies) => (Some(plies), None),
            Value::Draw if position.outcome().is_some() => (Some(0), Some(0)),
            // A drawn game fills the board, unless Black runs out of moves first.
            Value::Draw => {
                ((self.game.rule() != Rule::Renju).then_some(position.empty_count() as u32), Some(0))
            }
        };
        Worth {
            result: result(score),
            mate: plies.and(score.mate()),
            plies,
            pons: score.pons(position.empty_count()).filter(|_| self.game.has_gravity()),
            cp,
            exact: Some(score.exact),
        }
    }
}

fn result(score: Score) -> Option<&'static str> {
    match score.value {
        Value::Win(_) => Some("win"),
        Value::Loss(_) => Some("loss"),
        Value::Draw => Some("draw"),
        Value::Estimate(_) => None,
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a row has only text for keys")
}

fn csv_row(Row { line, input, id, to_move, worth, best, moves, error, pv, .. }: &Row) -> String {
    let id = id.map_or("".into(), |id| match serde_json::from_str::<String>(id.get()) {
        Ok(text) => inert(&text).into_owned(),
        Err(_) => id.get().to_string(),
    });
    let Worth { result, mate, plies, pons, cp, exact } = worth;
    let cells = [
        line.to_string().into(),
        inert(input),
        id.into(),
        csv_cell(to_move),
        csv_cell(result),
        csv_cell(mate),
        csv_cell(plies),
        csv_cell(pons),
        csv_cell(cp),
        csv_cell(exact),
        csv_cell(best),
        csv_cell(&moves.as_ref().map(to_json)),
        csv_cell(error),
    ];
    csv_line(
        cells.into_iter().chain(pv.as_ref().map(|pv| csv_cell(&pv.as_ref().map(|moves| moves.join(" "))))),
    )
}
