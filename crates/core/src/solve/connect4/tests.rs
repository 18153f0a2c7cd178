//! The solver against plain search, and its vector paths against each other.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::OnceLock;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::credits::CreditTables;
use super::follow_up::FollowUp;
use super::forecast::MOST_STONES;
use super::geometry::{Batch, Geometry, MAX_BATCHES};
use super::moves::{Known, Moves};
use super::node::{Children, Node, Question};
use super::scores::random_game;
use super::solver::{Connect4Prover, Connect4Solver};
use super::stalling::stalls;
use super::store::Store;
use super::transposition::MIN_LINES;
use crate::bitboard::{Bitboard, NativeBitboard, mix};
use crate::board::{Board, GravityBoard};
use crate::framework::{Budget, NodeCounter, Signals};
use crate::game::Position;
use crate::game::testing::{position, random_games};
use crate::platform::{LANES, Lanes, MEGABYTE, Pages, Pair, Portable, Simd};
use crate::solve::bounds::{Bounds, win_in};
use crate::solve::prover::{Prover, narrow, value_before_best_move};

/// Minimax with no pruning but the win in one, on a board that is checked against the plain rules.
fn minimax(board: &mut GravityBoard<u128>, known: &mut HashMap<u64, i32>) -> i32 {
    let moves = board.legal_moves();
    if moves.iter().any(|&square| board.wins(square)) {
        return win_in(1, board.empty_count());
    }
    if let Some(&score) = known.get(&board.key()) {
        return score;
    }
    let mut best = None;
    for square in moves {
        board.play(square);
        best = best.max(Some(-minimax(board, known)));
        board.undo(square);
    }
    *known.entry(board.key()).or_insert(best.unwrap_or(0))
}

/// The score and the nodes that it took.
pub(super) fn solve(prover: Connect4Prover, position: &Position) -> (i32, u64) {
    let signals = Signals::default();
    let budget = Budget::unlimited(&signals);
    let mut counter = NodeCounter::new(&budget);
    (prover.value(position, false, &mut counter).unwrap().lower, counter.nodes())
}

pub(super) fn smallest_solver(game: &str) -> Connect4Solver {
    Connect4Solver::new(game.parse().unwrap(), 7 * MEGABYTE / 8).unwrap()
}

/// Positions of random play in which no side ever gives a win in one away, so that threats pile up.
pub(super) fn quiet_positions(game: &str, games: u64, most_empty: usize) -> Vec<Position> {
    let (solver, mut positions) = (smallest_solver(game), Vec::new());
    for seed in 0..games {
        let mut position = position(game, "");
        loop {
            let safe: Vec<u32> = solver.root(&position).safe.indices().collect();
            let pick = mix(seed << 8 | position.stone_count() as u64) as usize % safe.len().max(1);
            let Some(&index) = safe.get(pick) else { break };
            if position.empty_count() <= most_empty {
                positions.push(position.clone());
            }
            position.push(position.place_on(solver.layout.cell(index)).unwrap()).unwrap();
        }
    }
    positions
}

/// Positions that take a plan, and many turns in a shared tree, with their scores by a search without one.
pub(super) fn hard_positions() -> &'static [(Position, i32)] {
    static ALL: OnceLock<Vec<(Position, i32)>> = OnceLock::new();
    let of_game = |(game, empty)| {
        let positions = quiet_positions(game, 60, empty).into_iter().filter(|it| it.empty_count() == empty);
        let hard = positions.filter_map(|position| {
            let (solver, signals) = (smallest_solver(game), Signals::default());
            let budget = Budget::unlimited(&signals).with_nodes(Some(300_000));
            let mut counter = NodeCounter::new(&budget);
            let plain = Connect4Prover { trees: None, ..solver.prover(None) };
            let score = plain.value(&position, false, &mut counter).ok()?.lower;
            (counter.nodes() > 40_000).then_some((position, score))
        });
        let four: Vec<_> = hard.take(4).collect();
        assert_eq!(four.len(), 4, "{game}");
        four
    };
    ALL.get_or_init(|| [("connect4", 33), ("connect4 6x5", 29), ("connect4 10x6", 34)].map(of_game).concat())
}

