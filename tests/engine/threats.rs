//! `go vcf` and `go vct`, and the threat solver inside a plain `go`.

use inarow::{Game, Notation, Outcome};

use crate::pipe::{Pipe, answer, between, gist, run};

/// From self-play: Black wins by threats, and not by fours.
const BY_THREATS: &str = "k5 j10 g10 h6 h9 j9 f9 j8 j7 f11 h11 i12";
/// White's one four, at h9, forces Black onto the double three at h8.
const BY_FOUL: &str = "15/15/7x7/7o7/7o7/7o7/15/5xx8/6x8/5x9/15/15/15/15/15 o";
const THREE: &str = "newgame gomoku|position moves h8 a1 h9 a4 h10 a7";

#[test]
fn multi_pv_lists_each_winning_first_move() {
    let lines = run(&format!("{}|setoption name MultiPV value 5|go vcf", THREE.replace("gomoku", "renju")));
    for first in ["h7", "h11"] {
        assert!(
            lines.iter().any(|line| line.contains("mate 2") && line.contains(&format!(" pv {first} "))),
            "{lines:?}"
        );
    }
}

#[test]
fn a_win_by_threats_comes_with_its_whole_line() {
    for options in ["", "setoption name Threads value 2|", "setoption name Level value 1|"] {
        let found = answer(&format!("newgame renju|{options}position moves {BY_THREATS}|go vct mate 30"));
        assert_eq!(found.score, format!("mate {}", found.pv.len().div_ceil(2)));
        let end = Notation::Moves.read(Game::RENJU, &format!("{BY_THREATS} {}", found.pv.join(" "))).unwrap();
        assert_eq!((end.outcome(), end.winning_cells().len()), (Some(Outcome::Win(inarow::Player::X)), 5));
    }
}

#[test]
fn each_report_of_a_win_is_no_longer_than_the_last() {
    let lines = run(&format!("newgame renju|position moves {BY_THREATS}|go vct nodes 200000"));
    let mates = lines.iter().filter(|line| line.contains(" score mate "));
    let mates: Vec<u32> = mates.map(|line| between(line, "mate", "nodes").parse().unwrap()).collect();
    assert!(mates.len() > 1 && mates.is_sorted_by(|earlier, later| earlier >= later), "{lines:#?}");
}

#[test]
fn white_wins_through_a_forbidden_point_in_renju_alone() {
    assert_eq!(answer(&format!("newgame renju|position fen {BY_FOUL}|go vcf")).pv.last().unwrap(), "h8");
    assert_eq!(gist(&run(&format!("newgame gomoku|position fen {BY_FOUL}|go vcf")))[0], "info string no vcf");
}

#[test]
fn no_is_said_only_when_it_is_established() {
    for (go, verdict) in [
        ("vcf", "no vcf"),
        ("vct nodes 50", "vct undecided"),
        ("vct movetime 0", "vct undecided"),
        ("vct depth 3", "vct undecided"),
        ("vct searchmoves a1", "no vct"),
    ] {
        let lines = run(&format!("newgame renju|position moves {BY_THREATS}|go {go}"));
        let gist = gist(&lines);
        assert!(gist.len() == 2 && gist[0] == format!("info string {verdict}"), "{go}: {lines:#?}");
        assert!(gist[1].starts_with("bestmove ") && !lines.concat().contains("mate"), "{go}: {lines:#?}");
    }
}

#[test]
fn searchmoves_chooses_the_first_move() {
    for first in ["h7", "h11"] {
        let found = answer(&format!("{THREE}|go vcf searchmoves a2 {first}"));
        assert_eq!((found.best.as_str(), found.score.as_str()), (first, "mate 2"));
    }
    assert_eq!(answer(&format!("{THREE} h11 o1|go vcf searchmoves h12 a2")).pv, ["h12"]);
    assert_eq!(answer(&format!("{THREE} h11 o1|go vcf searchmoves h7 a2")).pv, ["h7"]);
}

#[test]
fn a_game_that_is_not_served_is_refused_by_name() {
    for (game, name) in [("gomoku rule caro", "rule caro"), ("connect4", "gravity")] {
        let lines = run(&format!("newgame {game}|go vct"));
        assert!(gist(&lines) == ["error", "bestmove (none)"] && lines[0].contains(name), "{lines:#?}");
    }
    assert_eq!(gist(&run("newgame renju|go vcf vct")), ["error", "bestmove (none)"]);
}

#[test]
fn a_plain_search_finds_the_win_long_before_it_is_that_deep() {
    let mut engine = Pipe::new();
    engine.send("newgame renju|position moves b12 e10 e12 d7 j4 e5 d11 d10 f10 e11 f13 c10");
    let lines = engine.send("setoption name MultiPV value 2|go infinite").until(" score mate ");
    let mate = lines.last().unwrap();
    let number = |start, end| between(mate, start, end).parse::<u32>().unwrap();
    assert!(mate.contains(" multipv 1 ") && number("mate", "nodes") > 0, "{mate}");
    assert!(number("nodes", "nps") < 300_000, "{mate}");
    engine.send("stop").until("bestmove");
}

#[test]
fn a_four_that_leaves_black_no_legal_move_wins() {
    let fen = "xxoxxox/ooxxoxo/xxo1oxx/oxxoxoo/xoxooxx/oxoooxo/xxx1xxo o";
    for go in ["vcf", "vct", "depth 2", "solve", "mate 1"] {
        let found = answer(&format!("newgame renju 7x7|position fen {fen}|go {go}"));
        assert_eq!((found.score.as_str(), found.pv), ("mate 1", vec!["d5".to_string()]), "{go}");
    }
}
