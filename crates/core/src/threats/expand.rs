//! The game of threats: which moves each side has at a node, and which nodes a VCF decides.

use super::defences::relevance_zone;
use super::table::NodeStatus;
use super::vcf::{Fours, VcfSearch, plies_of};
use crate::bitboard::{Square, SquareSet, square_of};
use crate::board::{Board, FourBoard, Grid};
use crate::eval::{Network, ScoredMove};
use crate::framework::{NodeCounter, Stopped, ThreatKind};
use crate::game::{Move, Player, Position};

/// The nodes of a quick search for a VCF.
const QUICK_NODES: u64 = 40;
/// The nodes of a search that only saves work if it succeeds: for a shorter threat, or for the defender's own VCF.
const GLANCE_NODES: u64 = 10;

/// How hard to look for each VCF.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Thoroughness {
    /// A few nodes, which find nearly all. A win is as sound as any, but a failure rules nothing out.
    Quick,
    Exhaustive,
}

/// A node, looked at once.
pub(super) enum Expansion {
    Decided(NodeStatus),
    /// The moves to search. At the defender's turn any other loses to `threat`.
    Moves {
        squares: Vec<Square>,
        threat: Option<Fours>,
    },
}

/// A position that the solver walks through, from a root.
pub(super) struct ThreatGame<'a> {
    root: &'a Position,
    kind: ThreatKind,
    /// The only first moves to try, if not all.
    first_moves: Option<SquareSet>,
    pub attacker: usize,
    pub board: FourBoard,
    pub vcf: VcfSearch,
    path: Vec<Square>,
    /// The network's board and the moves on it. It catches up with `path` only when it is asked something.
    guide: Option<(Grid, Vec<Square>)>,
    /// Used in place of the built-in network.
    pub network: Option<&'a Network>,
    /// Whether the attacker may also make moves that threaten nothing. The defender then has all of his.
    pub is_positional: bool,
}

impl<'a> ThreatGame<'a> {
    pub fn new(
        root: &'a Position,
        attacker: Player,
        kind: ThreatKind,
        first_moves: Option<&[Move]>,
        vcf_bytes: usize,
    ) -> Self {
        Self {
            root,
            kind,
            first_moves: first_moves.map(|moves| moves.iter().map(|first| square_of(first.cell())).collect()),
            attacker: attacker as usize,
            board: FourBoard::new(root),
            vcf: VcfSearch::new(vcf_bytes),
            path: Vec::new(),
            guide: None,
            network: None,
            is_positional: false,
        }
    }

    pub fn mover(&self) -> usize {
        (self.root.to_move() as usize + self.path.len()) % 2
    }

    pub fn is_attackers_turn(&self) -> bool {
        self.mover() == self.attacker
    }

    pub fn kind(&self) -> ThreatKind {
        self.kind
    }

    /// The most plies that a win can count. A four is counted with its block and its five, though in Renju it may end
    /// the game by itself.
    pub fn most_plies(&self) -> u32 {
        (self.root.empty_count() - self.path.len()) as u32 + 2
    }

    /// At a root whose moves are not the usual ones, those moves. The defender has all of his there, threatened or not.
    pub fn special_moves(&self) -> Option<SquareSet> {
        match self.path.is_empty() {
            true if self.is_attackers_turn() => self.first_moves,
            true => Some(self.board.empty()),
            false => None,
        }
    }

    pub fn play(&mut self, square: Square) {
        self.board.play(self.mover(), square);
        self.path.push(square);
    }

    pub fn undo(&mut self) {
        self.board.undo();
        self.path.pop();
    }

    /// The moves with their policies, best first, and the mover's static evaluation.
    pub fn rate(&mut self, squares: &[Square]) -> (Vec<ScoredMove>, i32) {
        let (grid, played) =
            self.guide.get_or_insert_with(|| (Grid::new(self.root).with_network(self.network), Vec::new()));
        let shared = played.iter().zip(&self.path).take_while(|(one, other)| one == other).count();
        played.drain(shared..).rev().for_each(|square| grid.undo(square));
        played.extend(self.path[shared..].iter().inspect(|&&square| grid.play(square)));
        let mut moves: Vec<_> = squares.iter().map(|&square| ScoredMove { square, policy: 0 }).collect();
        grid.rate(&mut moves);
        moves.sort_unstable_by_key(|scored| -i32::from(scored.policy) << 16 | i32::from(scored.square));
        (moves, grid.evaluate())
    }

