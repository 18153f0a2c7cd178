//! The whole strategy of a proven win.
//!
//! It is built by walking the game again, with the table only as advice. What the table has lost is searched anew, and
//! a wrong entry cannot make a false win.

use std::collections::HashMap;

use super::dfpn::Dfpn;
use super::expand::{Expansion, QUICK};
use super::table::NodeStatus;
use super::vcf::{Fours, VcfEffort, plies_of};
use crate::bitboard::Square;
use crate::framework::{NodeCounter, Stopped, ThreatKind};

/// A position of the strategy. The numbers are those of other steps.
pub(crate) enum WinStep {
    /// The attacker wins by these fours, or at once if there are none.
    Finish(Fours),
    Attack(Square, usize),
    /// The defences, each with its answer. Any other move loses to `threat`.
    Defend {
        replies: Vec<(Square, usize)>,
        threat: Option<Fours>,
    },
}

/// Why no tree was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TreeError {
    Stopped,
    /// It has more steps than were allowed.
    TooLarge,
    NoWin,
}

impl From<Stopped> for TreeError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// A strategy in which transpositions share a step. Each step comes after those that it leads to, so the root is last.
pub(crate) struct WinTree {
    /// With the plies that the longest defence takes from there.
    pub steps: Vec<(WinStep, u32)>,
    by_key: HashMap<u64, usize>,
    most_steps: usize,
}

impl WinTree {
    /// The strategy by which the attacker wins within `plies` from the node at hand.
    pub(super) fn build(
        search: &mut Dfpn,
        plies: u32,
        most_steps: usize,
        counter: &mut NodeCounter,
    ) -> Result<Self, TreeError> {
        let mut tree = Self { steps: Vec::new(), by_key: HashMap::new(), most_steps };
        tree.add(search, plies, counter)?;
        Ok(tree)
    }

    fn add(&mut self, search: &mut Dfpn, plies: u32, counter: &mut NodeCounter) -> Result<usize, TreeError> {
        counter.tick()?;
        let key = search.key(0).position;
        if let Some(&known) = self.by_key.get(&key).filter(|&&known| self.steps[known].1 <= plies) {
            return Ok(known);
        }
        let step = if search.game.is_attackers_turn() {
            self.attack(search, plies, counter)?
        } else {
            self.defend(search, plies, counter)?
        };
        if self.steps.len() >= self.most_steps {
            return Err(TreeError::TooLarge);
        }
        self.by_key.insert(key, self.steps.len());
        self.steps.push(step);
        Ok(self.steps.len() - 1)
    }

    fn add_after(
        &mut self,
        square: Square,
        search: &mut Dfpn,
        plies: u32,
        counter: &mut NodeCounter,
    ) -> Result<usize, TreeError> {
        search.game.play(square);
        let next = self.add(search, plies - 1, counter);
        search.game.undo();
        next
    }

    fn attack(
        &mut self,
        search: &mut Dfpn,
        plies: u32,
        counter: &mut NodeCounter,
    ) -> Result<(WinStep, u32), TreeError> {
        const SHORTENING_NODES: u64 = 200;
        let NodeStatus::Proven { plies, by } = search.solve(plies, f32::INFINITY, counter)? else {
            return Err(TreeError::NoWin);
        };
        let game = &mut search.game;
        let [finding, shortening] = match game.kind() {
            ThreatKind::Vcf => [u64::MAX, SHORTENING_NODES].map(VcfEffort::All),
            ThreatKind::Vct => [QUICK; 2],
        };
        if game.special_moves().is_none()
            && let Ok(fours) = game.vcf.find(&mut game.board, game.attacker, plies, finding, counter)?
        {
            let fours = game.vcf.shorten(&mut game.board, game.attacker, fours, shortening, counter)?;
            let plies = plies_of(&fours);
            return Ok((WinStep::Finish(fours), plies));
        }
        if !game.board.empty().contains(by) || game.board.is_forbidden(game.attacker, by) {
            return Err(TreeError::NoWin);
        }
        if game.board.makes_five(game.attacker, by) {
            return Ok((WinStep::Finish(Vec::new()), 1));
        }
        let next = self.add_after(by, search, plies, counter)?;
        Ok((WinStep::Attack(by, next), self.steps[next].1 + 1))
    }

    fn defend(
        &mut self,
        search: &mut Dfpn,
        plies: u32,
        counter: &mut NodeCounter,
    ) -> Result<(WinStep, u32), TreeError> {
        let game = &mut search.game;
        let Expansion::Moves { squares, threat } = game.expand(plies, u64::MAX, counter)? else {
            return Err(TreeError::NoWin);
        };
        // A threat that no legal move allows adds nothing to the length.
        let (mover, empty) = (game.mover(), game.board.empty());
        let is_allowed = (empty & !squares).iter().any(|other| !game.board.is_forbidden(mover, other));
        let threat = threat.filter(|_| is_allowed);
        let (mut replies, mut longest) = (Vec::new(), threat.as_deref().map_or(0, plies_of));
        for square in game.ranked(squares) {
            let next = self.add_after(square, search, plies, counter)?;
            longest = longest.max(self.steps[next].1);
            replies.push((square, next));
        }
        Ok((WinStep::Defend { replies, threat }, longest + 1))
    }
}
