//! FEN: a board as one line of text, ours or Cute Chess's.

use std::fmt::Write;

use super::cell::Cell;
use super::error::{NotationError, Result, ensure, refuse};
use super::lines::Stones;
use super::player::Player;
use super::position::Position;
use super::rules::Game;
use super::words::{decimal, excerpt};

impl Position {
    /// Reads rows from the top, such as `7/7/7/7/3o3/3xx2`, then optionally the side to move.
    ///
    /// Without gravity, a FEN that names the side to move may hold any numbers of stones.
    /// Cute Chess's form is read too: `P1p/1P1/3[PPPppp] b - - 0 2`.
    pub fn from_fen(game: Game, fen: &str) -> Result<Self> {
        let mut words = fen.split_whitespace();
        let rows = without_reserve(words.next().unwrap_or_default())?;
        let row_count = if rows.is_empty() { 0 } else { rows.split('/').count() };
        let height = game.height();
        ensure!(
            row_count == height,
            "the FEN has {row_count} rows; expected {height}, from the top and separated by '/'"
        );
        let mut stones = Vec::new();
        for (row, text) in rows.rsplit('/').enumerate() {
            read_row(game, row, text, &mut stones)?;
        }
        let to_move = words.next().map(read_side).transpose()?;
        // Cute Chess adds castling, en passant and two counters, none of which means anything here.
        let is_filler = |index: usize, word: &str| {
            if index < 2 { word == "-" } else { index < 4 && decimal(word).is_some() }
        };
        match words.enumerate().find(|&(index, word)| !is_filler(index, word)) {
            Some((_, word)) => Err(bad_field(word)),
            None => Self::with_side_to_move(game, stones, to_move),
        }
    }

    /// A position with no history. Unless `to_move` says, X moves at equal counts, else the side with fewer.
    pub fn from_stones(
        game: Game,
        stones: impl IntoIterator<Item = (Cell, Player)>,
        to_move: Option<Player>,
    ) -> Result<Self> {
        let stones: Vec<(Cell, Player)> = stones.into_iter().collect();
        let [x, o] =
            [Player::X, Player::O].map(|side| stones.iter().filter(|&&(_, player)| player == side).count());
        let behind = if x > o { Player::O } else { Player::X };
        let position = Self::from_any_stones(game, stones, to_move.unwrap_or(behind))?;
        ensure!(x.abs_diff(o) <= 1, "x has {x} stones and o has {o}; the counts may differ by 1 at most");
        ensure!(
            x == o || position.to_move() == behind,
            "{} cannot be the side to move, as it has more stones",
            !behind
        );
        Ok(position)
    }

    /// As [`Position::from_stones`]. With a side and no gravity the counts are free, as in composed problems.
    pub fn with_side_to_move(
        game: Game,
        stones: impl IntoIterator<Item = (Cell, Player)>,
        side: impl Into<Option<Player>>,
    ) -> Result<Self> {
        match side.into() {
            Some(side) if !game.has_gravity() => Self::from_any_stones(game, stones, side),
            side => Self::from_stones(game, stones, side),
        }
    }

    /// As [`Position::from_stones`] with any counts, for dialects that allow passes and puzzles.
    pub fn from_any_stones(
        game: Game,
        stones: impl IntoIterator<Item = (Cell, Player)>,
        to_move: Player,
    ) -> Result<Self> {
        let mut board = Stones::new(game);
        for (cell, player) in stones {
            let is_free = game.cell(cell.column(), cell.row()).is_some() && board.get(cell).is_none();
            ensure!(is_free, "cell {cell} is off the board or given twice");
            board.set(cell, Some(player));
        }
        let winners =
            [Player::X, Player::O].map(|player| (!board.winning_cells(player).is_empty()).then_some(player));
        let position = Self::set_up(board, to_move, winners[0].or(winners[1]));
        match game.cells().find(|&cell| position.stone(cell).is_some() && position.floats(cell)) {
            Some(cell) => refuse!("the disc on {cell} is floating"),
            None if winners.iter().all(Option::is_some) => refuse!("both sides have a winning line"),
            None => Ok(position),
        }
    }

