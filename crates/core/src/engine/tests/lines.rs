//! The lines that searches report.

use super::*;

#[test]
fn every_quick_win_is_ranked_on_a_large_board() {
    for (game, moves, score, wins) in [
        ("gomoku", "f8 a1 g8 a3 h8 a5 i8 o1", "mate 1 exact", ["e8", "j8"]),
        ("gomoku", "f8 a1 g8 a3 h8 o1", "mate 2 exact", ["e8", "i8"]),
        ("connect4 26x6", "20 20 21 21 22 22", "mate 1 exact", ["19", "23"]),
    ] {
        let settings = Settings { multi_pv: 2, ..Settings::default() };
        let lines =
            search(&mut Session::default(), &position(game, moves), &Limits::solve(), &settings).lines;
        let mut found: Vec<_> =
            lines.iter().map(|line| (line.moves[0].to_string(), line.score.to_string())).collect();
        found.sort();
        assert_eq!(found, wins.map(|played| (played.to_string(), score.to_string())));
    }
}

#[test]
fn later_lines_on_an_empty_board_are_near_the_centre() {
    let settings = Settings { multi_pv: 3, ..Settings::default() };
    for line in search(&mut Session::default(), &position("gomoku", ""), &Limits::depth(3), &settings).lines {
        let cell = line.moves[0].cell();
        assert!((3..12).contains(&cell.column()) && (3..12).contains(&cell.row()), "{cell}");
    }
}

/// The search with its network and its pruning, against the solver, which has neither.
#[test]
fn mates_on_the_boards_that_people_play_are_true_and_their_lines_are_legal() {
    for game in ["gomoku", "renju", "gomoku rule exact", "gomoku 20x20", "gomoku rule caro"] {
        let game: Game = game.parse().unwrap();
        let (mut session, solver, mut mates) = (Session::default(), Solver::new(game), 0);
        for seed in 0..40 {
            let position =
                random_opening(game, 10 + seed % 14, 7, &mut ChaCha8Rng::seed_from_u64(seed as u64));
            let line = session.search(&position, &Limits::depth(4)).lines.remove(0);
            assert!(line.moves.iter().try_fold(position.clone(), |from, &played| from.play(played)).is_ok());
            let Some(mate) = line.score.mate().filter(|mate| mate.abs() <= 3) else { continue };
            let truth = solver.solve(&position, &Query::exact()).unwrap().score;
            let is_no_later = |truth: i32| truth.signum() == mate.signum() && truth.abs() <= mate.abs();
            assert!(truth.mate().is_some_and(is_no_later), "{line:?} is {truth} in\n{position}");
            mates += 1;
        }
        assert!(mates >= 5, "only {mates} mates were met in {game}");
    }
}

/// A table kept from move to move settles many moves at a glance, and those leave no line.
#[test]
fn every_line_is_legal_through_whole_games_with_a_network() {
    for (game, seed) in ["gomoku", "renju"].into_iter().flat_map(|game| (0..4).map(move |seed| (game, seed)))
    {
        let mut position = random_opening(game.parse().unwrap(), 4, 7, &mut ChaCha8Rng::seed_from_u64(seed));
        let (mut session, limits) = (Session::default(), Limits::default().with_nodes(4000));
        while position.outcome().is_none() && position.stone_count() < 40 {
            let report = session.search_with(&position, &limits, &Signals::default(), |event| {
                let Event::Report(report) = event else { return };
                let moves = &report.lines[0].moves;
                let end = moves.iter().try_fold(position.clone(), |from, &played| from.play(played));
                assert!(end.is_ok(), "{moves:?} in\n{position}");
            });
            position.push(report.lines[0].moves[0]).unwrap();
        }
    }
}

#[test]
fn a_mates_line_ends_in_that_mate_in_random_sessions() {
    let (mut mates, mut withheld) = (0, 0);
    let games = [
        "connect4",
        "connect4 6x4",
        "connect4 9x7 k 5",
        "tictactoe 4x4",
        "tictactoe 6x6 k 4",
        "gomoku",
        "renju",
        "gomoku 9x9 rule caro",
    ];
    for (game, seed) in games.into_iter().flat_map(|game| (0..12).map(move |seed| (game, seed))) {
        let (game, mut random): (Game, _) = (game.parse().unwrap(), ChaCha8Rng::seed_from_u64(seed));
        let mut position = random_opening(game, (game.area() / 3).min(16), 7, &mut random);
        let mut session = Session::default();
        session.set_hash(1);
        for _ in 0..6 {
            let settings = session.settings_mut();
            (settings.multi_pv, settings.level) =
                ([1, 3, 7][random.random_range(0..3)], [10, 10, 3, 7][random.random_range(0..4)]);
            let limits = match random.random_range(0..4) {
                0 => Limits::depth(random.random_range(1..12)),
                1 => Limits::default(),
                2 => Limits::default().with_mate(random.random_range(1..10)),
                _ => Limits::solve(),
            };
            let limits = limits.with_nodes(1 << random.random_range(2..15));
            let report = session.search_with(&position, &limits, &Signals::default(), |event| {
                let Event::Report(report) = event else { return };
                for line in report.lines {
                    let end =
                        line.moves.iter().fold(position.clone(), |from, &played| from.play(played).unwrap());
                    let (plies, winner) = match line.score.value {
                        Value::Win(plies) => (plies, position.to_move()),
                        Value::Loss(plies) => (plies, !position.to_move()),
                        Value::Draw => (line.moves.len() as u32, position.to_move()),
                        Value::Estimate(cp) => {
                            withheld += usize::from(cp.abs() == 20_000 && !is_large(game));
                            continue;
                        }
                    };
                    let expected = if line.score.value == Value::Draw {
                        end.outcome().and(Some(Outcome::Draw))
                    } else {
                        Some(Outcome::Win(winner))
                    };
                    assert_eq!(
                        (line.moves.len() as u32, end.outcome()),
                        (plies, expected),
                        "{line:?} in\n{position}"
                    );
                    mates += usize::from(line.score.mate().is_some());
                }
            });
            // The table is used again, for the same position or the next.
            let next = position.play(report.best_move().unwrap()).unwrap();
            if next.outcome().is_none() && random.random_bool(0.6) {
                position = next;
            }
        }
    }
    assert!(mates > 1500 && withheld * 200 < mates, "{mates} mates were met, and {withheld} had no line");
}
