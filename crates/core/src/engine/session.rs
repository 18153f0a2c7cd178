//! The way in to a search. It owns the options and the transposition tables, which outlast each search.

use std::fmt;
use std::hash::{BuildHasher, RandomState};

use super::driver::{Driver, SideTables};
use super::plan::Plan;
use super::reporter::Reporter;
use super::settings::Settings;
use super::threat_driver::seek_threats;
use crate::bitboard::mix;
use crate::board::{is_large, prepare, with_board};
use crate::eval::Network;
use crate::framework::{Budget, Event, Limits, NodeCounter, Report, Root, Signals, ThreatKind};
use crate::game::{Game, Position};
use crate::platform::{Instant, MEGABYTE, Pages, STACK_BYTES, with_stack_for};
use crate::search::{Algorithm, Handicap, NetworkCache};
use crate::solve::{DEFAULT_HASH_MB, HashTables, MAX_HASH_MB, MAX_THREADS, Purpose};
use crate::threats::ThreatTable;

/// A search that the caller waits for, and that learns from move to move.
///
/// ```
/// use inarow::{Game, Limits, Notation, Session};
///
/// let position = Notation::Moves.read(Game::GOMOKU, "h8 a1 h9 a2 h10 a3")?;
/// let report = Session::default().search(&position, &Limits::depth(4));
/// assert_eq!(report.lines[0].score.mate(), Some(2));
/// # Ok::<(), inarow::NotationError>(())
/// ```
///
/// Any thread may call it: a search that could outgrow a usual stack borrows a thread with a larger one.
pub struct Session {
    settings: Settings,
    hash_mb: usize,
    /// Made when first needed, for the game at hand.
    tables: Option<SessionTables>,
    /// How often it has been asked for a step of an opening.
    opening_turns: u64,
}

/// All that `Hash` pays for.
struct SessionTables {
    main: HashTables,
    threats: ThreatTable,
    cache: Option<NetworkCache>,
    megabytes: usize,
}

impl SessionTables {
    /// Where the threat solver has much to do it gets a quarter: half for its table, and half for its searches.
    /// A network's cache gets a quarter too.
    fn new(game: Game, megabytes: usize) -> Self {
        const SMALL_TABLE: usize = MEGABYTE / 8;
        const PARTS: usize = 4;
        let has_threats = is_large(game) && ThreatKind::Vct.check(game).is_ok();
        let has_network = Network::suits(game);
        let share = |is_wanted: bool| if is_wanted { megabytes / PARTS } else { 0 };
        let asked = megabytes - share(has_threats) - share(has_network);
        let main = HashTables::new(game, asked, Purpose::Play);
        let megabytes = if main.megabytes == asked { megabytes } else { main.megabytes };
        let part = megabytes * (MEGABYTE / PARTS);
        let bytes = if has_threats { part / 2 } else { SMALL_TABLE };
        let threats = ThreatTable::new(bytes).or_else(|_| ThreatTable::new(SMALL_TABLE));
        let cache = has_network.then(|| {
            let cache = NetworkCache::new(part);
            cache.or_else(|_| NetworkCache::new(SMALL_TABLE)).expect("a small cache can be had")
        });
        Self { main, threats: threats.expect("a small table can be had"), cache, megabytes }
    }

    fn pages(&mut self) -> impl Iterator<Item = &mut Pages> {
        let cached = self.cache.iter_mut().flat_map(NetworkCache::pages);
        self.main.pages().chain(cached).chain([&mut self.threats.pages])
    }
}

impl Default for Session {
    fn default() -> Self {
        Self { settings: Settings::default(), hash_mb: DEFAULT_HASH_MB, tables: None, opening_turns: 0 }
    }
}

