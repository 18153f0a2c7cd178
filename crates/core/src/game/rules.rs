//! Which game is played: the board's size, the length of a line, gravity and the winning rule.

use std::fmt;
use std::str::FromStr;

use super::cell::{Cell, MAX_SIDE};
use super::error::{NotationError, Result, ensure, refuse};
use super::words::{decimal, excerpt, variant};

const FORM: &str = "expected NAME [WxH] [k K] [rule R], such as 'connect4 9x6 k 5'";
const NAMES: &str = "expected connect4, tictactoe, gomoku or renju";

/// What counts as a winning line of k.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// k or more.
    Freestyle,
    /// Exactly k; a longer line is legal and wins nothing.
    Exact,
    /// X needs exactly five, and loses by an overline, a double four or a double three. O needs five or more.
    Renju,
    /// More than k, or exactly k without opposing stones at both ends.
    Caro,
    /// Exactly k without opposing stones at both ends.
    CaroExact,
}

impl FromStr for Rule {
    type Err = NotationError;

    fn from_str(word: &str) -> Result<Self> {
        const KNOWN: &str = "freestyle, exact, renju, caro or caro-exact";
        variant(word).ok_or_else(|| format!("unknown rule '{}'; expected {KNOWN}", excerpt(word)).into())
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        serde::Serialize::serialize(self, f)
    }
}

/// A game of k in a row. Parses from and displays as `NAME [WxH] [k K] [rule R]`.
///
/// ```
/// use inarow::Game;
///
/// let game: Game = "connect4 9x6 k 5".parse()?;
/// assert_eq!((game.width(), game.height(), game.k(), game.has_gravity()), (9, 6, 5, true));
/// # Ok::<(), inarow::NotationError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Game {
    width: u8,
    height: u8,
    k: u8,
    gravity: bool,
    rule: Rule,
}

impl Game {
    /// The most columns or rows that a board can have.
    pub const MAX_SIDE: usize = MAX_SIDE;
    /// 7x6 with gravity, four in a row.
    pub const CONNECT4: Self = Self { width: 7, height: 6, k: 4, gravity: true, rule: Rule::Freestyle };
    /// 3x3, three in a row.
    pub const TICTACTOE: Self = Self { width: 3, height: 3, k: 3, gravity: false, rule: Rule::Freestyle };
    /// 15x15, five or more in a row.
    pub const GOMOKU: Self = Self { width: 15, height: 15, k: 5, gravity: false, rule: Rule::Freestyle };
    /// 15x15 with forbidden moves for the first player.
    pub const RENJU: Self = Self { rule: Rule::Renju, ..Self::GOMOKU };

    const NAMED: [(&str, Self); 4] = [
        ("connect4", Self::CONNECT4),
        ("tictactoe", Self::TICTACTOE),
        ("gomoku", Self::GOMOKU),
        ("renju", Self::RENJU),
    ];

    /// Any game within the limits: sides of 1 to 26, and a k of at least 2 that fits on the board.
    pub fn new(width: usize, height: usize, k: usize, gravity: bool, rule: Rule) -> Result<Self> {
        ensure!(
            Self::is_side(width) && Self::is_side(height),
            "bad size '{width}x{height}'; expected WxH with each from 1 to 26"
        );
        ensure!((2..=width.max(height)).contains(&k), "{}", bad_length(&k.to_string(), width, height));
        ensure!(
            !gravity || rule == Rule::Freestyle,
            "rule '{rule}' is for games without gravity; connect4 has only rule freestyle"
        );
        ensure!(rule != Rule::Renju || k == 5, "rule renju needs k 5");
        Ok(Self { width: width as u8, height: height as u8, k: k as u8, gravity, rule })
    }

    fn is_side(length: usize) -> bool {
        (1..=Self::MAX_SIDE).contains(&length)
    }

    /// The number of columns.
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The length of a winning line.
    pub const fn k(self) -> usize {
        self.k as usize
    }

    /// Whether stones fall to the lowest empty cell of their column.
    pub const fn has_gravity(self) -> bool {
        self.gravity
    }

    /// What counts as a winning line.
    pub const fn rule(self) -> Rule {
        self.rule
    }

    /// The number of cells.
    pub const fn area(self) -> usize {
        self.width() * self.height()
    }

    /// The cell, if this board has it.
    pub const fn cell(self, column: usize, row: usize) -> Option<Cell> {
        if column < self.width() && row < self.height() { Cell::new(column, row) } else { None }
    }

