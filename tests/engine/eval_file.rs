//! The option `EvalFile`.

use crate::pipe::{between, run};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/network-v1.net");

/// The static evaluation and the last score of a search, after each of these files was given; and the errors.
fn after(files: &[&str]) -> ([String; 2], Vec<String>) {
    let search = "position moves h8 i9 j7 h10|go depth 3";
    let changes: String =
        files.iter().map(|file| format!("{search}|setoption name EvalFile value {file}|")).collect();
    let lines = run(&format!("newgame gomoku|{changes}{search}|eval"));
    let score = lines.iter().rfind(|line| line.contains(" score ")).unwrap();
    let errors = lines.iter().filter(|line| line.contains("error")).cloned().collect();
    ([lines.last().unwrap().clone(), between(score, "score", "nodes").into()], errors)
}

#[test]
fn a_file_takes_the_place_of_the_built_in_network_until_it_is_unset() {
    let (built_in, (own, errors)) = (after(&[]), after(&[SAMPLE]));
    assert!(errors.is_empty() && own[0] != built_in.0[0] && own[1] != built_in.0[1], "{own:?}");
    assert_eq!(after(&[&SAMPLE.replace("v1.net", "v2.net")]).0, own);
    assert_eq!(after(&[SAMPLE, "<empty>"]), built_in);
    assert_eq!(
        after(&[concat!(env!("CARGO_MANIFEST_DIR"), "/crates/core/src/eval/network/gomoku.net")]),
        built_in
    );
}

#[test]
fn a_wrong_file_is_refused_and_the_network_in_use_stays() {
    let folder = tempfile::tempdir().unwrap();
    let [cut, missing] = ["cut.net", "missing.net"].map(|name| folder.path().join(name));
    std::fs::write(&cut, &std::fs::read(SAMPLE).unwrap()[..5000]).unwrap();
    let expected = after(&[SAMPLE]).0;
    for (path, cause) in [(&*cut, "cut short"), (&*missing, "os error 2"), (folder.path(), "not a network")] {
        let (scores, errors) = after(&[SAMPLE, path.to_str().unwrap()]);
        assert!(errors.len() == 1 && errors[0].contains(cause), "{errors:?}");
        assert_eq!(scores[0], expected[0]);
    }
}

#[test]
fn a_network_is_not_used_under_another_rule_without_a_word() {
    let set = concat!(
        "setoption name EvalFile value ",
        env!("CARGO_MANIFEST_DIR"),
        "/crates/core/src/eval/network/caro.net"
    );
    let ask = "position moves h8 i9 j7|eval";
    let expected = run(&format!("newgame gomoku|{ask}")).remove(0);
    for script in [format!("newgame gomoku|{set}"), format!("{set}|newgame gomoku")] {
        let lines = run(&format!("{script}|{ask}"));
        assert!(lines[0].starts_with("info string error:") && lines[1] == expected, "{lines:?}");
    }
}