#[test]
fn every_question_is_answered_as_plain_search_would() {
    let sizes = [
        "4x4", "5x4", "4x5", "5x5", "6x4", "6x5", "7x6", "4x7", "7x3", "9x1", "1x9", "2x26", "9x4", "10x6",
        "8x8", "21x3",
    ];
    for game in sizes.map(|size| format!("connect4 {size}")) {
        let (solver, mut known, signals) = (smallest_solver(&game), HashMap::new(), Signals::default());
        let budget = Budget::unlimited(&signals);
        let area = solver.layout.game.area();
        let mut positions =
            if area <= 42 { quiet_positions(&game, 150, 14) } else { quiet_positions(&game, 600, 13) };
        positions.extend(random_games(&game, 3).into_iter().filter(|position| position.empty_count() <= 12));
        positions.truncate(600);
        assert!(positions.len() > 30, "{game} has only {} positions", positions.len());
        for position in positions {
            let truth = minimax(&mut GravityBoard::new(&position), &mut known);
            let widest = Bounds::widest(position.empty_count() as u32);
            for target in widest.lower..=widest.upper {
                let answer =
                    solver.prover(None).ask(&position, target, &mut NodeCounter::new(&budget)).unwrap();
                assert_eq!(
                    answer.bound >= target,
                    truth >= target,
                    "target {target}, truth {truth}\n{position}"
                );
                let next = answer
                    .by
                    .map(|played| position.play(played).unwrap())
                    .filter(|next| next.outcome().is_none());
                assert!(
                    next.is_none_or(|next| -minimax(&mut GravityBoard::new(&next), &mut known) >= target),
                    "\n{position}"
                );
            }
        }
    }
}

/// Plain search is too slow for most of these. But a wrong proof would be wrong a move later too, and so on to the last plies.
#[test]
fn a_move_that_is_proven_without_search_holds_against_every_reply() {
    for size in ["7x6", "9x4", "6x5", "5x7", "4x10", "10x6", "4x26"] {
        let game = format!("connect4 {size}");
        let (solver, signals, mut proofs) = (smallest_solver(&game), Signals::default(), 0);
        let geometry = Geometry::new(solver.layout.game);
        // On the tallest board a few replies would need a long search.
        let (games, most_empty, nodes, least_proofs) =
            if size == "4x26" { (600, 90, Some(1_000), 3_000) } else { (800, 36, None, 5_000) };
        for position in quiet_positions(&game, games, most_empty) {
            let (node, empty) = (solver.root(&position), position.empty_count() as i32);
            for cell in node.safe.indices().filter(|_| empty > 1) {
                let child = Children::new(&geometry, &node, Pair::<Portable<1>>::splat(1 << cell));
                let is_proven = |&target: &i32| {
                    let (question, opponent) = (Question { empty, target }, node.opponent());
                    FollowUp::new(&geometry, &child, opponent, question).proves(&geometry, &child, question)
                        != 0
                        || target <= 0 && stalls(&geometry, &child, 1, opponent, question) != 0
                };
                let widest = Bounds::widest(empty as u32);
                let Some(target) = (widest.lower + 1..widest.upper).rev().find(is_proven) else { continue };
                let next = position.play(position.place_on(solver.layout.cell(cell)).unwrap()).unwrap();
                let budget = Budget::unlimited(&signals).with_nodes(nodes);
                let reply = solver.prover(None).ask(&next, 1 - target, &mut NodeCounter::new(&budget));
                let Ok(reply) = reply else { continue };
                assert_eq!(reply.by, None, "target {target}\n{next}");
                proofs += 1;
            }
        }
        assert!(proofs > least_proofs, "{game} has only {proofs} proofs");
    }
}

/// Whether the mover wins within `plies`, an odd number.
fn wins_within(board: &mut GravityBoard<u128>, plies: u32) -> bool {
    let moves = board.legal_moves();
    if moves.iter().any(|&square| board.wins(square)) {
        return true;
    }
    plies > 1
        && moves.into_iter().any(|square| {
            board.play(square);
            let replies = board.legal_moves();
            let wins = !replies.is_empty()
                && !replies.iter().any(|&reply| board.wins(reply))
                && replies.into_iter().all(|reply| {
                    board.play(reply);
                    let wins = wins_within(board, plies - 2);
                    board.undo(reply);
                    wins
                });
            board.undo(square);
            wins
        })
}

#[test]
fn no_short_win_is_missed_while_many_columns_are_open() {
    for game in ["connect4", "connect4 9x4", "connect4 10x6"] {
        let (solver, signals, mut wins) = (smallest_solver(game), Signals::default(), 0);
        let budget = Budget::unlimited(&signals);
        for position in quiet_positions(game, 100, usize::MAX).iter().filter(|each| each.empty_count() >= 5) {
            let target = win_in(5, position.empty_count() as u32);
            let answer = solver.prover(None).ask(position, target, &mut NodeCounter::new(&budget)).unwrap();
            assert_eq!(
                answer.bound >= target,
                wins_within(&mut GravityBoard::new(position), 5),
                "\n{position}"
            );
            wins += usize::from(answer.bound == target);
        }
        assert!(wins > 100, "{game} has only {wins} wins");
    }
}

