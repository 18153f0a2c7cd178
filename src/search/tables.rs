//! The tables of one game, within one `Hash`.

use std::io;

use super::exact::{Prover, ThreatProver};
use super::memory;
use super::table::Table;
use crate::game::Game;

/// Which searches the tables must serve.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Play,
    SolveOnly,
}

pub(super) struct Tables {
    pub game: Game,
    pub megabytes: usize,
    pub general: Table,
}

impl Tables {
    /// Of `megabytes` in all, or fewer if that cannot be had.
    pub fn new(game: Game, megabytes: usize, _purpose: Purpose) -> Self {
        let (general, megabytes) = memory::largest(megabytes, |bytes| -> io::Result<_> { Table::new(bytes) });
        Self { game, megabytes, general }
    }

    pub fn clear(&mut self) {
        self.general.clear();
    }

    pub fn touch(&self) {
        self.general.touch();
    }

    pub fn start_search(&mut self) {
        self.general.start_search();
    }

    pub fn has_kernel(&self) -> bool {
        false
    }

    pub fn hashfull(&self) -> u32 {
        self.general.hashfull()
    }

    /// Calls `work` with the best prover for the game.
    pub fn with_prover<T>(&self, _threads: usize, _use_book: bool, work: impl FnOnce(&dyn Prover) -> T) -> T {
        work(&ThreatProver { table: &self.general })
    }
}