    /// The board and the side to move, as [`Position::from_fen`] reads them.
    pub fn fen(&self) -> String {
        let game = self.game();
        let stones: Vec<Option<Player>> = game.cells().map(|cell| self.stone(cell)).collect();
        let mut fen = String::new();
        for row in stones.chunks(game.width()) {
            for run in row.chunk_by(|left, right| left.is_none() && right.is_none()) {
                match run[0] {
                    Some(player) => fen.push(player.letter()),
                    None => write!(fen, "{}", run.len()).expect("a string accepts any text"),
                }
            }
            fen.push('/');
        }
        fen.pop();
        fen.extend([' ', self.to_move().letter()]);
        fen
    }
}

/// Drops Cute Chess's list of unplayed stones, which follows from the board.
fn without_reserve(word: &str) -> Result<&str> {
    let Some(start) = word.find('[') else { return Ok(word) };
    let (rows, reserve) = word.split_at(start);
    match reserve[1..].trim_start_matches(['P', 'p', '-']) {
        "]" => Ok(rows),
        _ => Err(bad_symbol(reserve)),
    }
}

fn read_row(game: Game, row: usize, text: &str, stones: &mut Vec<(Cell, Player)>) -> Result<()> {
    let wrong_length = || format!("FEN row '{}' does not have {} cells", excerpt(text), game.width());
    let mut column = 0_usize;
    let mut rest = text;
    while let Some(symbol) = rest.chars().next() {
        let after_digits = rest.trim_start_matches(|digit: char| digit.is_ascii_digit());
        if let Some(gap) = decimal(&rest[..rest.len() - after_digits.len()]) {
            column = column.saturating_add(gap);
            rest = after_digits;
            continue;
        }
        let player = match symbol {
            'x' | 'X' | 'P' => Player::X,
            'o' | 'O' | 'p' => Player::O,
            _ => return Err(bad_symbol(&symbol.to_string())),
        };
        stones.push((game.cell(column, row).ok_or_else(wrong_length)?, player));
        column += 1;
        rest = &rest[1..];
    }
    if column == game.width() { Ok(()) } else { Err(wrong_length().into()) }
}

fn read_side(word: &str) -> Result<Player> {
    match word {
        "x" | "X" | "w" | "W" => Ok(Player::X),
        "o" | "O" | "b" | "B" => Ok(Player::O),
        _ => Err(bad_field(word)),
    }
}

fn bad_symbol(text: &str) -> NotationError {
    format!("unexpected '{}' in the FEN; expected x, o or a count of empty cells", excerpt(text)).into()
}

fn bad_field(word: &str) -> NotationError {
    format!("unexpected '{}' after the FEN; expected the side to move, x or o", excerpt(word)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_spellings_are_read() {
        for (fen, ours) in [
            ("P1p/1P1/3[PPPppp] b - - 0 2", "x1o/1x1/3 o"),
            ("3/3/3[PPPPPpppp] w - - 0 1", "3/3/3 x"),
            ("3/1O1/3", "3/1o1/3 x"),
            ("3/1x1/o2 o", "3/1x1/o2 o"),
        ] {
            assert_eq!(Position::from_fen(Game::TICTACTOE, fen).unwrap().fen(), ours);
        }
    }

    #[test]
    fn impossible_boards_are_refused() {
        for (fen, cause) in [
            ("", "0 rows"),
            ("7/7/7/7/7", "5 rows"),
            ("7/7/7/7/7/8", "'8'"),
            ("7/7/7/7/7/99999999999999999999999x", "7 cells"),
            ("7/7/7/7/7/3é3", "'é'"),
            ("7/7/7/7/7/7[Pq]", "'[Pq]'"),
            ("7/7/7/7/7/7 z", "'z'"),
            ("7/7/7/7/7/7 x 3 4", "'3'"),
            ("7/7/7/7/3x3/7", "d2 is floating"),
            ("7/7/7/7/7/xx5", "2 stones"),
            ("7/7/7/7/7/x6 x", "more stones"),
            ("7/7/7/7/oooo3/xxxx3", "both sides"),
        ] {
            let message = Position::from_fen(Game::CONNECT4, fen).unwrap_err().to_string();
            assert!(message.contains(cause), "{fen}: {message}");
        }
    }
}
