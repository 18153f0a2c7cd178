//! Searches that are stopped part of the way.

use super::*;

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
