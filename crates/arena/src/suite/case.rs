//! One line of a suite.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};
use inarow_core::framework::{Limits, Score, ThreatKind, Value};
use inarow_core::game::{Game, Move, Position, excerpt};
use inarow_core::notation::{list_words, read_setup};
use inarow_core::positions::Verdict;

use crate::limit;

const FIELDS: [&str; 18] = [
    "moves", "fen", "pons", "pos", "startpos", "bm", "am", "score", "result", "depth", "nodes", "movetime",
    "solve", "mate", "vcf", "vct", "grade", "id",
];

/// A position and what an engine should say about it.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub position: Position,
    /// `bm`: if there are any, one of them must be played.
    pub best: Vec<Move>,
    /// `am`: none of them may be played.
    pub avoid: Vec<Move>,
    pub score: Option<Score>,
    pub result: Option<Verdict>,
    pub limits: Option<Limits>,
    /// How hard it is, from 1.
    pub grade: Option<u32>,
    /// Whether the position is in Pons's digits, so that people read the case's columns from 1.
    is_pons: bool,
    /// Whether it has `pons` beside a list of columns that count from 0.
    pub mixes_counts: bool,
}

/// The text between two semicolons.
pub(super) struct Field<'a> {
    /// The first word, in lower case.
    pub name: String,
    pub value: &'a str,
    /// Where the name and value stand in the line.
    pub span: Range<usize>,
}

/// The fields before the comment, if any; the first is the game.
pub(super) fn fields(line: &str) -> Vec<Field<'_>> {
    let mut fields = Vec::new();
    let mut offset = 0;
    for part in line.split(';') {
        let is_id = part.split_whitespace().next().is_some_and(|name| name.eq_ignore_ascii_case("id"));
        // An id may hold `C#` or `#3`.
        let opens_comment = |&index: &usize| !is_id || stands_alone(part, index);
        let comment = part.match_indices('#').map(|(index, _)| index).find(opens_comment);
        let code = &part[..comment.unwrap_or(part.len())];
        // Spreadsheets quote fields, or whole lines.
        let rest = code.trim_start().trim_start_matches('"').trim_start();
        let is_quoted = line.trim_start().starts_with('"') || code.trim_start().starts_with('"');
        let is_closed = is_quoted && rest.matches('"').count() % 2 == 1;
        let text = rest.trim_end().strip_suffix('"').filter(|_| is_closed).unwrap_or(rest).trim_end();
        if !text.is_empty() {
            let start = offset + code.len() - rest.len();
            let (name, value) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            fields.push(Field {
                name: name.to_ascii_lowercase(),
                value: value.trim(),
                span: start..start + text.len(),
            });
        }
        if comment.is_some() {
            break;
        }
        offset += part.len() + 1;
    }
    fields
}

/// Whether the letter at `index` is a word by itself.
fn stands_alone(text: &str, index: usize) -> bool {
    text[..index].ends_with(char::is_whitespace)
        && text[index + 1..].chars().next().is_none_or(char::is_whitespace)
}

