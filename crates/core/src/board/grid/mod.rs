//! The board of every free-placement game. Each empty cell knows what a stone of either side would make
//! there, and a move refreshes only the cells on its four lines.

mod chains;
mod four_board;
mod lines;
mod pattern;
mod refresh;
mod shape;
mod shape_table;
mod tables;
mod tactics;
mod totals;

use std::cell::RefCell;
use std::sync::Arc;

pub(crate) use four_board::FourBoard;
use lines::LineWords;
use pattern::{BothShapes, Pattern, Shapes, ThreatClass};
pub use shape_table::line_shapes;
use tables::GridTables;
use totals::Totals;

use super::features::Features;
use super::traits::{Board, Omitted, VcfGuess, Verdict};
use crate::bitboard::{SQUARES, Square, SquareSet, Squares, coordinates, position_key, square_of, stone_key};
use crate::eval::{
    Accumulator, Appraisal, EVAL_LIMIT, MoveList, Network, PATTERN_FEATURES, ScoredMove, evaluate_patterns,
    pattern_features,
};
use crate::game::{Cell, Game, Position};
use crate::platform::Simd;

#[derive(Clone)]
pub struct Grid {
    tables: Arc<GridTables>,
    /// In a `RefCell` because the test for a forbidden point puts stones down, and takes them off again.
    lines: RefCell<LineWords>,
    /// Each side's shapes at each empty square. With a network it has only the forcing ones, which make the fours
    /// and the suspects. A *suspect* is a cell that Renju may forbid to Black.
    cells: Box<[BothShapes; SQUARES]>,
    /// Where a network suits the game, it takes the place of the shapes' weights.
    network: Option<RefCell<Accumulator>>,
    side: usize,
    empty: SquareSet,
    now: Totals,
    earlier: Vec<Totals>,
    /// The cells that moves have changed, as they were before.
    changes: Vec<(Square, BothShapes)>,
}

impl Grid {
    /// Sets the policy of each of these moves to empty cells.
    pub fn rate(&self, moves: &mut [ScoredMove]) {
        match &self.network {
            Some(network) => network.borrow_mut().rate(self.side, moves),
            None => moves.iter_mut().for_each(|scored| scored.policy = self.shape_policy(scored.square)),
        }
    }

    /// The legal moves worth trying, and what is known of the others.
    pub fn choices(&self) -> (SquareSet, Omitted) {
        let (mut squares, omitted) = match self.defences() {
            Some((defences, plies)) => (defences, Omitted::Lose { plies }),
            None => (self.empty & self.now.candidates, Omitted::Unproven),
        };
        if self.side == 0 && self.now.suspect_count > 0 {
            let suspects = squares & self.now.suspects;
            suspects
                .iter()
                .filter(|&square| self.is_forbidden(square))
                .for_each(|square| squares.toggle(square));
        }
        (squares, omitted)
    }

    fn shape_policy(&self, square: Square) -> i16 {
        self.pattern(self.side, square).attack + self.pattern(self.side ^ 1, square).defence
    }

    fn shapes(&self, side: usize, square: Square) -> Shapes {
        self.cells[usize::from(square) % SQUARES].of(side)
    }

    fn pattern(&self, side: usize, square: Square) -> Pattern {
        self.tables.patterns[side].get(self.shapes(side, square))
    }

    fn class(&self, side: usize, square: Square) -> ThreatClass {
        self.tables.patterns[side].threat(self.shapes(side, square)).0
    }

    /// Whether each class is on the board, for the mover and then for the other side. A quiet cell always is.
    fn classes_present(&self) -> [bool; 2 * ThreatClass::COUNT] {
        std::array::from_fn(|index| {
            let (side, class) = (self.side ^ (index / ThreatClass::COUNT), index % ThreatClass::COUNT);
            class == ThreatClass::Quiet as usize || self.now.classes[side][class] > 0
        })
    }

