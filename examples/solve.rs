//! Prints the exact value of every move in some positions of Connect Four.
//!
//! `cargo run --release --example solve -- 4455 44553`

use inarow::{Game, Notation, Query, Solver, SolverOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = Game::CONNECT4;
    let read = |digits: String| Notation::Pons.read(game, &digits);
    let positions = std::env::args().skip(1).map(read).collect::<Result<Vec<_>, _>>()?;

    let solver = Solver::with_options(game, &SolverOptions::default().with_threads(2));
    let answers = solver.solve_batch(&positions, &Query::exact().with_all_moves());
    for (position, answer) in positions.iter().zip(answers) {
        let solution = answer?;
        println!("{position}\n{} to move: {}", position.to_move(), solution.score);
        for (played, score) in solution.moves {
            println!("  column {played}: {score}");
        }
    }
    Ok(())
}