impl Case {
    pub fn parse(line: &str) -> Result<Self> {
        let fields = fields(line);
        let (game, fields) = fields.split_first().context("the line names no game")?;
        let game: Game = line[game.span.clone()].parse()?;
        let mut values = BTreeMap::new();
        for Field { name, value, .. } in fields {
            let name = name.as_str();
            ensure!(
                FIELDS.contains(&name),
                "unknown field '{}'; expected {}",
                excerpt(name),
                FIELDS.join(", ")
            );
            ensure!(values.insert(name, *value).is_none(), "the field '{name}' is given twice");
        }
        if let Some(id) = fields.last().filter(|last| last.name == "id") {
            let mut later = line[id.span.end..].split(';').filter_map(|part| part.split_whitespace().next());
            let dropped = later.find(|word| FIELDS.iter().any(|name| name.eq_ignore_ascii_case(word)));
            ensure!(
                dropped.is_none(),
                "the '#' after the id would make a comment of fields; remove it or them"
            );
        }

        let position = read_start(game, &values)?;
        ensure!(position.outcome().is_none(), "the game is already over");
        let [best, avoid] = ["bm", "am"].map(|name| match values.get(name) {
            Some(list) => read_moves(&position, list).with_context(|| format!("in '{name}'")),
            None => Ok(Vec::new()),
        });
        let (best, avoid) = (best?, avoid?);
        if let Some(both) = best.iter().find(|played| avoid.contains(played)) {
            bail!("the move {both} is in both 'bm' and 'am'");
        }
        let score = values.get("score").map(|text| text.parse().map_err(anyhow::Error::msg)).transpose()?;
        let result = values.get("result").map(|text| text.parse().map_err(anyhow::Error::msg)).transpose()?;
        ensure!(score.is_none() || result.is_none(), "a case takes only one of score and result");
        let grade = values
            .get("grade")
            .map(|text| text.parse().context("bad grade; expected a number"))
            .transpose()?;
        let limits = read_limits(&values)?;
        limits.iter().flat_map(|limits| limits.threats).try_for_each(|kind| kind.check(game))?;
        let is_pons = values.contains_key("pons");
        let is_bare = |name| values.get(name).is_some_and(|list| list.starts_with(char::is_numeric));
        let mixes_counts = is_pons && (is_bare("bm") || is_bare("am"));
        Ok(Self { position, best, avoid, score, result, limits, grade, is_pons, mixes_counts })
    }

    pub fn expects_move(&self) -> bool {
        !self.best.is_empty() || !self.avoid.is_empty()
    }

    pub fn expects_score(&self) -> bool {
        self.score.is_some() || self.result.is_some()
    }

    pub fn accepts_move(&self, played: Move) -> bool {
        (self.best.is_empty() || self.best.contains(&played)) && !self.avoid.contains(&played)
    }

    /// The word `exact` is demanded only if the case has it.
    pub fn accepts_score(&self, given: Option<Score>) -> bool {
        let Some(given) = given else { return !self.expects_score() };
        let is_alike = |expected: Score| {
            Score { exact: given.exact && expected.exact, ..given }.to_string() == expected.to_string()
        };
        self.score.is_none_or(is_alike) && self.result.is_none_or(|result| Some(result) == result_of(given))
    }

    /// Whether an answer with this score has all that the case asks for, be it right or wrong.
    pub fn can_bless(&self, given: Option<Score>) -> bool {
        (self.score.is_none() || given.is_some())
            && (self.result.is_none() || given.and_then(result_of).is_some())
    }

