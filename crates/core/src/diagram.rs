//! A position drawn as SVG.

use std::fmt::{self, Write};

use quick_xml::escape::escape;

use crate::game::{Cell, Game, Player, Position, excerpt};
use crate::notation::NotationError;

/// The side of a cell, and the room for the coordinates, in pixels.
const CELL: usize = 30;
const MARGIN: usize = 22;
const OPENING: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" class="inarow""#;
const RED: &str = "#c1121f";

/// A picture of a position. Displays as SVG.
///
/// It marks the last move, a winning line and Renju's forbidden points by itself.
///
/// ```
/// use inarow::{Diagram, Game, Notation};
///
/// let position = Notation::Moves.read(Game::GOMOKU, "h8 i9 h9")?;
/// let svg = Diagram { numbered: 3, ..Diagram::new(position) }.to_string();
/// assert!(svg.starts_with("<svg") && svg.contains(">3</text>"));
/// # Ok::<(), inarow::NotationError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Diagram {
    /// What is drawn.
    pub position: Position,
    /// How many of the last moves bear their numbers, from 1.
    pub numbered: usize,
    /// Cells with a short label, or with a ring if it is empty.
    pub marks: Vec<(Cell, String)>,
    /// The label of the first column, in a game with gravity.
    pub first_column: usize,
}

/// How a game is usually shown.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Red and yellow discs in a rack.
    Discs,
    /// Black and white stones on the points of a grid.
    Stones,
    /// Crosses and noughts in squares.
    Letters,
}

impl Style {
    fn of(game: Game) -> Self {
        match game.k() {
            _ if game.has_gravity() => Self::Discs,
            5.. => Self::Stones,
            _ => Self::Letters,
        }
    }

    fn ground(self) -> &'static str {
        ["#cfe0f7", "#f0d9a8", "#fff"][self as usize]
    }
}

/// What the pictures make of a side, such as `Black`.
pub(crate) fn side_name(game: Game, side: Player) -> &'static str {
    [["Red", "Yellow"], ["Black", "White"], ["X", "O"]][Style::of(game) as usize][side as usize]
}

impl Diagram {
    /// With no numbers or marks, and columns counted from 0.
    pub fn new(position: Position) -> Self {
        Self { position, numbered: 0, marks: Vec::new(), first_column: 0 }
    }

    /// Marks the cell that `place` names, such as `h8`. With gravity a column, counted as in the picture, means its next
    /// free cell.
    pub fn mark(&mut self, place: &str, label: &str) -> Result<(), NotationError> {
        let game = self.position.game();
        let is_named = |cell: &Cell| {
            let is_on_top = game.has_gravity() && self.position.stone(*cell).is_none();
            cell.to_string().eq_ignore_ascii_case(place)
                || is_on_top && (cell.column() + self.first_column).to_string() == place
        };
        let cell = game.cells().filter(is_named).min_by_key(|cell| cell.row());
        let refusal =
            || NotationError(format!("cannot mark '{}', which is no cell of {game}", excerpt(place)));
        self.marks.push((cell.ok_or_else(refusal)?, label.into()));
        Ok(())
    }

    /// Whether a file that begins with `head` is such a picture.
    pub fn is_own(head: &str) -> bool {
        head.starts_with(OPENING)
    }

    fn centre(&self, cell: Cell) -> (usize, usize) {
        let rows_above = self.position.game().height() - 1 - cell.row();
        (MARGIN + CELL * cell.column() + CELL / 2, CELL * rows_above + CELL / 2)
    }

