//! What all grids of one game share.

use std::sync::{Arc, Mutex};

use super::pattern::PatternTable;
use super::shape::Shape;
use super::shape_table::ShapeTable;
use crate::bitboard::{SQUARES, SquareSet, square_of};
use crate::board::traits::is_large;
use crate::eval::Network;
use crate::game::{Cell, DIRECTIONS, Game};
use crate::platform::lock;

/// Candidates lie this near a stone in any direction,
const NEAR: i32 = 2;
/// or this near along a line.
const NEAR_IN_LINE: i32 = 4;
/// A network pays for each move that it rates, and one further away is the best once in thousands.
const NEAR_IN_LINE_FOR_A_NETWORK: i32 = 3;

pub(super) struct GridTables {
    pub game: Game,
    pub shapes: Arc<ShapeTable>,
    pub patterns: [&'static PatternTable; 2],
    /// The candidates that a stone on each square brings.
    pub surroundings: Vec<SquareSet>,
    /// By a line's shapes, X's in the low four bits and O's in the high: the same for their [`Shape::forcing`].
    pub forcing: [u8; 256],
    /// The candidates before any stone is played.
    pub first_candidates: SquareSet,
}

impl GridTables {
    /// The last tables are kept, as a process nearly always plays one game.
    pub fn of(game: Game) -> Arc<Self> {
        static LAST: Mutex<Option<Arc<GridTables>>> = Mutex::new(None);
        let mut last = lock(&LAST);
        last.take_if(|tables| tables.game != game);
        last.get_or_insert_with(|| Arc::new(Self::new(game))).clone()
    }

    fn new(game: Game) -> Self {
        let forcing = |bits: usize, can_foul| Shape::from_bits(bits as u16).forcing(can_foul) as u8;
        let mut surroundings = vec![SquareSet::default(); SQUARES];
        let near_in_line = if Network::suits(game) { NEAR_IN_LINE_FOR_A_NETWORK } else { NEAR_IN_LINE };
        for cell in game.cells() {
            let block = (-NEAR..=NEAR).flat_map(|across| (-NEAR..=NEAR).map(move |up| (across, up)));
            let block: SquareSet = block.filter_map(|step| game.step(cell, step, 1)).map(square_of).collect();
            surroundings[usize::from(square_of(cell))] = block | star(game, cell, near_in_line);
        }
        let is_central = |&cell: &Cell| game.off_centre(cell).into_iter().all(|far| far <= 1);
        Self {
            game,
            shapes: Arc::new(ShapeTable::new(game)),
            patterns: [game.has_fouls(), false].map(PatternTable::of_side),
            surroundings,
            forcing: std::array::from_fn(|both| {
                forcing(both, game.has_fouls()) | forcing(both >> 4, false) << 4
            }),
            first_candidates: game
                .cells()
                .filter(|cell| !is_large(game) || is_central(cell))
                .map(square_of)
                .collect(),
        }
    }
}

/// The cells within `reach` of `cell` along its lines.
fn star(game: Game, cell: Cell, reach: i32) -> SquareSet {
    let steps = DIRECTIONS.into_iter().flat_map(|line| (-reach..=reach).map(move |far| (line, far)));
    steps.filter_map(|(line, far)| game.step(cell, line, far)).map(square_of).collect()
}
