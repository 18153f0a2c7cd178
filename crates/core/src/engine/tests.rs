//! Every search against a plain one that knows only the rules.

use std::collections::HashMap;

use rand::RngExt;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::session::Session;
use super::settings::Settings;
use super::whole_line::whole_line;
use crate::board::{is_large, with_board};
use crate::framework::{
    Budget, Event, Limits, Line, NodeCounter, Report, Root, Score, Signals, TranspositionTable, Value,
};
use crate::game::testing::{position, random_games};
use crate::game::{Game, Move, Outcome, Position, random_opening};
use crate::search::{Algorithm, IterativeDeepening, NetworkCache};
use crate::solve::{
    Bounds, GeneralSolver, MnkSolver, Prover, Query, Solver, SolverOptions, ask_about, win_in,
};

/// Pons's score by plain minimax over the plain rules.
#[derive(Default)]
pub(super) struct Oracle(HashMap<String, i32>);

impl Oracle {
    pub fn score(&mut self, position: &Position) -> i32 {
        let fen = position.fen();
        if let Some(&score) = self.0.get(&fen) {
            return score;
        }
        let moves = position.legal_moves();
        let wins = |&played: &Move| matches!(position.play(played).unwrap().outcome(), Some(Outcome::Win(_)));
        let moves = moves.iter().copied().find(wins).map_or(moves, |win| vec![win]);
        let score = moves.into_iter().map(|played| self.score_of(position, played)).max().unwrap();
        self.0.insert(fen, score);
        score
    }

    pub fn score_of(&mut self, position: &Position, played: Move) -> i32 {
        let next = position.play(played).unwrap();
        match next.outcome() {
            Some(Outcome::Win(_)) => win_in(1, position.empty_count() as u32),
            Some(Outcome::Draw) => 0,
            None => -self.score(&next),
        }
    }
}

const SMALL_GAMES: [&str; 9] = [
    "connect4 5x4",
    "connect4 4x5 k 3",
    "connect4 6x5 k 5",
    "tictactoe",
    "tictactoe 4x4 k 4",
    "tictactoe 6x5 k 4",
    "gomoku 7x4 k 4 rule exact",
    "gomoku 6x5 k 4 rule caro",
    "renju 7x6",
];

/// For each small game, positions that the oracle can afford.
fn late_positions() -> impl Iterator<Item = Vec<Position>> {
    let late = |game: &str| {
        let most_empty = if game.starts_with("connect4") { 11 } else { 8 };
        random_games(game, 6).into_iter().filter(|position| position.empty_count() <= most_empty).collect()
    };
    SMALL_GAMES.into_iter().map(late)
}

fn search(session: &mut Session, position: &Position, limits: &Limits, settings: &Settings) -> Report {
    *session.settings_mut() = settings.clone();
    session.search(position, limits)
}

/// The line is legal, and a claimed end is real, no sooner than the truth, and reached by the line.
fn check_line(oracle: &mut Oracle, position: &Position, line: &Line) {
    let (truth, empty) = (oracle.score_of(position, line.moves[0]), position.empty_count());
    let end = line.moves.iter().fold(position.clone(), |position, &played| position.play(played).unwrap());
    let ends_in = |plies: u32, winner| {
        line.moves.len() == plies as usize && end.outcome() == Some(Outcome::Win(winner))
    };
    let holds = match line.score.value {
        Value::Win(plies) => {
            truth >= win_in(plies, empty as u32).max(1) && ends_in(plies, position.to_move())
        }
        Value::Loss(plies) => {
            -truth >= win_in(plies, empty as u32).max(1) && ends_in(plies, !position.to_move())
        }
        Value::Draw | Value::Estimate(_) => true,
    };
    assert!(
        holds && line.score.pons(empty).is_none_or(|score| score == truth),
        "{line:?} is {truth} in\n{position}"
    );
}

#[test]
fn deepening_claims_only_what_is_true() {
    for positions in late_positions() {
        let (mut oracle, mut session) = (Oracle::default(), Session::default());
        for (index, position) in positions.iter().enumerate() {
            let settings = Settings { multi_pv: [1, 3, 99][index % 3], ..Settings::default() };
            for depth in [1, 2, 4, 11] {
                let report = search(&mut session, position, &Limits::depth(depth), &settings);
                report.lines.iter().for_each(|line| check_line(&mut oracle, position, line));
                let claim = report.lines[0].score.pons(position.empty_count());
                assert!(claim.is_none_or(|score| score == oracle.score(position)), "{report:?}\n{position}");
            }
        }
    }
}

