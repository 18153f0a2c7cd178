//! Stones on a board, and the lines that they make.

use super::cell::{Cell, DIRECTIONS};
use super::player::Player;
use super::rules::Game;

/// The stones of a board, with no notion of turns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stones {
    pub game: Game,
    cells: Vec<Option<Player>>,
}

/// An unbroken row of one side's stones: `behind` of them before a cell, and `ahead` after it.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub behind: i32,
    pub ahead: i32,
}

impl Run {
    pub fn length(self) -> usize {
        (self.behind + 1 + self.ahead) as usize
    }
}

impl Stones {
    pub fn new(game: Game) -> Self {
        Self { game, cells: vec![None; game.area()] }
    }

    pub fn get(&self, cell: Cell) -> Option<Player> {
        self.cells[self.game.index(cell)]
    }

    pub fn set(&mut self, cell: Cell, stone: Option<Player>) {
        self.cells[self.game.index(cell)] = stone;
    }

    fn holds(&self, player: Player, from: Cell, (across, up): (i32, i32), distance: i32) -> bool {
        // A step off the left or the bottom wraps to a huge number.
        let column = (from.column() as i32 + across * distance) as usize;
        let row = (from.row() as i32 + up * distance) as usize;
        column < self.game.width()
            && self.cells.get(row.wrapping_mul(self.game.width()).wrapping_add(column)) == Some(&Some(player))
    }

    /// The run that a stone of `player` on `cell` is, or would be, part of.
    #[inline(always)]
    pub fn run(&self, player: Player, cell: Cell, direction: (i32, i32)) -> Run {
        let reach =
            |sign: i32| (1..).take_while(|i| self.holds(player, cell, direction, sign * i)).count() as i32;
        Run { behind: reach(-1), ahead: reach(1) }
    }

    /// Whether that run wins under the game's rule.
    fn is_winning_run(&self, player: Player, cell: Cell, direction: (i32, i32)) -> bool {
        let run = self.run(player, cell, direction);
        self.game.win_condition(player).is_met(run.length(), || {
            self.holds(!player, cell, direction, -run.behind - 1)
                && self.holds(!player, cell, direction, run.ahead + 1)
        })
    }

    /// Whether a stone of `player` on `cell` is, or would be, part of a winning line.
    pub fn wins(&self, player: Player, cell: Cell) -> bool {
        // Reading a position replays its moves, and for an easy one that is most of the work. Nearly all runs
        // are too short for any rule, so they are turned down first.
        let is_long = |direction| self.run(player, cell, direction).length() >= self.game.k();
        let [row, column, rising, falling] = DIRECTIONS;
        (is_long(row) || is_long(column) || is_long(rising) || is_long(falling))
            && DIRECTIONS.into_iter().any(|direction| self.is_winning_run(player, cell, direction))
    }

    /// The stones of `player` that stand in winning lines, by column and then by row.
    pub fn winning_cells(&self, player: Player) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self
            .game
            .cells()
            .filter(|&cell| self.get(cell) == Some(player) && self.wins(player, cell))
            .collect();
        cells.sort();
        cells
    }
}