#[test]
fn all_vector_paths_search_the_same_tree() {
    let paths = Simd::compared_by("the Connect Four solver");
    for (game, most_empty) in
        [("connect4", 26), ("connect4 9x5", 24), ("connect4 10x6", 26), ("connect4 18x4", 20)]
    {
        let positions = quiet_positions(game, 60, most_empty);
        let mut results = paths.iter().copied().map(|simd| {
            let solver = smallest_solver(game);
            positions
                .iter()
                .map(|position| solve(Connect4Prover { simd, ..solver.prover(None) }, position))
                .collect::<Vec<_>>()
        });
        let portable = results.next().unwrap();
        assert!(!positions.is_empty() && results.all(|result| result == portable), "{game}");
    }
}

/// Few processors have eight lanes, so the test above seldom sees them.
#[test]
fn four_lanes_and_eight_name_the_same_move_without_search() {
    fn proven<L: Lanes<Bitboard = u64>>(node: &Node<u64>, question: Question) -> Option<u64> {
        let mut moves = Moves::<L, MAX_BATCHES>::none();
        moves
            .fill::<false>(&Geometry::STANDARD, node, question, [0; 2], None, |_| Known::NOTHING)
            .break_value()
    }
    let (solver, mut proofs) = (smallest_solver("connect4"), 0);
    for position in quiet_positions("connect4", 200, 32) {
        let (node, empty) = (solver.root(&position).resized(), position.empty_count() as i32);
        for question in (3 - empty / 2..empty / 2 - 2).map(|target| Question { empty, target }) {
            let by = proven::<Portable<4>>(&node, question);
            assert_eq!(proven::<Portable<8>>(&node, question), by, "{question:?}\n{position}");
            proofs += usize::from(by.is_some());
        }
    }
    assert!(proofs > 1_000, "only {proofs} proofs");
}

#[test]
fn threads_that_share_a_question_get_the_score_of_one() {
    for (game, most_empty) in [("connect4", 30), ("connect4 10x6", 30)] {
        let (alone, shared) = (smallest_solver(game), smallest_solver(game));
        for position in quiet_positions(game, 12, most_empty).iter().step_by(3) {
            let expected = solve(alone.prover(None), position).0;
            std::thread::scope(|scope| {
                for _ in 0..3 {
                    scope.spawn(|| {
                        assert_eq!(solve(shared.prover(None), position).0, expected, "\n{position}")
                    });
                }
            });
        }
    }
}

#[test]
fn asking_the_central_moves_first_changes_no_value() {
    let signals = Signals::default();
    let budget = Budget::unlimited(&signals);
    for game in ["connect4 8x4", "connect4 7x5", "connect4"] {
        let (solver, counter) = (smallest_solver(game), &mut NodeCounter::new(&budget));
        let prover = solver.prover(None);
        for position in quiet_positions(game, 8, 30).iter().filter(|it| it.empty_count() == 30).take(6) {
            for weak in [false, true] {
                let value = value_before_best_move(&prover, position, weak, counter);
                assert_eq!(value, prover.value(position, weak, counter), "\n{position}");
            }
        }
    }
}

#[test]
fn small_boards_have_their_published_results() {
    for (size, score) in [
        ("4x4", 0),
        ("5x4", 0),
        ("6x4", -1),
        ("7x4", 0),
        ("4x5", 0),
        ("5x5", 0),
        ("6x5", 0),
        ("4x6", 0),
        ("4x7", 0),
    ] {
        let game = format!("connect4 {size}");
        assert_eq!(solve(smallest_solver(&game).prover(None), &position(&game, "")).0, score, "{size}");
    }
}

#[test]
fn the_forecast_saves_nodes_and_changes_no_score() {
    let (guided, plain) = (smallest_solver("connect4"), smallest_solver("connect4"));
    let (mut random, signals) = (ChaCha8Rng::seed_from_u64(5), Signals::default());
    let budget = Budget::unlimited(&signals);
    let (mut guided_nodes, mut plain_counter) = (0, NodeCounter::new(&budget));
    for ply in (14..=MOST_STONES as usize).cycle().take(150) {
        let Some(position) = random_game(&guided, &mut random).get(ply).cloned() else { continue };
        let (prover, empty) = (plain.prover(None), position.empty_count() as u32);
        let ask = |target, _, counter: &mut NodeCounter| prover.ask(&position, target, counter);
        let truth = narrow(&prover, empty, false, &mut plain_counter, |_| None, ask).unwrap().lower;
        let (score, nodes) = solve(guided.prover(None), &position);
        assert_eq!(score, truth, "\n{position}");
        guided_nodes += nodes;
    }
    assert!(guided_nodes < plain_counter.nodes(), "{guided_nodes} against {}", plain_counter.nodes());
}

