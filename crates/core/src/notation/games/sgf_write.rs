//! Writing a game as SGF.

use super::recorded::RecordedGame;
use crate::game::{Cell, Game, Move, Outcome, Player};

impl RecordedGame {
    /// The game with its variations and comments as SGF, in UTF-8. `RU` holds the game's spelling.
    pub fn to_sgf(&self) -> String {
        let mut text = self.root_node();
        // By move, with the start first: how many continue from it, and the side that plays them.
        let mut forks = vec![(0, self.start.to_move()); self.moves.len() + 1];
        let before = |index: usize| self.moves[index].parent.map_or(0, |parent| parent + 1);
        for index in 0..self.moves.len() {
            forks[before(index)].0 += 1;
            forks[index + 1].1 = !forks[before(index)].1;
        }
        // The first moves of the variations that are still open.
        let mut open: Vec<usize> = Vec::new();
        for (index, recorded) in self.moves.iter().enumerate() {
            while open.pop_if(|first| Some(*first) > recorded.parent).is_some() {
                text.push(')');
            }
            let (count, side) = forks[before(index)];
            if count > 1 {
                open.push(index);
                text += "\n(";
            }
            text += &format!(";{}[{}]", colour(side), point(self.start.game(), recorded.played.cell()));
            text += &property("C", Some(&recorded.comment));
        }
        text + &")".repeat(open.len() + 1) + "\n"
    }

    fn root_node(&self) -> String {
        let game = self.start.game();
        let (width, height) = (game.width(), game.height());
        let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
        let mut text = format!("(;GM[4]FF[4]CA[UTF-8]SZ[{size}]RU[{game}]");
        let result = self.outcome().map(|outcome| match outcome {
            Outcome::Win(winner) => format!("{}+", colour(winner)),
            Outcome::Draw => "0".into(),
        });
        let opening = (self.opening_plies > 0).then(|| self.opening_plies.to_string());
        for (name, value) in [
            ("PB", &self.names[0]),
            ("PW", &self.names[1]),
            ("RE", &result),
            ("DT", &self.date),
            ("XO", &opening),
        ] {
            text += &property(name, value.as_ref());
        }
        for side in [Player::X, Player::O].into_iter().filter(|_| self.start.is_set_up()) {
            let stones = game.cells().filter(|&cell| self.start.stone(cell) == Some(side));
            let points: String = stones.map(|cell| format!("[{}]", point(game, cell))).collect();
            if !points.is_empty() {
                text += &format!("A{}{points}", colour(side));
            }
            if side == self.start.to_move() {
                text += &format!("PL[{}]", colour(side));
            }
        }
        text + &property("C", Some(&self.comment)) + &property("XS", self.saved.as_ref()) + "\n"
    }
}

fn colour(side: Player) -> char {
    if side == Player::X { 'B' } else { 'W' }
}

fn point(game: Game, cell: Cell) -> String {
    if cell == Move::PASS.cell() {
        return String::new();
    }
    [cell.column(), game.height() - 1 - cell.row()].map(Cell::file_letter).iter().collect()
}

fn property(name: &str, value: Option<&String>) -> String {
    let value = value.filter(|value| !value.is_empty());
    value
        .map(|value| format!("{name}[{}]", value.replace('\\', "\\\\").replace(']', "\\]")))
        .unwrap_or_default()
}
