//! Self-play repeats and resumes. The tests in Python cover the samples and the fits.

use std::fs;
use std::path::Path;

use crate::self_play::SelfPlay;

fn play_games(game: &str, games: u64, out: &Path) -> anyhow::Result<()> {
    let game = game.parse().unwrap();
    crate::self_play::play_games(&SelfPlay {
        game,
        seed: 7,
        games,
        nodes: 200,
        eval_file: None,
        out: out.into(),
    })
}

#[test]
fn a_run_cut_off_in_a_line_resumes_to_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, resumed] = ["whole", "resumed"].map(|name| folder.path().join(name));
    play_games("renju", 4, &whole).unwrap();
    let text = fs::read_to_string(&whole).unwrap();
    fs::write(&resumed, &text[..text.find('\n').unwrap() + 30]).unwrap();
    play_games("renju", 4, &resumed).unwrap();
    assert_eq!((fs::read_to_string(&resumed).unwrap(), text.lines().count()), (text.clone(), 4));

    let refusal = play_games("gomoku", 5, &whole).unwrap_err().to_string();
    assert!(refusal.contains("not a record of gomoku") && fs::read_to_string(&whole).unwrap() == text);
}
