//! The board in colour. The stream that it is written to drops the colour where it is unwanted.

use anstyle::{AnsiColor, Style};

use inarow_core::game::{Cell, Player, Position};

pub(super) const FORBIDDEN_MARK: char = '!';

fn style(player: Player) -> Style {
    match player {
        Player::X => AnsiColor::Red.on_default().bold(),
        Player::O => AnsiColor::Yellow.on_default().bold(),
    }
}

pub(super) fn name(player: Player) -> String {
    let style = style(player);
    format!("{style}{player}{style:#}")
}

pub(super) fn board(position: &Position) -> String {
    let (winning, forbidden) = (position.winning_cells(), position.forbidden_cells());
    let last = position.history().last().map(|played| played.cell());
    let stone = |cell: Cell| match position.stone(cell) {
        Some(player) if winning.contains(&cell) || last == Some(cell) => {
            let style = style(player).invert();
            format!("{style}{player}{style:#}")
        }
        Some(player) => name(player),
        None if forbidden.contains(&cell) => FORBIDDEN_MARK.into(),
        None => " ".into(),
    };
    let label = |column: usize| match position.game().has_gravity() {
        true => (column + 1).to_string(),
        false => Cell::file_letter(column).into(),
    };
    position.diagram(stone, label)
}