#[test]
fn moves_put_off_for_other_threads_change_no_result() {
    let signals = Signals::default();
    let budget = Budget::unlimited(&signals);
    for positions in late_positions() {
        let (mut oracle, table) = (Oracle::default(), TranspositionTable::new(1 << 16).unwrap());
        // As if other threads were in half of all nodes, and never came out.
        let _visits: Vec<_> = (0..1 << 15).map(|hash| table.abdada.visit(hash)).collect();
        for position in &positions {
            let task = Root::new(position, &[], 1, 0).unwrap();
            let line = with_board!(position, |board| {
                let mut deepening = IterativeDeepening::new(board, &task, Algorithm::Tuned, 2, &table, None);
                (0..position.empty_count())
                    .for_each(|_| deepening.deepen(&mut NodeCounter::new(&budget)).unwrap());
                whole_line(position, deepening.lines().remove(0), &GeneralSolver { table: &table }, &table)
            });
            check_line(&mut oracle, position, &line);
            let claim = line.score.pons(position.empty_count());
            assert!(claim.is_none_or(|score| score == oracle.score(position)), "{line:?}\n{position}");
        }
    }
}

#[test]
fn what_the_network_cache_holds_changes_no_search() {
    let signals = Signals::default();
    let budget = Budget::unlimited(&signals);
    let search = |position: &Position, cache: &NetworkCache| {
        let (root, table) =
            (Root::new(position, &[], 1, 0).unwrap(), TranspositionTable::new(1 << 18).unwrap());
        let mut counter = NodeCounter::new(&budget);
        with_board!(position, |board| {
            let mut deepening =
                IterativeDeepening::new(board, &root, Algorithm::Tuned, 1, &table, Some(cache));
            (0..9).for_each(|_| deepening.deepen(&mut counter).unwrap());
            format!("{:?}", (deepening.lines(), counter.nodes()))
        })
    };
    let mut large = NetworkCache::new(1 << 20).unwrap();
    // Each rule has a network of its own, so the second meets the first's answers unless they are cleared.
    for game in ["gomoku", "renju"] {
        let forgetful = NetworkCache::new(128).unwrap();
        large.clear();
        for moves in ["h8 i9 j7 h10", "h8 i9 j7 h10 g11", "c3 e4 d6"] {
            let position = position(game, moves);
            assert_eq!(search(&position, &large), search(&position, &forgetful), "{game} {moves}");
        }
    }
}

#[test]
fn solving_ranks_every_move_exactly() {
    for positions in late_positions() {
        let (mut oracle, mut session) = (Oracle::default(), Session::default());
        for (index, position) in positions.iter().enumerate() {
            let settings = Settings { multi_pv: 99, seed: index as u64 % 2, ..Settings::default() };
            let lines = search(&mut session, position, &Limits::solve(), &settings).lines;
            lines.iter().for_each(|line| check_line(&mut oracle, position, line));
            let scores: Vec<i32> =
                lines.iter().filter_map(|line| line.score.pons(position.empty_count())).collect();
            assert!(
                scores.len() == position.legal_moves().len() && scores.iter().rev().is_sorted(),
                "\n{position}"
            );
        }
    }
}

#[test]
fn the_bulk_solver_agrees_strongly_and_weakly() {
    for positions in late_positions() {
        let (mut oracle, solver) = (
            Oracle::default(),
            Solver::with_options(positions[0].game(), &SolverOptions::default().with_hash_mb(1)),
        );
        for position in &positions {
            let solve = |query| solver.solve(position, &query).unwrap();
            let all = solve(Query { all_moves: true, ..Query::default() });
            for &(played, score) in &all.moves {
                assert_eq!(
                    score.pons(position.empty_count()),
                    Some(oracle.score_of(position, played)),
                    "\n{position}"
                );
            }
            let best = solve(Query { best_move: true, ..Query::default() });
            assert_eq!((best.score, best.best), (all.score, all.best), "\n{position}");
            let weak = solve(Query { weak: true, best_move: true, ..Query::default() });
            let result = oracle.score(position).signum();
            assert_eq!(weak.score.mate().map_or(0, i32::signum), result, "\n{position}");
            assert_eq!(oracle.score_of(position, weak.best.unwrap()).signum(), result, "\n{position}");
        }
    }
}