    /// Every cell in reading order: row by row from the top left.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height())
            .rev()
            .flat_map(move |row| (0..self.width()).filter_map(move |column| self.cell(column, row)))
    }

    /// The cell `distance` steps from `from`, if it is on the board.
    pub fn step(self, from: Cell, (across, up): (i32, i32), distance: i32) -> Option<Cell> {
        let column = from.column().checked_add_signed((across * distance) as isize)?;
        let row = from.row().checked_add_signed((up * distance) as isize)?;
        self.cell(column, row)
    }

    /// The place of `cell` in a list of `area` items.
    pub(crate) const fn index(self, cell: Cell) -> usize {
        cell.row() * self.width() + cell.column()
    }

    /// How far `cell` is from the middle of the board, across and up, in half cells.
    pub(crate) fn off_centre(self, cell: Cell) -> [usize; 2] {
        [(2 * cell.column() + 1).abs_diff(self.width()), (2 * cell.row() + 1).abs_diff(self.height())]
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::CONNECT4
    }
}

impl FromStr for Game {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self> {
        let mut words = text.split_whitespace();
        let name = words.next().ok_or_else(|| format!("no game named; {NAMES}"))?;
        let named = Self::NAMED.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let (_, base) = named.ok_or_else(|| format!("unknown game '{}'; {NAMES}", excerpt(name)))?;

        let (mut size, mut k, mut rule) = (None, None, None);
        while let Some(word) = words.next() {
            let mut value = || words.next().ok_or_else(|| format!("'{word}' needs a value; {FORM}"));
            let repeated = if word.eq_ignore_ascii_case("k") {
                k.replace(value()?).is_some()
            } else if word.eq_ignore_ascii_case("rule") {
                rule.replace(value()?.parse()?).is_some()
            } else {
                size.replace(parse_size(word)?).is_some()
            };
            ensure!(!repeated, "unexpected '{}'; {FORM}", excerpt(word));
        }

        let (width, height) = size.unwrap_or((base.width(), base.height()));
        let read_k =
            |word| decimal(word).filter(|&k| k <= MAX_SIDE).ok_or_else(|| bad_length(word, width, height));
        let k = k.map_or(Ok(base.k()), read_k)?;
        Self::new(width, height, k, base.gravity, rule.unwrap_or(base.rule))
    }
}

fn bad_length(k: &str, width: usize, height: usize) -> String {
    format!(
        "bad k '{}'; expected a number that is at least 2 and fits on the {width}x{height} board",
        excerpt(k)
    )
}

fn parse_size(word: &str) -> Result<(usize, usize)> {
    let (width, height) = word.split_once(['x', 'X']).unzip();
    match (width.and_then(decimal), height.and_then(decimal)) {
        (Some(width), Some(height)) if Game::is_side(width) && Game::is_side(height) => Ok((width, height)),
        (None, None) => refuse!("unexpected '{}'; {FORM}", excerpt(word)),
        _ => refuse!("bad size '{}'; expected WxH with each from 1 to 26", excerpt(word)),
    }
}

/// The shortest spelling that parses back to the same game.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [connect4, tictactoe, gomoku, renju] = Self::NAMED;
        let (name, base) = match self.rule {
            _ if self.gravity => connect4,
            Rule::Renju => renju,
            Rule::Freestyle if self.k < 5 => tictactoe,
            _ => gomoku,
        };
        f.write_str(name)?;
        if (self.width, self.height) != (base.width, base.height) {
            write!(f, " {}x{}", self.width, self.height)?;
        }
        if self.k != base.k {
            write!(f, " k {}", self.k)?;
        }
        if self.rule != base.rule {
            write!(f, " rule {}", self.rule)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_read_back() {
        for text in
            ["connect4", "connect4 9x6 k 5", "tictactoe 11x11 k 4", "gomoku 20x20 rule exact", "renju 9x9"]
        {
            assert_eq!(text.parse::<Game>().unwrap().to_string(), text);
        }
        assert_eq!("GOMOKU Rule RENJU 15X15".parse(), Ok(Game::RENJU));
    }

    #[test]
    fn errors_name_the_word_at_fault() {
        for (text, fault) in [
            ("chess", "'chess'"),
            ("connect4 27x6", "'27x6'"),
            ("connect4 0x6", "'0x6'"),
            ("connect4 -7x6", "'-7x6'"),
            ("connect4 k 1", "'1'"),
            ("connect4 k 8", "'8'"),
            ("connect4 k 99999999999999999999999", "'99999999999999999999999'"),
            ("connect4 3x3", "3x3 board"),
            ("connect4 k", "'k' needs a value"),
            ("connect4 7x6 8x7", "'8x7'"),
            ("gomoku rule swap", "'swap'"),
            ("renju k 4", "needs k 5"),
            ("connect4 rule exact", "'exact'"),
        ] {
            let message = text.parse::<Game>().unwrap_err().to_string();
            assert!(message.contains(fault), "{text}: {message}");
        }
    }
}
