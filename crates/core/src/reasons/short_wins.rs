//! Wins by threats in one or two moves.

use crate::game::{Cell, DIRECTIONS, Move, Outcome, Player, Position, Rule};

/// The same stones, with the other side to move.
pub(super) fn passed(board: &Position) -> Position {
    let stones = board.game().cells().filter_map(|cell| Some((cell, board.stone(cell)?)));
    Position::from_any_stones(board.game(), stones, !board.to_move()).expect("the stones are a position's")
}

/// The cells on which `side` could win at once.
pub(super) fn winning_cells(board: &Position, side: Player) -> Vec<Cell> {
    board.game().cells().filter(|&cell| board.wins_on(side, cell) && board.place_on(cell).is_ok()).collect()
}

/// The empty cells of the lines that `side` could complete with at most so many `stones`.
pub(super) fn line_cells(board: &Position, side: Player, stones: usize) -> Vec<Cell> {
    let (game, k) = (board.game(), board.game().k());
    let mut cells = Vec::new();
    for (first, direction) in game.cells().flat_map(|cell| DIRECTIONS.map(|direction| (cell, direction))) {
        let line = (0..k as i32).map_while(|distance| game.step(first, direction, distance));
        let open = line.take_while(|&cell| board.stone(cell) != Some(!side));
        let empty = open.clone().filter(|&cell| board.stone(cell).is_none());
        if empty.clone().nth(stones).is_none() && open.count() == k {
            cells.extend(empty);
        }
    }
    cells.sort();
    cells.dedup();
    cells
}

/// A move with which the side to move wins in one move or, if `moves` is 2, by a four in two.
pub(super) fn win_in(board: &mut Position, moves: usize) -> Option<Cell> {
    let at_once = winning_cells(board, board.to_move()).first().copied();
    if at_once.is_some() || moves == 1 {
        return at_once;
    }
    let fours = line_cells(board, board.to_move(), 2);
    fours.into_iter().find(|&cell| after(board, cell, |next| is_lost_in(next, 1)) == Some(true))
}

/// Whether the side to move is threatened with a win in so many `moves`, and cannot stop it.
pub(super) fn is_lost_in(board: &mut Position, moves: usize) -> bool {
    let (game, defender) = (board.game(), board.to_move());
    if board.outcome().is_some() || win_in(board, 1).is_some() {
        return false;
    }
    let five = winning_cells(board, !defender).first().copied();
    let Some(key) = five.or_else(|| (moves > 1).then(|| win_in(&mut passed(board), 2))?) else {
        return false;
    };
    // A stone off the lines through the key move changes nothing there, unless it makes a four. In Renju it may also
    // change which points are forbidden, which matters to all but a five.
    let reach = game.k() as i32;
    let lines =
        DIRECTIONS.into_iter().flat_map(|direction| (-reach..=reach).map(move |far| (direction, far)));
    let mut replies = vec![key];
    replies.extend(lines.filter_map(|(direction, far)| game.step(key, direction, far)));
    if five.is_none() {
        replies.extend(line_cells(board, defender, 2));
        replies.extend(game.cells().filter(|_| game.rule() == Rule::Renju));
    }
    let loses = |next: &mut Position| {
        next.outcome() == Some(Outcome::Win(!defender)) || win_in(next, moves).is_some()
    };
    replies.into_iter().all(|cell| after(board, cell, loses) != Some(false))
}

/// An unbroken row, one stone short of a win, that wins at either end.
pub(super) struct OpenFour {
    /// The stone that is still to be played.
    pub key: Cell,
    pub stones: Vec<Cell>,
    pub direction: (i32, i32),
}

/// The open fours that the side to move can make with one stone, which is neither forbidden nor a win.
pub(super) fn open_fours(board: &Position) -> Vec<OpenFour> {
    let (game, side) = (board.game(), board.to_move());
    let mut fours = Vec::new();
    for key in line_cells(board, side, 2) {
        let Ok(next) = board.play(Move::new(game, key)) else { continue };
        for direction in DIRECTIONS {
            let ray = |sign: i32| (1..).map_while(move |far| game.step(key, direction, sign * far));
            let is_own = |cell: &Cell| next.stone(*cell) == Some(side);
            let stones: Vec<Cell> =
                [-1, 1].into_iter().flat_map(|sign| ray(sign).take_while(is_own)).chain([key]).collect();
            let is_open =
                |sign| ray(sign).find(|cell| !is_own(cell)).is_some_and(|end| next.wins_on(side, end));
            if stones.len() == game.k() - 1 && is_open(-1) && is_open(1) {
                fours.push(OpenFour { key, stones, direction });
            }
        }
    }
    fours
}

/// Looks at the board after a move to `cell`, if there is such a move.
fn after(board: &mut Position, cell: Cell, look: impl FnOnce(&mut Position) -> bool) -> Option<bool> {
    board.push(Move::new(board.game(), cell)).ok()?;
    let seen = look(board);
    board.undo();
    Some(seen)
}