#[test]
fn textbook_alpha_beta_matches_minimax_in_fewer_nodes() {
    let mut saved = 0;
    for position in ["connect4", "tictactoe", "renju 5x5"].into_iter().flat_map(|game| random_games(game, 1))
    {
        let [minimax, alpha_beta] = [Algorithm::Minimax, Algorithm::AlphaBeta].map(|algorithm| {
            let settings = Settings { algorithm, multi_pv: 2, ..Settings::default() };
            search(&mut Session::default(), &position, &Limits::depth(3), &settings)
        });
        assert_eq!(minimax.lines, alpha_beta.lines, "\n{position}");
        saved += minimax.effort.nodes.checked_sub(alpha_beta.effort.nodes).unwrap();
    }
    assert!(saved > 0);
}

#[test]
fn minimax_plays_every_move_of_tic_tac_toe() {
    let settings = Settings { algorithm: Algorithm::Minimax, ..Settings::default() };
    let report = search(&mut Session::default(), &position("tictactoe", ""), &Limits::depth(9), &settings);
    assert_eq!((report.effort.nodes, report.lines[0].score.to_string()), (549_945, "cp 0 exact".into()));
}

#[test]
fn mates_found_with_pruning_survive_every_defence() {
    let mut mates = 0;
    for game in ["gomoku 7x7", "renju 7x7", "tictactoe 6x6 k 4", "gomoku 7x6 rule caro"] {
        let (mut session, solver) = (Session::default(), Solver::new(game.parse().unwrap()));
        for position in random_games(game, 3) {
            let score =
                search(&mut session, &position, &Limits::depth(4), &Settings::default()).lines[0].score;
            let Some(mate) = score.mate().filter(|mate| mate.abs() <= 4) else { continue };
            let truth = solver.solve(&position, &Query::default()).unwrap().score;
            let is_no_later = |truth: i32| truth.signum() == mate.signum() && truth.abs() <= mate.abs();
            assert!(truth.mate().is_some_and(is_no_later), "{score} is {truth} in\n{position}");
            mates += 1;
        }
    }
    assert!(mates > 50, "only {mates} mates were met");
}

#[test]
fn the_two_provers_of_free_placement_answer_alike() {
    let signals = Signals::default();
    let budget = Budget::unlimited(&signals);
    for (game, games, most_empty) in [
        ("3x3", 40, 9),
        ("4x4", 20, 16),
        ("4x4 k 4", 10, 13),
        ("5x5 k 4", 40, 17),
        ("7x4 k 4", 40, 17),
        ("6x6 k 5", 20, 15),
        ("12x1", 20, 12),
        ("11x11 k 4", 4, 121),
    ] {
        let table = TranspositionTable::new(1 << 22).unwrap();
        let provers: [&dyn Prover; 2] = [&MnkSolver { table: &table }, &GeneralSolver { table: &table }];
        for position in random_games(&format!("tictactoe {game}"), games)
            .iter()
            .filter(|position| position.empty_count() <= most_empty)
        {
            let widest = Bounds::widest(position.empty_count() as u32);
            // On the large board only the questions about quick wins are affordable.
            let is_affordable =
                |target: &i32| most_empty < 100 || target - widest.lower < 3 || widest.upper - target < 3;
            for target in (widest.lower..=widest.upper).filter(is_affordable) {
                let mut counter = NodeCounter::new(&budget);
                let [windows, threats] =
                    provers.map(|prover| prover.ask(position, target, &mut counter).unwrap());
                assert_eq!(
                    windows.bound >= target,
                    threats.bound >= target,
                    "target {target} in\n{position}"
                );
                if let Some(played) = windows.by {
                    let check = ask_about(provers[1], position, played, windows.bound, &mut counter).unwrap();
                    assert!(check.bound >= windows.bound, "{windows:?} in\n{position}");
                }
            }
        }
    }
}

