//! The solver's memory: small tables for each thread, and large ones that they share.

use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use super::cost::{CostCache, MOST_CACHE_LINES};
use super::credits::{CreditTables, MOST_SHARED_LINES, OWN_LINES};
use super::near_table::{NEAR_LINES, NearTable};
use super::transposition::{ExactTable, MIN_LINES};
use crate::platform::{CacheLine, Pages};

const MAX_NEAR_TABLES: usize = 64;
const LEASE_LINES: usize = NEAR_LINES + OWN_LINES;
/// With less, the large table's keys would not be exact.
const LEAST_BYTES: usize = (LEASE_LINES + MIN_LINES) * size_of::<CacheLine>() * 8 / 7;

pub(crate) struct Store {
    /// Each thread's small tables, the shared credits, the network's cache, and then the large table.
    pub pages: Pages,
    credit_lines: Range<usize>,
    cost_lines: Range<usize>,
    /// How many threads are using each small table. They double up only when all are taken.
    users: Box<[AtomicU32]>,
    is_used: AtomicBool,
}

/// One thread's use of a small table.
pub(super) struct Lease<'a> {
    store: &'a Store,
    index: usize,
}

impl Store {
    pub fn new(bytes: usize) -> io::Result<Self> {
        let pages = Pages::new(bytes.max(LEAST_BYTES))?;
        let near_tables = (pages.len() / 8 / NEAR_LINES).clamp(1, MAX_NEAR_TABLES);
        let users = std::iter::repeat_with(AtomicU32::default).take(near_tables).collect();
        let leased = near_tables * LEASE_LINES;
        let credit_lines = leased..leased + MOST_SHARED_LINES.min(pages.len() / 16);
        let cost_lines = credit_lines.end..credit_lines.end + MOST_CACHE_LINES.min(pages.len() / 16);
        Ok(Self { pages, credit_lines, cost_lines, users, is_used: AtomicBool::new(false) })
    }

    pub fn clear(&mut self) {
        if std::mem::take(self.is_used.get_mut()) {
            self.pages.wipe();
        }
    }

    /// As `clear`, and quicker for a small store that is used again at once.
    pub fn zero(&mut self) {
        self.pages.zero();
    }

    /// Only the large table, as other threads may be using the credits in quarters of a word.
    pub fn touch_while(&self, may_go_on: impl Fn() -> bool) {
        self.pages.touch_while(self.cost_lines.end, may_go_on);
    }

    pub fn hashfull(&self) -> u32 {
        if self.is_used.load(Relaxed) { self.far().hashfull() } else { 0 }
    }

    pub(super) fn far(&self) -> ExactTable<'_> {
        ExactTable(&self.pages[self.cost_lines.end..])
    }

    pub(super) fn costs(&self) -> CostCache<'_> {
        CostCache(&self.pages[self.cost_lines.clone()])
    }

    pub(super) fn far_to_fill(&self) -> ExactTable<'_> {
        self.is_used.store(true, Relaxed);
        self.far()
    }

    pub(super) fn lease(&self) -> Lease<'_> {
        self.is_used.store(true, Relaxed);
        let free = self.users.iter().position(|users| users.compare_exchange(0, 1, Relaxed, Relaxed).is_ok());
        let index = free.unwrap_or_else(|| {
            let (index, users) =
                self.users.iter().enumerate().min_by_key(|(_, users)| users.load(Relaxed)).expect("one");
            users.fetch_add(1, Relaxed);
            index
        });
        Lease { store: self, index }
    }
}

impl<'a> Lease<'a> {
    pub fn near(&self) -> NearTable<'a> {
        NearTable(self.lines().first_chunk().expect("it fits"))
    }

    pub fn credits(&self) -> CreditTables<'a> {
        let Store { pages, credit_lines, .. } = self.store;
        CreditTables {
            own: self.lines().last_chunk().expect("they fit"),
            shared: &pages[credit_lines.clone()],
        }
    }

    fn lines(&self) -> &'a [CacheLine; LEASE_LINES] {
        &self.store.pages.as_chunks().0[self.index]
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.store.users[self.index].fetch_sub(1, Relaxed);
    }
}
