//! An answer as text, CSV or JSON.

use std::collections::BTreeMap;

use inarow_core::framework::{Chances, Score, ThreatKind, ThreatOutcome, Value, ValueRange};
use inarow_core::game::{Game, Move, Position, Rule, excerpt};
use inarow_core::notation::{Notation, NotationError, TableRow, first_word};
use inarow_core::solve::Solution;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::cli::output::{csv_cell, csv_line, inert};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Output {
    /// The input and its value; from `solve` with `pons` and `digits`, as Pascal Pons's solver prints them
    Text,
    /// Comma-separated values, under a row of names
    Csv,
    /// A JSON object a line
    Jsonl,
}

/// What is asked about each position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    Solve,
    WeakSolve,
    Analyse,
}

/// How lines are read and rows are written.
#[derive(Clone, Copy)]
pub struct Format {
    pub game: Game,
    pub notation: Notation,
    pub output: Output,
    pub goal: Goal,
    pub all_moves: bool,
}

/// What a solver or a search found.
#[derive(Default)]
pub struct Assessment {
    /// `None` if time ran out.
    pub solution: Option<Solution>,
    /// What the solver had proven by then.
    pub bounds: Option<ValueRange>,
    /// The best line, from a search.
    pub pv: Vec<Move>,
    /// What was asked of the threat solver, and its verdict.
    pub threats: Option<(ThreatKind, ThreatOutcome)>,
}

impl Assessment {
    /// The bounds as Pons's scores, which compare as numbers.
    fn pons_bounds(&self, position: &Position) -> Option<(i32, i32)> {
        let pons = |value| Score { value, exact: true }.pons(position.empty_count());
        pons(self.bounds?.lower).zip(pons(self.bounds?.upper))
    }
}

/// `docs/data.md` describes the fields.
#[derive(Default, Serialize)]
struct Row<'a> {
    line: u64,
    input: &'a str,
    best_as_input: Option<String>,
    lower: Option<i32>,
    upper: Option<i32>,
    id: Option<&'a RawValue>,
    to_move: Option<char>,
    #[serde(flatten)]
    worth: Worth,
    best: Option<String>,
    moves: Option<Vec<Worth>>,
    error: Option<&'a String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    fields: BTreeMap<String, &'a str>,
    /// Only `analyse` has the field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pv: Option<Option<Vec<String>>>,
}

/// The value of a position, or of one of its moves.
#[derive(Default, Serialize)]
struct Worth {
    #[serde(skip_serializing_if = "Option::is_none")]
    r#move: Option<String>,
    result: Option<&'static str>,
    mate: Option<i32>,
    plies: Option<u32>,
    pons: Option<i32>,
    cp: Option<i32>,
    exact: Option<bool>,
    /// Only `analyse` has the field.
    #[serde(skip_serializing_if = "Option::is_none")]
    wdl: Option<[u16; 3]>,
}

impl Format {
    /// Whether rows are in the format of Pons's solver, which names no best move.
    pub fn is_pons(&self) -> bool {
        self.output == Output::Text && self.notation.is_digits() && self.goal != Goal::Analyse
    }

    pub fn csv_header(&self) -> String {
        let (pv, chances) = if self.goal == Goal::Analyse { (",pv", ",win,draw,loss") } else { ("", "") };
        format!(
            "line,input,id,to_move,result,mate,plies,pons,cp,exact,best,moves,error{pv},best_as_input,lower,upper{chances}\n"
        )
    }

    /// The row with its line end.
    pub fn row(
        &self,
        source: &TableRow,
        id: Option<&RawValue>,
        position: &Result<Position, NotationError>,
        found: &Assessment,
    ) -> String {
        let row = match (self.output, position) {
            (Output::Text, _) if self.is_pons() => {
                let id = source.id.as_ref().map(|id| id.replace(char::is_whitespace, "_") + " ");
                let input = source.text().unwrap_or(&source.line.text);
                let row = match position {
                    Ok(position) => self.pons_text(position, found),
                    Err(error) => format!("{} error: {error}", excerpt(first_word(input).unwrap_or(input))),
                };
                id.unwrap_or_default() + &row
            }
            (Output::Text, _) => {
                let input = source.line.text.trim().replace(['\t', '\n'], " ");
                match position {
                    Ok(_) => format!("{input}\t{}", self.text(found)),
                    Err(error) => format!("{}\terror: {error}", excerpt(&input)),
                }
            }
            (Output::Csv, _) => csv_row(&self.fields(source, id, position, found)),
            (Output::Jsonl, _) => to_json(&self.fields(source, id, position, found)),
        };
        row + "\n"
    }

    /// A move as the input's notation spells it.
    fn spell(&self, played: Move) -> String {
        match self.notation {
            Notation::Pons => (played.cell().column() + 1).to_string(),
            Notation::Pos => played.cell().to_string(),
            _ => played.to_string(),
        }
    }

    fn pons_text(&self, position: &Position, found: &Assessment) -> String {
        const FULL_COLUMN: i32 = -1000;
        let first_digit = if self.notation == Notation::Pons { b'1' } else { b'0' };
        let digit = |played: &Move| char::from(first_digit + played.cell().column() as u8);
        let mut text: String = position.history().iter().map(digit).collect();
        text.extend(text.is_empty().then_some('-'));
        let Some(solution) = &found.solution else {
            let bounds =
                found.pons_bounds(position).map(|(lower, upper)| format!(" from {lower} to {upper}"));
            return format!("{text} unknown{}", bounds.unwrap_or_default());
        };
        let pons = |score: Score| match (score.pons(position.empty_count()), score.value) {
            (Some(pons), _) if self.goal == Goal::Solve => pons,
            (_, Value::Win(_)) => 1,
            (_, Value::Loss(_)) => -1,
            _ => 0,
        };
        if !self.all_moves {
            return format!("{text} {}", pons(solution.score));
        }
        (0..self.game.width()).fold(text, |text, column| {
            let scored = solution.moves.iter().find(|(first, _)| first.cell().column() == column);
            format!("{text} {}", scored.map_or(FULL_COLUMN, |&(_, score)| pons(score)))
        })
    }

