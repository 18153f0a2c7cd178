//! What a guide learns from: the nodes of the solver's own searches, each with what the search made of it.

use std::collections::HashSet;
use std::io;

use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use super::dfpn::Dfpn;
use super::expand::{Expansion, ThreatGame};
use super::guide::swaps_colours;
use super::table::{NodeStatus, ThreatTable};
use crate::bitboard::{Square, SquareSet, coordinates, square_of};
use crate::board::FourBoard;
use crate::eval::{Network, NetworkSample};
use crate::framework::{Budget, NodeCounter, Signals, ThreatKind};
use crate::game::{Cell, Player, Position};
use crate::platform::MEGABYTE;

/// The attacker is given up to so many stones, until a search of `EASY_NODES` wins.
const MOST_GIFTS: usize = 6;
const EASY_NODES: u64 = 1500;
/// A search ends at this proof number, as a win is then seldom found.
const HOPELESS: f32 = 1e6;
/// A win that takes so many nodes counts as an even chance.
const EVEN_WORK: f32 = 1500.0;
/// A node that is still open would cost at least so many times as much as a win with the same work.
const OPEN_COST: f32 = 4.0;
/// An open node with less work than this knows little more than the guide did.
const LEAST_OPEN_WORK: u64 = 32;

/// Makes problems of positions, and samples the searches of them.
pub struct ThreatSampler<'a> {
    table: ThreatTable,
    /// In place of the built-in guide.
    network: Option<&'a Network>,
    nodes: u64,
}

impl<'a> ThreatSampler<'a> {
    /// Each search gets up to `nodes`.
    pub fn new(network: Option<&'a Network>, nodes: u64) -> io::Result<Self> {
        Ok(Self { table: ThreatTable::new(MEGABYTE)?, network, nodes })
    }

    /// Few positions of a game are barely won, and those teach most. So the side to move gets stones until he wins easily,
    /// and then the defender gets each winning cell in turn, until no win is found.
    pub fn sample(
        &mut self,
        mut position: Position,
        random: &mut impl Rng,
        mut visit: impl FnMut(NetworkSample),
    ) {
        let attacker = position.to_move();
        for _ in 0..MOST_GIFTS {
            if self.search(&position, EASY_NODES, |_, _| {}).is_some() {
                break;
            }
            position = with_gift(&position, random).unwrap_or(position);
        }
        let mut problem = Some(position);
        while let Some(position) = problem {
            let first = self.search(&position, self.nodes, |search, counter| {
                Walk::new(&position, search, &mut *random, &mut visit).start(counter);
            });
            problem = first.and_then(|square| with_stone(&position, square, !attacker));
        }
    }

    /// The first move of a win. `look` sees the search when it has ended.
    fn search(
        &mut self,
        position: &Position,
        nodes: u64,
        look: impl FnOnce(Dfpn, &mut NodeCounter),
    ) -> Option<Square> {
        self.table.clear();
        let mut game = ThreatGame::new(position, position.to_move(), ThreatKind::Vct, None, MEGABYTE);
        game.network = self.network;
        let (mut search, signals) = (Dfpn::new(game, &self.table, 4 * MEGABYTE, 0), Signals::default());
        let budget = Budget::unlimited(&signals);
        let mut counter = NodeCounter::new(&budget);
        counter.allow(nodes);
        let status = search.solve(u32::MAX, HOPELESS, &mut counter);
        counter.allow(u64::MAX);
        look(search, &mut counter);
        if let Ok(NodeStatus::Proven { by, .. }) = status { Some(by) } else { None }
    }
}

/// With one more stone of the mover's, which makes a two or a closed three.
fn with_gift(position: &Position, random: &mut impl Rng) -> Option<Position> {
    let (board, side) = (FourBoard::new(position), position.to_move());
    let is_modest = |&square: &Square| (9..60).contains(&board.promise(side as usize, square));
    with_stone(position, board.empty().iter().filter(is_modest).choose(random)?, side)
}

/// `None` if the stone makes a four or ends the game.
fn with_stone(position: &Position, square: Square, side: Player) -> Option<Position> {
    let stone =
        |cell: Cell| Some((cell, if square_of(cell) == square { side } else { position.stone(cell)? }));
    let next = Position::from_any_stones(
        position.game(),
        position.game().cells().filter_map(stone),
        position.to_move(),
    )
    .ok()?;
    (next.outcome().is_none() && FourBoard::new(&next).five_points(side as usize).is_empty()).then_some(next)
}

