//! What all grids of one game share.

use std::sync::{Arc, Mutex, PoisonError};

use super::crossing::Crossings;
use super::lines::ShapeTable;
use super::spots::{SpotSet, spot_of};
use crate::board::{SPOTS, is_large};
use crate::game::{Cell, DIRECTIONS, Game, Rule};

/// Candidates lie this near a stone in any direction,
const NEAR: i32 = 2;
/// or this near along a line.
const NEAR_IN_LINE: i32 = 4;

pub(super) struct Plan {
    pub game: Game,
    pub shapes: Arc<ShapeTable>,
    pub crossings: [&'static Crossings; 2],
    /// The candidates that a stone on each spot brings.
    pub surroundings: Vec<SpotSet>,
    /// The candidates before any stone is played.
    pub first_candidates: SpotSet,
}

impl Plan {
    /// The last plan is kept, as a process nearly always plays one game.
    pub fn of(game: Game) -> Arc<Self> {
        static LAST: Mutex<Option<Arc<Plan>>> = Mutex::new(None);
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|plan| plan.game != game);
        last.get_or_insert_with(|| Arc::new(Self::new(game))).clone()
    }

    fn new(game: Game) -> Self {
        let mut surroundings = vec![SpotSet::default(); SPOTS];
        for cell in game.cells() {
            let square = (-NEAR..=NEAR).flat_map(|across| (-NEAR..=NEAR).map(move |up| ((across, up), 1)));
            let lines = DIRECTIONS
                .into_iter()
                .flat_map(|line| (-NEAR_IN_LINE..=NEAR_IN_LINE).map(move |far| (line, far)));
            let around =
                square.chain(lines).filter_map(|(direction, distance)| game.step(cell, direction, distance));
            surroundings[usize::from(spot_of(cell))] = around.map(spot_of).collect();
        }
        let is_central = |&cell: &Cell| game.off_centre(cell).into_iter().all(|far| far <= 1);
        Self {
            game,
            shapes: Arc::new(ShapeTable::new(game)),
            crossings: [game.rule() == Rule::Renju, false].map(Crossings::of_side),
            surroundings,
            first_candidates: game
                .cells()
                .filter(|cell| !is_large(game) || is_central(cell))
                .map(spot_of)
                .collect(),
        }
    }
}
