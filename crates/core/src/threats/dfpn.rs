//! Depth-first proof-number search (df-pn) over the game of threats, guided by the network.
//!
//! The evaluation gives a new node its numbers, and the policy weighs each move: an unlikely one must look that much
//! cheaper before it is searched, and adds that much less to the cost of refuting them all. Moves are opened one at a
//! time, in the order of their policy.

use super::expand::{Expansion, Thoroughness, ThreatGame};
use super::table::{Estimates, NodeKey, NodeStatus, ThreatTable};
use super::vcf::plies_of;
use crate::bitboard::{Square, mix, stone_key};
use crate::eval::ScoredMove;
use crate::framework::{NodeCounter, Stopped};

// These were tuned on positions from self-play.
/// A move's weight is the best move's probability over its own, to this power.
const ATTACK_POLICY_TRUST: f32 = 0.5;
const DEFENCE_POLICY_TRUST: f32 = 0.35;
/// A factor on the weight of each of the attacker's moves, which favours short wins.
const ATTACK_COST: f32 = 1.4;
/// An evaluation this much better makes success e times cheaper.
const EVALUATION_SCALE: f32 = 350.0;
/// Each four that the defender has in hand multiplies the proof, as he can put it in at any turn. This is the logarithm
/// of that factor.
const COUNTER_FOUR_COST: f32 = 0.15;
/// After a move that threatens nothing the defender has all his moves, and a proof costs this many times as much.
const POSITIONAL_COST: f32 = 100.0;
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
    const UNLIMITED: Self = Self { succeed: f32::INFINITY, fail: f32::INFINITY };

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
    key: u64,
    is_attacker: bool,
    /// The moves not yet opened, best last. Each policy is relative to the best move's.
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
        let next = self.waiting.pop()?;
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
    table: &'a ThreatTable,
    /// Recent nodes by their keys, so that a second visit need not find their moves again.
    recent: Vec<Option<Box<OpenNode>>>,
    most_recent: usize,
    thoroughness: Thoroughness,
    /// A helper's number, which shifts its policies a little so that the threads part ways. The leader's is 0.
    thread: u64,
}

impl<'a> Dfpn<'a> {
    pub fn new(game: ThreatGame<'a>, table: &'a ThreatTable, bytes: usize, thread: u64) -> Self {
        let node_bytes = 2 * size_of::<OpenNode>() + size_of::<ScoredMove>() * game.most_plies() as usize;
        let most_recent = (bytes / node_bytes).clamp(1, 1 << 16);
        Self { game, table, recent: Vec::new(), most_recent, thoroughness: Thoroughness::Quick, thread }
    }

    /// The plies and the move of a win within `plies` from the node at hand. Only an exhaustive search rules one out.
    pub fn solve(
        &mut self,
        plies: u32,
        thoroughness: Thoroughness,
        counter: &mut NodeCounter,
    ) -> Result<Option<(u32, Square)>, Stopped> {
        self.thoroughness = thoroughness;
        let plies = plies.min(self.game.most_plies());
        let mut status = self.table.get(self.key(plies), plies);
        loop {
            match status {
                Some(NodeStatus::Proven { plies, by }) => return Ok(Some((plies, by))),
                Some(NodeStatus::Disproven) => return Ok(None),
                _ => status = Some(self.visit(plies, MoverCosts::UNLIMITED, counter)?),
            }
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
        let terms = mix(1 + self.thoroughness as u64 + 2 * u64::from(deadline)) >> 32;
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
        let is_new = match self.table.get(key, plies) {
            Some(NodeStatus::Open(_)) => false,
            Some(decided) => return Ok(decided),
            None => true,
        };
        let slot = key.with_terms as usize % self.most_recent;
        let kept = self.recent.get_mut(slot).and_then(|kept| kept.take_if(|node| node.key == key.with_terms));
        let is_new = is_new && kept.is_none();
        let mut node = match kept {
            Some(node) => node,
            None => match self.game.expand(plies, self.thoroughness, counter)? {
                Expansion::Decided(status) => {
                    self.table.put(key, status, counter.nodes() - nodes_before);
                    return Ok(status);
                }
                Expansion::Moves { squares, threat } => {
                    self.open_node(key, &squares, threat.as_deref().map(plies_of))
                }
            },
        };
        let status = self.search_moves(&mut node, plies, limits, is_new, counter);
        if let Ok(status) = status {
            self.table.put(key, status, counter.nodes() - nodes_before);
        }
        if matches!(status, Ok(NodeStatus::Open(_)) | Err(Stopped)) {
            self.recent.resize_with(self.most_recent, || None);
            self.recent[slot] = Some(node);
        }
        status
    }

    /// `threat` is the plies of the win that any other move allows.
    fn open_node(&mut self, key: NodeKey, squares: &[Square], threat: Option<u32>) -> Box<OpenNode> {
        let is_attacker = self.game.is_attackers_turn();
        let (mut waiting, evaluation) = match *squares {
            [] => (Vec::new(), 0),
            [square] => (vec![ScoredMove { square, policy: 0 }], 0),
            _ => self.game.rate(squares),
        };
        if self.thread != 0 {
            for scored in &mut waiting {
                let luck = mix(key.position ^ self.thread << 16 ^ u64::from(scored.square));
                scored.policy += (luck % (2 * ScoredMove::E_FOLD as u64)) as i16;
            }
            waiting.sort_by_key(|scored| -scored.policy);
        }
        let best = waiting.first().map_or(0, |scored| scored.policy);
        waiting.iter_mut().for_each(|scored| scored.policy = scored.policy.saturating_sub(best));
        waiting.reverse();
        let mut counter_fours = 0.0;
        self.game.board.for_each_four_point(self.game.attacker ^ 1, |_| counter_fours += 1.0);
        let delay = counter_fours * if is_attacker { COUNTER_FOUR_COST } else { -COUNTER_FOUR_COST };
        let first_guess = libm::expf((delay - evaluation as f32 / EVALUATION_SCALE).clamp(-6.0, 6.0));
        let best_weight = match threat {
            _ if is_attacker => ATTACK_COST,
            None if self.game.is_positional => POSITIONAL_COST.recip(),
            _ => 1.0,
        };
        Box::new(OpenNode {
            key: key.with_terms,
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
        // Transpositions and other threads may have changed the moves since the last visit.
        for index in (0..node.opened.len()).rev() {
            let known = self.look_up(node.opened[index].square, plies);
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
        const UNSEARCHED: usize = 3;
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
        let (game, mover) = (&self.game, self.game.mover());
        let key =
            self.key_of(game.board.key() ^ stone_key(mover, square), mover ^ 1, game.most_plies() - plies);
        self.table.get(key, plies - 1)
    }
}
