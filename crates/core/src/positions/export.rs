//! Problems as a suite, and as SGF.

use super::criteria::Verdict;
use super::problem::Problem;
use crate::game::{Move, Position};
use crate::notation::RecordedGame;

/// The first line of a suite of problems.
pub const SUITE_HEADING: &str = "# Proven positions, written by inarow positions.";

/// The last line of the comment on each problem in SGF.
pub const SGF_CREDIT: &str = "Found by inarow positions";

/// A line of a suite. `answer` is its fields that say what to expect.
pub fn suite_case(position: &Position, answer: &str, id: &str) -> String {
    let mut case = format!("{}; ", position.game());
    if position.is_set_up() {
        case += &format!("fen {}; ", position.start().fen());
    }
    if !position.history().is_empty() {
        case += &format!("moves {}; ", spelt(position.history()));
    }
    let id = id.replace(|letter: char| ";#\"".contains(letter) || letter.is_control(), "_");
    format!("{case}{answer}; id {id}\n")
}

fn spelt(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

/// A case for each proven problem. It is judged by its move where that can go wrong, and else by its result.
pub fn to_suite(problems: &[Problem]) -> String {
    let case = |(problem, number): (&Problem, usize)| {
        let (Problem { position, moves, source, .. }, result) = (problem, problem.result()?);
        let mut answer = match moves.is_empty() || moves.len() == position.legal_moves().len() {
            true => format!("result {}", result.name()),
            false => format!("bm {}", spelt(moves)),
        };
        // A large board cannot be solved, which is what a case with no limit asks for.
        match (problem.threats, problem.score?.mate()) {
            (Some(kind), _) => answer += &format!("; {kind}"),
            _ if !crate::board::is_large(position.game()) => {}
            (_, Some(moves)) if result == Verdict::Win => answer += &format!("; mate {moves}"),
            _ => answer += "; nodes 1000000",
        }
        let id = if source.is_empty() { number.to_string() } else { problem.origin() };
        Some(suite_case(position, &answer, &id))
    };
    format!("{SUITE_HEADING}\nversion 1\n{}", problems.iter().zip(1..).filter_map(case).collect::<String>())
}

/// A game for each problem. It starts at the problem, and has the solution as its main line.
pub fn to_sgf(problems: &[Problem]) -> String {
    let game = |problem: &Problem| {
        let start = Position::from_fen(problem.position.game(), &problem.position.fen()).ok()?;
        let (line, _) = problem.explained_line();
        let main = line
            .iter()
            .zip(0usize..)
            .map(|((played, why), index)| (played.to_string(), index.checked_sub(1), why.words(1)));
        let others = problem
            .moves
            .iter()
            .filter(|&other| problem.result() != Some(Verdict::Loss) && Some(other) != problem.line.first());
        let others = others.map(|other| (other.to_string(), None, "also right".into()));
        let mut game = RecordedGame::with_variations(&start, main.chain(others)).ok()?;
        game.comment = format!("{}\n{}\n{SGF_CREDIT}", problem.task(), problem.origin());
        Some(game.to_sgf())
    };
    problems.iter().filter_map(game).collect()
}
