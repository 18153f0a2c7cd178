//! Exact values of positions, one at a time or in batches.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::batch::{Batch, BatchThread, Evaluator};
use super::bounds::Bounds;
use super::connect4::Book;
use super::hash::{DEFAULT_HASH_MB, HashTables, MAX_HASH_MB, MAX_THREADS, Purpose};
use super::prover::Prover;
use super::query::{Query, Solution, answer, best_moves};
use crate::framework::{Budget, Effort, NodeCounter, Signals, Stopped, TimeLimits, ValueRange, setters};
use crate::game::{Game, Move, Position};
use crate::platform::{Instant, with_stack_for};

/// How a [`Solver`] is set up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct SolverOptions {
    /// The size of the transposition table, in megabytes. It is claimed as it fills.
    pub hash_mb: usize,
    /// The number of threads, from 1 to 256. With one, all work is done on the caller's.
    pub threads: usize,
    /// Whether the opening book of Connect Four may be used.
    pub book: bool,
    /// Used in place of the built-in book, for its own game.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub book_file: Option<Arc<Book>>,
}

impl SolverOptions {
    setters! {
        /// Sets the size of the transposition table.
        with_hash_mb(hash_mb: usize) => hash_mb: hash_mb;
        /// Sets the number of threads.
        with_threads(threads: usize) => threads: threads;
        /// Turns the opening book on or off.
        with_book(book: bool) => book: book;
    }
}

impl Default for SolverOptions {
    fn default() -> Self {
        Self { hash_mb: DEFAULT_HASH_MB, threads: 1, book: true, book_file: None }
    }
}

/// Why a position has no [`Solution`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
pub enum Unsolved {
    /// The query's nodes or time ran out.
    #[error("the limit was reached before the position was solved")]
    Limit,
    /// [`Signals::stop`] was called.
    #[error("the solver was stopped")]
    Stopped,
    /// The position's game, and the solver's.
    #[error("the position is of {0}, but the solver is for {1}")]
    OtherGame(Game, Game),
}

/// An exact solver for one game. It keeps what it has proven, and threads may share it.
///
/// ```
/// use inarow::{Game, Notation, Query, Solver, Unsolved};
///
/// let solver = Solver::new(Game::CONNECT4);
/// let position = Notation::Pons.read(Game::CONNECT4, "4455")?;
/// let solution = solver.solve(&position, &Query::exact().with_best_move())?;
/// assert_eq!(solution.score.pons(position.empty_count()), Some(18));
/// assert_eq!(solution.best.unwrap().to_string(), "2");
///
/// let hard = inarow::Position::new(Game::GOMOKU);
/// assert_eq!(Solver::new(Game::GOMOKU).solve(&hard, &Query::weak().with_nodes(1000)), Err(Unsolved::Limit));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    tables: HashTables,
    options: SolverOptions,
}

impl Solver {
    /// A solver with 64 MB, one thread and the opening book.
    pub fn new(game: Game) -> Self {
        Self::with_options(game, &SolverOptions::default())
    }

    /// A solver with these options, each brought into its range.
    pub fn with_options(game: Game, options: &SolverOptions) -> Self {
        let tables = HashTables::new(game, options.hash_mb.clamp(1, MAX_HASH_MB), Purpose::SolveOnly);
        let (hash_mb, threads) = (tables.megabytes, options.threads.clamp(1, MAX_THREADS));
        Self { tables, options: SolverOptions { hash_mb, threads, ..options.clone() } }
    }

    /// The game that it solves.
    pub fn game(&self) -> Game {
        self.tables.game
    }

    /// The options in force. The table is smaller than was asked for if that much memory cannot be had.
    pub fn options(&self) -> &SolverOptions {
        &self.options
    }

    /// Forgets all that was proven.
    pub fn clear(&mut self) {
        self.tables.clear();
    }

    /// Solves one position. The threads share the work if it turns out to be hard.
    pub fn solve(&self, position: &Position, query: &Query) -> Result<Solution, Unsolved> {
        self.solve_with(position, query, &Signals::default())
    }

    /// As [`Solver::solve`], until another thread stops it through `signals`.
    pub fn solve_with(
        &self,
        position: &Position,
        query: &Query,
        signals: &Signals,
    ) -> Result<Solution, Unsolved> {
        self.solve_watched(position, query, signals, None)
    }

