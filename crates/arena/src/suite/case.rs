//! One line of a suite.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::driver::{Claim, EngineAnswer};
use crate::limit::Limit;
use inarow_core::game::{Game, Move, Position, excerpt};
use inarow_core::notation::{list_words, read_setup};

const FIELDS: [&str; 13] = [
    "moves", "fen", "pons", "pos", "startpos", "bm", "am", "score", "depth", "nodes", "movetime", "solve",
    "id",
];

/// A position and what an engine should say about it.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub position: Position,
    /// `bm`: if there are any, one of them must be played.
    pub best: Vec<Move>,
    /// `am`: none of them may be played.
    pub avoid: Vec<Move>,
    pub score: Option<Claim>,
    pub limit: Option<Limit>,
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
        // An id may hold a number such as `#3`.
        let opens_comment =
            |&index: &usize| !is_id || part[index + 1..].chars().next().is_none_or(char::is_whitespace);
        let comment = part.match_indices('#').map(|(index, _)| index).find(opens_comment);
        let code = &part[..comment.unwrap_or(part.len())];
        // Spreadsheets quote fields.
        let is_padding = |letter: char| letter.is_whitespace() || letter == '"';
        let text = code.trim_matches(is_padding);
        if !text.is_empty() {
            let start = offset + code.len() - code.trim_start_matches(is_padding).len();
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
        let score = values.get("score").map(|text| read_score(text)).transpose()?;
        Ok(Self { position, best, avoid, score, limit: read_limit(&values)? })
    }

    pub fn expects_move(&self) -> bool {
        !self.best.is_empty() || !self.avoid.is_empty()
    }

    pub fn accepts_move(&self, played: Move) -> bool {
        (self.best.is_empty() || self.best.contains(&played)) && !self.avoid.contains(&played)
    }

    /// The word `exact` is demanded only if the case has it.
    pub fn accepts_score(&self, answer: &EngineAnswer) -> bool {
        self.score.is_none_or(|expected| {
            answer
                .score
                .is_some_and(|given| Claim { exact: given.exact && expected.exact, ..given } == expected)
        })
    }

    /// Such as `bm 2 5; score mate 3`.
    pub fn expectation(&self) -> String {
        let list = |name, moves: &[Move]| (!moves.is_empty()).then(|| move_field(name, moves));
        let parts = [
            list("bm", &self.best),
            list("am", &self.avoid),
            self.score.map(|claim| format!("score {claim}")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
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

fn read_moves(position: &Position, list: &str) -> Result<Vec<Move>> {
    let moves = list_words(list).map(|word| position.parse_move(word)).collect::<Result<Vec<_>, _>>()?;
    ensure!(!moves.is_empty(), "no move is listed");
    Ok(moves)
}

fn read_score(text: &str) -> Result<Claim> {
    let lower = text.to_ascii_lowercase();
    let is_whole = |claim: &Claim| lower.split_whitespace().count() == 2 + usize::from(claim.exact);
    let claim = Claim::read(lower.split_whitespace()).filter(is_whole);
    claim.ok_or_else(|| {
        anyhow!("bad score '{}'; expected 'mate N' or 'cp N', then optionally 'exact'", excerpt(text))
    })
}

fn read_limit(values: &BTreeMap<&str, &str>) -> Result<Option<Limit>> {
    let mut limits = values.iter().filter_map(|(&name, &value)| match name {
        "solve" if value.is_empty() => Some(Ok(Limit::Solve)),
        "solve" => Some(Err(anyhow!("'solve' takes no value"))),
        _ => Limit::named(name, value),
    });
    let limit = limits.next().transpose()?;
    ensure!(limits.next().is_none(), "a case takes only one of depth, nodes, movetime and solve");
    Ok(limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_come_in_any_order_and_case() {
        for line in [
            "connect4; moves 3 3 4; bm 2 5; depth 8",
            "CONNECT4;DEPTH 8;id no. #3;BM\t2,5;Pons 445;;",
            "\"connect4\";\"moves 3 4\";\"fen 7/7/7/7/7/3x3\";depth 8; bm c f #comment; am 2",
            "connect4; depth 8; bm 2 5; moves 3 3 4; id a name # comment; am 2",
        ] {
            let case = Case::parse(line).unwrap();
            let read = (case.position.fen(), case.expectation(), case.limit);
            assert_eq!(read, ("7/7/7/7/3o3/3xx2 o".into(), "bm 2 5".into(), Some(Limit::Depth(8))), "{line}");
        }
    }

    #[test]
    fn refusals_give_the_cause() {
        for (line, cause) in [
            ("chess; bm 1", "'chess'"),
            ("connect4; dpeth 8", "'dpeth'"),
            ("connect4; bm 1; bm 2", "twice"),
            ("connect4; bm", "no move"),
            ("connect4; am 7", "0..6"),
            ("connect4; bm 1; am 1", "both"),
            ("connect4; moves 3; pons 4", "both give"),
            ("connect4; moves 0 1 0 1 0 1 0", "over"),
            ("connect4; score mate 3 4", "bad score"),
            ("connect4; depth 0", "bad depth"),
            ("connect4; depth 2; solve", "only one"),
        ] {
            let message = format!("{:#}", Case::parse(line).unwrap_err());
            assert!(message.contains(cause), "{line}: {message}");
        }
    }
}
