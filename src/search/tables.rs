//! The tables of one game, within one `Hash`.

use super::book::Book;
use super::exact::{Prover, ThreatProver, WindowProver};
use super::kernel::Kernel;
use super::memory;
use super::table::Table;
use crate::board::is_large;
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
    pub kernel: Option<Kernel>,
}

impl Tables {
    /// Of `megabytes` in all, or fewer if that cannot be had.
    pub fn new(game: Game, megabytes: usize, purpose: Purpose) -> Self {
        const UNUSED: usize = 4096;
        // A tiny game would spend longer on a large table's page faults than on its whole tree.
        let ample = 3_usize.saturating_pow(game.area() as u32).saturating_mul(16).max(UNUSED);
        let build = |bytes: usize| {
            // Where the kernel can solve, deepening only supplies a move to fall back on.
            let general = match purpose {
                _ if !Kernel::serves(game) => ample.min(bytes),
                Purpose::Play if is_large(game) => bytes / 2,
                Purpose::Play => bytes / 8,
                Purpose::SolveOnly => UNUSED,
            };
            Ok((
                Table::new(general)?,
                Kernel::serves(game).then(|| Kernel::new(game, bytes - general)).transpose()?,
            ))
        };
        let ((general, kernel), megabytes) = memory::largest(megabytes, build);
        Self { game, megabytes, general, kernel }
    }

    pub fn clear(&mut self) {
        self.general.clear();
        self.kernel.iter_mut().for_each(|kernel| kernel.store.clear());
    }

    pub fn warm_up(&mut self, wait: bool) {
        self.general.warm_up(wait);
        self.kernel.iter_mut().for_each(|kernel| kernel.store.warm_up(wait));
    }

    pub fn start_search(&mut self) {
        self.general.start_search();
    }

    pub fn has_kernel(&self) -> bool {
        self.kernel.is_some()
    }

    pub fn hashfull(&self) -> u32 {
        self.kernel.iter().map(|kernel| kernel.store.hashfull()).fold(self.general.hashfull(), u32::max)
    }

    /// Calls `work` with the best prover for the game.
    pub fn with_prover<T>(
        &self,
        threads: usize,
        book: Option<&Book>,
        work: impl FnOnce(&dyn Prover) -> T,
    ) -> T {
        match &self.kernel {
            Some(kernel) => work(&kernel.prover(threads, book)),
            None if WindowProver::serves(self.game) => work(&WindowProver { table: &self.general }),
            None => work(&ThreatProver { table: &self.general }),
        }
    }
}
