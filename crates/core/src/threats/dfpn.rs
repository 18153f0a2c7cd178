//! Depth-first proof-number search (df-pn) over the game of threats, with a guide.
//!
//! The guide's evaluation gives a new node its numbers, and its policy weighs each move: an unlikely one must look that
//! much cheaper before it is searched, and adds that much less to the cost of refuting them all. Moves are opened one at
//! a time, in the order of their policy.

use super::expand::{Expansion, ThreatGame};
use super::table::{Estimates, NodeKey, NodeStatus, ThreatTable};
use super::vcf::plies_of;
use crate::bitboard::{Square, SquareSet, mix, stone_key};
use crate::eval::{ScoredMove, best_index};
use crate::framework::{NodeCounter, Stopped};

// These were tuned on positions from self-play.
/// A move's weight is the best move's probability over its own, to this power.
const ATTACK_POLICY_TRUST: f32 = 0.5;
const DEFENCE_POLICY_TRUST: f32 = 0.35;
/// A factor on the weight of each of the attacker's moves, which favours short wins.
const ATTACK_COST: f32 = 1.4;
/// Each four that the defender has in hand multiplies the proof, as he can put it in at any turn. This is the logarithm
/// of that factor.
const COUNTER_FOUR_COST: f32 = 0.15;
/// After a move that threatens nothing the defender has all his moves, and a proof costs this many times as much.
const POSITIONAL_COST: f32 = 100.0;
/// The proof number of a move that seems to threaten nothing. Once the rest look as bad, all fours are searched for its
/// threat, with so many nodes for each unit of the number. If they are too few, the number grows by a factor.
const DOUBTFUL_COST: f32 = 3000.0;
const PATIENCE_PER_COST: f32 = 0.03;
const DOUBT_GROWTH: f32 = 4.0;
const ONE_PLUS_EPSILON: f32 = 1.4;

/// Open numbers stay in this range, so that no sum or product of them is zero or infinite.
const NUMBER_RANGE: (f32, f32) = (1e-15, 1e15);

/// A node's numbers as its mover sees them: the costs of showing that he gets his way, and that he does not.
#[derive(Clone, Copy)]
struct MoverCosts {
    succeed: f32,
    fail: f32,
}

impl MoverCosts {
    fn of(Estimates { proof, disproof }: Estimates, is_attacker: bool) -> Self {
        if is_attacker {
            Self { succeed: proof, fail: disproof }
        } else {
            Self { succeed: disproof, fail: proof }
        }
    }

    fn status(self, is_attacker: bool) -> NodeStatus {
        let [succeed, fail] =
            [self.succeed, self.fail].map(|cost| cost.clamp(NUMBER_RANGE.0, NUMBER_RANGE.1));
        let (proof, disproof) = if is_attacker { (succeed, fail) } else { (fail, succeed) };
        NodeStatus::Open(Estimates { proof, disproof })
    }
}

/// A move that has been opened and is undecided, with its costs for the side that plays it.
struct OpenMove {
    square: Square,
    weight: f32,
    costs: MoverCosts,
}

/// An undecided node between visits.
struct OpenNode {
    is_attacker: bool,
    /// The moves not yet opened. Each policy is relative to the best move's.
    waiting: Vec<ScoredMove>,
    opened: Vec<OpenMove>,
    /// The cost of success that a move has until it is searched.
    first_guess: f32,
    /// The plies of the longest win after any defence that is known to lose.
    longest: u32,
    /// The best move's weight.
    best_weight: f32,
}

impl OpenNode {
    fn weight(&self, scored: &ScoredMove) -> f32 {
        let trust = if self.is_attacker { ATTACK_POLICY_TRUST } else { DEFENCE_POLICY_TRUST };
        let lag = -f32::from(scored.policy) / ScoredMove::E_FOLD as f32;
        libm::expf((trust * lag).min(20.0)) * self.best_weight
    }

