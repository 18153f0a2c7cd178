//! The board as a Gomocup manager describes it: stones in any order and number, with no rule attached.

use std::fmt;

use crate::game::{Cell, Game, Player, Position, Result, ensure};

/// `x,y` from 0. As in `pos` strings, y is the rank less one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Point {
    pub x: i64,
    pub y: i64,
}

impl Point {
    const PASS: Self = Self { x: -1, y: -1 };

    pub fn cell(self, (width, height): (usize, usize)) -> Result<Cell> {
        let within = |place: i64, length| usize::try_from(place).ok().filter(|&place| place < length);
        let cell = within(self.x, width).zip(within(self.y, height)).and_then(|(x, y)| Cell::new(x, y));
        Ok(cell.ok_or_else(|| {
            format!("{self} is off the board; expected 0,0 to {},{}", width - 1, height - 1)
        })?)
    }
}

impl From<Cell> for Point {
    fn from(cell: Cell) -> Self {
        Self { x: cell.column() as i64, y: cell.row() as i64 }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// A line of `BOARD`, which tells whose a stone is but not its colour.
#[derive(Clone, Copy)]
pub(super) struct Stone {
    pub point: Point,
    pub is_own: bool,
}

pub(super) struct BrainBoard {
    size: (usize, usize),
    stones: Vec<(Cell, Player)>,
    to_move: Player,
}

impl BrainBoard {
    pub fn new(size: (usize, usize)) -> Self {
        Self { size, stones: Vec::new(), to_move: Player::X }
    }

    /// The brain's colour follows from the counts, or failing that from the first stone. Unless it `is_own_turn`, the
    /// side with fewer stones is to move, or else Black.
    pub fn of(size: (usize, usize), stones: &[Stone], is_own_turn: bool) -> Result<Self> {
        let own_lead: i32 = stones.iter().map(|stone| if stone.is_own { 1 } else { -1 }).sum();
        let is_black = match (own_lead, is_own_turn) {
            (0, true) | (1, false) => true,
            (-1, _) => false,
            _ => stones.first().is_none_or(|stone| stone.is_own),
        };
        let (mut board, own) = (Self::new(size), if is_black { Player::X } else { Player::O });
        for stone in stones {
            board.to_move = if stone.is_own { own } else { !own };
            board.play(stone.point)?;
        }
        board.to_move = match own_lead {
            0 if !is_own_turn => Player::X,
            1.. if !is_own_turn => !own,
            _ => own,
        };
        Ok(board)
    }

    /// The stones of a swap2 opening, whose colours alternate.
    pub fn of_swap2(size: (usize, usize), stones: &[Point]) -> Result<Self> {
        let mut board = Self::new(size);
        stones.iter().try_for_each(|&point| board.play(point))?;
        Ok(board)
    }

    pub fn is_empty(&self) -> bool {
        self.stones.is_empty()
    }

    /// Puts down a stone of the side to move, unless `point` is a pass.
    pub fn play(&mut self, point: Point) -> Result<()> {
        if point != Point::PASS {
            let cell = point.cell(self.size)?;
            ensure!(self.index_of(cell).is_none(), "{point} is occupied");
            self.stones.push((cell, self.to_move));
        }
        self.to_move = !self.to_move;
        Ok(())
    }

    pub fn take_back(&mut self, point: Point) -> Result<()> {
        self.to_move = if point == Point::PASS {
            !self.to_move
        } else {
            let index =
                self.index_of(point.cell(self.size)?).ok_or_else(|| format!("{point} holds no stone"))?;
            self.stones.remove(index).1
        };
        Ok(())
    }

    pub fn position(&self, game: Game) -> Result<Position> {
        Position::from_any_stones(game, self.stones.iter().copied(), self.to_move)
    }

    fn index_of(&self, cell: Cell) -> Option<usize> {
        self.stones.iter().position(|&(taken, _)| taken == cell)
    }
}
