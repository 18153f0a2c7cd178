//! What each side threatens and what a move does, in a player's terms. All of it is found by the plain rules, so it holds under each of them.

mod explanation;
mod short_wins;
#[cfg(test)]
mod tests;

pub use explanation::{Effect, Explanation};
use short_wins::{is_lost_in, line_cells, passed, win_in, winning_cells};

use serde::Serialize;

use crate::game::{Cell, Move, Player, Position, Rule};

/// With fewer in a row, nearly every stone would count as a three.
const SHORTEST_LINE_WITH_THREES: usize = 4;

/// What a stone on a cell does. Fours and threes are named as for five in a row. Displays in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tactic {
    /// It wins at once.
    Win,
    /// With gravity, it wins once the cells below are filled.
    WinLater,
    /// It wins in two moves by making two ways to win, as an open four does.
    TwoWays,
    /// It wins in two moves, as it makes a four that Black is forbidden to block.
    ForbiddenBlock,
    /// It makes a four, and wins in three moves.
    FourThree,
    /// It makes no four, and wins in three moves.
    DoubleThree,
    /// It threatens to win at once.
    Four,
    /// It threatens to win in two moves.
    Three,
}

impl std::fmt::Display for Tactic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// A stone that `side` could play, were it to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threat {
    pub side: Player,
    pub cell: Cell,
    pub tactic: Tactic,
}

/// The threats of a position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reasons {
    /// Those of the side to move come first. A threat is left out if the opponent would win sooner, and a slow one if
    /// its own side can win faster.
    pub threats: Vec<Threat>,
    /// If the opponent threatens to win at once, the moves that stop it.
    pub defences: Vec<Cell>,
    /// The points forbidden to Black in Renju, whoever is to move, with the name of each foul.
    pub forbidden: Vec<(Cell, String)>,
}

impl Reasons {
    /// There are none in a finished game.
    pub fn of(position: &Position) -> Self {
        let mut reasons = Self::default();
        if position.outcome().is_some() {
            return reasons;
        }
        for mut board in [position.clone(), passed(position)] {
            let side = board.to_move();
            let found = tactics(&mut board).into_iter();
            reasons.threats.extend(found.map(|(cell, tactic)| Threat { side, cell, tactic }));
            let named = |cell| Some((cell, board.foul(cell)?.to_string()));
            reasons.forbidden.extend(board.forbidden_cells().into_iter().filter_map(named));
        }
        reasons.defences = defences(position);
        reasons
    }
}

/// As `query threats` answers: `x win d1 o four c3 g7`.
impl std::fmt::Display for Reasons {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut threats = self.threats.clone();
        threats.sort_by_key(|threat| (threat.side != self.threats[0].side, threat.tactic, threat.cell));
        let group = |alike: &[Threat]| {
            let head = format!("{} {}", alike[0].side.letter(), alike[0].tactic);
            alike.iter().fold(head, |text, threat| format!("{text} {}", threat.cell))
        };
        let groups: Vec<_> =
            threats.chunk_by(|a, b| (a.side, a.tactic) == (b.side, b.tactic)).map(group).collect();
        f.write_str(&groups.join(" "))
    }
}

/// If the opponent threatens to win at once, the moves that stop it.
fn defences(position: &Position) -> Vec<Cell> {
    let is_safe = |board: &Position| winning_cells(board, !position.to_move()).is_empty();
    let moves = if is_safe(position) { Vec::new() } else { position.legal_moves() };
    moves
        .into_iter()
        .filter(|&played| position.play(played).is_ok_and(|next| is_safe(&next)))
        .map(Move::cell)
        .collect()
}

/// What the side to move can do.
fn tactics(board: &mut Position) -> Vec<(Cell, Tactic)> {
    let (game, side) = (board.game(), board.to_move());
    let win = |cell| (cell, if board.place_on(cell).is_ok() { Tactic::Win } else { Tactic::WinLater });
    let mut found: Vec<_> = game.cells().filter(|&cell| board.wins_on(side, cell)).map(win).collect();
    if found.iter().any(|&(_, tactic)| tactic == Tactic::Win) {
        return found;
    }
    let seeks_threes =
        !game.has_gravity() && game.k() >= SHORTEST_LINE_WITH_THREES && win_in(board, 2).is_none();
    for cell in line_cells(board, side, if seeks_threes { 3 } else { 2 }) {
        if board.push(Move::new(game, cell)).is_ok() {
            found.extend(last_tactic(board, seeks_threes).map(|tactic| (cell, tactic)));
            board.undo();
        }
    }
    found
}

/// What the last move did.
fn last_tactic(board: &mut Position, seeks_threes: bool) -> Option<Tactic> {
    if board.outcome().is_some() || win_in(board, 1).is_some() {
        return None;
    }
    let Some(&five) = winning_cells(board, !board.to_move()).first() else {
        let is_three = seeks_threes && win_in(&mut passed(board), 2).is_some() && win_in(board, 2).is_none();
        return is_three.then(|| if is_lost_in(board, 2) { Tactic::DoubleThree } else { Tactic::Three });
    };
    let is_forbidden = board.game().rule() == Rule::Renju && board.foul(five).is_some();
    Some(if is_lost_in(board, 1) {
        if is_forbidden { Tactic::ForbiddenBlock } else { Tactic::TwoWays }
    } else if seeks_threes && is_lost_in(board, 2) {
        Tactic::FourThree
    } else {
        Tactic::Four
    })
}