    /// Such as `bm 2 5; score mate 3`.
    pub fn expectation(&self) -> String {
        let list = |name, moves: &[Move]| (!moves.is_empty()).then(|| self.field(name, moves));
        let score = self
            .score
            .map(|it| format!("score {it}"))
            .or(self.result.map(|it| format!("result {}", it.name())));
        let parts = [list("bm", &self.best), list("am", &self.avoid), score];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    /// A list of moves, counted as the case's position is.
    pub fn field(&self, name: &str, moves: &[Move]) -> String {
        let from_one: String =
            moves.iter().map(|played| format!(" {}", played.cell().column() + 1)).collect();
        if self.is_pons { format!("{name} pons{from_one}") } else { move_field(name, moves) }
    }
}

/// The result that an engine claims. Few engines can say `exact`, so `cp 0` counts as a draw.
pub(super) fn result_of(score: Score) -> Option<Verdict> {
    Verdict::of(if score.value == Value::Estimate(0) { Value::Draw } else { score.value })
}

pub fn move_field(name: &str, moves: &[Move]) -> String {
    moves.iter().fold(name.to_string(), |field, played| format!("{field} {played}"))
}

fn read_start(game: Game, values: &BTreeMap<&str, &str>) -> Result<Position> {
    let given: Vec<&str> = ["fen", "startpos", "pons", "pos", "moves"]
        .into_iter()
        .filter(|name| values.contains_key(name))
        .collect();
    if !matches!(given[..], [] | [_] | ["fen" | "startpos", "moves"]) {
        bail!("'{}' and '{}' both give the position", given[0], given[1]);
    }
    Ok(read_setup(game, &given.iter().map(|name| format!("{name} {} ", values[name])).collect::<String>())?)
}

/// After the word `pons`, columns count from 1.
fn read_moves(position: &Position, list: &str) -> Result<Vec<Move>> {
    let mut words = list_words(list).peekable();
    let is_pons = words.next_if(|word| word.eq_ignore_ascii_case("pons")).is_some();
    let read = |word: &str| match word.parse::<usize>().ok().and_then(|column| column.checked_sub(1)) {
        _ if !is_pons => Ok(position.parse_move(word)?),
        column => column
            .and_then(|column| position.parse_move(&column.to_string()).ok())
            .with_context(|| format!("'{}' is not a free column, counted from 1", excerpt(word))),
    };
    let moves = words.map(read).collect::<Result<Vec<_>>>()?;
    ensure!(!moves.is_empty(), "no move is listed");
    Ok(moves)
}

fn read_limits(values: &BTreeMap<&str, &str>) -> Result<Option<Limits>> {
    let mut given = values.iter().filter_map(|(&name, &value)| match name {
        "solve" | "vcf" | "vct" if !value.is_empty() => Some(Err(anyhow!("'{name}' takes no value"))),
        "solve" => Some(Ok(Limits::solve())),
        "vcf" => Some(Ok(Limits::threats(ThreatKind::Vcf))),
        "vct" => Some(Ok(Limits::threats(ThreatKind::Vct))),
        "mate" => {
            let moves =
                value.parse().ok().filter(|&moves| moves > 0).context("bad mate; expected a number of moves");
            Some(moves.map(|moves| Limits { mate: Some(moves), ..Limits::default() }))
        }
        _ => limit::named(name, value),
    });
    let limits = given.next().transpose()?;
    ensure!(
        given.next().is_none(),
        "a case takes only one of depth, nodes, movetime, solve, mate, vcf and vct"
    );
    Ok(limits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_come_in_any_order_and_case() {
        for line in [
            "connect4; moves 3 3 4; bm 2 5; depth 8",
            "CONNECT4;DEPTH 8;id C# no. #3;BM\tpons 3,6;Pons 445;;",
            "\"connect4\";\"moves 3 4\";\"fen 7/7/7/7/7/3x3\";depth 8; bm c f #comment; am 2",
            "connect4; depth 8; bm 2 5; moves 3 3 4; id a name # comment; and more",
        ] {
            let case = Case::parse(line).unwrap();
            let read = (case.position.fen(), move_field("bm", &case.best), case.limits);
            assert_eq!(
                read,
                ("7/7/7/7/3o3/3xx2 o".into(), "bm 2 5".into(), Some(Limits::depth(8))),
                "{line}"
            );
        }
    }

    #[test]
    fn refusals_give_the_cause() {
        for (line, cause) in [
            ("chess; bm 1", "'chess'"),
            ("connect4; dpeth 8", "'dpeth'"),
            ("connect4; bm 1; bm 2", "twice"),
            ("connect4; bm", "no move"),
            ("connect4; am 6; id issue # 12; bm 0", "comment of fields"),
            ("connect4; am 7", "0..6"),
            ("connect4; bm 1; am 1", "both"),
            ("connect4; moves 3; pons 4", "both give"),
            ("connect4; moves 0 1 0 1 0 1 0", "over"),
            ("connect4; score mate 3 4", "bad score"),
            ("connect4; result won", "bad result"),
            ("connect4; result win; score mate 2", "only one"),
            ("connect4; mate 0", "bad mate"),
            ("connect4; vcf", "gravity"),
            ("gomoku; vct 3", "no value"),
            ("connect4; grade easy", "bad grade"),
            ("connect4; depth 0", "bad depth"),
            ("connect4; depth 2; solve", "only one"),
        ] {
            let message = format!("{:#}", Case::parse(line).unwrap_err());
            assert!(message.contains(cause), "{line}: {message}");
        }
    }
}
