//! A checked position with its history.

use super::cell::Cell;
use super::lines::Stones;
use super::moves::{Move, MoveError};
use super::player::{Outcome, Player};
use super::renju::{self, Foul};
use super::rules::Game;

/// A board, the side to move and the moves that led there. Displays as a diagram with labels.
///
/// ```
/// use inarow::{Game, Position};
///
/// let start = Position::new(Game::TICTACTOE);
/// let next = start.play(start.parse_move("b2")?)?;
/// assert_eq!((start.fen(), next.fen()), ("3/3/3 x".into(), "3/1x1/3 o".into()));
/// assert!(next.parse_move("b2").is_err());
/// # Ok::<(), inarow::MoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    stones: Stones,
    stone_count: usize,
    to_move: Player,
    history: Vec<Move>,
    outcome: Option<Outcome>,
    /// Whether the game has ended only because all empty cells are forbidden.
    is_stuck: bool,
}

impl Position {
    /// The empty board, with X to move.
    pub fn new(game: Game) -> Self {
        let stones = Stones::new(game);
        Self {
            stones,
            stone_count: 0,
            to_move: Player::X,
            history: Vec::new(),
            outcome: None,
            is_stuck: false,
        }
    }

    /// A position with no history, from stones that the caller has checked.
    pub(super) fn set_up(stones: Stones, to_move: Player, winner: Option<Player>) -> Self {
        let stone_count = stones.game.cells().filter(|&cell| stones.get(cell).is_some()).count();
        let mut position =
            Self { stones, stone_count, to_move, history: Vec::new(), outcome: None, is_stuck: false };
        position.settle(winner);
        position
    }

    /// The game being played.
    pub fn game(&self) -> Game {
        self.stones.game
    }

    /// Whose turn it is, or would be if the game had not ended.
    pub fn to_move(&self) -> Player {
        self.to_move
    }

    /// The stone on `cell`; `None` if it is empty or off the board.
    pub fn stone(&self, cell: Cell) -> Option<Player> {
        self.stones.get(self.game().cell(cell.column(), cell.row())?)
    }

    /// The number of stones on the board.
    pub fn stone_count(&self) -> usize {
        self.stone_count
    }

    /// The moves played since the empty board or the FEN.
    pub fn history(&self) -> &[Move] {
        &self.history
    }

    /// The result, once the game has ended.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Whether a pass can be played: in Renju, until the game is over. Two in a row draw.
    ///
    /// Where Black has only forbidden moves, [`Position::outcome`] is the result without passes, as in Gomocup. A pass
    /// takes such a game up again.
    pub fn can_pass(&self) -> bool {
        self.game().has_fouls() && (self.outcome.is_none() || self.is_stuck)
    }

    /// The cells of the winning lines, from the left. Empty unless a line ended the game.
    pub fn winning_cells(&self) -> Vec<Cell> {
        match self.outcome {
            Some(Outcome::Win(winner)) => self.stones.winning_cells(winner),
            _ => Vec::new(),
        }
    }

    /// The moves that do not break a rule: columns from 0, or cells row by row from the top left.
    pub fn legal_moves(&self) -> Vec<Move> {
        let game = self.game();
        let mut cells: Vec<Cell> = match self.outcome {
            Some(_) => Vec::new(),
            None if game.has_gravity() => {
                (0..game.width()).filter_map(|column| self.lowest_empty(column)).collect()
            }
            None => self.empty_cells().collect(),
        };
        let forbidden = self.forbidden_cells();
        cells.retain(|cell| !forbidden.contains(cell));
        cells.into_iter().map(|cell| Move::new(game, cell)).collect()
    }

    /// The empty cells on which the side to move would lose at once: only Black's, in Renju.
    pub fn forbidden_cells(&self) -> Vec<Cell> {
        if self.outcome.is_some() || !self.mover_can_foul() {
            return Vec::new();
        }
        let mut stones = self.stones.clone();
        self.empty_cells().filter(|&cell| renju::foul(&mut stones, cell).is_some()).collect()
    }

