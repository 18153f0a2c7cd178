//! The node counter, and the budget of nodes and time that ends a search.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;
use std::time::Duration;

use super::score::ValueRange;
use super::search_path::SearchPath;
use super::setters::setters;
use super::signals::Signals;
use crate::platform::{Instant, search_thread};

/// Times from the start of a search. `Duration::MAX` stands for no limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeLimits {
    /// Past this, start nothing new.
    pub soft: Duration,
    /// Past this, drop everything and move.
    pub hard: Duration,
    /// Whether it is a share of a game's clock, so that time not used now is kept for later moves.
    pub is_share: bool,
}

impl TimeLimits {
    pub const UNLIMITED: Self = Self::fixed(Duration::MAX);

    pub const fn fixed(time: Duration) -> Self {
        Self { soft: time, hard: time, is_share: false }
    }
}

/// The search must unwind without storing anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// The limits of one search, shared by its threads.
pub struct Budget<'a> {
    signals: &'a Signals,
    started: Instant,
    time_limits: TimeLimits,
    /// The clock starts at the ponder hit.
    pondering: bool,
    node_limit: u64,
    nodes: AtomicU64,
}

impl<'a> Budget<'a> {
    pub fn new(signals: &'a Signals, started: Instant, time_limits: TimeLimits) -> Self {
        Self {
            signals,
            started,
            time_limits,
            pondering: false,
            node_limit: u64::MAX,
            nodes: AtomicU64::new(0),
        }
    }

    pub fn unlimited(signals: &'a Signals) -> Self {
        Self::new(signals, Instant::now(), TimeLimits::UNLIMITED)
    }

    pub fn with_nodes(self, limit: Option<u64>) -> Self {
        Self { node_limit: limit.unwrap_or(u64::MAX), ..self }
    }

    pub fn with_pondering(self, pondering: bool) -> Self {
        Self { pondering, ..self }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Whether nothing new should be started.
    pub fn is_spent(&self) -> bool {
        self.is_past(self.time_limits.soft, Instant::now())
    }

    /// As `is_spent`, with the soft limit of a game's clock scaled by `need`.
    pub fn is_spent_for(&self, need: f32) -> bool {
        let TimeLimits { soft, hard, is_share } = self.time_limits;
        let scaled = Duration::try_from_secs_f32(soft.as_secs_f32() * need).unwrap_or(hard);
        self.is_past(if is_share { scaled.min(hard) } else { soft }, Instant::now())
    }

    fn is_past(&self, time: Duration, now: Instant) -> bool {
        let clock_started = if self.pondering { self.signals.ponder_hit_at() } else { Some(self.started) };
        self.signals.is_stopped()
            || self.nodes() >= self.node_limit
            || clock_started.is_some_and(|start| {
                now.saturating_duration_since(start) >= time.min(self.signals.time_cap())
            })
    }

    /// Runs `lead` here while a thread runs `help` on each of `helpers`. They are stopped when `lead` returns.
    pub(crate) fn with_helpers<H: Send, T>(
        &self,
        helpers: impl IntoIterator<Item = H>,
        help: impl Fn(H, NodeCounter<'_>) + Sync,
        lead: impl FnOnce() -> T,
    ) -> T {
        struct Dismissal<'a>(&'a AtomicBool);
        impl Drop for Dismissal<'_> {
            fn drop(&mut self) {
                self.0.store(true, Relaxed);
            }
        }
        let dismissed = AtomicBool::new(false);
        thread::scope(|scope| {
            let _on_return_or_panic = Dismissal(&dismissed);
            // Starting hundreds of threads on a few cores takes long enough to lose on time.
            for helper in helpers.into_iter().take_while(|_| !self.is_spent()) {
                let work = || help(helper, NodeCounter::new(self).with_dismissal(&dismissed));
                if let Err(error) = search_thread().spawn_scoped(scope, work) {
                    log::warn!("searching with fewer threads: {error}");
                    break;
                }
            }
            lead()
        })
    }
}

/// One thread's count of nodes. It polls the [`Budget`] only once in a batch of them, as reading the clock is slow.
pub struct NodeCounter<'a> {
    budget: &'a Budget<'a>,
    /// The nodes left before the next look at the clock, of `batch` in all.
    until_poll: u32,
    batch: u32,
    /// This thread's nodes up to the start of the batch.
    counted: u64,
    /// The count at which this thread pauses.
    quota: u64,
    /// The size of batch that keeps polls about a tenth of a millisecond apart.
    pace: u32,
    last_poll: Instant,
    dismissed: Option<&'a AtomicBool>,
    heartbeat: Option<&'a dyn Fn()>,
    bounds: Option<&'a Cell<Option<ValueRange>>>,
    path: Option<&'a SearchPath>,
    /// The ply in `path` of the position that a prover is asked about.
    root_ply: usize,
}