    /// As [`Solver::solve_with`]. A long solve tells `on_nodes`, on the caller's thread and many times a second, how many
    /// nodes its busiest thread has searched.
    pub(crate) fn solve_watched(
        &self,
        position: &Position,
        query: &Query,
        signals: &Signals,
        on_nodes: Option<&dyn Fn(u64)>,
    ) -> Result<Solution, Unsolved> {
        // Most positions are solved in less time than a thread takes to start.
        const NODES_ALONE: u64 = 10_000;
        if self.options.threads == 1 || query.nodes.is_some_and(|nodes| nodes <= NODES_ALONE) {
            let watcher = on_nodes.map(|tell| move |effort: Effort| tell(effort.nodes));
            return self.solve_here(position, query, signals, watcher.as_ref().map(|tell| tell as Watcher));
        }
        match self.solve_here(position, &query.with_nodes(NODES_ALONE), signals, None) {
            Err(Unsolved::Limit) => {
                let nodes = AtomicU64::new(0);
                let count = |effort: Effort| _ = nodes.fetch_max(effort.nodes, Relaxed);
                let watcher = on_nodes.is_some().then_some::<&(dyn Fn(Effort) + Sync)>(&count);
                let evaluator = ExactEvaluator { solver: self, query: *query, watcher };
                let on_progress = |_| _ = on_nodes.inspect(|tell| tell(nodes.load(Relaxed)));
                self.run_batch(std::slice::from_ref(position), evaluator, signals, on_progress).remove(0)
            }
            settled => settled,
        }
    }

    /// Solves each of `positions`, and answers in their order. The query's limits apply to each.
    ///
    /// Each thread takes a position of its own, and helps the others once none is left.
    pub fn solve_batch(&self, positions: &[Position], query: &Query) -> Vec<Result<Solution, Unsolved>> {
        self.solve_batch_with(positions, query, &Signals::default(), |_| ())
    }

    /// As [`Solver::solve_batch`], until `signals` stop it. From time to time it calls `on_progress`, on the caller's
    /// thread, with the number of positions answered.
    pub fn solve_batch_with(
        &self,
        positions: &[Position],
        query: &Query,
        signals: &Signals,
        on_progress: impl FnMut(usize),
    ) -> Vec<Result<Solution, Unsolved>> {
        let evaluator = ExactEvaluator { solver: self, query: *query, watcher: None };
        self.run_batch(positions, evaluator, signals, on_progress)
    }

    /// Gives each thread a copy of `evaluator`.
    fn run_batch(
        &self,
        positions: &[Position],
        evaluator: ExactEvaluator,
        signals: &Signals,
        mut on_progress: impl FnMut(usize),
    ) -> Vec<Result<Solution, Unsolved>> {
        let mut answers = Vec::with_capacity(positions.len());
        if self.options.threads > 1 {
            let evaluators = vec![evaluator; self.options.threads];
            let solve = |position: &Position, batch_thread: &mut BatchThread<ExactEvaluator>| {
                self.check(position).and_then(|()| batch_thread.evaluate(position).ok_or(Unsolved::Limit))
            };
            let ended = Batch::of(positions).run(evaluators, solve, |some| {
                // A position that the stop has cut short must not pass for one that reached its limit.
                if signals.is_stopped() {
                    return Err(std::io::ErrorKind::Interrupted.into());
                }
                answers.extend(some);
                on_progress(answers.len());
                Ok(())
            });
            // What is left is answered below: at once after a stop, and on this thread if no other could start.
            let _ = ended.inspect_err(|error| log::debug!("the batch ended early: {error}"));
        }
        for position in &positions[answers.len()..] {
            answers.push(self.solve_here(position, &evaluator.query, signals, None));
            on_progress(answers.len());
        }
        answers
    }

    fn check(&self, position: &Position) -> Result<(), Unsolved> {
        if position.game() == self.game() {
            Ok(())
        } else {
            Err(Unsolved::OtherGame(position.game(), self.game()))
        }
    }