    fn add_moves(&self, squares: impl Iterator<Item = Square>, moves: &mut MoveList) {
        for square in squares.filter(|&square| !self.is_forbidden(square)) {
            let policy = if self.has_network() { 0 } else { self.shape_policy(square) };
            moves.push(ScoredMove { square, policy });
        }
    }

    fn weigh_shapes(&self) -> i32 {
        evaluate_patterns(
            self.now.worth[self.side][0] + self.now.worth[self.side ^ 1][1],
            self.classes_present(),
        )
    }
}

fn accumulator(network: &Network, game: Game, lines: &LineWords) -> RefCell<Accumulator> {
    Accumulator::new(network.clone(), Simd::chosen(), game, |square| lines.stretches(square)).into()
}

impl Board for Grid {
    fn new(position: &Position) -> Self {
        let tables = GridTables::of(position.game());
        let mut lines = LineWords::new(tables.game, tables.shapes.clone());
        let mut cells = Box::new([BothShapes::NONE; SQUARES]);
        let mut now = Totals {
            key: position_key(position, square_of),
            empty_count: position.empty_count() as u32,
            candidates: tables.first_candidates,
            ..Totals::default()
        };
        let mut empty = SquareSet::default();
        for cell in tables.game.cells() {
            let square = square_of(cell);
            match position.stone(cell) {
                None => empty.insert(square),
                Some(player) => {
                    lines.toggle(player as usize, square);
                    now.candidates = now.candidates | tables.surroundings[usize::from(square)];
                }
            }
        }
        let side = position.to_move() as usize;
        let network = Network::of(tables.game).map(|network| accumulator(network, tables.game, &lines));
        let kept = |both: u8| if network.is_some() { tables.forcing[usize::from(both)] } else { both };
        for square in empty.iter() {
            let cell = &mut cells[usize::from(square)];
            (0..4).for_each(|direction| *cell = cell.with(direction, kept(lines.shapes(square, direction))));
            now.replace(tables.patterns, square, BothShapes::NONE, *cell);
        }
        Self {
            tables,
            lines: lines.into(),
            cells,
            network,
            side,
            empty,
            now,
            earlier: Vec::new(),
            changes: Vec::new(),
        }
    }

    fn with_network(mut self, own: Option<&Network>) -> Self {
        if let Some(own) = own.filter(|own| self.has_network() && own.check(self.tables.game).is_ok()) {
            self.network = Some(accumulator(own, self.tables.game, self.lines.get_mut()));
        }
        self
    }

    fn game(&self) -> Game {
        self.tables.game
    }

    fn square(&self, cell: Cell) -> Square {
        square_of(cell)
    }

    fn cell(&self, square: Square) -> Cell {
        let (column, row) = coordinates(square);
        self.tables.game.cell(column, row).expect("the square is a cell")
    }

    fn play(&mut self, square: Square) {
        self.earlier.push(self.now);
        let shapes = self.cells[usize::from(square)];
        self.empty.toggle(square);
        self.lines.get_mut().toggle(self.side, square);
        if let Some(network) = &mut self.network {
            network.get_mut().play(self.side, square);
            self.now.replace_threats(self.tables.patterns, square, shapes, BothShapes::NONE);
            self.refresh_forcing(square);
        } else {
            self.now.replace(self.tables.patterns, square, shapes, BothShapes::NONE);
            self.refresh_all(square);
        }
        self.now.key = self.key_after(square);
        let Self { tables, side, now, changes, .. } = self;
        now.change_count = changes.len();
        now.empty_count -= 1;
        now.candidates = now.candidates | tables.surroundings[usize::from(square)];
        *side ^= 1;
    }

    fn undo(&mut self, square: Square) {
        if let Some(network) = &mut self.network {
            network.get_mut().undo();
        }
        self.side ^= 1;
        self.empty.toggle(square);
        self.now = self.earlier.pop().expect("a move was played");
        self.lines.get_mut().toggle(self.side, square);
        for (neighbour, old) in self.changes.drain(self.now.change_count..) {
            self.cells[usize::from(neighbour) % SQUARES] = old;
        }
    }

