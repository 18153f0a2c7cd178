//! The game of threats: which moves each side has at a node, and which nodes a VCF decides.

use super::defences::relevance_zone;
use super::guide::Guide;
use super::table::NodeStatus;
use super::vcf::{Fours, NoVcf, VcfEffort, VcfSearch, plies_of};
use crate::bitboard::{Square, SquareSet, square_of};
use crate::board::FourBoard;
use crate::eval::{Network, ScoredMove};
use crate::framework::{NodeCounter, Stopped, ThreatKind};
use crate::game::{Move, Player, Position};

/// The first look for a VCF.
pub(super) const QUICK: VcfEffort = VcfEffort::Chains(40);
/// A look that only saves work if it succeeds: for a shorter threat, or for the defender's own VCF.
const GLANCE: VcfEffort = VcfEffort::Chains(5);
/// A threat that is missed leaves a positional search with all the defender's moves, so it always has this patience.
const POSITIONAL_PATIENCE: u64 = 40;

/// A node, looked at once.
pub(super) enum Expansion {
    Decided(NodeStatus),
    /// No threat was found, but a longer search might find one.
    Doubtful,
    /// The moves to search. At the defender's turn any other loses to `threat`.
    Moves {
        squares: SquareSet,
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
    /// Made when it is first needed, which in a VCF is seldom.
    guide: Option<Guide>,
    /// Guides the search in place of the built-in network for threats.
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

    /// The moves with their policies, and the logarithm of what the mover's success should cost.
    pub fn rate(&mut self, squares: SquareSet) -> (Vec<ScoredMove>, f32) {
        let mut moves = Vec::with_capacity(squares.len());
        moves.extend(squares.iter().map(|square| ScoredMove { square, policy: 0 }));
        if moves.len() < 2 {
            return (moves, 0.0);
        }
        let guide = self.guide.get_or_insert_with(|| {
            let attacker = [Player::X, Player::O][self.attacker];
            // A network for threats knows nothing of quiet moves.
            let built_in =
                || (!self.is_positional).then(|| Network::for_threats(self.root.game(), attacker))?;
            Guide::new(self.root, attacker, self.network.or_else(built_in))
        });
        let log_cost = guide.rate(&self.path, &mut moves);
        (moves, log_cost)
    }

    /// The moves, best first.
    pub fn ranked(&mut self, squares: SquareSet) -> Vec<Square> {
        let (mut moves, _) = self.rate(squares);
        moves.sort_by_key(|scored| -scored.policy);
        moves.iter().map(|scored| scored.square).collect()
    }

    /// The node at hand, where the attacker must win within `plies`. If a quick look finds no threat, a search of all
    /// fours gets `patience` nodes.
    pub fn expand(
        &mut self,
        plies: u32,
        patience: u64,
        counter: &mut NodeCounter,
    ) -> Result<Expansion, Stopped> {
        if self.is_attackers_turn() {
            self.attacks(plies, counter)
        } else {
            self.defences(plies, patience, counter)
        }
    }

    fn attacks(&mut self, plies: u32, counter: &mut NodeCounter) -> Result<Expansion, Stopped> {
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
        // Where the search goes on, it tries the fours among the other moves, and so finds a VCF that is missed here.
        let is_leaf = self.kind == ThreatKind::Vcf || plies < SHORTEST_VCT;
        let effort = if is_leaf { VcfEffort::All(u64::MAX) } else { QUICK };
        if let Ok(fours) = self.vcf.find(&mut self.board, attacker, plies, effort, counter)? {
            return win(plies_of(&fours), fours[0]);
        }
        Ok(match self.board.five_points(attacker ^ 1)[..] {
            _ if is_leaf => Expansion::Decided(NodeStatus::Disproven),
            // Any move may be a threat. Those that are not are dropped when they are tried.
            [] => Expansion::Moves { squares: self.board.empty(), threat: None },
            [block] => self.moves_among(SquareSet::from_iter([block]), None),
            _ => Expansion::Decided(NodeStatus::Disproven),
        })
    }

    fn defences(
        &mut self,
        plies: u32,
        patience: u64,
        counter: &mut NodeCounter,
    ) -> Result<Expansion, Stopped> {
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
        // The null move: is there a threat?
        let mut threat = self.vcf.find(&mut self.board, attacker, plies - 1, QUICK, counter)?;
        let is_unsure = |threat: &Result<_, _>| matches!(threat, Err(NoVcf::Skipped | NoVcf::GaveUp));
        let patience = if self.is_positional { patience.max(POSITIONAL_PATIENCE) } else { patience };
        if is_unsure(&threat) && patience > 0 {
            threat =
                self.vcf.find(&mut self.board, attacker, plies - 1, VcfEffort::All(patience), counter)?;
        }
        if threat.is_err() && self.special_moves().is_none() && !self.is_positional {
            return if is_unsure(&threat) { Ok(Expansion::Doubtful) } else { failure };
        }
        if self.vcf.find(&mut self.board, defender, u32::MAX, GLANCE, counter)?.is_ok() {
            return failure;
        }
        let Ok(fours) = threat else { return Ok(self.moves_among(self.board.empty(), None)) };
        // A short threat leaves few defences.
        let fours = self.vcf.shorten(&mut self.board, attacker, fours, GLANCE, counter)?;
        let zone = relevance_zone(&mut self.board, attacker, &fours);
        Ok(self.moves_among(zone, Some(fours)))
    }

    fn moves_among(&mut self, squares: SquareSet, threat: Option<Fours>) -> Expansion {
        let mover = self.mover();
        let squares = squares.iter().filter(|&square| !self.board.is_forbidden(mover, square)).collect();
        Expansion::Moves { squares, threat }
    }
}