    /// Fields split by tabs: the value, the best move, then each move with its value.
    fn text(&self, Assessment { solution, bounds, pv, threats }: &Assessment) -> String {
        let Some(solution) = solution else {
            return bounds.map_or("unknown".into(), |it| format!("unknown\t{it}"));
        };
        let value = |score: Score| match (result(score), self.goal) {
            (Some(result), Goal::WeakSolve) => result.into(),
            (Some(result), _) => format!("{result} {score}"),
            (None, _) => score.to_string(),
        };
        let best = solution.best.as_ref().map_or("(none)".into(), Move::to_string);
        let mut text = format!("{}\tbestmove {best}", value(solution.score));
        match threats {
            Some((kind, ThreatOutcome::RuledOut)) => return format!("no {kind}"),
            Some(_) => text = pv.iter().fold(text + "\tpv", |text, played| format!("{text} {played}")),
            None => {}
        }
        for &(first, score) in solution.moves.iter().filter(|_| self.all_moves) {
            text += &format!("\t{first}: {}", value(score));
        }
        let from_one = solution.best.filter(|_| self.notation == Notation::Pons);
        text.extend(from_one.map(|best| format!("\tbestmove in pons {}", self.spell(best))));
        text
    }

    fn fields<'a>(
        &self,
        source: &'a TableRow,
        id: Option<&'a RawValue>,
        position: &'a Result<Position, NotationError>,
        found: &Assessment,
    ) -> Row<'a> {
        let mut row = Row { line: source.line.number, input: &source.line.text, id, ..Row::default() };
        for (name, value) in &source.others {
            // Namesakes are numbered as pandas does it: `note`, `note.1`.
            let mut names = [name.clone()].into_iter().chain((1..).map(|number| format!("{name}.{number}")));
            let name = names.find(|name| !row.fields.contains_key(name)).expect("the numbers have no end");
            row.fields.insert(name, value);
        }
        let line = found.solution.as_ref().map(|_| found.pv.iter().map(Move::to_string).collect());
        row.pv = (self.goal == Goal::Analyse).then_some(line);
        row.error = position.as_ref().err().map(|error| &error.0);
        let Ok(position) = position else { return row };
        (row.to_move, row.worth.exact) = (Some(position.to_move().letter()), Some(false));
        (row.lower, row.upper) = found.pons_bounds(position).unzip();
        let Some(solution) = &found.solution else { return row };
        let of_move = |&(first, score): &(Move, Score)| self.worth(position, Some(first), score);
        row.worth = self.worth(position, None, solution.score);
        row.best = solution.best.as_ref().map(Move::to_string);
        row.best_as_input = solution.best.map(|best| self.spell(best));
        row.moves = self.all_moves.then(|| solution.moves.iter().map(of_move).collect());
        row
    }

    fn worth(&self, position: &Position, first: Option<Move>, score: Score) -> Worth {
        let (plies, cp) = match score.value {
            Value::Estimate(cp) => (None, Some(cp)),
            // A weak solution says nothing of the distance.
            Value::Win(_) | Value::Loss(_) if self.goal == Goal::WeakSolve && !score.exact => (None, None),
            Value::Win(plies) | Value::Loss(plies) => (Some(plies), None),
            Value::Draw if position.outcome().is_some() => (Some(0), Some(0)),
            // A drawn game fills the board, unless Black runs out of moves first.
            Value::Draw if self.game.rule() == Rule::Renju => (None, Some(0)),
            Value::Draw => (Some(position.empty_count() as u32), Some(0)),
        };
        let Chances { win, draw, loss } = Chances::of(score.value, position);
        Worth {
            r#move: first.as_ref().map(Move::to_string),
            result: result(score),
            mate: plies.and(score.mate()),
            plies,
            pons: score.pons(position.empty_count()).filter(|_| self.game.has_gravity()),
            cp,
            exact: Some(score.exact),
            wdl: (self.goal == Goal::Analyse).then_some([win, draw, loss]),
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

fn csv_row(row: &Row) -> String {
    let id = row.id.map(|id| match serde_json::from_str::<String>(id.get()) {
        Ok(text) => inert(&text).into_owned(),
        Err(_) => id.get().to_string(),
    });
    let Worth { result, mate, plies, pons, cp, exact, .. } = &row.worth;
    let mut cells =
        vec![row.line.to_string().into(), inert(row.input), csv_cell(&id), csv_cell(&row.to_move)];
    cells.extend([csv_cell(result), csv_cell(mate), csv_cell(plies), csv_cell(pons), csv_cell(cp)]);
    cells.extend([csv_cell(exact), csv_cell(&row.best), csv_cell(&row.moves.as_ref().map(to_json))]);
    cells.push(csv_cell(&row.error));
    cells.extend(row.pv.as_ref().map(|pv| csv_cell(&pv.as_ref().map(|moves| moves.join(" ")))));
    cells.extend([csv_cell(&row.best_as_input), csv_cell(&row.lower), csv_cell(&row.upper)]);
    cells.extend(
        (0..3).filter(|_| row.pv.is_some()).map(|index| csv_cell(&row.worth.wdl.map(|wdl| wdl[index]))),
    );
    csv_line(cells)
}
