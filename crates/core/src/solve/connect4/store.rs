//! The solver's memory: a small table for each thread, and a large one that they share.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use super::near_table::{NEAR_LINES, NearTable};
use super::transposition::{ExactTable, MIN_LINES};
use crate::platform::Pages;

const MAX_NEAR_TABLES: usize = 64;

pub(crate) struct Store {
    /// The small tables, then the large one.
    pub pages: Pages,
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
        let pages = Pages::new(bytes)?;
        assert!(pages.len() >= NEAR_LINES + MIN_LINES, "keys would not be exact in {bytes} bytes");
        let near_tables = (pages.len() / 8 / NEAR_LINES).clamp(1, MAX_NEAR_TABLES);
        let users = std::iter::repeat_with(AtomicU32::default).take(near_tables).collect();
        Ok(Self { pages, users, is_used: AtomicBool::new(false) })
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

    pub fn hashfull(&self) -> u32 {
        if self.is_used.load(Relaxed) { self.far().hashfull() } else { 0 }
    }

    pub(super) fn far(&self) -> ExactTable<'_> {
        ExactTable(&self.pages[self.users.len() * NEAR_LINES..])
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
        NearTable(&self.store.pages.as_chunks().0[self.index])
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.store.users[self.index].fetch_sub(1, Relaxed);
    }
}
