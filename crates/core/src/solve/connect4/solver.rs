//! The way in to the Connect Four solver: its tables, its root, and the copy of the search that suits the board.

use std::cell::Cell;
use std::io;
use std::ops::ControlFlow;

use super::book::Book;
use super::cost::{CostCache, guessed_target, suits_network};
use super::forecast::{Forecast, MOST_STONES, SHORT_WIN};
use super::geometry::{Geometry, MAX_BATCHES, key_bits};
use super::moves::{Known, Moves};
use super::node::{Node, Question};
use super::null_window::{NullWindowSearch, Resources};
use super::shared_tree::SharedTrees;
use super::store::Store;
use crate::bitboard::{Bitboard, Layout, NativeBitboard};
use crate::framework::{NodeCounter, Stopped};
use crate::game::{Game, Move, Position};
use crate::platform::{LaneJob, Lanes, Pair, Portable, Simd, Vector, run_on_lanes};
use crate::solve::bounds::{Bounds, win_in};
use crate::solve::prover::{Answer, Prover, narrow};

/// The solver for one game, with its tables.
pub(crate) struct Connect4Solver {
    pub(super) layout: Layout<u128>,
    geometry: Geometry,
    pub store: Store,
    trees: SharedTrees,
}

impl Connect4Solver {
    pub fn new(game: Game, bytes: usize) -> io::Result<Self> {
        Ok(Self {
            layout: Layout::new(game),
            geometry: Geometry::new(game),
            store: Store::new(bytes)?,
            trees: SharedTrees::default(),
        })
    }

    pub fn prover<'a>(&'a self, book: Option<&'a Book>) -> Connect4Prover<'a> {
        let costs = suits_network(self.layout.game).then(|| self.store.costs());
        Connect4Prover { solver: self, simd: Simd::chosen(), trees: Some(&self.trees), book, costs }
    }

    /// Visits each entry of the large table that took at least `least_work`, as a key in two words and its data.
    pub fn for_each_entry(&self, least_work: &Cell<u64>, mut visit: impl FnMut([u64; 3], u64)) {
        let visit = |key: u128, data, work| visit([key as u64, (key >> 64) as u64, data], work);
        match key_bits(self.layout.game) {
            ..=64 => self.store.far().for_each::<u64>(least_work, visit),
            _ => self.store.far().for_each::<u128>(least_work, visit),
        }
    }

    pub fn restore(&self, [low, high, data]: [u64; 3]) {
        match key_bits(self.layout.game) {
            ..=64 => self.store.far_to_fill().restore(low, data),
            _ => self.store.far_to_fill().restore(u128::from(high) << 64 | u128::from(low), data),
        }
    }

    pub(super) fn root(&self, position: &Position) -> Node<u128> {
        let layout = &self.layout;
        let [mover, opponent] = layout.sides(position);
        let occupied = mover | opponent;
        let enemy_threats = layout.completions(opponent) & !occupied;
        Node {
            mover,
            occupied,
            threats: layout.completions(mover) & !occupied,
            enemy_threats,
            safe: layout.safe_moves(occupied, enemy_threats),
            last: 0,
        }
    }

    /// The number under which a book keeps `position` and its mirror image.
    pub fn key(&self, position: &Position) -> u128 {
        let [mover, opponent] = self.layout.sides(position);
        self.key_of(mover, mover | opponent)
    }

    pub fn key_of(&self, mover: u128, occupied: u128) -> u128 {
        (mover + occupied).min(self.geometry.mirrored(mover + occupied))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Connect4Prover<'a> {
    pub(super) solver: &'a Connect4Solver,
    pub(super) simd: Simd,
    pub(super) trees: Option<&'a SharedTrees>,
    pub(super) book: Option<&'a Book>,
    pub(super) costs: Option<CostCache<'a>>,
}

impl Prover for Connect4Prover<'_> {
    fn known(&self, position: &Position) -> Option<i32> {
        self.book.filter(|book| book.reaches(position.empty_count() as i32))?.score(self.solver.key(position))
    }

    fn next_target(&self, bounds: Bounds, empty: u32, weak: bool) -> i32 {
        if weak {
            let quick = bounds.next_quick_target(win_in(SHORT_WIN, empty).max(8));
            return quick.unwrap_or_else(|| bounds.next_weak_target());
        }
        // The fewer the stones, the more nearly level a position is, and the cheaper a question about a quick win must be.
        let least = match self.solver.layout.game.area() - empty as usize {
            ..5 => win_in(21, empty).max(6),
            5..8 => 6,
            _ => 3,
        };
        bounds.next_quick_target(least).unwrap_or_else(|| bounds.next_level_target())
    }