    /// Solves on the caller's thread. Threads that make the same call share out the work, and get the same answer.
    fn solve_here(
        &self,
        position: &Position,
        query: &Query,
        signals: &Signals,
        watcher: Option<Watcher>,
    ) -> Result<Solution, Unsolved> {
        self.check(position)?;
        match Solution::at_the_end(position) {
            Some(solution) => Ok(solution),
            None => self.attempt(position, query, signals, watcher).map_err(|_| cause(signals)),
        }
    }

    /// Solves an unfinished position of the solver's game, or gives up with the bounds that it has proven.
    #[doc(hidden)]
    pub fn attempt(
        &self,
        position: &Position,
        query: &Query,
        signals: &Signals,
        watcher: Option<Watcher>,
    ) -> Result<Solution, ValueRange> {
        self.prove(position, query, signals, watcher, |prover, counter| {
            answer(prover, position, query, counter)
        })
    }

    /// Every move that keeps the value of an unfinished position. That is far cheaper than the value of each.
    pub fn best_moves(
        &self,
        position: &Position,
        query: &Query,
        signals: &Signals,
    ) -> Result<Vec<Move>, Unsolved> {
        self.check(position)?;
        let work = |prover: &dyn Prover, counter: &mut NodeCounter| {
            best_moves(prover, position, query.weak, counter)
        };
        self.prove(position, query, signals, None, work).map_err(|_| cause(signals))
    }

    /// Runs `work` within the limits of `query`.
    fn prove<T: Send>(
        &self,
        position: &Position,
        query: &Query,
        signals: &Signals,
        watcher: Option<Watcher>,
        work: impl FnOnce(&dyn Prover, &mut NodeCounter) -> Result<T, Stopped> + Send,
    ) -> Result<T, ValueRange> {
        /// A short solve has no news, and should not pay for the clock.
        const QUIET_NODES: u64 = 10_000;
        let empty = position.empty_count();
        let unproven = || Bounds::widest(empty as u32).range(empty as u32);
        if signals.is_stopped() {
            return Err(unproven());
        }
        let time_limits = query.movetime.map_or(TimeLimits::UNLIMITED, TimeLimits::fixed);
        let budget = Budget::new(signals, Instant::now(), time_limits).with_nodes(query.nodes);
        let book = Book::choose(self.game(), self.options.book_file.as_deref()).filter(|_| self.options.book);
        let is_watched = watcher.is_some();
        with_stack_for(empty, &mut |effort| _ = watcher.inspect(|tell| tell(effort)), |tell| {
            let (bounds, tell, due) = (Cell::default(), RefCell::new(tell), Cell::new(QUIET_NODES));
            let heartbeat = || {
                let nodes = budget.nodes();
                if is_watched && nodes > due.get() {
                    due.set(nodes + QUIET_NODES);
                    tell.borrow_mut()(Effort {
                        nodes,
                        elapsed: budget.elapsed(),
                        hashfull: 0,
                        bounds: bounds.get(),
                    });
                }
            };
            let mut counter = NodeCounter::new(&budget).with_heartbeat(&heartbeat).with_bounds(&bounds);
            let outcome = work(&*self.tables.prover(self.options.threads, book), &mut counter);
            log::debug!("{} nodes", counter.nodes());
            outcome.map_err(|Stopped| bounds.get().unwrap_or_else(unproven))
        })
    }
}

fn cause(signals: &Signals) -> Unsolved {
    if signals.is_stopped() { Unsolved::Stopped } else { Unsolved::Limit }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("game", &self.game()).field("options", &self.options).finish()
    }
}

/// Hears, many times a second, of one thread's work on its position.
pub type Watcher<'a> = &'a dyn Fn(Effort);

/// A solver and its query, as one thread of a [`Batch`].
#[derive(Clone, Copy)]
struct ExactEvaluator<'a> {
    pub solver: &'a Solver,
    pub query: Query,
    pub watcher: Option<&'a (dyn Fn(Effort) + Sync)>,
}

impl Evaluator for ExactEvaluator<'_> {
    type Answer = Solution;
    const CAN_JOIN: bool = true;

    fn evaluate(&mut self, position: &Position, signals: &Signals) -> Option<Solution> {
        self.solver.solve_here(position, &self.query, signals, self.watcher.map(|tell| tell as Watcher)).ok()
    }
}
