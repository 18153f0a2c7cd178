//! Exact values of positions, one at a time or in batches.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::{Arc, Mutex};

use super::batch::{Batch, BatchThread, Evaluator};
use super::bounds::Bounds;
use super::connect4::Book;
use super::growth::GrowingTables;
use super::hash::{DEFAULT_HASH_MB, HashTables, MAX_HASH_MB, MAX_THREADS, Purpose};
use super::prover::Prover;
use super::query::{Query, Solution, answer, best_moves};
use crate::framework::{
    Budget, Effort, NodeCounter, SearchPath, Signals, Stopped, TimeLimits, ValueRange, checkpoint, setters,
};
use crate::game::{Game, Move, Position};
use crate::platform::{Instant, with_stack_for};

const CHECKPOINT_METHOD: &str = "table";

/// How a [`Solver`] is set up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct SolverOptions {
    /// The size of the transposition table, in megabytes. It is claimed as it fills.
    pub hash_mb: usize,
    /// Whether a hard position may enlarge the table, for as long as it leaves as much memory free again.
    pub grows: bool,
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
        /// Lets the table grow, or not.
        with_growth(grows: bool) => grows: grows;
        /// Sets the number of threads.
        with_threads(threads: usize) => threads: threads;
        /// Turns the opening book on or off.
        with_book(book: bool) => book: book;
    }
}

impl Default for SolverOptions {
    fn default() -> Self {
        Self { hash_mb: DEFAULT_HASH_MB, grows: false, threads: 1, book: true, book_file: None }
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
    game: Game,
    tables: GrowingTables,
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
        let tables = GrowingTables::new(tables, options.grows);
        Self { game, tables, options: SolverOptions { hash_mb, threads, ..options.clone() } }
    }

    /// The game that it solves.
    pub fn game(&self) -> Game {
        self.game
    }

    /// The options in force. The table is smaller than was asked for if that much memory cannot be had.
    pub fn options(&self) -> &SolverOptions {
        &self.options
    }

    /// Forgets all that was proven.
    pub fn clear(&mut self) {
        self.tables.clear();
    }

    /// The dearest of what is proven, for [`Solver::resume`]. It may be taken while another thread solves `position`.
    pub fn checkpoint(&self, position: &Position) -> Vec<u8> {
        checkpoint::write(position, CHECKPOINT_METHOD, self.dearest_entries())
    }

    pub(crate) fn dearest_entries(&self) -> Vec<[u64; 3]> {
        self.tables.read().dearest_entries()
    }

    pub(crate) fn restore(&self, entries: impl Iterator<Item = [u64; 3]>) {
        let tables = self.tables.read();
        entries.for_each(|entry| tables.restore(entry));
    }

    /// Takes in a [`Solver::checkpoint`] of the same position, from a table of any size; or says why it cannot.
    pub fn resume(&self, position: &Position, bytes: &[u8]) -> Result<(), &'static str> {
        self.check(position).map_err(|_| "it is of another game")?;
        self.restore(checkpoint::read(position, &[CHECKPOINT_METHOD], bytes)?.1);
        Ok(())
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

    /// As [`Solver::solve_with`]. A long solve tells `on_effort` of its busiest thread, on the caller's and many times
    /// a second.
    pub(crate) fn solve_watched(
        &self,
        position: &Position,
        query: &Query,
        signals: &Signals,
        on_effort: Option<Watcher>,
    ) -> Result<Solution, Unsolved> {
        // Most positions are solved in less time than a thread takes to start.
        const NODES_ALONE: u64 = 10_000;
        if self.options.threads == 1 || query.nodes.is_some_and(|nodes| nodes <= NODES_ALONE) {
            return self.solve_here(position, query, signals, on_effort);
        }
        match self.solve_here(position, &query.with_nodes(NODES_ALONE), signals, None) {
            Err(Unsolved::Limit) => {
                let busiest = Mutex::new(Effort::default());
                let count = |effort: Effort| {
                    _ = busiest
                        .try_lock()
                        .map(|mut most| *most = std::cmp::max_by_key(*most, effort, |it| it.nodes));
                };
                let watcher = on_effort.is_some().then_some::<&(dyn Fn(Effort) + Sync)>(&count);
                let evaluator = ExactEvaluator { solver: self, query: *query, watcher };
                let on_progress =
                    |_| _ = on_effort.zip(busiest.lock().ok().map(|it| *it)).map(|(tell, it)| tell(it));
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

    /// Claims the table's memory for a thread that is solving, until `signals` stop.
    #[doc(hidden)]
    pub fn prepare_to_join(&self, signals: &Signals) {
        self.tables.read().touch_while(|| !signals.is_stopped());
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

    /// Runs `work` within the limits of `query`, and again each time that the table grows.
    pub(super) fn prove<T: Send>(
        &self,
        position: &Position,
        query: &Query,
        signals: &Signals,
        watcher: Option<Watcher>,
        mut work: impl FnMut(&dyn Prover, &mut NodeCounter) -> Result<T, Stopped> + Send,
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
            let path = SearchPath::default();
            let heartbeat = || {
                let nodes = budget.nodes();
                if is_watched && nodes > due.get() {
                    due.set(nodes + QUIET_NODES);
                    tell.borrow_mut()(Effort {
                        nodes,
                        elapsed: budget.elapsed(),
                        hashfull: 0,
                        bounds: bounds.get(),
                        settled: path.settled(),
                        moves_solved: path.moves_solved.get(),
                    });
                }
            };
            let counter = NodeCounter::new(&budget).with_heartbeat(&heartbeat).with_bounds(&bounds);
            let mut counter = counter.with_path(&path).with_dismissal(&self.tables.is_growing);
            let outcome = loop {
                let (tables, threads) = (self.tables.read(), self.options.threads);
                // Growing takes a small part of the time so far, which must be left.
                let has_time = || query.movetime.is_none_or(|limit| budget.elapsed() < limit / 2);
                let full_at = self.tables.outgrown_at(&tables).filter(|_| has_time());
                let full_at = full_at.map_or(u64::MAX, |nodes| nodes / threads as u64);
                counter.allow(full_at.saturating_sub(counter.nodes()));
                let outcome = work(&*tables.prover(book), &mut counter);
                if outcome.is_ok() || budget.is_spent() {
                    break outcome;
                }
                let megabytes = tables.megabytes;
                drop(tables);
                if counter.nodes() >= full_at && has_time() {
                    self.tables.grow_from(megabytes);
                }
            };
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

    fn prepare_to_join(&mut self, signals: &Signals) {
        self.solver.prepare_to_join(signals);
    }
}
