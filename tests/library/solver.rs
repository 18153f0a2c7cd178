//! The solver's batches and limits, and a search on the caller's thread.

use std::time::Duration;

use inarow::{
    Event, Game, Limits, Notation, Position, Query, Session, Signals, Solver, SolverOptions, Unsolved,
};

fn bookless(threads: usize) -> Solver {
    Solver::with_options(Game::CONNECT4, &SolverOptions::default().with_threads(threads).with_book(false))
}

fn pons(digits: &str) -> Position {
    Notation::Pons.read(Game::CONNECT4, digits).unwrap()
}

#[test]
fn a_batch_gives_the_answers_of_single_calls_in_order_on_any_threads() {
    let mut positions: Vec<Position> =
        (10..=18).map(|plies| pons(&"44444433333355555566"[..plies])).collect();
    positions.extend([pons("1212121"), Position::new(Game::RENJU), pons("4455")]);
    let query = Query::exact().with_all_moves();
    let alone = bookless(1);
    let expected: Vec<_> = positions.iter().map(|position| alone.solve(position, &query)).collect();
    assert_eq!(expected[9].as_ref().unwrap().score.to_string(), "mate 0 exact");
    assert_eq!(expected[10], Err(Unsolved::OtherGame(Game::RENJU, Game::CONNECT4)));
    for threads in [0, 1, 3] {
        let mut counts = Vec::new();
        let answers = bookless(threads)
            .solve_batch_with(&positions, &query, &Signals::default(), |count| counts.push(count));
        assert_eq!(answers, expected);
        assert!(counts.is_sorted() && counts.last() == Some(&positions.len()));
        assert_eq!(bookless(threads).solve(&positions[0], &query), expected[0]);
        assert_eq!(bookless(threads).solve_batch(&[], &query), []);
    }
}

#[test]
fn a_position_past_its_limit_has_no_value_and_the_others_do() {
    let positions = [pons("-"), pons("4455")];
    for threads in [1, 2] {
        let answers = bookless(threads).solve_batch(&positions, &Query::weak().with_nodes(20_000));
        assert_eq!(answers[0], Err(Unsolved::Limit));
        assert!(answers[1].as_ref().unwrap().score.mate() > Some(0));
        let hurried = Query::exact().with_movetime(Duration::ZERO);
        assert_eq!(bookless(threads).solve(&positions[0], &hurried), Err(Unsolved::Limit));
    }
    let with_book = Solver::new(Game::CONNECT4).solve(&positions[0], &Query::exact().with_nodes(1));
    assert_eq!(with_book.unwrap().score.to_string(), "mate 21 exact");
}

#[test]
fn a_stop_ends_a_batch_and_marks_what_is_left() {
    let game = "connect4 9x7".parse().unwrap();
    let positions = [Notation::Pons.read(game, "4455").unwrap(), Position::new(game), Position::new(game)];
    for threads in [1, 2] {
        let (solver, signals) =
            (Solver::with_options(game, &SolverOptions::default().with_threads(threads)), Signals::default());
        let answers = solver.solve_batch_with(&positions, &Query::exact(), &signals, |count| {
            if count > 0 {
                signals.stop();
            }
        });
        assert!(answers[0].is_ok());
        assert_eq!(answers[1..], [Err(Unsolved::Stopped), Err(Unsolved::Stopped)]);
    }
}

#[test]
fn a_session_searches_on_the_callers_thread_and_can_be_stopped_from_its_events() {
    let (signals, caller, mut session) =
        (Signals::default(), std::thread::current().id(), Session::default());
    session.settings_mut().threads = usize::MAX;
    assert_eq!(session.search(&pons("4455"), &Limits::depth(1)).depth, 1);
    session.settings_mut().threads = 1;
    let limits = Limits::default().with_infinite(true);
    let report = session.search_with(&Position::new(Game::GOMOKU), &limits, &signals, |event| {
        assert_eq!(std::thread::current().id(), caller);
        if matches!(event, Event::Report(report) if report.depth == 3) {
            signals.stop();
        }
    });
    assert_eq!(report.depth, 3);
}
