//! The textbook's algorithms.

use super::*;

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
