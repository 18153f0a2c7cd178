//! Self-play repeats and resumes, and its samples are whole.

use std::fs;

use super::record::for_each_game;
use inarow_core::solve::{write_ordering_samples, write_score_samples};

use super::*;

fn plan(game: &str, games: u64) -> SelfPlay {
    SelfPlay { game: game.parse().unwrap(), seed: 7, games, nodes: 200, network: None }
}

#[test]
fn a_run_cut_off_in_a_line_resumes_to_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, resumed] = ["whole", "resumed"].map(|name| folder.path().join(name));
    play_games(&plan("renju", 4), &whole).unwrap();
    let text = fs::read_to_string(&whole).unwrap();
    fs::write(&resumed, &text[..text.find('\n').unwrap() + 30]).unwrap();
    play_games(&plan("renju", 4), &resumed).unwrap();
    assert_eq!((fs::read_to_string(&resumed).unwrap(), text.lines().count()), (text.clone(), 4));

    let refusal = play_games(&plan("gomoku", 5), &whole).unwrap_err().to_string();
    assert!(refusal.contains("not a record of gomoku") && fs::read_to_string(&whole).unwrap() == text);
}

#[test]
fn samples_have_the_sizes_that_the_scripts_expect() {
    let folder = tempfile::tempdir().unwrap();
    let [grid, gravity] = ["gomoku", "connect4 9x7"].map(|game| {
        let path = folder.path().join(game);
        play_games(&plan(game, 1), &path).unwrap();
        [path]
    });
    let (mut moves, mut pattern_bytes) = (0, 0);
    for_each_game(&grid, |lessons| {
        moves += lessons.len();
        let labelled = lessons.iter().filter(|lesson| lesson.target.is_some());
        pattern_bytes += labelled.map(|lesson| 20 + 16 * lesson.position.empty_count()).sum::<usize>();
        Ok(())
    })
    .unwrap();
    let [mut patterns, mut network, mut drops] = [(); 3].map(|()| Vec::new());
    write_pattern_samples(&grid, &mut patterns).unwrap();
    write_network_samples(&grid, &mut network).unwrap();
    write_gravity_samples(&gravity, &mut drops).unwrap();
    let word = |bytes: &[u8], at: usize| usize::from(u16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]]));

    assert!(pattern_bytes > 0 && patterns.len() == pattern_bytes);
    assert_eq!([0, 1, 2].map(|at| word(&network, at)), [15, 15, moves]);
    assert_eq!(network.len() / 2, 3 + (5 + 15) * moves);
    let mut at = 0;
    while 2 * at < drops.len() {
        at += 3 + 38 + 15 * word(&drops, at + 2);
    }
    assert!(at > 0 && 2 * at == drops.len());
    assert!(write_network_samples(&gravity, &mut Vec::new()).is_err());
}

#[test]
fn ordering_samples_are_whole_rows_of_a_class_and_eight_lanes() {
    let mut bytes = Vec::new();
    write_ordering_samples(1, 12, &mut bytes).unwrap();
    assert!(!bytes.is_empty() && bytes.len().is_multiple_of(4 * (1 + 8 * (1 + 25))), "{}", bytes.len());
}

#[test]
fn score_samples_are_nine_planes_and_a_score() {
    let mut bytes = Vec::new();
    write_score_samples(1, 5, &mut bytes).unwrap();
    let words: Vec<i64> = bytes.as_chunks().0.iter().copied().map(i64::from_le_bytes).collect();
    let (samples, rest) = words.as_chunks::<10>();
    assert!(!samples.is_empty() && rest.is_empty());
    for &[x, _, _, _, o, .., score] in samples {
        assert!(x & o == 0 && x.count_ones() - o.count_ones() <= 1 && score.abs() <= 21);
    }
}