    fn draw_board(&self, style: Style, svg: &mut impl Write) -> fmt::Result {
        let game = self.position.game();
        let (width, height) = (CELL * game.width(), CELL * game.height());
        write!(
            svg,
            r#"<rect x="{MARGIN}" width="{width}" height="{height}" rx="4" fill="{}"/>"#,
            style.ground()
        )?;
        // Stones stand on the lines, and letters between them.
        let inset = if style == Style::Stones { CELL / 2 } else { 0 };
        let (left, right, bottom) = (MARGIN + inset, MARGIN + width - inset, height - inset);
        let files = (left..=right).step_by(CELL).map(|x| format!("M{x} {inset}V{bottom}"));
        let ranks = (inset..=bottom).step_by(CELL).map(|y| format!("M{left} {y}H{right}"));
        if style != Style::Discs {
            write!(svg, r##"<path d="{}" stroke="#6b5b3e"/>"##, files.chain(ranks).collect::<String>())?;
        }
        for (cell, (x, y)) in game.cells().map(|cell| (cell, self.centre(cell))) {
            if cell.row() == 0 && game.has_gravity() {
                write!(
                    svg,
                    r#"<text x="{x}" y="{}">{}</text>"#,
                    height + 16,
                    cell.column() + self.first_column
                )?;
            } else if cell.row() == 0 {
                write!(
                    svg,
                    r#"<text x="{x}" y="{}">{}</text>"#,
                    height + 16,
                    Cell::file_letter(cell.column())
                )?;
            }
            if cell.column() == 0 {
                write!(svg, r#"<text x="{}" y="{}">{}</text>"#, MARGIN / 2, y + 5, cell.row() + 1)?;
            }
        }
        Ok(())
    }

    /// Draws what stands on a cell, and returns the colour that shows on it. A label needs the middle to be free.
    fn draw_stone(
        &self,
        style: Style,
        cell: Cell,
        has_label: bool,
        svg: &mut impl Write,
    ) -> Result<&'static str, fmt::Error> {
        let ((x, y), stone) = (self.centre(cell), self.position.stone(cell));
        let (fill, outline, ink) = match (style, stone) {
            (Style::Letters, Some(side)) => {
                let colour = if has_label { "#ccc" } else { "#111" };
                let shape = match side {
                    Player::X => format!(r#"path d="M{} {}l18 18m0-18l-18 18""#, x - 9, y - 9),
                    Player::O => format!(r#"circle cx="{x}" cy="{y}" r="10""#),
                };
                write!(
                    svg,
                    r#"<{shape} class="{}" fill="none" stroke="{colour}" stroke-width="3"/>"#,
                    side.letter()
                )?;
                return Ok("#111");
            }
            (Style::Discs, Some(Player::X)) => (RED, "#333", "#fff"),
            (Style::Discs, Some(Player::O)) => ("#ffd23f", "#333", "#111"),
            (Style::Discs, None) => ("#fff", "#9db4d6", "#111"),
            (_, Some(Player::X)) => ("#111", "#111", "#fff"),
            (_, Some(Player::O)) => ("#fff", "#333", "#111"),
            (_, None) if has_label => (style.ground(), "none", "#111"),
            (_, None) => return Ok("#111"),
        };
        let class = stone.map(|side| format!(r#" class="{}""#, side.letter())).unwrap_or_default();
        write!(svg, r#"<circle{class} cx="{x}" cy="{y}" r="13" fill="{fill}" stroke="{outline}"/>"#)?;
        Ok(ink)
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, svg: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (game, history) = (self.position.game(), self.position.history());
        let (style, width, height) =
            (Style::of(game), MARGIN + CELL * game.width() + 1, MARGIN + CELL * game.height());
        write!(
            svg,
            r##"{OPENING} width="{width}" height="{height}" viewBox="0 -1 {width} {height}" role="img" font-family="sans-serif" font-size="13" text-anchor="middle" fill="#777"><title>{game}: {}</title>"##,
            self.position.fen()
        )?;
        self.draw_board(style, svg)?;

        let numbered = &history[history.len().saturating_sub(self.numbered)..];
        let (winning, forbidden) = (self.position.winning_cells(), self.position.forbidden_cells());
        for cell in game.cells() {
            let (x, y) = self.centre(cell);
            let mark = self.marks.iter().rfind(|(marked, _)| *marked == cell).map(|(_, label)| label);
            let number =
                numbered.iter().position(|played| played.cell() == cell).map(|index| (index + 1).to_string());
            let label = mark.filter(|label| !label.is_empty()).or(number.as_ref());
            let ink = self.draw_stone(style, cell, label.is_some(), svg)?;
            if let Some(label) = label {
                let size = (36 / label.chars().count()).clamp(6, 16);
                let (baseline, text) = (y + size * 3 / 8, escape(label.replace(char::is_control, " ")));
                write!(svg, r#"<text x="{x}" y="{baseline}" font-size="{size}" fill="{ink}">{text}</text>"#)?;
            } else if forbidden.contains(&cell) {
                write!(
                    svg,
                    r#"<path class="forbidden" d="M{} {}l12 12m0-12l-12 12" stroke="{RED}" stroke-width="3"/>"#,
                    x - 6,
                    y - 6
                )?;
            } else if style != Style::Letters && history.last().is_some_and(|last| last.cell() == cell) {
                write!(
                    svg,
                    r#"<rect class="last" x="{}" y="{}" width="6" height="6" fill="{ink}"/>"#,
                    x - 3,
                    y - 3
                )?;
            }
            if winning.contains(&cell) || mark.is_some_and(String::is_empty) {
                write!(
                    svg,
                    r##"<circle class="ring" cx="{x}" cy="{y}" r="13.5" fill="none" stroke="#0a8f3c" stroke-width="3"/>"##
                )?;
            }
        }
        svg.write_str("</svg>")
    }
}