/// A position that a search has reached, by its last move.
#[derive(Clone, Copy)]
struct Child {
    square: Square,
    status: NodeStatus,
    work: u64,
}

/// A walk through all that one search has left in the table.
struct Walk<'a, R, V> {
    search: Dfpn<'a>,
    random: R,
    visit: V,
    cells: Vec<u8>,
    width: usize,
    swap: usize,
    seen: HashSet<u64>,
    /// The work from which a node is always sampled. It grows with the search, as the nodes of one are much alike.
    ample_work: f32,
}

impl<'a, R: Rng, V: FnMut(NetworkSample)> Walk<'a, R, V> {
    fn new(root: &Position, search: Dfpn<'a>, random: R, visit: V) -> Self {
        let (game, swap) = (root.game(), usize::from(swaps_colours(root.game(), root.to_move())));
        let (cells, width) = (vec![0; game.area()], game.width());
        let mut walk =
            Self { search, random, visit, cells, width, swap, seen: HashSet::new(), ample_work: 0.0 };
        for (cell, side) in game.cells().filter_map(|cell| Some((cell, root.stone(cell)?))) {
            walk.toggle(square_of(cell), side as usize);
        }
        walk
    }

    fn start(&mut self, counter: &mut NodeCounter) {
        self.ample_work = (counter.nodes() as f32 / 120.0).max(110.0);
        self.descend(&self.children(), counter);
    }

    fn index(&self, square: Square) -> usize {
        let (column, row) = coordinates(square);
        row * self.width + column
    }

    fn toggle(&mut self, square: Square, side: usize) {
        let index = self.index(square);
        self.cells[index] ^= 1 << (side ^ self.swap);
    }

    fn children(&self) -> Vec<Child> {
        let (plies, table) = (self.search.game.most_plies(), self.search.table);
        let child = |square| {
            let key = self.search.key_after(square, plies);
            Some(Child { square, status: table.get(key, plies - 1)?, work: table.work(key) })
        };
        self.search.game.board.empty().iter().filter_map(child).collect()
    }

    fn descend(&mut self, children: &[Child], counter: &mut NodeCounter) {
        let mover = self.search.game.mover();
        for &child in children {
            let least_work = if matches!(child.status, NodeStatus::Open(_)) { LEAST_OPEN_WORK } else { 4 };
            self.search.game.play(child.square);
            if child.work >= least_work && self.seen.insert(self.search.game.board.key()) {
                self.toggle(child.square, mover);
                let (next, plies) = (self.children(), self.search.game.most_plies());
                if !next.is_empty()
                    && self.random.random::<f32>().powi(2) < child.work as f32 / self.ample_work
                    && let Ok(Expansion::Moves { squares, .. }) = self.search.game.expand(plies, 0, counter)
                    && squares.len() > 1
                {
                    self.report(child, squares, &next);
                }
                self.descend(&next, counter);
                self.toggle(child.square, mover);
            }
            self.search.game.undo();
        }
    }

    /// The best move is the winning one, or the defence that holds best.
    fn report(&mut self, node: Child, choices: SquareSet, children: &[Child]) {
        let is_attacker = self.search.game.is_attackers_turn();
        let spent = libm::sqrtf(node.work as f32 / EVEN_WORK);
        let (cost, winning_move) = match node.status {
            NodeStatus::Proven { by, .. } => (spent, Some(by)),
            NodeStatus::Open(numbers) => (numbers.proof.max(OPEN_COST * spent), None),
            NodeStatus::Disproven => (f32::INFINITY, None),
        };
        let hardness = |child: &&Child| match child.status {
            NodeStatus::Proven { .. } => (0, child.work),
            NodeStatus::Open(numbers) => (1, numbers.proof.to_bits().into()),
            NodeStatus::Disproven => (2, child.work),
        };
        let defence = children.iter().filter(|child| choices.contains(child.square)).max_by_key(hardness);
        let (win, mut cells) = ((1.0 + cost).recip(), self.cells.clone());
        let (target, best) =
            if is_attacker { (win, winning_move) } else { (1.0 - win, defence.map(|child| child.square)) };
        choices.iter().for_each(|square| cells[self.index(square)] = NetworkSample::CHOICE);
        let mover = [Player::X, Player::O][self.search.game.mover() ^ self.swap];
        let best = best.map(|square| self.index(square));
        (self.visit)(NetworkSample { cells: &cells, mover, target, best });
    }
}
