//! Changing the line of a case so that an engine's answer passes.

use super::case::{Case, fields, move_field};
use crate::driver::EngineAnswer;
use inarow_core::game::Move;

/// `line`, which spells `case`, changed as little as lets `answer` pass. `equals` are as good as its move.
pub(super) fn blessed_line(line: &str, case: &Case, answer: &EngineAnswer, equals: &[Move]) -> String {
    let mut line = line.to_string();
    let is_allowed = |other: &Move| *other == answer.played || !case.avoid.contains(other);
    let best: Vec<Move> = equals.iter().copied().filter(is_allowed).collect();
    let best = move_field(
        "bm",
        if best.contains(&answer.played) { &best } else { std::slice::from_ref(&answer.played) },
    );
    if case.avoid.contains(&answer.played) {
        let others: Vec<Move> = case.avoid.iter().copied().filter(|&other| other != answer.played).collect();
        set_field(&mut line, "am", (!others.is_empty()).then(|| move_field("am", &others)));
    }
    if !case.accepts_move(answer.played) || !case.expects_move() && case.score.is_none() {
        set_field(&mut line, "bm", Some(best));
    }
    if let Some(claim) = answer.score.filter(|_| !case.accepts_score(answer)) {
        set_field(&mut line, "score", Some(format!("score {claim}")));
    }
    line
}

/// Replaces, removes or appends the field called `name`.
fn set_field(line: &mut String, name: &str, text: Option<String>) {
    let fields = fields(line);
    let end = fields.last().map_or(0, |last| last.span.end);
    let (span, text) = match (fields.iter().position(|field| field.name == name), text) {
        (Some(index), Some(text)) => (fields[index].span.clone(), text),
        // The game comes first, so every named field has one before it.
        (Some(index), None) => (fields[index - 1].span.end..fields[index].span.end, String::new()),
        (None, text) => (end..end, text.map(|text| format!("; {text}")).unwrap_or_default()),
    };
    line.replace_range(span, &text);
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::driver::Claim;

    #[test]
    fn only_the_fields_at_odds_with_the_answer_change() {
        for (line, expected) in [
            ("connect4 ;  bm 1 2 ; id a  # why", "connect4 ;  bm 3 ; id a  # why"),
            ("connect4; depth 2 # why", "connect4; depth 2; bm 3 # why"),
            ("connect4; am 3; id a", "connect4; id a; bm 3"),
            ("connect4; am 3 4; bm 1", "connect4; am 4; bm 3"),
            ("connect4; bm 3 4; score cp 0;", "connect4; bm 3 4; score mate 21 exact;"),
            ("connect4; bm 4; score mate 21", "connect4; bm 3; score mate 21"),
        ] {
            let case = Case::parse(line).unwrap();
            let score = Some(Claim { is_mate: true, amount: 21, exact: true });
            let answer =
                EngineAnswer { played: case.position.drop_in(3).unwrap(), score, time: Duration::ZERO };
            assert_eq!(blessed_line(line, &case, &answer, &[]), expected);
        }
    }
}