impl<'a> NodeCounter<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        Self {
            budget,
            until_poll: 0,
            batch: 0,
            counted: 0,
            quota: u64::MAX,
            pace: 1,
            last_poll: budget.started,
            dismissed: None,
            heartbeat: None,
            bounds: None,
            path: None,
            root_ply: 0,
        }
    }

    setters! {
        /// Calls `heartbeat` at every look at the clock.
        with_heartbeat(heartbeat: &'a dyn Fn()) => heartbeat: Some(heartbeat);
        /// Has a solver keep its `bounds` up to date, for a heartbeat to show.
        with_bounds(bounds: &'a Cell<Option<ValueRange>>) => bounds: Some(bounds);
        /// The same, for where it is in its tree.
        with_path(path: &'a SearchPath) => path: Some(path);
        /// Stops the thread while `flag` is set.
        with_dismissal(flag: &'a AtomicBool) => dismissed: Some(flag);
    }

    #[inline(always)]
    pub fn note_moves(&self, ply: usize, refuted: u32, all: u32) {
        self.path.inspect(|path| path.note(self.root_ply + ply, refuted, all));
    }

    /// Runs `work` on the position after a move, when so many of `all` are `refuted`.
    pub fn below_move<T>(&mut self, refuted: u32, all: u32, work: impl FnOnce(&mut Self) -> T) -> T {
        self.note_moves(0, refuted, all);
        self.root_ply += 1;
        let outcome = work(self);
        self.root_ply -= 1;
        outcome
    }

    pub fn note_moves_solved(&self, solved: usize, all: usize) {
        self.path.inspect(|path| path.moves_solved.set(Some((solved, all))));
    }

    pub fn note_bounds(&self, range: impl FnOnce() -> ValueRange) {
        self.bounds.inspect(|bounds| bounds.set(Some(range())));
    }

    /// Runs `work` on a position other than the root, whose bounds are not to be shown.
    pub fn without_bounds<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let bounds = self.bounds.take();
        let outcome = work(self);
        self.bounds = bounds;
        outcome
    }

    /// This thread's nodes.
    #[inline(always)]
    pub fn nodes(&self) -> u64 {
        self.counted + u64::from(self.batch - self.until_poll)
    }

    /// How many more its quota and the budget's limit allow.
    pub fn nodes_left(&self) -> u64 {
        let in_all = self.budget.nodes() + (self.nodes() - self.counted);
        self.quota.saturating_sub(self.nodes()).min(self.budget.node_limit.saturating_sub(in_all))
    }

    /// Stops the thread after `nodes` more, until it is given more.
    pub fn allow(&mut self, nodes: u64) {
        self.flush();
        self.quota = self.counted.saturating_add(nodes);
        // Poll often at first: the next nodes may touch new pages of the table, which is slow.
        self.pace = 1;
    }

    /// Counts a node.
    #[inline(always)]
    pub fn tick(&mut self) -> Result<(), Stopped> {
        if self.until_poll == 0 {
            self.poll()?;
        }
        self.until_poll -= 1;
        Ok(())
    }

    /// Adds this thread's latest nodes to the budget's count.
    pub fn flush(&mut self) {
        let fresh = self.nodes() - self.counted;
        self.budget.nodes.fetch_add(fresh, Relaxed);
        (self.counted, self.batch, self.until_poll) = (self.counted + fresh, 0, 0);
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        const INTERVAL: Duration = Duration::from_micros(100);
        const FASTEST_PACE: u32 = 512;
        self.flush();
        let (budget, now) = (self.budget, Instant::now());
        let dismissed = self.dismissed.is_some_and(|flag| flag.load(Relaxed));
        if dismissed || self.counted >= self.quota || budget.is_past(budget.time_limits.hard, now) {
            return Err(Stopped);
        }
        self.heartbeat.inspect(|beat| beat());
        // A node that faults in a page of a large table takes a thousand times as long as one that does not.
        let was_quick = now.saturating_duration_since(std::mem::replace(&mut self.last_poll, now)) < INTERVAL;
        self.pace = if was_quick { (self.pace * 2).min(FASTEST_PACE) } else { (self.pace / 4).max(1) };
        self.batch = self.nodes_left().clamp(1, self.pace.into()) as u32;
        self.until_poll = self.batch;
        Ok(())
    }
}
