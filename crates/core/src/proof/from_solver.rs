//! Proofs of wins and draws by the exact solvers, which are asked for a move at each of the player's turns.

use std::cell::Cell;
use std::collections::HashMap;

use super::checked::Proof;
use super::document::{ProofNode, Strategy};
use super::error::ProofError;
use super::job::{ProofJob, SOLVER, SavedEntry};
use super::plain_board::PlainBoard;
use crate::bitboard::mix_wide;
use crate::framework::{Effort, Value, checkpoint};
use crate::game::{Move, Outcome, Player, Position};
use crate::solve::{Query, Solution, Solver, SolverOptions};

/// A checkpoint has the moves chosen, and perhaps after this mark the solver's dearest entries, in two records each.
const TABLE_FOLLOWS: SavedEntry = [0, u64::MAX];

pub(super) fn prove_by_solver(
    job: &ProofJob,
    mut saved: impl Iterator<Item = SavedEntry>,
) -> Result<Proof, ProofError> {
    let options =
        SolverOptions::default().with_hash_mb(job.options.hash_mb).with_threads(job.options.threads);
    let mut builder = StrategyBuilder {
        job,
        solver: Solver::with_options(job.position.game(), &options),
        chosen: saved
            .by_ref()
            .take_while(|&record| record != TABLE_FOLLOWS)
            .map(<(u64, u64)>::from)
            .collect(),
        board: PlainBoard::new(job.position),
        player: Player::X,
        nodes: Vec::new(),
        numbers: HashMap::new(),
        size: 0,
        done: 0.0,
        searched: Cell::new(0),
    };
    let next_entry = || saved.next().zip(saved.next()).map(|([low, high], [data, _])| [low, high, data]);
    builder.solver.restore(std::iter::from_fn(next_entry));
    builder.build().inspect_err(|_| builder.report(true))
}

struct StrategyBuilder<'a, 'job> {
    job: &'a ProofJob<'job>,
    solver: Solver,
    /// The solver's answers: by a position's hash, the place of its best move among the legal ones.
    chosen: HashMap<u64, u64>,
    board: PlainBoard,
    /// Whose strategy `nodes` is.
    player: Player,
    nodes: Vec<ProofNode>,
    /// The node of each position in `nodes`, by its key.
    numbers: HashMap<u128, usize>,
    /// The nodes of all strategies.
    size: usize,
    /// The share of the proof that is built, if the replies to a move have equal shares.
    done: f64,
    /// The positions that the solver has visited.
    searched: Cell<u64>,
}

impl StrategyBuilder<'_, '_> {
    fn build(&mut self) -> Result<Proof, ProofError> {
        let mover = self.job.position.to_move();
        let (result, players) = match self.solve(Query::weak())?.score.value {
            Value::Win(_) => (Outcome::Win(mover), vec![mover]),
            Value::Loss(_) => (Outcome::Win(!mover), vec![!mover]),
            _ => (Outcome::Draw, vec![Player::X, Player::O]),
        };
        let mut strategies = Vec::new();
        let share = 1.0 / players.len() as f64;
        for player in players {
            (self.player, self.numbers) = (player, HashMap::new());
            self.done = share * strategies.len() as f64;
            self.add(share)?;
            strategies.push(Strategy { player: player.letter(), nodes: std::mem::take(&mut self.nodes) });
        }
        self.job.verify(result, strategies, &|| self.report(false))
    }

    /// The node of the position on the board, unless its game is over. It stands for a `share` of the proof.
    fn add(&mut self, share: f64) -> Result<Option<usize>, ProofError> {
        let (position, number) = (self.board.position(), self.nodes.len());
        if position.outcome().is_some() {
            return Ok(None);
        }
        let known = *self.numbers.entry(position.key()).or_insert(number);
        if known != number {
            return Ok(Some(known));
        }
        self.size += 1;
        self.job.check_size(self.size)?;
        self.job.settled.set(Some((1000.0 * self.done) as u32));
        self.report(false);
        self.nodes.push(ProofNode::default());
        let mut node = ProofNode::default();
        if position.to_move() == self.player {
            let played = self.choose()?;
            (node.r#move, node.next) = (Some(played.to_string()), self.add_after(played, share)?);
        } else {
            let (replies, before) = (position.legal_moves(), self.done);
            let share = share / replies.len() as f64;
            for (place, reply) in replies.into_iter().enumerate() {
                self.done = before + share * place as f64;
                if self.board.is_answered(reply, &[]) {
                    node.otherwise = Some(Vec::new());
                } else if let Some(next) = self.add_after(reply, share)? {
                    node.replies.push((reply.to_string(), next));
                }
            }
        }
        self.nodes[number] = node;
        Ok(Some(number))
    }

    fn add_after(&mut self, played: Move, share: f64) -> Result<Option<usize>, ProofError> {
        let length = self.board.line().len();
        self.board.play(played);
        let next = self.add(share)?;
        self.board.rewind(length);
        Ok(next)
    }

    /// A move into the proof that is there already costs nothing. Failing that, the quickest win keeps it small.
    fn choose(&mut self) -> Result<Move, ProofError> {
        let position = self.board.position();
        let (legal, hash) = (position.legal_moves(), mix_wide(position.key()));
        let is_known = |next: Position| self.numbers.contains_key(&next.key());
        let transposing = legal.iter().find(|&&played| position.play(played).is_ok_and(is_known));
        let saved = self.chosen.get(&hash).and_then(|&place| legal.get(place as usize));
        if let Some(&played) = transposing.or(saved) {
            return Ok(played);
        }
        let best = self.solve(Query::exact().with_best_move())?.best.expect("the game goes on");
        self.chosen.insert(hash, legal.iter().take_while(|&&played| played != best).count() as u64);
        Ok(best)
    }

    fn solve(&self, mut query: Query) -> Result<Solution, ProofError> {
        let job = self.job;
        query.movetime = job.options.movetime.map(|time| time.saturating_sub(job.started.elapsed()));
        // An easy position is solved without a look at the clock.
        if job.signals.is_stopped() || query.movetime.is_some_and(|left| left.is_zero()) {
            return Err(ProofError::Unfinished);
        }
        let before = self.searched.get();
        let on_effort = |effort: Effort| {
            self.searched.set(before + effort.nodes);
            if self.size == 0 {
                job.settled.set(effort.settled);
            }
            self.report(false);
        };
        let solved = self.solver.solve_watched(self.board.position(), &query, job.signals, Some(&on_effort));
        solved.map_err(|_| ProofError::Unfinished)
    }

    fn report(&self, is_last: bool) {
        self.job.report(self.searched.get(), self.size, is_last, &|| {
            let chosen = self.chosen.iter().map(|(&hash, &place)| [hash, place]);
            let entries = self.solver.dearest_entries().into_iter();
            let table = entries.flat_map(|[low, high, data]| [[low, high], [data, 0]]);
            checkpoint::write(self.job.position, SOLVER, chosen.chain([TABLE_FOLLOWS]).chain(table))
        });
    }
}