    fn key(&self) -> u64 {
        self.now.key
    }

    fn key_after(&self, square: Square) -> u64 {
        self.now.key ^ stone_key(self.side, square)
    }

    fn empty_count(&self) -> u32 {
        self.now.empty_count
    }

    fn legal_moves(&self) -> Squares {
        let squares = self.tables.game.cells().map(square_of);
        squares.filter(|&square| self.empty.contains(square) && !self.is_forbidden(square)).collect()
    }

    fn wins(&self, square: Square) -> bool {
        self.class(self.side, square) == ThreatClass::Five || self.stalls_black(square)
    }

    fn verdict(&self) -> Option<Verdict> {
        self.decide()
    }

    fn faces_four(&self) -> bool {
        self.has(self.side ^ 1, ThreatClass::Five)
    }

    fn generate(&self, moves: &mut MoveList) -> Omitted {
        let (squares, omitted) = self.choices();
        match &self.network {
            Some(network) if !self.faces_four() => {
                moves.extend(squares.iter().map(|square| ScoredMove { square, policy: 0 }));
                network.borrow_mut().rate(self.side, moves);
            }
            _ => self.add_moves(squares.iter(), moves),
        }
        omitted
    }

    fn generate_rest(&self, moves: &mut MoveList) {
        self.add_moves((self.empty & !self.now.candidates).iter(), moves);
    }

    fn guess_vcf(&self, previous: Option<Square>) -> VcfGuess {
        self.search_chains(previous)
    }

    fn may_win_in_three(&self, square: Square) -> bool {
        self.now.fours[self.side].contains(square) || self.may_stall_black(tactics::CELLS_IN_REACH + 3)
    }

    fn evaluate(&self) -> i32 {
        self.appraise().estimate
    }

    fn appraise(&self) -> Appraisal {
        // The network has learnt only from positions that the threats do not decide.
        const DECIDED: i32 = 2000;
        match &self.network {
            Some(_) if self.has(self.side, ThreatClass::Five) => DECIDED.into(),
            Some(_) if self.faces_double_four() => (-DECIDED).into(),
            Some(_) if self.has(self.side, ThreatClass::OpenFour) && !self.faces_four() => DECIDED.into(),
            Some(network) => network.borrow_mut().appraise(self.side),
            None => self.weigh_shapes().clamp(-EVAL_LIMIT, EVAL_LIMIT).into(),
        }
    }

    fn can_appraise_after(&self, square: Square) -> bool {
        self.has_network()
            && !(self.now.fours[self.side].contains(square) || self.faces_four() || self.may_stall_black(1))
    }

    fn appraise_after(&mut self, square: Square) -> Appraisal {
        let network = self.network.as_mut().expect("the move can be appraised").get_mut();
        network.play(self.side, square);
        let appraisal = network.appraise(self.side ^ 1);
        network.undo();
        appraisal
    }

    fn has_network(&self) -> bool {
        self.network.is_some()
    }

    /// The mover's pattern features come first, then the other side's, and in a position the classes present.
    fn features(&self) -> Features {
        let of_cell = |square| {
            (0..2).flat_map(move |role| {
                let shapes = self.lines.borrow().all_shapes(square).of(self.side ^ role);
                let class = self.tables.patterns[self.side ^ role].get(shapes).class as usize;
                pattern_features(shapes.sorted().map(|shape| shape as usize), class)
                    .map(move |feature| (role * PATTERN_FEATURES + feature, 1))
            })
        };
        let mut position = vec![0; 2 * PATTERN_FEATURES];
        self.empty.iter().flat_map(of_cell).for_each(|(feature, count)| position[feature] += count);
        position.extend(self.classes_present().map(i32::from));
        let moves = self.choices().0.iter().map(|square| (square, of_cell(square).collect())).collect();
        Features { kind: 0, position, moves }
    }
}
