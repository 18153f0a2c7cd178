//! The transposition tables of one game, which together take the memory that `Hash` allows.

use std::cell::Cell;
use std::ops::Deref;

use super::connect4::{Book, Connect4Prover, Connect4Solver, is_connect4_solvable};
use super::general::GeneralSolver;
use super::mnk::MnkSolver;
use super::prover::Prover;
use crate::board::is_large;
use crate::framework::TranspositionTable;
use crate::game::Game;
use crate::platform::{Pages, largest_that_fits};

pub const DEFAULT_HASH_MB: usize = 64;
pub const MAX_HASH_MB: usize = 1 << 20;
pub const MAX_THREADS: usize = 256;

/// Which searches the tables must serve.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Play,
    SolveOnly,
}

pub(crate) struct HashTables {
    pub game: Game,
    pub megabytes: usize,
    pub general: TranspositionTable,
    pub connect4: Option<Connect4Solver>,
}

impl HashTables {
    /// Of `megabytes` in all, or fewer if that cannot be had.
    pub fn new(game: Game, megabytes: usize, purpose: Purpose) -> Self {
        const UNUSED: usize = 4096;
        // A tiny game gets a table no larger than its number of positions: page faults would outlast its solve.
        let ample = 3_usize.saturating_pow(game.area() as u32).saturating_mul(16).max(UNUSED);
        let build = |bytes: usize| {
            // Connect Four's solver gets most of the memory, as alpha-beta only supplies a move to fall back on.
            let general = match purpose {
                _ if !is_connect4_solvable(game) => ample.min(bytes),
                Purpose::Play if is_large(game) => bytes / 2,
                Purpose::Play => bytes / 8,
                Purpose::SolveOnly => UNUSED,
            };
            Ok((
                TranspositionTable::new(general)?,
                is_connect4_solvable(game).then(|| Connect4Solver::new(game, bytes - general)).transpose()?,
            ))
        };
        let ((general, connect4), megabytes) = largest_that_fits(megabytes, build);
        Self { game, megabytes, general, connect4 }
    }

    pub fn clear(&mut self) {
        self.general.clear();
        self.connect4.iter_mut().for_each(|connect4| connect4.store.clear());
    }

    pub fn pages(&mut self) -> impl Iterator<Item = &mut Pages> {
        self.connect4.iter_mut().map(|connect4| &mut connect4.store.pages).chain([&mut self.general.pages])
    }

    /// As [`Pages::touch_while`], for the table of [`Self::prover`].
    pub fn touch_while(&self, may_go_on: impl Fn() -> bool) {
        match &self.connect4 {
            Some(solver) => solver.store.touch_while(may_go_on),
            None => self.general.pages.touch_while(0, may_go_on),
        }
    }

    pub fn start_search(&mut self) {
        self.general.start_search();
    }

    pub fn has_connect4_solver(&self) -> bool {
        self.connect4.is_some()
    }

    pub fn hashfull(&self) -> u32 {
        self.connect4.iter().map(|connect4| connect4.store.hashfull()).fold(self.general.hashfull(), u32::max)
    }

    /// Visits each of the prover's entries with its work, a logarithm of its nodes, if that is at least `least_work`.
    pub fn for_each_entry(&self, least_work: &Cell<u64>, mut visit: impl FnMut([u64; 3], u64)) {
        if let Some(solver) = &self.connect4 {
            return solver.for_each_entry(least_work, visit);
        }
        let entries =
            self.general.entries().map(|([key, word], depth)| ([key, 0, word], u64::from(depth) / 4));
        entries.filter(|&(_, work)| work >= least_work.get()).for_each(|(entry, work)| visit(entry, work));
    }

    /// The entries that took most work: about a million, or all that took 15 units or more.
    pub fn dearest_entries(&self) -> Vec<[u64; 3]> {
        const MOST: usize = 1 << 20;
        let (mut by_work, least, mut count) = ([const { Vec::new() }; 16], Cell::new(0), 0);
        self.for_each_entry(&least, |entry, work| {
            by_work[work.min(15) as usize].push(entry);
            count += 1;
            if count > MOST && least.get() < 15 {
                count -= std::mem::take(&mut by_work[least.replace(least.get() + 1) as usize]).len();
            }
        });
        by_work.concat()
    }

    /// Puts back an entry of tables of the same game and of any size.
    pub fn restore(&self, entry: [u64; 3]) {
        match &self.connect4 {
            Some(solver) => solver.restore(entry),
            None => self.general.restore([entry[0], entry[2]]),
        }
    }

    /// The fastest prover that serves the game. Threads may ask it the same question at once.
    pub fn prover<'a>(&'a self, book: Option<&'a Book>) -> AnyProver<'a> {
        match &self.connect4 {
            Some(solver) => AnyProver::Connect4(solver.prover(book)),
            None if MnkSolver::serves(self.game) => AnyProver::Mnk(MnkSolver { table: &self.general }),
            None => AnyProver::General(GeneralSolver { table: &self.general }),
        }
    }
}

/// One of the provers, on the stack: an easy position is solved in less time than an allocation takes.
pub(crate) enum AnyProver<'a> {
    Connect4(Connect4Prover<'a>),
    Mnk(MnkSolver<'a>),
    General(GeneralSolver<'a>),
}

impl<'a> Deref for AnyProver<'a> {
    type Target = dyn Prover + 'a;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Connect4(prover) => prover,
            Self::Mnk(prover) => prover,
            Self::General(prover) => prover,
        }
    }
}
