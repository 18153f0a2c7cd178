//! The editor's stones, which need not make a position until the person is done.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use inarow_core::game::{Cell, Game, Player, Position};
use inarow_core::notation::RecordedGame;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::view::tree;

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SetUp {
    game: Game,
    stones: HashMap<Cell, Player>,
    to_move: Player,
}

#[derive(Deserialize)]
pub(super) struct Edit {
    from: SetUp,
    change: Change,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    Click(Tool, Cell),
    Game(Game),
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Tool {
    /// Stones of each side in turn.
    Turns,
    X,
    O,
    Erase,
}

impl Edit {
    pub fn apply(mut self) -> Result<SetUp> {
        match self.change {
            Change::Click(tool, cell) => self.from.click(tool, cell)?,
            Change::Game(game) => self.from.change_game(game),
        }
        Ok(self.from)
    }
}

impl SetUp {
    /// The game that starts from these stones, if one can.
    pub fn into_tree(self) -> Result<Json> {
        Ok(tree(&RecordedGame::new(&Position::with_side_to_move(self.game, self.stones, self.to_move)?)))
    }

    /// Puts a stone down, or takes off the one that is there. With gravity a click is on the whole column.
    fn click(&mut self, tool: Tool, mut cell: Cell) -> Result<()> {
        if self.game.has_gravity() {
            let column = cell.column();
            let mut cells = (0..self.game.height()).filter_map(|row| self.game.cell(column, row));
            let is_taken = |cell: &Cell| self.stones.contains_key(cell);
            let top =
                if tool == Tool::Erase { cells.rfind(is_taken) } else { cells.find(|it| !is_taken(it)) };
            let Some(top) = top else { return Ok(()) };
            cell = top;
        }
        ensure!(self.game.cell(cell.column(), cell.row()).is_some(), "{cell} is off the board");
        let colour = match tool {
            Tool::X => Some(Player::X),
            Tool::O => Some(Player::O),
            Tool::Turns | Tool::Erase => None,
        };
        match (colour, self.stones.remove(&cell)) {
            (Some(side), old) if old != Some(side) => _ = self.stones.insert(cell, side),
            // A stone that is taken off gives its turn back.
            (None, Some(old)) => self.to_move = old,
            (None, None) if tool == Tool::Turns => {
                self.stones.insert(cell, self.to_move);
                self.to_move = !self.to_move;
            }
            _ => {}
        }
        Ok(())
    }

    /// Keeps the stones that fit the new board.
    fn change_game(&mut self, game: Game) {
        if game.has_gravity() != self.game.has_gravity() {
            self.stones.clear();
            self.to_move = Player::X;
        }
        self.stones.retain(|cell, _| game.cell(cell.column(), cell.row()).is_some());
        self.game = game;
    }
}
