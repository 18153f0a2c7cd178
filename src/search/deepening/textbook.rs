//! Minimax and alpha-beta as books print them, for students to check their programs against.

use crate::board::{Board, SPOTS, Spot, lines_through};
use crate::game::Position;
use crate::search::meter::{Meter, Stopped};
use crate::search::points::{self, INFINITE, Points};

/// The number of lines through each stone's cell: the mover's, less the opponent's.
pub(in crate::search) fn leaf_value(position: &Position) -> Points {
    let game = position.game();
    let sign =
        |cell| position.stone(cell).map_or(0, |player| if player == position.to_move() { 1 } else { -1 });
    game.cells().map(|cell| sign(cell) * lines_through(game, cell)).sum()
}

#[derive(Clone)]
pub(super) struct Textbook<B> {
    board: B,
    prunes: bool,
    line_counts: Vec<Points>,
    root_value: Points,
}

/// A score and the moves that lead to it, last move first.
type Outcome = (Points, Vec<Spot>);

impl<B: Board> Textbook<B> {
    pub fn new(board: B, position: &Position, prunes: bool) -> Self {
        let mut line_counts = vec![0; SPOTS];
        for cell in position.game().cells() {
            line_counts[usize::from(board.spot(cell))] = lines_through(position.game(), cell);
        }
        Self { board, prunes, line_counts, root_value: leaf_value(position) }
    }

    /// The score and line of a root move. With pruning, a score of `alpha` or less is only a bound.
    pub fn root_move(
        &mut self,
        spot: Spot,
        depth: u32,
        alpha: Points,
        meter: &mut Meter,
    ) -> Result<Outcome, Stopped> {
        let (points, mut line) = self.after(spot, self.root_value, (1, depth), (alpha, INFINITE), meter)?;
        line.reverse();
        Ok((points, line))
    }

    /// Plays `spot` as ply `ply` of `depth`, in a position whose leaf value is `value`. Scores for its player.
    fn after(
        &mut self,
        spot: Spot,
        value: Points,
        (ply, depth): (u32, u32),
        (alpha, beta): (Points, Points),
        meter: &mut Meter,
    ) -> Result<Outcome, Stopped> {
        meter.tick()?;
        if self.board.wins(spot) {
            return Ok((points::win_at(ply), vec![spot]));
        }
        let value = value + self.line_counts[usize::from(spot)];
        self.board.play(spot);
        let reply = self.best_move(-value, (ply + 1, depth), (-beta, -alpha), meter);
        self.board.undo(spot);
        let (points, mut line) = reply?;
        line.push(spot);
        Ok((-points, line))
    }

    fn best_move(
        &mut self,
        value: Points,
        (ply, depth): (u32, u32),
        (alpha, beta): (Points, Points),
        meter: &mut Meter,
    ) -> Result<Outcome, Stopped> {
        let moves = self.board.legal_moves();
        if moves.is_empty() || ply > depth {
            return Ok((if moves.is_empty() { 0 } else { value }, Vec::new()));
        }
        let mut best = (-INFINITE, Vec::new());
        for spot in moves {
            let outcome = self.after(spot, value, (ply, depth), (alpha.max(best.0), beta), meter)?;
            if outcome.0 > best.0 {
                best = outcome;
            }
            if self.prunes && best.0 >= beta {
                break;
            }
        }
        Ok(best)
    }
}
