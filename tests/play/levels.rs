use std::collections::HashSet;

use inarow::{Engine, Event, Limits, Line, Outcome, Player, Position, Value};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

fn position(game: &str, moves: &str) -> Position {
    let mut position = Position::new(game.parse().unwrap());
    for word in moves.split_whitespace() {
        position.push(position.parse_move(word).unwrap()).unwrap();
    }
    position
}

fn engine(level: u8, seed: u64) -> Engine {
    let mut engine = Engine::default();
    engine.set_hash(1);
    (engine.settings_mut().level, engine.settings_mut().seed) = (level, seed);
    engine
}

fn choice(engine: &mut Engine, position: &Position) -> Line {
    engine.set_position(position.clone());
    engine.search(Limits::default()).lines.remove(0)
}

/// The moves that a level makes under many seeds.
fn repertoire(level: u8, position: &Position) -> HashSet<String> {
    (1..=30).map(|seed| choice(&mut engine(level, seed), position).moves[0].to_string()).collect()
}

#[test]
fn every_level_completes_a_line_rather_than_block_one() {
    for (game, moves, win) in
        [("connect4", "0 3 0 3 0 3", "0"), ("gomoku rule exact", "a1 h8 a2 h9 a3 h10 a4 h11", "a5")]
    {
        for level in 1..=9 {
            assert_eq!(repertoire(level, &position(game, moves)), [win.into()].into(), "level {level}");
        }
    }
}

#[test]
fn sight_grows_with_the_level() {
    for (game, moves, defences, blind, sure) in [
        ("connect4", "0 3 0 3 0", &["0"][..], 1, 3),
        ("connect4", "2 2 3", &["1", "4"], 3, 5),
        ("gomoku", "h8 h9 i8 i9 j8", &["g8", "k8"], 3, 5),
    ] {
        let defends =
            |level| repertoire(level, &position(game, moves)).iter().all(|m| defences.contains(&&m[..]));
        assert!(!defends(blind) && (sure..=7).all(defends), "{game}: {moves}");
    }
}

#[test]
fn even_the_weakest_level_plays_near_the_stones() {
    for played in repertoire(1, &position("gomoku", "c3 d4 c4")) {
        let cell = position("gomoku", "").parse_move(&played).unwrap().cell();
        assert!(cell.column() < 7 && cell.row() < 8, "{played}");
    }
}

#[test]
fn a_claimed_result_is_true_of_the_move_played() {
    let (mut solver, mut claims) = (engine(10, 0), 0);
    for (game, level) in
        ["connect4 5x4", "tictactoe 4x3 k 3"].into_iter().flat_map(|g| (1..=9).map(move |l| (g, l)))
    {
        let (mut player, mut position) = (engine(level, level.into()), position(game, ""));
        while position.outcome().is_none() {
            let Line { score, moves, .. } = choice(&mut player, &position);
            let mut limits = Limits::solve();
            limits.search_moves = vec![moves[0]];
            solver.set_position(position.clone());
            let truth = solver.search(limits).lines[0].score.value;
            let is_true = match (score.value, truth) {
                (Value::Estimate(_), _) => true,
                (Value::Win(bound), Value::Win(plies)) | (Value::Loss(bound), Value::Loss(plies)) => {
                    plies == bound || plies < bound && !score.exact
                }
                (claimed, truth) => claimed == truth,
            };
            assert!(is_true, "level {level} says {score} of {}, not {truth:?}, in\n{position}", moves[0]);
            claims += usize::from(score.mate().is_some());
            position.push(moves[0]).unwrap();
        }
    }
    assert!(claims > 20);
}

#[test]
fn the_callers_limits_hold_and_only_the_chosen_move_is_reported() {
    let start = position("gomoku", "h8 i9");
    let allowed = ["a1", "o15"].map(|word| start.parse_move(word).unwrap());
    for level in 1..=9 {
        let (mut engine, mut limits) = (engine(level, 1), Limits::depth(1));
        limits.search_moves = allowed.into();
        engine.set_position(start.clone());
        let mut search = engine.start(limits);
        let events: Vec<Event> = search.by_ref().collect();
        let report = search.wait();
        assert!(
            report.depth == 1 && report.lines.len() == 1 && allowed.contains(&report.best_move().unwrap())
        );
        assert_eq!(events, [Event::Report(report)]);
    }
}

#[test]
fn seed_zero_always_chooses_alike_and_other_seeds_vary() {
    let start = position("connect4", "3 3");
    assert_eq!(choice(&mut engine(2, 0), &start), choice(&mut engine(2, 0), &start));
    assert!(repertoire(2, &start).len() > 2);
}

#[test]
fn level_one_loses_a_fair_share_to_a_player_who_only_wins_and_blocks() {
    let ends_the_game = |position: &Position, played| position.play(played).unwrap().outcome().is_some();
    let mut lost = 0;
    for seed in 1..=100 {
        let (mut level_one, mut random) = (engine(1, seed), ChaCha8Rng::seed_from_u64(seed));
        let blocker = if seed % 2 == 0 { Player::X } else { Player::O };
        let mut position = position("connect4", "");
        while position.outcome().is_none() {
            let moves = position.legal_moves();
            let is_threat = |&cell: &_| {
                let elsewhere = moves.iter().find(|&&other| other != cell);
                elsewhere.is_some_and(|&other| ends_the_game(&position.play(other).unwrap(), cell))
            };
            let played = if position.to_move() == blocker {
                let win = moves.iter().copied().find(|&played| ends_the_game(&position, played));
                let urgent = win.or_else(|| moves.iter().copied().find(is_threat));
                urgent.unwrap_or(*moves.choose(&mut random).unwrap())
            } else {
                choice(&mut level_one, &position).moves[0]
            };
            position.push(played).unwrap();
        }
        lost += usize::from(position.outcome() == Some(Outcome::Win(blocker)));
    }
    assert!((20..=70).contains(&lost), "level 1 lost {lost} of 100");
}

#[test]
fn level_zero_plays_each_move_equally_often_even_with_a_win_at_hand() {
    let (start, mut player, mut counts) = (position("connect4", "0 3 0 3 0 3"), engine(0, 0), [0; 7]);
    for seed in 1..=700 {
        player.settings_mut().seed = seed;
        counts[choice(&mut player, &start).moves[0].cell().column()] += 1;
    }
    assert!(counts.iter().all(|count| (65..=135).contains(count)), "{counts:?}");
    assert!(repertoire(0, &position("gomoku", "")).len() > 20);
}

#[test]
fn mirror_images_share_a_line_unless_every_move_is_wanted() {
    for (lines, distinct, count) in [(3, 3, 3), (6, 4, 4), (7, 4, 7)] {
        let mut player = engine(10, 0);
        player.settings_mut().multi_pv = lines;
        let lines = player.search(Limits::depth(4)).lines;
        let off_centre: HashSet<_> =
            lines.iter().map(|line| line.moves[0].cell().column().abs_diff(3)).collect();
        assert_eq!((off_centre.len(), lines.len()), (distinct, count));
    }
}
