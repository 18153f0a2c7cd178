//! The shape of the first stones: its name, and the moves that its symmetries make alike.

use std::fmt;

use crate::game::cell::Cell;
use crate::game::moves::Move;
use crate::game::position::Position;

type Vector = (i32, i32);

/// The third stone's offset from the centre, with the second stone straight above the centre.
const DIRECT: [(Vector, &str); 13] = [
    ((0, 2), "Kansei"),
    ((1, 2), "Keigetsu"),
    ((2, 2), "Sosei"),
    ((1, 1), "Kagetsu"),
    ((2, 1), "Zangetsu"),
    ((1, 0), "Ugetsu"),
    ((2, 0), "Kinsei"),
    ((0, -1), "Shogetsu"),
    ((1, -1), "Kyugetsu"),
    ((2, -1), "Shingetsu"),
    ((0, -2), "Zuisei"),
    ((1, -2), "Sangetsu"),
    ((2, -2), "Yusei"),
];
/// The same with the second stone above it and to the right.
const INDIRECT: [(Vector, &str); 13] = [
    ((2, 2), "Chosei"),
    ((2, 1), "Kyogetsu"),
    ((2, 0), "Kosei"),
    ((2, -1), "Suigetsu"),
    ((2, -2), "Ryusei"),
    ((1, 0), "Ungetsu"),
    ((1, -1), "Hogetsu"),
    ((1, -2), "Rangetsu"),
    ((0, -1), "Gingetsu"),
    ((0, -2), "Myojo"),
    ((-1, -1), "Shagetsu"),
    ((-1, -2), "Meigetsu"),
    ((-2, -2), "Suisei"),
];

/// One of Renju's 26 openings. Displays as `Kagetsu (D4)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpeningName {
    /// Whether the second stone is beside the first, and not on its diagonal.
    pub is_direct: bool,
    /// From 1 to 13.
    pub number: usize,
    /// The Japanese name.
    pub name: &'static str,
}

impl fmt::Display for OpeningName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}{})", self.name, if self.is_direct { 'D' } else { 'I' }, self.number)
    }
}

fn vector(cell: Cell) -> Vector {
    (cell.column() as i32, cell.row() as i32)
}

/// One of the eight reflections and turns about the origin.
fn turned(symmetry: u8, (x, y): Vector) -> Vector {
    let (x, y) = (if symmetry & 1 == 0 { x } else { -x }, if symmetry & 2 == 0 { y } else { -y });
    if symmetry & 4 == 0 { (x, y) } else { (y, x) }
}

impl Position {
    /// The opening that the first three moves make, in a game of Renju that began with one of the 26.
    pub fn opening_name(&self) -> Option<OpeningName> {
        let game = self.game();
        let moves = self.history().first_chunk::<3>().filter(|_| game.has_fouls() && !self.is_set_up())?;
        let offset = |(x, y): Vector| (x - game.width() as i32 / 2, y - game.height() as i32 / 2);
        let [(0, 0), second, third] = moves.map(|played| offset(vector(played.cell()))) else { return None };
        (0..8).find_map(|symmetry| {
            let (is_direct, names) = match turned(symmetry, second) {
                (0, 1) => (true, DIRECT),
                (1, 1) => (false, INDIRECT),
                _ => return None,
            };
            let index = names.iter().position(|&(place, _)| place == turned(symmetry, third))?;
            Some(OpeningName { is_direct, number: index + 1, name: names[index].1 })
        })
    }

    /// The cells that count as the same offer as `cell`, itself included.
    ///
    /// They are its images under every reflection and turn that maps the stones onto themselves. The edges of the
    /// board are ignored, so an axis need not pass through the centre.
    pub fn equal_offers(&self, cell: Cell) -> Vec<Cell> {
        let game = self.game();
        let stones: Vec<Cell> = game.cells().filter(|&cell| self.stone(cell).is_some()).collect();
        let sum =
            stones.iter().map(|&stone| vector(stone)).fold((0, 0), |sum, (x, y)| (sum.0 + x, sum.1 + y));
        let count = stones.len().max(1) as i32;
        // Such a symmetry keeps the stones' centre of mass in place, which fixes the shift that follows the turn.
        let image = |symmetry: u8, cell: Cell| {
            let (moved_sum, (x, y)) = (turned(symmetry, sum), turned(symmetry, vector(cell)));
            let (x, y) = (x + (sum.0 - moved_sum.0) / count, y + (sum.1 - moved_sum.1) / count);
            game.cell(x.try_into().ok()?, y.try_into().ok()?)
        };
        let keeps_stones = |&symmetry: &u8| {
            stones
                .iter()
                .all(|&stone| image(symmetry, stone).and_then(|to| self.stone(to)) == self.stone(stone))
        };
        (0..8).filter(keeps_stones).filter_map(|symmetry| image(symmetry, cell)).collect()
    }

    /// The legal moves, without those that are [equal offers](Position::equal_offers) to one nearer the centre.
    pub fn distinct_offers(&self) -> Vec<Move> {
        let nearness = |cell: Cell| {
            (self.game().off_centre(cell).map(|half_cells| half_cells.pow(2)).iter().sum::<usize>(), cell)
        };
        let mut moves = self.legal_moves();
        moves.retain(|played| {
            self.equal_offers(played.cell())
                .into_iter()
                .all(|other| nearness(other) >= nearness(played.cell()))
        });
        moves
    }
}
