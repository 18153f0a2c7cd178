//! Proofs of wins by threats.

use super::checked::Proof;
use super::document::{ProofNode, Strategy};
use super::error::ProofError;
use super::job::{ProofJob, SavedEntry, THREATS};
use super::plain_board::PlainBoard;
use crate::bitboard::Square;
use crate::framework::{Budget, NodeCounter, ThreatKind, TimeLimits, checkpoint};
use crate::game::{Outcome, Player};
use crate::platform::largest_that_fits;
use crate::solve::{MAX_HASH_MB, MAX_THREADS};
use crate::threats::{ThreatSearch, ThreatTable, TreeError, WinStep, WinTree};

const FIRST_TURN: u64 = 100_000;
/// The search lists some defences that the default answer deals with, so its tree may be larger than the proof.
const STEPS_FOR_A_NODE: usize = 4;
/// A checkpoint leaves out the positions that took fewer nodes than this. They are most, and are soon found again.
const WORTH_SAVING: u64 = 256;

/// A proof, unless it is established that neither side wins by threats.
pub(super) fn prove_by_threats(
    job: &ProofJob,
    saved: impl Iterator<Item = SavedEntry>,
) -> Result<Option<Proof>, ProofError> {
    let ProofJob { position, options, .. } = *job;
    // The searches take the other half.
    let (table, _) = largest_that_fits(options.hash_mb.min(MAX_HASH_MB), |bytes| ThreatTable::new(bytes / 2));
    saved.for_each(|entry| table.restore(entry));
    let budget = Budget::new(
        job.signals,
        job.started,
        options.movetime.map_or(TimeLimits::UNLIMITED, TimeLimits::fixed),
    );
    let save = || checkpoint::write(position, THREATS, table.costly_entries(WORTH_SAVING));
    let report = |size, is_last| job.report(budget.nodes(), size, is_last, &save);
    let heartbeat = || report(0, false);
    let mut counter = NodeCounter::new(&budget).with_heartbeat(&heartbeat);
    let search_for = |attacker, kind| {
        ThreatSearch::new(position, attacker, kind, None, &table, options.threads.clamp(1, MAX_THREADS))
    };
    let most_steps = options.max_size.saturating_mul(STEPS_FOR_A_NODE);
    let conclude = |attacker, search: &ThreatSearch, found| {
        let proof = match found {
            Ok(tree) => to_proof(job, attacker, search, tree, &|size| report(size, false)),
            Err(TreeError::TooLarge) => {
                Err(ProofError::TooLarge { size: most_steps + 1, limit: options.max_size })
            }
            Err(_) => Err(ProofError::Unfinished),
        };
        proof.map(Some).inspect_err(|_| report(0, true))
    };

    if let Some(attacker) = options.positional {
        let mut search = search_for(attacker, ThreatKind::Vct).with_positional_moves();
        match search.strategy(most_steps, &budget, &mut counter) {
            Err(TreeError::NoWin) => {}
            found => return conclude(attacker, &search, found),
        }
    }
    // The searches take ever longer turns, as any of them may be the one that never ends. The table keeps their work.
    let (mover, mut turn) = (position.to_move(), FIRST_TURN);
    let mut undecided = vec![(mover, ThreatKind::Vcf), (mover, ThreatKind::Vct), (!mover, ThreatKind::Vct)];
    while !undecided.is_empty() {
        for (attacker, kind) in undecided.clone() {
            let mut search = search_for(attacker, kind);
            counter.allow(turn);
            match search.strategy(most_steps, &budget, &mut counter) {
                Err(TreeError::NoWin) => undecided.retain(|&other| other != (attacker, kind)),
                Err(TreeError::Stopped) if !budget.is_spent() => {}
                found => return conclude(attacker, &search, found),
            }
        }
        turn = turn.saturating_mul(2);
    }
    Ok(None)
}

/// `report` is told the size of the proof as it grows.
fn to_proof(
    job: &ProofJob,
    player: Player,
    search: &ThreatSearch,
    tree: WinTree,
    report: &dyn Fn(usize),
) -> Result<Proof, ProofError> {
    let (board, numbers) = (PlainBoard::new(job.position), vec![None; tree.steps.len()]);
    let mut copier = TreeCopier { job, report, search, tree: &tree, board, numbers, nodes: Vec::new() };
    copier.copy(tree.steps.len() - 1)?;
    let (size, nodes) = (copier.nodes.len(), copier.nodes);
    // The verifier needs as much memory again.
    drop(tree);
    job.check_size(size)?;
    job.verify(Outcome::Win(player), vec![Strategy { player: player.letter(), nodes }], &|| report(size))
}

struct TreeCopier<'a, 'job> {
    job: &'a ProofJob<'job>,
    report: &'a dyn Fn(usize),
    search: &'a ThreatSearch<'a>,
    tree: &'a WinTree,
    board: PlainBoard,
    /// The node of each step that has one.
    numbers: Vec<Option<usize>>,
    nodes: Vec<ProofNode>,
}

impl TreeCopier<'_, '_> {
    fn copy(&mut self, step: usize) -> Result<usize, ProofError> {
        if let Some(number) = self.numbers[step] {
            return Ok(number);
        }
        if self.job.signals.is_stopped() {
            return Err(ProofError::Unfinished);
        }
        (self.report)(self.nodes.len());
        let (number, mut node) = (self.nodes.len(), ProofNode::default());
        self.numbers[step] = Some(number);
        self.nodes.push(ProofNode::default());
        let words = |squares: &Vec<Square>| {
            squares.iter().map(|&square| self.search.move_at(square).to_string()).collect()
        };
        match &self.tree.steps[step].0 {
            WinStep::Finish(fours) => node.finish = Some(words(fours)),
            &WinStep::Attack(square, next) => {
                let (word, next) = self.copy_after(square, next)?;
                (node.r#move, node.next) = (Some(word), Some(next));
            }
            WinStep::Defend { replies, threat } => {
                node.otherwise = threat.as_ref().map(words);
                // The longest defence comes first, to be the main line. One that the threat answers is left out.
                let mut replies = replies.clone();
                replies.sort_by_key(|&(_, next)| std::cmp::Reverse(self.tree.steps[next].1));
                for (square, next) in replies {
                    let reply = self.search.move_at(square);
                    if !node.otherwise.as_ref().is_some_and(|fours| self.board.is_answered(reply, fours)) {
                        node.replies.push(self.copy_after(square, next)?);
                    }
                }
            }
        }
        self.nodes[number] = node;
        Ok(number)
    }

    fn copy_after(&mut self, square: Square, step: usize) -> Result<(String, usize), ProofError> {
        let (played, length) = (self.search.move_at(square), self.board.line().len());
        self.board.play(played);
        let number = self.copy(step)?;
        self.board.rewind(length);
        Ok((played.to_string(), number))
    }
}
