//! What `prove` makes, and how it gives up.

use inarow::Outcome::{Draw, Win};
use inarow::Player::{O, X};
use inarow::proof::{Proof, ProofError, ProofProgress, ProveOptions, prove, prove_with};
use inarow::{Game, GameReader, Position, Signals};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::{BY_THREATS, position, proof_of};

#[test]
fn known_results_are_proven_and_read_back() {
    for (game, moves, result) in [
        ("tictactoe", "-", Draw),
        ("tictactoe", "b2 b1", Win(X)),
        ("tictactoe", "a1 a2 b1 b2 c1", Win(X)),
        ("tictactoe 4x3", "-", Win(X)),
        ("tictactoe 4x3 rule caro", "b2 a1 c2", Win(X)),
        ("connect4 4x4", "-", Draw),
        ("connect4", "3 3 4 4", Win(X)),
        ("connect4", "0 3 0 4 6 2", Win(O)),
        ("renju", BY_THREATS, Win(X)),
        ("gomoku 20x20 rule exact", "h8 a1 h9 a4 i10 a7 j10 o1 h10", Win(X)),
    ] {
        let proof = proof_of(game, moves);
        let read = Proof::from_json(&proof.to_json()).unwrap();
        assert_eq!((read.result(), read.position().fen()), (result, position(game, moves).fen()), "{game}");
        assert_eq!(read.to_json(), proof.to_json());
    }
}

/// The verifier plays every defence, so this tests the threat solver for false wins of any length.
#[test]
fn every_win_by_threats_in_random_positions_passes_the_verifier() {
    use inarow::threats::{ThreatKind, ThreatOutcome};
    let (mut random, mut session) = (ChaCha8Rng::seed_from_u64(16), inarow::Session::default());
    let limits = inarow::Limits::threats(ThreatKind::Vct).with_nodes(5000).with_mate(99);
    for (game, stones) in
        [("renju 9x9", 19), ("renju 9x9", 20), ("renju 8x8", 31), ("gomoku 9x9 rule exact", 20)]
    {
        let mut sizes = Vec::new();
        for _ in 0..40 {
            let mut start = position(game, "-");
            while start.stone_count() < stones && start.outcome().is_none() {
                start.push(*start.legal_moves().choose(&mut random).unwrap()).unwrap();
            }
            if session.search(&start, &limits).threats == Some(ThreatOutcome::Win) {
                let proof = prove(&start, &ProveOptions::default())
                    .unwrap_or_else(|error| panic!("{}: {error}", start.fen()));
                assert_eq!(proof.result(), Win(start.to_move()));
                sizes.push(proof.size());
            }
        }
        assert!(sizes.iter().any(|&size| size > 1), "{game}: {sizes:?}");
    }
}

#[test]
fn the_sgf_is_a_legal_tree_whose_main_line_wins() {
    let sgf = proof_of("renju", BY_THREATS).to_sgf();
    let games: Vec<_> = GameReader::new(sgf.as_bytes(), None, None).unwrap().collect();
    let [Ok(game)] = &games[..] else { panic!("{games:?}") };
    assert!(game.moves().iter().any(|played| played.comment.starts_with("Any other reply loses to ")));
    let mut end = game.start().clone();
    for (_, recorded) in
        game.moves().iter().enumerate().take_while(|(index, next)| next.parent == index.checked_sub(1))
    {
        end.push(recorded.played).unwrap();
    }
    assert_eq!((end.game(), end.outcome()), (Game::RENJU, Some(Win(X))));
}

/// The checkpoint of a proof that is given up as too large, and the positions that it searched.
fn outgrow(start: &Position, max_size: usize, checkpoint: Option<&[u8]>) -> (Vec<u8>, u64) {
    let (mut options, mut last) = (ProveOptions::default(), None);
    options.max_size = max_size;
    let error = prove_with(start, &options, &Signals::default(), checkpoint, |progress| {
        last = Some((progress.checkpoint(), progress.searched));
    });
    assert!(matches!(error, Err(ProofError::TooLarge { size, limit }) if size > limit && limit == max_size));
    last.unwrap()
}

