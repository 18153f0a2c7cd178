//! Books against the solver without one.

use std::collections::HashMap;
use std::num::NonZero;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::build::{BookBuilder, BookPart};
use super::draft::Draft;
use super::format::Book;
use super::plan::BookPlan;
use super::positions;
use crate::framework::Signals;
use crate::game::{Game, Position};
use crate::platform::MEGABYTE;
use crate::solve::connect4::solver::Connect4Solver;
use crate::solve::query::Query;
use crate::solve::solver::{Solver, SolverOptions};

fn small_plan() -> BookPlan {
    BookPlan { game: "connect4 5x5".parse().unwrap(), plies: 5, min_nodes: 1500, likeliest: None }
}

fn build(mut draft: Draft, part: Option<BookPart>, threads: usize) -> Draft {
    BookBuilder::new(draft.plan, part, 4).unwrap().run(&mut draft, threads, &Signals::default(), |_| {});
    draft
}

fn bookless_score(solver: &Solver, position: &Position) -> i32 {
    let solution = solver.solve(position, &Query::exact()).unwrap();
    solution.score.pons(position.empty_count()).unwrap()
}

fn bookless(game: Game) -> Solver {
    Solver::with_options(game, &SolverOptions::default().with_book(false))
}

#[test]
fn the_positions_of_each_ply_have_their_published_counts() {
    let keys = Connect4Solver::new(Game::CONNECT4, MEGABYTE).unwrap();
    let plan = BookPlan { game: Game::CONNECT4, plies: 6, ..small_plan() };
    let counts: Vec<usize> = positions::by_ply(&keys, plan).unwrap().iter().map(Vec::len).collect();
    assert_eq!(counts, [1, 4, 25, 121, 568, 2144, 8231]);
}

#[test]
fn the_likeliest_positions_are_those_that_most_games_reach() {
    const KEPT: usize = 70;
    let plan = BookPlan { plies: 4, likeliest: NonZero::new(KEPT as u32), ..small_plan() };
    let keys = Connect4Solver::new(plan.game, MEGABYTE).unwrap();
    let mut games = vec![Position::new(plan.game)];
    for _ in 0..plan.plies {
        let children = |game: &Position| {
            game.legal_moves().into_iter().map(|played| game.play(played).unwrap()).collect::<Vec<_>>()
        };
        games = games.iter().flat_map(children).collect();
    }
    let mut paths = HashMap::<u128, usize>::new();
    games.iter().for_each(|game| *paths.entry(keys.key(game)).or_default() += 1);

    let kept = positions::by_ply(&keys, plan).unwrap().pop().unwrap();
    assert_eq!(kept.len(), KEPT);
    let counts = kept.iter().map(|candidate| {
        let count = paths.remove(&keys.key(&candidate.to_position(plan.game))).unwrap();
        assert_eq!((candidate.chance * games.len() as f64).round() as usize, count);
        count
    });
    assert!(counts.min().unwrap() >= paths.into_values().max().unwrap());
}

#[test]
fn a_book_holds_true_scores_of_some_positions_and_reads_back() {
    holds_true_scores(small_plan());
    holds_true_scores(BookPlan { plies: 7, likeliest: NonZero::new(200), ..small_plan() });
}

fn holds_true_scores(plan: BookPlan) {
    let draft = build(Draft::new(plan).unwrap(), None, 1);
    let book = Book::from_bytes(draft.to_book().bytes().to_vec()).unwrap();
    assert_eq!((book.plan, &book.to_draft().scores), (plan, &draft.scores));

    let (keys, solver) = (Connect4Solver::new(plan.game, MEGABYTE).unwrap(), bookless(plan.game));
    let all = positions::by_ply(&keys, plan).unwrap().concat();
    let mut stored = 0;
    for position in all.iter().map(|stones| stones.to_position(plan.game)) {
        if let Some(score) = book.score(keys.key(&position)) {
            assert_eq!(score, bookless_score(&solver, &position), "\n{position}");
            stored += 1;
        }
    }
    assert!(
        stored == draft.position_count() && (100..all.len()).contains(&stored),
        "{stored} of {}",
        all.len()
    );
}

#[test]
fn parts_threads_and_interruptions_give_the_same_book() {
    let empty = Draft::new(small_plan()).unwrap();
    let whole = build(empty.clone(), None, 1).to_book();
    let through_a_file = |draft: Draft| draft.to_book().to_draft();

    let mut merged = empty.clone();
    for index in 0..3 {
        merged.merge(through_a_file(build(empty.clone(), Some(BookPart { index, count: 3 }), 2))).unwrap();
    }
    assert!(!merged.is_complete);
    assert_eq!(build(merged, None, 2).to_book(), whole);

    let (mut stopped, signals) = (empty, Signals::default());
    let builder = BookBuilder::new(stopped.plan, None, 4).unwrap();
    builder.run(&mut stopped, 1, &signals, |_| signals.stop());
    let stopped = through_a_file(stopped);
    assert!(matches!(builder.progress(&stopped), (done, all) if 0 < done && done < all));
    assert_eq!(build(stopped, None, 1).to_book(), whole);
}

#[test]
fn a_position_is_stored_before_its_batch_ends_and_is_not_solved_again() {
    // Each ply is a single batch, which the threads must share.
    let empty = Draft::new(BookPlan { plies: 3, ..small_plan() }).unwrap();
    let (mut whole, mut saved) = (empty.clone(), empty);
    BookBuilder::new(whole.plan, None, 4).unwrap().run(&mut whole, 1, &Signals::default(), |draft| {
        if saved.scores.is_empty() {
            saved = draft.to_book().to_draft();
        }
    });
    assert_eq!((saved.position_count(), saved.finished.len()), (1, 0));
    assert_eq!(build(saved.clone(), None, 3).to_book(), whole.to_book());

    // A second solve would put this score right.
    let (code, score) = saved.scores.pop_first().unwrap();
    saved.scores.insert(code, score + 1);
    assert_eq!(build(saved, Some(BookPart { index: 0, count: 1 }), 1).scores[&code], score + 1);
}

#[test]
fn any_changed_or_missing_byte_is_refused() {
    let bytes =
        build(Draft::new(BookPlan { plies: 3, ..small_plan() }).unwrap(), None, 1).to_book().bytes().to_vec();
    for index in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[index] ^= 1;
        assert!(
            Book::from_bytes(changed).is_err() && Book::from_bytes(bytes[..index].to_vec()).is_err(),
            "{index}"
        );
    }
}

#[test]
fn a_seeded_sample_of_the_built_in_book_agrees_with_the_solver() {
    const SAMPLE: usize = 120;
    let game = Game::CONNECT4;
    let book = Book::from_bytes(Book::built_in(game).unwrap().bytes().to_vec()).unwrap();
    assert!(book.bytes().len() <= 4_000_000);
    let (keys, solver) = (Connect4Solver::new(game, MEGABYTE).unwrap(), bookless(game));
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut random_position = |plies| {
        (0..plies).try_fold(Position::new(game), |position, _| {
            position.play(*position.legal_moves().choose(&mut random)?).ok()
        })
    };
    // Mostly the deepest plies, from which the others were worked out, and which are quick to check.
    let positions = (0..100 * SAMPLE)
        .filter_map(|index| random_position(book.plan.plies - [0, 0, 0, 0, 1, 1, 2][index % 7]));
    let stored = positions.filter_map(|position| Some((book.score(keys.key(&position))?, position)));
    let checked = stored
        .take(SAMPLE)
        .inspect(|(score, position)| assert_eq!(*score, bookless_score(&solver, position), "\n{position}"));
    assert_eq!(checked.count(), SAMPLE);
}