/// A claim of a search that was cut short: true of its move and, for the first line, of the position.
fn check_claims(mut score_of: impl FnMut(Move) -> i32, position: &Position, report: &Report) {
    let empty = position.empty_count();
    let best = position.legal_moves().into_iter().map(&mut score_of).max().unwrap();
    let claims = report.lines.iter().map(|line| (line.score, score_of(line.moves[0])));
    for (score, truth) in claims.chain([(report.lines[0].score, best)]) {
        let holds = match score.value {
            Value::Win(plies) => truth >= win_in(plies, empty as u32).max(1),
            Value::Loss(plies) => -truth >= win_in(plies, empty as u32).max(1),
            Value::Draw | Value::Estimate(_) => true,
        };
        assert!(holds && score.pons(empty).is_none_or(|score| score == truth), "{report:?} in\n{position}");
    }
}

#[test]
fn a_search_cut_short_at_any_node_claims_only_what_is_true() {
    for positions in late_positions() {
        let (mut oracle, mut session) = (Oracle::default(), Session::default());
        for (index, position) in positions.iter().enumerate() {
            let settings = Settings { multi_pv: 1 + index % 3 / 2, ..Settings::default() };
            for nodes in (0..60).map(|step| 1 + step * step / 4) {
                session.clear();
                let report = search(&mut session, position, &Limits::nodes(nodes), &settings);
                check_claims(|played| oracle.score_of(position, played), position, &report);
            }
        }
    }
}

#[test]
fn a_solve_cut_short_claims_only_what_is_true_and_a_whole_one_has_its_line() {
    let solver = Solver::with_options(Game::CONNECT4, &SolverOptions::default().with_book(false));
    let mut session = Session::default();
    session.set_hash(2);
    // The first three are at the book's last ply, where it has the score but not the move.
    for moves in
        ["3 2 4 3 3 4 0 3 2 1", "3 0 2 3 3 1 5 0 2 4", "6 0 3 4 4 3 4 4 3 3", "1 6 3 4 4 1 1 1 3 0 2 0 5 5 0"]
    {
        let position = position("connect4", moves);
        let all = Query { all_moves: true, ..Query::default() };
        let scores: HashMap<Move, Score> = solver.solve(&position, &all).unwrap().moves.into_iter().collect();
        for (multi_pv, nodes) in [1, 3].into_iter().flat_map(|lines| {
            (10..20).map(|bits| Some(1 << bits)).chain([None]).map(move |nodes| (lines, nodes))
        }) {
            session.clear();
            let (limits, settings) =
                (Limits { nodes, ..Limits::solve() }, Settings { multi_pv, ..Settings::default() });
            let report = search(&mut session, &position, &limits, &settings);
            check_claims(|played| scores[&played].pons(position.empty_count()).unwrap(), &position, &report);
            for line in report.lines.iter().filter(|_| nodes.is_none()) {
                let end = line
                    .moves
                    .iter()
                    .fold(position.clone(), |position, &played| position.play(played).unwrap());
                assert!(line.score.exact && end.outcome().is_some(), "{line:?} in\n{position}");
            }
        }
    }
}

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
fn a_proven_end_is_never_forgotten_at_a_later_depth() {
    let caro =
        "e9 f8 h9 i5 f10 h5 g9 f9 h8 e11 g7 g5 f5 g11 f6 i9 e5 d4 e7 h7 i6 e6 f4 f7 g3 d6 f3 f2 e3 d3 d8 d5";
    let random =
        ["gomoku 9x9", "renju 9x9", "connect4 9x7"].into_iter().flat_map(|game| random_games(game, 2));
    let mut proven = 0;
    for position in random.chain([position("gomoku 12x12 rule caro", caro)]) {
        let (mut session, mut results) = (Session::default(), Vec::new());
        session.set_hash(1);
        let note = |event| {
            if let Event::Report(report) = event {
                results.push(report.lines[0].score.mate().map(i32::signum));
            }
        };
        session.search_with(&position, &Limits::depth(8), &Signals::default(), note);
        results.dedup();
        assert!(matches!(results[..], [_] | [None, Some(_)]), "{results:?} in\n{position}");
        proven += usize::from(results.len() == 2);
    }
    assert!(proven > 5, "only {proven} proofs were met");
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