    /// The node at hand, where the attacker must win within `plies`.
    pub fn expand(
        &mut self,
        plies: u32,
        thoroughness: Thoroughness,
        counter: &mut NodeCounter,
    ) -> Result<Expansion, Stopped> {
        let is_quick = thoroughness == Thoroughness::Quick && self.kind == ThreatKind::Vct;
        let nodes = if is_quick { QUICK_NODES } else { u64::MAX };
        if self.is_attackers_turn() {
            self.attacks(plies, nodes, counter)
        } else {
            self.defences(plies, nodes, counter)
        }
    }

    fn attacks(&mut self, plies: u32, nodes: u64, counter: &mut NodeCounter) -> Result<Expansion, Stopped> {
        /// A threat, a reply, an open four, a block and a five.
        const SHORTEST_VCT: u32 = 5;
        let attacker = self.attacker;
        let win = |plies, by| Ok(Expansion::Decided(NodeStatus::Proven { plies, by }));
        if plies == 0 {
            return Ok(Expansion::Decided(NodeStatus::Disproven));
        }
        if let Some(allowed) = self.special_moves() {
            return match allowed.iter().find(|&square| self.board.makes_five(attacker, square)) {
                Some(five) => win(1, five),
                None => Ok(self.moves_among(allowed, None)),
            };
        }
        if let Some(&five) = self.board.five_points(attacker).first() {
            return win(1, five);
        }
        if let Some(fours) = self.vcf.find(&mut self.board, attacker, plies, nodes, counter)? {
            return win(plies_of(&fours), fours[0]);
        }
        Ok(match self.board.five_points(attacker ^ 1)[..] {
            _ if self.kind == ThreatKind::Vcf || plies < SHORTEST_VCT => {
                Expansion::Decided(NodeStatus::Disproven)
            }
            // Any move may be a threat. Those that are not are dropped when they are tried.
            [] => Expansion::Moves { squares: self.board.empty().iter().collect(), threat: None },
            [block] => self.moves_among(SquareSet::from_iter([block]), None),
            _ => Expansion::Decided(NodeStatus::Disproven),
        })
    }

    fn defences(&mut self, plies: u32, nodes: u64, counter: &mut NodeCounter) -> Result<Expansion, Stopped> {
        let (attacker, defender) = (self.attacker, self.attacker ^ 1);
        let failure = Ok(Expansion::Decided(NodeStatus::Disproven));
        if plies < 2 || !self.board.five_points(defender).is_empty() {
            return failure;
        }
        match self.board.five_points(attacker)[..] {
            [] if self.kind == ThreatKind::Vcf || !self.board.can_move(defender) => return failure,
            [] => {}
            [block] => return Ok(self.moves_among(SquareSet::from_iter([block]), Some(Vec::new()))),
            _ => return Ok(self.moves_among(SquareSet::default(), Some(Vec::new()))),
        }
        // The null move: is there a threat? A short one leaves few defences.
        let threat =
            self.vcf.find_short(&mut self.board, attacker, plies - 1, [nodes, GLANCE_NODES], counter)?;
        let zone = match (&threat, self.special_moves()) {
            (Some(fours), _) => relevance_zone(&mut self.board, attacker, fours),
            (None, Some(all)) => all,
            (None, None) if self.is_positional => self.board.empty(),
            (None, None) => return failure,
        };
        if self.vcf.find(&mut self.board, defender, u32::MAX, GLANCE_NODES, counter)?.is_some() {
            return failure;
        }
        Ok(self.moves_among(zone, threat))
    }

    fn moves_among(&mut self, squares: SquareSet, threat: Option<Fours>) -> Expansion {
        let mover = self.mover();
        let squares = squares.iter().filter(|&square| !self.board.is_forbidden(mover, square)).collect();
        Expansion::Moves { squares, threat }
    }
}