    fn open_next(&mut self) -> Option<Square> {
        self.waiting.first()?;
        let next = self.waiting.swap_remove(best_index(&self.waiting));
        let costs = MoverCosts { succeed: self.first_guess, fail: self.first_guess.recip() };
        self.opened.push(OpenMove { square: next.square, weight: self.weight(&next), costs });
        Some(next.square)
    }

    /// Takes in the status of the position after an opened move. Returns the node's own, if that decides it.
    fn learn(&mut self, index: usize, child: NodeStatus) -> Option<NodeStatus> {
        match child {
            NodeStatus::Open(numbers) => self.opened[index].costs = MoverCosts::of(numbers, self.is_attacker),
            NodeStatus::Proven { plies, .. } if self.is_attacker => {
                return Some(NodeStatus::Proven { plies: plies + 1, by: self.opened[index].square });
            }
            NodeStatus::Disproven if !self.is_attacker => return Some(NodeStatus::Disproven),
            NodeStatus::Proven { plies, .. } => {
                self.longest = self.longest.max(plies);
                self.opened.remove(index);
            }
            NodeStatus::Disproven => drop(self.opened.remove(index)),
        }
        None
    }

    /// The status once every move has failed.
    fn exhausted(&self) -> NodeStatus {
        if self.is_attacker {
            NodeStatus::Disproven
        } else {
            NodeStatus::Proven { plies: self.longest + 1, by: 0 }
        }
    }

    /// The node's costs, its most promising move, and the limits within which that move stays so.
    fn select(&self, limits: MoverCosts) -> (MoverCosts, usize, MoverCosts) {
        let (mut best, mut least, mut second) = (0, f32::INFINITY, f32::INFINITY);
        for (index, open) in self.opened.iter().enumerate() {
            let cost = open.costs.succeed * open.weight;
            second = second.min(cost.max(least));
            if cost < least {
                (best, least) = (index, cost);
            }
        }
        let others = self.opened.iter().enumerate().filter(|&(index, _)| index != best);
        let others: f32 = others.map(|(_, open)| open.costs.fail / open.weight).sum();
        let OpenMove { weight, costs, .. } = self.opened[best];
        // The 1 + ε trick: staying a little past the second-best move's cost keeps the search from thrashing.
        let succeed = limits.succeed.min(second * ONE_PLUS_EPSILON) / weight;
        let own = MoverCosts { succeed: least, fail: others + costs.fail / weight };
        (own, best, MoverCosts { succeed, fail: (limits.fail - others) * weight })
    }
}

/// One thread's search.
pub(super) struct Dfpn<'a> {
    pub game: ThreatGame<'a>,
    pub table: &'a ThreatTable,
    /// Recent nodes by their keys, so that a second visit need not find their moves again. A key stands beside its node,
    /// as following the pointer to compare it would miss the cache.
    recent: Vec<(u64, Option<Box<OpenNode>>)>,
    most_recent: usize,
    /// A helper's number, which shifts its policies a little so that the threads part ways. The leader's is 0.
    thread: u64,
}

impl<'a> Dfpn<'a> {
    pub fn new(game: ThreatGame<'a>, table: &'a ThreatTable, bytes: usize, thread: u64) -> Self {
        let node_bytes = 2 * size_of::<OpenNode>() + size_of::<ScoredMove>() * game.most_plies() as usize;
        let most_recent = (bytes / node_bytes).clamp(1, 1 << 16);
        Self { game, table, recent: Vec::new(), most_recent, thread }
    }

    /// Searches the node at hand for a win within `plies`, until it is decided or its proof number reaches `limit`.
    pub fn solve(
        &mut self,
        plies: u32,
        limit: f32,
        counter: &mut NodeCounter,
    ) -> Result<NodeStatus, Stopped> {
        let plies = plies.min(self.game.most_plies());
        let limits = Estimates { proof: limit, disproof: f32::INFINITY };
        let mut status = self.table.get(self.key(plies), plies);
        loop {
            match status {
                Some(NodeStatus::Open(numbers)) if numbers.proof < limit => {}
                Some(status) => return Ok(status),
                None => {}
            }
            status =
                Some(self.visit(plies, MoverCosts::of(limits, self.game.is_attackers_turn()), counter)?);
        }
    }

