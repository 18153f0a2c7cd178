//! What the network has said of recent positions. Each depth, and each move of a game, meets most of the positions of
//! the one before it again, and the network is most of their cost. All threads share it without locks.
//!
//! An answer is the same whether it was kept or not, so the cache changes only the speed of a search.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable, cast};

use super::shortlist::Shortlist;
use crate::eval::{Appraisal, Margins};
use crate::platform::{Pages, prefetch};

const MARGIN_STEP: i32 = Margins::WIDEST / u8::MAX as i32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PackedAppraisal {
    /// The bottom of the key, and never 0. A rare false hit only spoils an estimate.
    check: u32,
    estimate: i16,
    /// The fall and the rise, in steps of [`MARGIN_STEP`].
    margins: [u8; 2],
}

/// It serves one game, and must be cleared for another network.
pub struct NetworkCache {
    /// Eight to a line.
    appraisals: Pages,
    /// One to a line.
    shortlists: Pages,
    /// Part of every check, so that a new one empties the cache at no cost.
    epoch: u32,
}

impl NetworkCache {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self { appraisals: Pages::new(bytes / 2)?, shortlists: Pages::new(bytes / 2)?, epoch: 0 })
    }

    pub fn clear(&mut self) {
        self.epoch = self.epoch.wrapping_add(2);
    }

    pub(crate) fn pages(&mut self) -> [&mut Pages; 2] {
        [&mut self.appraisals, &mut self.shortlists]
    }

    #[inline(always)]
    pub(super) fn prefetch_appraisal(&self, key: u64) {
        prefetch(self.slot(key));
    }

    #[inline(always)]
    pub(super) fn prefetch_shortlist(&self, key: u64) {
        self.shortlists.line_of(key).prefetch();
    }

    /// What is kept for `key`, or else what `appraise` gives. The margins are rounded either way.
    #[inline(always)]
    pub(super) fn appraisal(&self, key: u64, appraise: impl FnOnce() -> Appraisal) -> Appraisal {
        let (slot, check) = (self.slot(key), ((key >> 3) as u32 ^ self.epoch) | 1);
        let mut packed: PackedAppraisal = cast(slot.load(Relaxed));
        if packed.check != check {
            let Appraisal { estimate, margins: Margins { fall, rise } } = appraise();
            let margins = [fall, rise].map(|margin| (margin / MARGIN_STEP).min(u8::MAX.into()) as u8);
            packed = PackedAppraisal { check, estimate: estimate as i16, margins };
            slot.store(cast(packed), Relaxed);
        }
        let [fall, rise] = packed.margins.map(|steps| i32::from(steps) * MARGIN_STEP);
        Appraisal { estimate: packed.estimate.into(), margins: Margins { fall, rise } }
    }

    /// What is kept for `key`, or else what `generate` gives.
    #[inline(always)]
    pub(super) fn shortlist(&self, key: u64, generate: impl FnOnce() -> Shortlist) -> Shortlist {
        cast(self.shortlists.line_of(key).remembered(key ^ u64::from(self.epoch), || cast(generate())))
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.appraisals.line_of(key).0[key as usize % 8]
    }
}