    /// Whether a stone of `player` on `cell` would win at once, whoever is to move and whatever lies below.
    pub fn wins_on(&self, player: Player, cell: Cell) -> bool {
        self.outcome.is_none()
            && cell != Cell::NOWHERE
            && self.stone(cell).is_none()
            && self.stones.wins(player, cell)
    }

    /// Why the side to move may not play on the empty `cell`, if it may not.
    #[inline]
    pub fn foul(&self, cell: Cell) -> Option<Foul> {
        (self.mover_can_foul() && cell != Cell::NOWHERE)
            .then(|| renju::foul(&mut self.stones.clone(), cell))
            .flatten()
    }

    /// The position after `played`; this one stays as it is.
    pub fn play(&self, played: Move) -> Result<Self, MoveError> {
        let mut next = self.clone();
        next.push(played)?;
        Ok(next)
    }

    /// Plays a move in place. A refused move changes nothing.
    #[inline]
    pub fn push(&mut self, played: Move) -> Result<(), MoveError> {
        let cell = played.cell();
        let played = self.place_on(cell)?;
        if played.is_pass() {
            self.pass();
            return Ok(());
        }
        let mover = self.to_move;
        let winner =
            if self.stones.wins(mover, cell) { Some(mover) } else { self.foul(cell).map(|_| !mover) };
        self.stones.set(cell, Some(mover));
        self.stone_count += 1;
        self.to_move = !mover;
        self.history.push(played);
        self.settle(winner);
        Ok(())
    }

    #[cold]
    fn pass(&mut self) {
        let is_second = self.history.last() == Some(&Move::PASS);
        self.to_move = !self.to_move;
        self.history.push(Move::PASS);
        self.settle(None);
        if is_second {
            (self.outcome, self.is_stuck) = (Some(Outcome::Draw), false);
        }
    }

