//! A solver's tables, which grow with the job while the machine has memory to spare.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};

use super::hash::{HashTables, Purpose};
use crate::platform::{MEGABYTE, can_spare};

pub(super) struct GrowingTables {
    tables: RwLock<HashTables>,
    can_grow: AtomicBool,
    grower: Mutex<()>,
    /// Searches must let go of the tables while this is set. They lose little by starting again, as the entries stay.
    pub is_growing: AtomicBool,
}

impl GrowingTables {
    pub fn new(tables: HashTables, can_grow: bool) -> Self {
        Self { tables: tables.into(), can_grow: can_grow.into(), grower: ().into(), is_growing: false.into() }
    }

    pub fn read(&self) -> RwLockReadGuard<'_, HashTables> {
        self.tables.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn clear(&mut self) {
        self.tables.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// The nodes of one position after which `tables` are nearly full, if larger ones may be had.
    pub fn outgrown_at(&self, tables: &HashTables) -> Option<u64> {
        // Connect Four keeps a word for one node in twenty. The others keep two for each.
        let nodes_for_a_megabyte = if tables.has_connect4_solver() { 2 * MEGABYTE } else { MEGABYTE / 16 };
        self.can_grow.load(Relaxed).then_some(tables.megabytes as u64 * nodes_for_a_megabyte as u64)
    }

    /// Moves to larger tables, unless another thread has replaced those of `megabytes` or is about to.
    pub fn grow_from(&self, megabytes: usize) {
        let Ok(_alone) = self.grower.try_lock() else { return drop(self.grower.lock()) };
        let (game, present) = {
            let tables = self.read();
            (tables.game, tables.megabytes)
        };
        if present != megabytes {
            return;
        }
        // The memory is claimed at once, so that other processes see it gone, and only if as much again is left for them.
        let claim = |megabytes: usize| {
            let bytes =
                megabytes.checked_mul(MEGABYTE).filter(|&bytes| can_spare(bytes.saturating_mul(2)))?;
            let mut tables = HashTables::new(game, megabytes, Purpose::SolveOnly);
            let is_claimed = tables.pages().all(|pages| pages.claim(|| can_spare(bytes)));
            (is_claimed && tables.megabytes > present).then_some(tables)
        };
        let Some(larger) = claim(4 * present).or_else(|| claim(2 * present)) else {
            return self.can_grow.store(false, Relaxed);
        };
        log::info!("the table grows to {} MB", larger.megabytes);
        self.is_growing.store(true, Relaxed);
        let mut tables = self.tables.write().unwrap_or_else(PoisonError::into_inner);
        tables.for_each_entry(&0.into(), |entry, _| larger.restore(entry));
        *tables = larger;
        self.is_growing.store(false, Relaxed);
    }
}
