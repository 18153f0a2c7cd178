//! Replays of exchanges: `>` goes to the engine, and `<` comes from it.
//!
//! What may change as the search is tuned is not compared: counts, times, estimates, and a move that follows an
//! estimate. In an expected line, `*` is any word and `a|b` either; a line of `...` is any number of lines.

use crate::pipe::{Pipe, between, is_progress};

/// What a line of progress claims that must stay true.
fn claim(line: &str) -> Option<String> {
    let score = line.contains(" score ").then(|| between(line, "score", "nodes"))?;
    let (depth, rank) = (between(line, "depth", "").split(' ').next()?, between(line, "multipv", "score"));
    Some(match score {
        _ if score.ends_with("exact") => format!("multipv {rank} {score}"),
        _ if score.starts_with("mate") => format!("depth {depth} multipv {rank} {score}"),
        _ => format!("depth {depth} multipv {rank} estimate"),
    })
}

fn matches(expected: &str, line: &str) -> bool {
    let (patterns, words): (Vec<&str>, Vec<&str>) =
        (expected.split(' ').collect(), line.split(' ').collect());
    let fits =
        |(pattern, word): (&&str, &&str)| *pattern == "*" || pattern.split('|').any(|choice| choice == *word);
    expected == line || patterns.len() == words.len() && patterns.iter().zip(&words).all(fits)
}

/// With every digit and the file of a cell hidden, any two moves of a game look alike.
fn shape(line: &str) -> String {
    let hide = |word: &str| if word.ends_with(char::is_numeric) { "#".into() } else { word.to_string() };
    line.split(' ').map(hide).collect::<Vec<_>>().join(" ")
}

fn replay(transcript: &str) {
    let mut engine = Pipe::new();
    let (mut claims, mut may_skip) = (Vec::new(), false);
    for step in transcript.lines().filter(|step| !step.is_empty() && !step.starts_with('#')) {
        match step.split_at(2) {
            ("> ", command) => drop(engine.send(command)),
            ("< ", "...") => may_skip = true,
            ("< ", expected) if is_progress(expected) => claims.extend(claim(expected)),
            ("< ", expected) => {
                let is_guess =
                    expected.starts_with("eval") || claims.iter().any(|claim| claim.ends_with("estimate"));
                let fits = |line: &str| matches(expected, line) || is_guess && shape(line) == shape(expected);
                let lines = engine.read_until(|line| fits(line) || !may_skip && !is_progress(line));
                assert!(
                    lines.last().is_some_and(|line| fits(line)),
                    "no '{expected}' in {lines:#?} of\n{transcript}"
                );
                let made: Vec<String> =
                    lines.iter().filter(|line| is_progress(line)).filter_map(|line| claim(line)).collect();
                for claim in claims.drain(..) {
                    assert!(made.contains(&claim), "no '{claim}' in {lines:#?} of\n{transcript}");
                }
                may_skip = false;
            }
            _ => panic!("'{step}' is no step of a transcript"),
        }
    }
    assert_eq!(engine.close(), [""; 0], "after\n{transcript}");
}

#[test]
fn the_transcripts_of_the_reference_hold() {
    let blocks = include_str!("../../protocol.md").split("```").skip(1).step_by(2);
    let transcripts: Vec<&str> = blocks.filter_map(|block| block.strip_prefix("transcript")).collect();
    assert!(transcripts.len() >= 10);
    transcripts.into_iter().for_each(replay);
}

#[test]
fn cute_chess_is_answered() {
    replay(include_str!("transcripts/cutechess.txt"));
}

#[test]
fn cutegames_is_answered() {
    replay(include_str!("transcripts/cutegames.txt"));
}

#[test]
fn c_gomoku_cli_is_answered() {
    replay(include_str!("transcripts/c-gomoku-cli.txt"));
}

#[test]
fn piskvork_is_answered() {
    replay(include_str!("transcripts/piskvork.txt"));
}

#[test]
fn yixin_board_is_answered() {
    replay(include_str!("transcripts/yixin-board-gomoku.txt"));
    replay(include_str!("transcripts/yixin-board-renju.txt"));
}

#[test]
#[should_panic(expected = "no 'multipv 1 mate 3 exact'")]
fn a_wrong_proof_fails_the_replay() {
    replay(
        "> position pons 4455\n> go solve\n< info depth 5 multipv 1 score mate 3 exact nodes 1\n< bestmove *",
    );
}