    /// Takes back the last move of the history and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let last = self.history.pop()?;
        (self.to_move, self.outcome, self.is_stuck) = (!self.to_move, None, false);
        if last.is_pass() {
            self.settle(None);
        } else {
            self.stones.set(last.cell(), None);
            self.stone_count -= 1;
        }
        Some(last)
    }

    /// The position before the first move of the history.
    pub fn start(&self) -> Self {
        let mut start = self.clone();
        while start.undo().is_some() {}
        start
    }

    /// Whether the history began anywhere but on the empty board with X to move.
    pub fn is_set_up(&self) -> bool {
        let placed = self.history.iter().filter(|played| !played.is_pass()).count();
        placed != self.stone_count || self.history.len() % 2 != self.to_move as usize
    }

    /// The number of empty cells.
    pub fn empty_count(&self) -> usize {
        self.game().area() - self.stone_count
    }

    pub(super) fn lowest_empty(&self, column: usize) -> Option<Cell> {
        let game = self.game();
        (0..).map_while(|row| game.cell(column, row)).find(|&cell| self.stones.get(cell).is_none())
    }

    /// Whether gravity would pull a stone on `cell` further down.
    pub(super) fn floats(&self, cell: Cell) -> bool {
        let game = self.game();
        game.has_gravity()
            && game.step(cell, (0, 1), -1).is_some_and(|below| self.stones.get(below).is_none())
    }

    fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        self.game().cells().filter(|&cell| self.stones.get(cell).is_none())
    }

    fn mover_can_foul(&self) -> bool {
        self.game().win_condition(self.to_move).can_foul
    }

    fn settle(&mut self, winner: Option<Player>) {
        let is_stuck = || {
            self.empty_count() == 0
                || self.mover_can_foul() && self.empty_cells().all(|cell| self.foul(cell).is_some())
        };
        // Black loses if he cannot block a four, whether he must pass or must play a forbidden move.
        let faces_four = || self.empty_cells().any(|cell| self.stones.wins(Player::O, cell));
        let stalemate = || if faces_four() { Outcome::Win(Player::O) } else { Outcome::Draw };
        self.outcome = winner.map(Outcome::Win).or_else(|| is_stuck().then(stalemate));
        self.is_stuck = self.outcome.is_some() && winner.is_none() && self.empty_count() > 0;
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::new(Game::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::testing::{position, random_games};

    const X_WINS: Option<Outcome> = Some(Outcome::Win(Player::X));
    const O_WINS: Option<Outcome> = Some(Outcome::Win(Player::O));

    #[test]
    fn each_rule_judges_six_and_a_shut_in_five() {
        let six = "c8 a1 d8 a3 e8 a5 g8 a7 h8 a9 f8";
        let shut_in = "c8 b8 d8 h8 e8 a5 g8 a7 f8";
        let shut_in_by_edge = "a8 f8 b8 a1 c8 a3 d8 a5 e8";
        for (rule, expected) in [
            ("freestyle", [X_WINS, X_WINS, X_WINS]),
            ("exact", [None, X_WINS, X_WINS]),
            ("renju", [O_WINS, X_WINS, X_WINS]),
            ("caro", [X_WINS, None, X_WINS]),
            ("caro-exact", [None, None, X_WINS]),
        ] {
            let game = format!("gomoku rule {rule}");
            assert_eq!(
                [six, shut_in, shut_in_by_edge].map(|moves| position(&game, moves).outcome()),
                expected,
                "{rule}"
            );
        }
    }

    #[test]
    fn a_line_on_the_last_cell_is_a_win() {
        let full = position("tictactoe", "a1 a2 b1 b2 a3 b3 c2 c3 c1");
        assert_eq!(full.outcome(), X_WINS);
        assert_eq!(full.winning_cells().iter().map(Cell::to_string).collect::<Vec<_>>(), ["a1", "b1", "c1"]);
    }

    #[test]
    fn renju_is_drawn_when_only_forbidden_moves_remain() {
        let game = "renju 7x2".parse().unwrap();
        let stuck = Position::from_fen(game, "xxx1xxo/oooxooo x");
        assert_eq!(stuck.unwrap().outcome(), Some(Outcome::Draw));
    }

    #[test]
    fn two_passes_draw_and_one_takes_up_a_game_without_legal_moves() {
        let mut game = position("renju", "h8 pass h9 pass");
        assert_eq!(
            (game.outcome(), game.to_move(), game.stone_count(), game.is_set_up()),
            (None, Player::X, 2, false)
        );
        game.push(Move::PASS).unwrap();
        assert_eq!(
            (game.outcome(), game.parse_move("pass")),
            (Some(Outcome::Draw), Err(MoveError::GameOver))
        );
        assert_eq!(game.start(), position("renju", ""));
        assert_eq!(position("gomoku", "h8").parse_move("pass"), Err(MoveError::NoPassing));

        let stuck = Position::from_fen("renju 7x2".parse().unwrap(), "xxx1xxo/oooxooo x").unwrap();
        let passed = stuck.play(Move::PASS).unwrap();
        assert_eq!((passed.legal_moves().len(), passed.start()), (1, stuck));
    }

    #[test]
    fn black_loses_when_only_forbidden_moves_remain_and_white_has_a_four() {
        let stuck = Position::from_fen(
            "renju 7x7".parse().unwrap(),
            "xxoxxox/ooxxoxo/xxoooxx/oxxoxoo/xoxooxx/oxoooxo/xxx1xxo x",
        )
        .unwrap();
        assert_eq!((stuck.outcome(), stuck.winning_cells()), (O_WINS, vec![]));
    }

    #[test]
    fn undo_and_fen_restore_every_position_of_random_games() {
        for game in
            ["connect4", "tictactoe 4x5", "renju 7x7", "gomoku 6x7 k 4 rule caro", "connect4 12x3 k 3"]
        {
            for before in random_games(game, 10) {
                let read = Position::from_fen(before.game(), &before.fen()).unwrap();
                assert_eq!((read.fen(), read.legal_moves()), (before.fen(), before.legal_moves()));
                let mut after = before.play(before.legal_moves()[0]).unwrap();
                after.undo();
                assert_eq!(after, before);
            }
        }
    }
}