    fn moves_in_order(&self, position: &Position, target: i32) -> Vec<Move> {
        let (Connect4Solver { layout, geometry, .. }, node) = (self.solver, self.solver.root(position));
        let question = Question { empty: position.empty_count() as i32, target };
        let mut moves = Moves::<Pair<Portable>, MAX_BATCHES>::none();
        let mut cells: Vec<u128> = match moves
            .fill::<true>(geometry, &node, question, [0; 2], None, |_| Known::NOTHING)
        {
            ControlFlow::Break(by) => vec![by],
            _ => std::iter::from_fn(|| moves.take_best().map(|slot| moves.child(&node, slot).last)).collect(),
        };
        let rest = cells.iter().fold(layout.playable(node.occupied), |rest, cell| rest & !cell);
        cells.extend(rest.indices().map(u128::bit));
        cells.into_iter().map(|cell| Move::new(layout.game, layout.cell(cell.first()))).collect()
    }

    fn ask(&self, position: &Position, target: i32, counter: &mut NodeCounter) -> Result<Answer, Stopped> {
        self.ask_at(self.solver.root(position), target, counter)
    }

    fn guess(&self, position: &Position, bounds: Bounds) -> Option<i32> {
        self.guess_at(&self.solver.root(position), bounds)
    }

    /// Setting up the root once matters for positions that take a microsecond.
    fn value(&self, position: &Position, weak: bool, counter: &mut NodeCounter) -> Result<Bounds, Stopped> {
        let empty = position.empty_count() as u32;
        if let Some(score) = self.known(position) {
            return Ok(Bounds::exactly(score).widened_if(weak, empty));
        }
        let node = self.solver.root(position);
        let guess = |bounds| self.guess_at(&node, bounds);
        narrow(self, empty, weak, counter, guess, |target, _, counter| self.ask_at(node, target, counter))
    }
}

impl Connect4Prover<'_> {
    fn guess_at(&self, node: &Node<u128>, bounds: Bounds) -> Option<i32> {
        let (layout, stones) = (&self.solver.layout, node.occupied.count());
        let empty = layout.game.area() as u32 - stones;
        if !node.safe.any() || (node.threats & layout.playable(node.occupied)).any() {
            None
        } else if layout.game == Game::CONNECT4 {
            let depth = Question { empty: empty as i32, target: bounds.next_target() }.depth();
            (stones <= MOST_STONES && depth > SHORT_WIN as i32)
                .then(|| Forecast::of(&node.resized()).target(bounds, empty))
        } else if self.costs.is_some() && self.next_target(bounds, empty, false) == bounds.next_level_target()
        {
            guessed_target(&self.solver.geometry, node, empty as i32, bounds)
        } else {
            None
        }
    }

    fn ask_at(&self, node: Node<u128>, target: i32, counter: &mut NodeCounter) -> Result<Answer, Stopped> {
        let layout = &self.solver.layout;
        let empty = layout.game.area() as u32 - node.occupied.count();
        let playable = layout.playable(node.occupied);
        let (bound, moves) = if (node.threats & playable).any() {
            (win_in(1, empty), node.threats & playable)
        } else if !node.safe.any() {
            (-win_in(2, empty), playable)
        } else {
            let moves = self.prove(node, Question { empty: empty as i32, target }, counter)?;
            (if moves.any() { target } else { target - 1 }, moves)
        };
        Ok(Answer {
            bound,
            by: (bound >= target).then(|| Move::new(layout.game, layout.cell(moves.first()))),
        })
    }

    /// As [`NullWindowSearch::prove_root`].
    pub(super) fn prove(
        &self,
        node: Node<u128>,
        question: Question,
        counter: &mut NodeCounter,
    ) -> Result<u128, Stopped> {
        let Connect4Solver { layout, geometry, store, .. } = self.solver;
        let lease = store.lease();
        let resources = Resources {
            simd: self.simd,
            geometry,
            near: lease.near(),
            far: store.far(),
            credits: lease.credits(),
            costs: self.costs,
            book: self.book,
            trees: self.trees,
        };
        run_on_lanes(self.simd, Dispatch { game: layout.game, resources, node, question, counter })
    }
}

/// A question on its way to the copy of the search that suits its board and the processor.
pub(super) struct Dispatch<'a, 'm> {
    pub game: Game,
    pub resources: Resources<'a>,
    pub node: Node<u128>,
    pub question: Question,
    pub counter: &'a mut NodeCounter<'m>,
}

impl LaneJob for Dispatch<'_, '_> {
    type Output = Result<u128, Stopped>;

    fn run<V: Vector>(self) -> Self::Output {
        // Eight lanes pay only while each column has its own.
        match key_bits(self.game) {
            _ if self.game == Game::CONNECT4 => self.prove::<V, true>(),
            ..=64 if self.game.width() <= V::COUNT => self.prove::<V, false>(),
            ..=64 => self.prove::<V::Four, false>(),
            _ => self.prove::<Pair<V::Four>, false>(),
        }
    }
}

impl Dispatch<'_, '_> {
    fn prove<L: Lanes, const STANDARD: bool>(self) -> Result<u128, Stopped> {
        let mut search = NullWindowSearch::<L, STANDARD>::new(self.resources, self.counter);
        search.prove_root(&self.node.resized(), self.question).map(NativeBitboard::to_u128)
    }
}
