//! The board drawn in text.

use std::fmt;

use super::cell::Cell;
use super::position::Position;

impl Position {
    /// The grid with ranks at the left and `label(column)` below. `stone(cell)` must be one character wide.
    pub fn diagram(&self, stone: impl Fn(Cell) -> String, label: impl Fn(usize) -> String) -> String {
        let game = self.game();
        let margin = game.height().to_string().len();
        let border = format!("{:margin$} {}+\n", "", "+---".repeat(game.width()));
        let mut text = border.clone();
        for row in (0..game.height()).rev() {
            text += &format!("{:>margin$} ", row + 1);
            for cell in (0..game.width()).filter_map(|column| game.cell(column, row)) {
                text += &format!("| {} ", stone(cell));
            }
            text += "|\n";
            text += &border;
        }
        let labels: String = (0..game.width()).map(|column| format!("{:>3} ", label(column))).collect();
        text + &format!("{:margin$} {}", "", labels.trim_end())
    }
}

/// Columns are labelled as the protocol spells moves: numbers from 0 with gravity, else letters.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stone = |cell| self.stone(cell).map_or(" ".into(), |player| player.to_string());
        let label = |column: usize| {
            if self.game().has_gravity() { column.to_string() } else { Cell::file_letter(column).to_string() }
        };
        f.write_str(&self.diagram(stone, label))
    }
}

#[cfg(test)]
mod tests {
    use crate::game::testing::position;

    #[test]
    fn stones_stand_over_their_labels() {
        let expected = [
            "  +---+---+---+",
            "2 |   | O |   |",
            "  +---+---+---+",
            "1 | X |   |   |",
            "  +---+---+---+",
            "    a   b   c",
        ];
        assert_eq!(position("tictactoe 3x2", "a1 b2").to_string(), expected.join("\n"));
    }
}