    /// The key of the node at hand.
    pub fn key(&self, plies: u32) -> NodeKey {
        let special = self.game.special_moves();
        let special =
            special.map_or(0, |moves| moves.iter().fold(1, |key, square| mix(key ^ u64::from(square))));
        self.key_of(self.game.board.key() ^ special, self.game.mover(), self.game.most_plies() - plies)
    }

    /// `deadline` is how many plies the win must have to spare. It is the same all down a line.
    fn key_of(&self, stones: u64, mover: usize, deadline: u32) -> NodeKey {
        let kind = self.game.kind() as u64 + 2 * u64::from(self.game.is_positional);
        let roles = 1 + mover as u64 + 2 * self.game.attacker as u64 + 4 * kind;
        let position = stones ^ mix(roles << 32);
        // Checkpoints hold these keys. Under odd numbers they may hold failures that prove nothing.
        let terms = mix(2 + 2 * u64::from(deadline)) >> 32;
        NodeKey { position, with_terms: position ^ terms }
    }

    /// Searches until the node is decided or one of its costs reaches its limit.
    fn visit(
        &mut self,
        plies: u32,
        limits: MoverCosts,
        counter: &mut NodeCounter,
    ) -> Result<NodeStatus, Stopped> {
        counter.tick()?;
        let (key, nodes_before) = (self.key(plies), counter.nodes());
        let proof = match self.table.get(key, plies) {
            Some(NodeStatus::Open(numbers)) => numbers.proof,
            Some(decided) => return Ok(decided),
            None => 0.0,
        };
        let slot = key.with_terms as usize % self.most_recent;
        let kept =
            self.recent.get_mut(slot).and_then(|(stored, kept)| kept.take_if(|_| *stored == key.with_terms));
        let is_new = proof == 0.0 && kept.is_none();
        let status = match kept {
            Some(node) => self.search_and_keep(key, node, plies, limits, is_new, counter)?,
            None => match self.game.expand(plies, (proof * PATIENCE_PER_COST) as u64, counter)? {
                Expansion::Decided(status) => status,
                Expansion::Doubtful => {
                    let cost = (proof * DOUBT_GROWTH).max(DOUBTFUL_COST);
                    MoverCosts { succeed: cost.recip(), fail: cost }.status(false)
                }
                Expansion::Moves { squares, threat } => {
                    let node = self.open_node(key, squares, threat.as_deref().map(plies_of));
                    self.search_and_keep(key, node, plies, limits, is_new, counter)?
                }
            },
        };
        self.table.put(key, status, counter.nodes() - nodes_before);
        Ok(status)
    }

    /// Searches the node's moves, and keeps it for the next visit unless that decides it.
    fn search_and_keep(
        &mut self,
        key: NodeKey,
        mut node: Box<OpenNode>,
        plies: u32,
        limits: MoverCosts,
        is_new: bool,
        counter: &mut NodeCounter,
    ) -> Result<NodeStatus, Stopped> {
        let status = self.search_moves(&mut node, plies, limits, is_new, counter);
        if matches!(status, Ok(NodeStatus::Open(_)) | Err(Stopped)) {
            let slot = key.with_terms as usize % self.most_recent;
            self.recent.resize_with(self.most_recent, || (0, None));
            self.recent[slot] = (key.with_terms, Some(node));
        }
        status
    }

