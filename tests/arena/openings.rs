//! Whole games under each opening rule: played, saved, opened again and annotated.

use inarow::{GameReader, OpeningRule, Player, RecordedGame};

use crate::sandbox::{Sandbox, assert_has};

const MATCH: &str =
    "inarow match --engine inarow name=A --engine inarow name=B --option Hash=1 --nodes 100 --out r";

fn games(text: String) -> Vec<RecordedGame> {
    GameReader::new(text.as_bytes(), None, None).unwrap().map(Result::unwrap).collect()
}

#[test]
fn a_game_under_each_rule_keeps_its_opening_through_a_record_and_a_review() {
    for rule in OpeningRule::USUAL {
        let sandbox = Sandbox::new();
        let command =
            format!("{MATCH} --game 'renju 9x9' --opening-rule {rule} --second 'option.Random Opening=true'");
        sandbox.succeeds(&format!("{command} --games 1"));
        let report = sandbox.report(&format!("{command} --games 2 --resume"));
        assert_eq!(report["forfeits"].to_string(), "[{},{}]", "{rule}");
        let story = sandbox.succeeds("inarow review r --depth 1 --hash 1 --threads 1 --annotate a.sgf");
        let (played, annotated) = (games(sandbox.read("r")), games(sandbox.read("a.sgf")));
        assert_eq!((played.len(), annotated.len()), (2, 2));
        for ((played, annotated), opener) in played.iter().zip(&annotated).zip(["A", "B"]) {
            let opening = played.opening.as_ref().unwrap();
            assert!(opening.is_over() && opening.rule() == rule, "{opening}");
            assert_eq!(played.names[usize::from(opening.opener() == Player::O)].as_deref(), Some(opener));
            assert_eq!((&annotated.opening, annotated.main_line()), (&played.opening, played.main_line()));
            let offered = annotated.moves().iter().filter(|each| each.comment.contains("offered"));
            assert_eq!(offered.count(), opening.offers().len().saturating_sub(1), "{opening}");
            assert_has(&story, &opening.to_string());
        }
    }
}

#[test]
fn a_dealt_opening_obeys_the_rule_and_is_dealt_again_on_resuming() {
    let sandbox = Sandbox::new();
    let command = format!("{MATCH} --game renju --opening-rule soosyrv-4 --max-plies 7 --openings o");
    sandbox.write("o", "h8 h9 k9");
    sandbox.refuses(&command, "within the central 5x5");
    sandbox.write("o", "h8 h9 i9");
    assert_has(&sandbox.succeeds(&format!("{command} --games 1")), "Kagetsu (D4)");
    sandbox.succeeds(&format!("{command} --games 2 --resume"));
    assert_has(sandbox.games("r")[1]["opening"].as_str().unwrap(), "soosyrv-4 h8 h9 i9, ");
    sandbox.refuses(&format!("{command} --resume --first protocol=gomocup"), "no command for soosyrv-4");
    sandbox.refuses("inarow review r --annotate r", "an input");
    sandbox.write("mine.sgf", "(;B[hh]C[my notes])");
    sandbox.refuses("inarow review r --annotate mine.sgf", "not an SGF file that review wrote");
}
