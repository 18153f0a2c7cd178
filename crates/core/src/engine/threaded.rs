//! A session on a thread of its own. Typed calls go in, and typed events come out.

use super::balance::OpeningTurn;
use super::bench::bench;
use super::evaluate::evaluate_as;
use super::session::Session;
use super::settings::Settings;
use super::task::{Search, Task};
use super::worker::Worker;
use crate::framework::{Effort, Event, Limits, Report, Score};
use crate::game::{Game, Move, Position};
use crate::platform::Instant;
use crate::search::perft_by_move;

/// The number of move sequences that begin with each move.
pub(crate) type PerftCounts = Vec<(Move, u64)>;

/// A position, the options and a search that learns from move to move.
///
/// ```
/// use inarow::{Engine, Game, Limits, Position};
///
/// let mut position = Position::new(Game::CONNECT4);
/// for column in [3, 3, 4, 4] {
///     position.push(position.drop_in(column)?)?;
/// }
/// let mut engine = Engine::new(Game::CONNECT4);
/// engine.set_position(position);
/// let report = engine.search(Limits::solve());
/// assert_eq!(report.lines[0].score.to_string(), "mate 2 exact");
/// # Ok::<(), inarow::MoveError>(())
/// ```
///
/// An engine runs one search at a time, on a thread of its own. Starting another, a new game or a change of the
/// table's size stops the one that is running.
#[derive(Debug)]
pub struct Engine {
    position: Position,
    settings: Settings,
    worker: Worker,
}

impl Engine {
    /// An engine at the empty board of `game`, with a table of 64 MB that is claimed as it fills.
    ///
    /// # Panics
    ///
    /// If the operating system cannot start a thread.
    pub fn new(game: Game) -> Self {
        Self { position: Position::new(game), settings: Settings::default(), worker: Worker::spawn() }
    }

    /// Goes to the empty board of `game` and forgets all that the search has learnt. The options stay.
    pub fn new_game(&mut self, game: Game) {
        self.position = Position::new(game);
        self.forget();
    }

    /// The position that the next search starts from.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Sets the position, which may be of another game.
    pub fn set_position(&mut self, position: Position) {
        self.position = position;
    }

    /// The options of the next search.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The options of the next search, to change.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// Empties and resizes the tables. Returns the megabytes in use, fewer if those asked for cannot be had.
    pub fn set_hash(&mut self, megabytes: usize) -> usize {
        self.worker.call(move |session| session.set_hash(megabytes))
    }

    /// Searches the position and waits for the answer. Limits that need a signal to end need [`Engine::start`].
    pub fn search(&mut self, limits: Limits) -> Report {
        self.start(limits).wait()
    }

    /// Starts a search and returns at once.
    pub fn start(&mut self, limits: Limits) -> Search {
        Search(self.start_since(limits, Instant::now()))
    }

    /// As `start`, for a caller whose clock has been running since `started`.
    pub(crate) fn start_since(&mut self, limits: Limits, started: Instant) -> Task<Report> {
        let (position, settings) = (self.position.clone(), self.settings.clone());
        self.worker.start(move |session, signals, on_event| {
            *session.settings_mut() = settings;
            session.search_since(&position, &limits, signals, started, on_event)
        })
    }

    /// Starts a search for a step of an opening, or for stones that balance the game.
    pub(crate) fn start_opening_turn<T: Send + 'static>(
        &mut self,
        limits: Limits,
        started: Instant,
        place: impl FnOnce(&mut Session, OpeningTurn, &mut dyn FnMut(Event)) -> T + Send + 'static,
    ) -> Task<T> {
        let (position, settings) = (self.position.clone(), self.settings.clone());
        self.worker.start(move |session, signals, on_event| {
            *session.settings_mut() = settings;
            let seed = session.next_opening_seed();
            let turn = OpeningTurn { position: &position, limits: &limits, seed, signals, started };
            place(session, turn, on_event)
        })
    }

    /// Counts the sequences of `depth` moves, at least one. The answer is `None` if the count was stopped.
    pub(crate) fn start_perft(&mut self, depth: u32) -> Task<Option<PerftCounts>> {
        let position = self.position.clone();
        self.worker.start(move |_, signals, _| perft_by_move(&position, depth, signals))
    }

    pub(crate) fn evaluate(&self) -> Score {
        evaluate_as(&self.position, &self.settings)
    }

    pub fn bench(&mut self) -> Effort {
        self.worker.call(|_| bench())
    }

    /// Forgets all that the search has learnt.
    pub(crate) fn forget(&mut self) {
        self.worker.call(Session::clear);
    }

    /// Does now the set-up that would otherwise be paid for by the first search's clock.
    pub(crate) fn warm_up(&mut self) {
        let game = self.position.game();
        self.worker.call(move |session| session.warm_up(game));
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new(Game::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endless() -> Limits {
        Limits { infinite: true, ..Limits::default() }
    }

    #[test]
    fn a_call_that_needs_the_tables_ends_the_running_search() {
        let mut engine = Engine::new(Game::GOMOKU);
        let first = engine.start(endless());
        let second = engine.start(endless());
        assert_eq!(engine.set_hash(2), 2);
        assert!(first.wait().best_move().is_some() && second.wait().best_move().is_some());
    }

    #[test]
    fn a_search_outlives_its_engine_and_ends_with_its_handle() {
        let search = Engine::default().start(endless());
        let signals = search.signals();
        assert!(!signals.is_stopped());
        drop(search);
        assert!(signals.is_stopped());
    }
}
