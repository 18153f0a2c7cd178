//! An answer as text, CSV or JSON.

use std::borrow::Cow;
use std::fmt::Write;

use serde::Serialize;

use crate::common::{Score, Value};
use crate::game::{Game, Move, Position, Rule, excerpt};
use crate::notation::{Notation, TextLine, first_word};
use crate::solve::Solution;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Output {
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

/// What became of a line.
#[derive(Clone, Copy)]
pub(super) enum LineResult<'a> {
    /// With no solution if time ran out.
    Position(&'a Position, Option<&'a Solution>),
    Refused(&'a str),
}

const FIELDS: &str = "line,input,id,to_move,result,mate,plies,pons,cp,exact,best,moves,error\n";

#[derive(Serialize)]
struct Row<'a> {
    line: u64,
    input: &'a str,
    id: &'a serde_json::Value,
    to_move: Option<char>,
    #[serde(flatten)]
    worth: Worth,
    best: Option<String>,
    moves: Option<Vec<MoveRow>>,
    error: Option<&'a str>,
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
        if self.output == Output::Csv { FIELDS.into() } else { Vec::new() }
    }

    /// The row with its line end.
    pub(super) fn row(&self, line: &TextLine, id: &serde_json::Value, finding: LineResult) -> Vec<u8> {
        let mut row = match self.output {
            Output::Text if self.is_pons() => self.pons_text(&line.text, finding).into_bytes(),
            Output::Text => self.text(&line.text, finding).into_bytes(),
            Output::Csv => csv_row(&self.fields(line, id, finding)).into_bytes(),
            Output::Jsonl => to_json(&self.fields(line, id, finding)).into_bytes(),
        };
        row.push(b'\n');
        row
    }

    fn pons_text(&self, input: &str, finding: LineResult) -> String {
        const FULL_COLUMN: i32 = -1000;
        let (position, solution) = match finding {
            LineResult::Position(position, solution) => (position, solution),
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
            LineResult::Position(_, Some(solution)) => solution,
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
        for &(first, score) in solution.moves.iter().filter(|_| self.all_moves) {
            write!(text, "\t{first}: {}", value(score)).expect("a string accepts any text");
        }
        text
    }

    fn fields<'a>(&self, line: &'a TextLine, id: &'a serde_json::Value, finding: LineResult<'a>) -> Row<'a> {
        let (line, input, worth) = (line.number, line.text.as_str(), Worth::default());
        let mut row = Row { line, input, id, to_move: None, worth, best: None, moves: None, error: None };
        match finding {
            LineResult::Refused(error) => row.error = Some(error),
            LineResult::Position(position, solution) => {
                row.to_move = Some(position.to_move().letter());
                row.worth.exact = Some(false);
                if let Some(Solution { score, best, moves }) = solution {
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

fn csv_row(Row { line, input, id, to_move, worth, best, moves, error }: &Row) -> String {
    fn cell(value: &Option<impl ToString>) -> Cow<'static, str> {
        value.as_ref().map_or("".into(), |value| value.to_string().into())
    }
    let id = match id {
        serde_json::Value::Null => "".into(),
        serde_json::Value::String(text) => inert(text),
        other => other.to_string().into(),
    };
    let Worth { result, mate, plies, pons, cp, exact } = worth;
    let cells = [
        line.to_string().into(),
        inert(input),
        id,
        cell(to_move),
        cell(result),
        cell(mate),
        cell(plies),
        cell(pons),
        cell(cp),
        cell(exact),
        cell(best),
        cell(&moves.as_ref().map(to_json)),
        cell(error),
    ];
    cells.map(quoted).join(",")
}

/// A spreadsheet would run text that begins like a formula; a quote in front keeps it text.
fn inert(text: &str) -> Cow<'_, str> {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text.trim() != "-";
    if is_formula { format!("'{text}").into() } else { text.into() }
}

/// Quotes as RFC 4180 does, and also where a spreadsheet that splits at semicolons or tabs would.
fn quoted(cell: Cow<str>) -> Cow<str> {
    if cell.contains([',', '"', '\n', '\r', ';', '\t']) {
        format!("\"{}\"", cell.replace('"', "\"\"")).into()
    } else {
        cell
    }
}