#[test]
fn a_checkpoint_saves_the_work_of_both_kinds_of_search() {
    let resume = |start, checkpoint| {
        prove_with(start, &ProveOptions::default(), &Signals::default(), Some(checkpoint), |_| ())
    };
    let threats = position("renju", "b12 e10 e12 d7 j4 e5 d11 d10 f10 e11 f13 c10");
    let (saved, searched) = outgrow(&threats, 1, None);
    assert!(outgrow(&threats, 1, Some(&saved)).1 < searched / 2);
    assert_eq!(resume(&threats, &saved).unwrap().result(), Win(X));
    let released = include_bytes!("../samples/checkpoint-v1-threats.checkpoint");
    assert!(outgrow(&threats, 1, Some(released)).1 < searched / 2);
    assert_eq!(resume(&threats, released).unwrap().result(), Win(X));

    let small = position("connect4 4x4", "-");
    let (answers, _) = outgrow(&small, 200, None);
    assert!(outgrow(&small, 2, None).0.len() < answers.len());
    assert_eq!(outgrow(&small, 2, Some(&answers)).0.len(), answers.len());
    assert_eq!(resume(&small, &answers).unwrap(), proof_of("connect4 4x4", "-"));

    let hard = position("connect4 6x5", "-");
    let (table, searched) = outgrow(&hard, 1, None);
    assert!(outgrow(&hard, 1, Some(&table)).1 < searched / 2);

    assert_eq!(resume(&small, &saved), Err(ProofError::Checkpoint("it is of another position")));
    assert_eq!(resume(&threats, &saved[..saved.len() - 1]), Err(ProofError::Checkpoint("it is damaged")));
}

#[test]
fn a_long_search_of_the_exact_solver_shows_progress() {
    for threads in [1, 2] {
        let (mut options, signals) = (ProveOptions::default(), Signals::default());
        // The limit only ends a run that shows nothing.
        (options.threads, options.movetime) = (threads, Some(std::time::Duration::from_secs(120)));
        let ended = prove_with(&position("connect4 9x7", "-"), &options, &signals, None, |progress| {
            if progress.searched > 0 && !progress.is_last {
                signals.stop();
            }
        });
        assert_eq!(ended, Err(ProofError::Unfinished));
        assert!(signals.is_stopped(), "no progress with {threads} threads");
    }
}

#[test]
fn the_samples_of_version_1_are_read() {
    let json = include_str!("../samples/proof-v1.json");
    for text in [json.to_string(), format!("\u{feff}{}", json.replace('\n', "\r\n"))] {
        assert_eq!(Proof::from_json(&text).unwrap().result(), Win(X));
    }
    let checkpoint = include_bytes!("../samples/checkpoint-v1.checkpoint");
    let start = Position::new(Game::TICTACTOE);
    let resumed = prove_with(&start, &ProveOptions::default(), &Signals::default(), Some(checkpoint), |_| ());
    assert_eq!(resumed.unwrap().result(), Draw);
}

#[test]
fn a_saved_table_of_version_1_is_taken_in_whole() {
    let sample = include_bytes!("../samples/checkpoint-v1-table.checkpoint");
    let (stopped, mut length) = (Signals::default(), 0);
    stopped.stop();
    let save = |progress: &ProofProgress| length = progress.checkpoint().len();
    let ended =
        prove_with(&position("connect4 5x5", "-"), &ProveOptions::default(), &stopped, Some(sample), save);
    assert_eq!((ended, length), (Err(ProofError::Unfinished), sample.len()));
}

#[test]
fn without_a_result_there_is_no_proof() {
    assert_eq!(prove(&position("renju", "h8 a1"), &ProveOptions::default()), Err(ProofError::NoThreatWin));
    let stopped = Signals::default();
    stopped.stop();
    for start in [position("renju", BY_THREATS), position("connect4", "-")] {
        assert_eq!(
            prove_with(&start, &ProveOptions::default(), &stopped, None, |_| ()),
            Err(ProofError::Unfinished)
        );
    }
}

fn positional(start: &Position, side: inarow::Player) -> Result<Proof, ProofError> {
    prove(start, &ProveOptions { positional: Some(side), ..ProveOptions::default() })
}

#[test]
fn positional_moves_win_where_threats_alone_do_not() {
    let start = position("gomoku 11x11", "f6 a1 g6 k1");
    assert_eq!(prove(&start, &ProveOptions::default()), Err(ProofError::NoThreatWin));
    assert_eq!(positional(&start, X).unwrap().result(), Win(X));
}

#[test]
fn a_positional_search_for_either_side_agrees_with_the_exact_solver() {
    let (mut random, mut results) = (ChaCha8Rng::seed_from_u64(17), Vec::new());
    for stones in (12..18).cycle().take(30) {
        let mut start = position("tictactoe 7x4 k 4", "-");
        while start.stone_count() < stones && start.outcome().is_none() {
            start.push(*start.legal_moves().choose(&mut random).unwrap()).unwrap();
        }
        let expected = prove(&start, &ProveOptions::default()).unwrap().result();
        for side in [X, O] {
            assert_eq!(positional(&start, side).unwrap().result(), expected, "{}", start.fen());
        }
        results.push(expected);
    }
    assert!([Win(X), Win(O), Draw].iter().all(|result| results.contains(result)), "{results:?}");
}