    /// `threat` is the plies of the win that any other move allows.
    fn open_node(&mut self, key: NodeKey, squares: SquareSet, threat: Option<u32>) -> Box<OpenNode> {
        let is_attacker = self.game.is_attackers_turn();
        let (mut waiting, log_cost) = self.game.rate(squares);
        if self.thread != 0 {
            for scored in &mut waiting {
                let luck = mix(key.position ^ self.thread << 16 ^ u64::from(scored.square));
                scored.policy += (luck % (2 * ScoredMove::E_FOLD as u64)) as i16;
            }
        }
        let best = waiting.iter().fold(i16::MIN, |best, scored| best.max(scored.policy));
        waiting.iter_mut().for_each(|scored| scored.policy -= best);
        let mut counter_fours = 0.0;
        self.game.board.for_each_four_point(self.game.attacker ^ 1, |_| counter_fours += 1.0);
        let delay = counter_fours * if is_attacker { COUNTER_FOUR_COST } else { -COUNTER_FOUR_COST };
        let first_guess = libm::expf((delay + log_cost).clamp(-8.0, 8.0));
        let best_weight = match threat {
            _ if is_attacker => ATTACK_COST,
            None if self.game.is_positional => POSITIONAL_COST.recip(),
            _ => 1.0,
        };
        Box::new(OpenNode {
            is_attacker,
            waiting,
            opened: Vec::new(),
            first_guess,
            longest: threat.unwrap_or(0),
            best_weight,
        })
    }

    fn search_moves(
        &mut self,
        node: &mut OpenNode,
        plies: u32,
        limits: MoverCosts,
        is_new: bool,
        counter: &mut NodeCounter,
    ) -> Result<NodeStatus, Stopped> {
        // Transpositions and other threads may have changed the moves since the last visit. One that is far too dear is
        // not worth a miss in the cache.
        let matters = |open: &OpenMove| open.costs.succeed * open.weight < 2.0 * limits.succeed;
        for open in node.opened.iter().filter(|open| matters(open)) {
            self.table.prefetch(self.key_after(open.square, plies));
        }
        for index in (0..node.opened.len()).rev() {
            let open = &node.opened[index];
            let known = matters(open).then(|| self.look_up(open.square, plies)).flatten();
            if let Some(decided) = known.and_then(|child| node.learn(index, child)) {
                return Ok(decided);
            }
        }
        // A visit always learns something, or rounding could leave the search going round in a circle. A forced move
        // has no numbers of its own, so it is followed at once.
        let mut has_progressed = is_new && node.waiting.len() > 1;
        loop {
            if let Some(decided) = self.widen(node, plies) {
                return Ok(decided);
            }
            let (own, index, MoverCosts { succeed, fail }) = node.select(limits);
            if has_progressed && (own.succeed >= limits.succeed || own.fail >= limits.fail) {
                return Ok(own.status(node.is_attacker));
            }
            self.game.play(node.opened[index].square);
            let child = self.visit(plies - 1, MoverCosts { succeed: fail, fail: succeed }, counter);
            self.game.undo();
            if let Some(decided) = node.learn(index, child?) {
                return Ok(decided);
            }
            has_progressed = true;
        }
    }

    /// Opens moves until the last few are unsearched. They stand for all that are still waiting, which look worse.
    fn widen(&mut self, node: &mut OpenNode, plies: u32) -> Option<NodeStatus> {
        const UNSEARCHED: usize = 2;
        let guess = node.first_guess;
        let mut unsearched = node.opened.iter().filter(|open| open.costs.succeed == guess).count();
        while unsearched < UNSEARCHED
            && let Some(square) = node.open_next()
        {
            let is_forbidden = self.game.board.is_forbidden(self.game.mover(), square);
            match self.look_up(square, plies) {
                _ if is_forbidden => drop(node.opened.pop()),
                None => unsearched += 1,
                Some(child) => {
                    if let Some(decided) = node.learn(node.opened.len() - 1, child) {
                        return Some(decided);
                    }
                }
            }
        }
        node.opened.is_empty().then(|| node.exhausted())
    }

    /// What the table knows of the position after a move.
    fn look_up(&self, square: Square, plies: u32) -> Option<NodeStatus> {
        self.table.get(self.key_after(square, plies), plies - 1)
    }

    pub fn key_after(&self, square: Square, plies: u32) -> NodeKey {
        let (game, mover) = (&self.game, self.game.mover());
        self.key_of(game.board.key() ^ stone_key(mover, square), mover ^ 1, game.most_plies() - plies)
    }
}