#[test]
fn the_bounds_of_a_solve_close_in_on_the_score() {
    let (solver, signals, noted) = (smallest_solver("connect4"), Signals::default(), Cell::new(None));
    let budget = Budget::unlimited(&signals);
    for position in quiet_positions("connect4", 10, 26) {
        let (prover, empty) = (solver.prover(None), position.empty_count() as u32);
        let (truth, mut expected) = (solve(solver.prover(None), &position).0, Bounds::widest(empty));
        let ask = |target, _, counter: &mut NodeCounter| {
            assert_eq!(noted.get(), Some(expected.range(empty)));
            assert!((expected.lower..=expected.upper).contains(&truth));
            prover.ask(&position, target, counter).inspect(|answer| expected.learn(target, answer.bound))
        };
        narrow(&prover, empty, false, &mut NodeCounter::new(&budget).with_bounds(&noted), |_| None, ask)
            .unwrap();
        assert_eq!(expected, Bounds::exactly(truth));
    }
}

/// An entry has no room for a key's top byte, so keys that differ only there are the hardest to tell apart.
fn near_table_tells_keys_apart<L: Lanes>(bits: u32) {
    let (solver, mut random) = (smallest_solver("connect4"), ChaCha8Rng::seed_from_u64(3));
    let lease = solver.store.lease();
    let knows = |key: u128, target| {
        let no_moves = Batch { lanes: L::splat(L::Bitboard::EMPTY), words: [L::Bitboard::EMPTY; LANES] };
        let known = lease.near().knows(L::Bitboard::from_u128(key), &no_moves, 1, target);
        (known.reach & 1 == 1, known.miss & 1 == 1)
    };
    for _ in 0..200 {
        let key = random.random::<u128>() >> (128 - bits);
        let (target, holds) = (random.random_range(-50..50), random.random());
        lease.near().record(L::Bitboard::from_u128(key), target, holds);
        assert_eq!(knows(key, target), (!holds, holds));
        assert_eq!(knows(key, target + 1), (false, false));
        let others = (1..256).map(|byte| byte << (bits - 8)).chain((0..bits).map(|bit| 1 << bit));
        others.for_each(|change: u128| assert_eq!(knows(key ^ change, target), (false, false)));
    }
}

#[test]
fn the_near_table_never_mistakes_a_key() {
    near_table_tells_keys_apart::<Portable>(64);
    near_table_tells_keys_apart::<Pair<Portable>>(128);
}

#[test]
fn a_store_of_any_size_has_the_lines_that_exact_keys_need() {
    for bytes in (1..100).map(|parts| parts * MEGABYTE / 8) {
        assert!(Store::new(bytes).unwrap().far().0.len() >= MIN_LINES, "{bytes}");
    }
}

fn successors(position: &Position) -> Vec<Position> {
    position.legal_moves().into_iter().map(|played| position.play(played).unwrap()).collect()
}

#[test]
fn a_move_has_a_credit_for_each_way_from_it_into_a_proof() {
    const DEPTH: i32 = 30;
    let (mut pages, mut random) = (Pages::new(2 * MEGABYTE).unwrap(), ChaCha8Rng::seed_from_u64(1));
    let mut transposed = 0;
    for game in ["connect4", "connect4 9x4", "connect4 10x6"] {
        let (solver, geometry) = (smallest_solver(game), Geometry::new(game.parse().unwrap()));
        for position in quiet_positions(game, 3, usize::MAX) {
            let mut line = vec![position];
            for _ in 0..3 {
                line.extend(successors(&line[line.len() - 1]).choose(&mut random).cloned());
            }
            let [start, _, last_but_one, end] = &line[..] else { continue };
            let (node, before_end) = (solver.root(start), solver.root(last_but_one));
            pages.zero();
            let (own, shared) = pages.split_first_chunk().unwrap();
            let tables = CreditTables { own, shared };
            tables.earn(&before_end, DEPTH - 2, solver.root(end).occupied ^ before_end.occupied);

            for child in successors(start) {
                let ends: Vec<_> = successors(&child).iter().flat_map(successors).collect();
                let ways = ends.iter().filter(|each| each.key() == end.key()).count() as u64;
                let batch = geometry
                    .next_batch::<Pair<Portable>>(&mut (solver.root(&child).occupied ^ node.occupied));
                // The solver never meets a finished game.
                if !ends.is_empty() && successors(&child).iter().all(|each| each.outcome().is_none()) {
                    assert_eq!(tables.at(DEPTH).of(&node, &batch, 1).lane(0), ways, "\n{child}\n{end}");
                    transposed += u64::from(child.key() != line[1].key()) * ways;
                }
            }
        }
    }
    assert!(transposed > 50, "only {transposed} credits came by another order of moves");
}