impl Session {
    /// The stack that is enough for any search.
    pub const STACK_BYTES: usize = STACK_BYTES;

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
        let game = self.tables.take().map_or_else(Game::default, |tables| tables.main.game);
        self.hash_mb = megabytes.clamp(1, MAX_HASH_MB);
        self.hash_mb = self.tables_for(game).megabytes;
        self.hash_mb
    }

    /// Forgets all that was learnt.
    pub fn clear(&mut self) {
        if let Some(tables) = &mut self.tables {
            tables.main.clear();
            tables.threats.clear();
            tables.cache.iter_mut().for_each(NetworkCache::clear);
        }
    }

    /// Searches `position` until a limit is reached. Limits that need a signal need [`Session::search_with`].
    pub fn search(&mut self, position: &Position, limits: &Limits) -> Report {
        self.search_with(position, limits, &Signals::default(), drop)
    }

    /// As [`Session::search`], steered by `signals` and reporting to `on_event`. The report returned is also the
    /// last one sent. A finished game gets no lines and no events.
    pub fn search_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        signals: &Signals,
        mut on_event: impl FnMut(Event),
    ) -> Report {
        self.search_since(position, limits, signals, Instant::now(), &mut on_event)
    }

    /// As `search_with`, for a caller whose clock has been running since `started`.
    pub(crate) fn search_since(
        &mut self,
        position: &Position,
        limits: &Limits,
        signals: &Signals,
        started: Instant,
        on_event: &mut dyn FnMut(Event),
    ) -> Report {
        let mut settings = self.settings.clone();
        let is_handicapped = settings.level < Settings::FULL_STRENGTH
            && !limits.solve
            && limits.mate.is_none()
            && limits.threats.is_none()
            && position.outcome().is_none();
        let report = if limits.may_pass && limits.threats.is_none() && position.can_pass() {
            self.search_with_passes(position, limits, signals, started, on_event)
        } else if is_handicapped {
            let handicap = Handicap::new(position, limits, settings.level, settings.seed);
            (settings.multi_pv, settings.threads) = (handicap.multi_pv, 1);
            // The search's own reports are held back, as they would announce a move that is not played.
            let plan = Plan::new(position, &handicap.limits, settings.move_overhead).without_solvers();
            let mut report = self.run(position, &plan, &settings, signals, started, &mut drop);
            handicap.choose(&mut report.lines);
            report.lines.truncate(self.settings.multi_pv.max(1));
            on_event(Event::Report(report.clone()));
            report
        } else {
            let plan = Plan::new(
                position,
                &without_mirror_images(position, limits, &settings),
                settings.move_overhead,
            );
            self.run(position, &plan, &settings, signals, started, on_event)
        };
        let is_held_back = || limits.infinite || limits.ponder && signals.ponder_hit_at().is_none();
        signals.wait_until(|| signals.is_stopped() || !is_held_back());
        report
    }

    /// An opponent could prepare for an opening that came again, so even with a seed each call gives another number.
    pub(super) fn next_opening_seed(&mut self) -> u64 {
        self.opening_turns += 1;
        match self.settings.seed {
            // In WebAssembly the hasher is not random, so the time stands in.
            0 => RandomState::new().hash_one((self.opening_turns, Instant::now())),
            seed => mix(seed).wrapping_add(self.opening_turns),
        }
    }

    /// Touches the tables' pages, and builds what the game needs, before a clock runs.
    pub(crate) fn warm_up(&mut self, game: Game) {
        self.tables_for(game).pages().for_each(Pages::warm_up);
        prepare(game);
    }

    fn tables_for(&mut self, game: Game) -> &mut SessionTables {
        // The old tables go first, so that two sets never exist at once.
        self.tables.take_if(|tables| tables.main.game != game);
        self.tables.get_or_insert_with(|| SessionTables::new(game, self.hash_mb))
    }

    /// One search at full strength.
    pub(super) fn run(
        &mut self,
        position: &Position,
        plan: &Plan,
        settings: &Settings,
        signals: &Signals,
        started: Instant,
        on_event: &mut dyn FnMut(Event),
    ) -> Report {
        let limits = &plan.limits;
        let Some(root) = Root::new(position, &limits.search_moves, settings.multi_pv, settings.seed) else {
            return Report::default();
        };
        let root = Root { win_distance: settings.win_distance, network: settings.eval_file.as_ref(), ..root };
        let tables = self.tables_for(position.game());
        tables.pages().for_each(|pages| pages.start_search(plan.time.hard));
        let SessionTables { main: tables, threats, cache, .. } = tables;
        tables.start_search();
        threats.start_search();
        let budget =
            Budget::new(signals, started, plan.time).with_nodes(limits.nodes).with_pondering(limits.ponder);
        with_stack_for(position.empty_count(), on_event, |on_event| {
            let reporter = Reporter::new(&budget, tables, on_event);
            let heartbeat = || reporter.beat();
            let counter = NodeCounter::new(&budget).with_heartbeat(&heartbeat);
            let counter = if limits.solve { counter.with_bounds(&reporter.bounds) } else { counter };
            if let Some(kind) = limits.threats {
                let threads = settings.threads.clamp(1, MAX_THREADS);
                return seek_threats(kind, &root, limits, threads, threats, &reporter, counter);
            }
            let side_tables = SideTables { threat_table: threats, cache: cache.as_ref() };
            with_board!(position, |board| {
                let board = board.with_network(root.network);
                Driver::new(board, &root, plan, settings, side_tables, &reporter, counter).run()
            })
        })
    }
}

/// Of several best moves, mirror images would fill the lines with one idea. They stay if the caller names the moves or
/// wants them all, in a list of wins by threats, and in a textbook's search, whose nodes are compared.
fn without_mirror_images(position: &Position, limits: &Limits, settings: &Settings) -> Limits {
    let is_choice = settings.multi_pv > 1 && settings.multi_pv < position.legal_moves().len();
    match is_choice
        && limits.search_moves.is_empty()
        && limits.threats.is_none()
        && settings.algorithm == Algorithm::Tuned
    {
        true => Limits { search_moves: position.distinct_moves(), ..limits.clone() },
        false => limits.clone(),
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("settings", &self.settings).field("hash_mb", &self.hash_mb).finish()
    }
}
