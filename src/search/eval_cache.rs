//! The evaluation cache. Each depth meets the leaves of the one before it again, and the network is most of their cost.

use bytemuck::Zeroable;

use crate::eval::{Appraisal, Margins};
use crate::platform::prefetch;

const ENTRIES: usize = 1 << 15;
const MARGIN_STEP: i32 = 4;

#[derive(Clone, Copy, Zeroable)]
#[repr(align(8))]
struct Entry {
    /// The top of the key, and never 0. A rare false hit only spoils an estimate.
    check: u32,
    estimate: i16,
    /// The fall and the rise, in steps of [`MARGIN_STEP`].
    margins: [u8; 2],
}

#[derive(Clone)]
pub(super) struct EvalCache(Box<[Entry; ENTRIES]>);

impl EvalCache {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.0[key as usize % ENTRIES]);
    }

    /// What is kept for `key`, or else what `appraise` gives. The margins are rounded either way.
    #[inline(always)]
    pub fn get_or(&mut self, key: u64, appraise: impl FnOnce() -> Appraisal) -> Appraisal {
        let (entry, check) = (&mut self.0[key as usize % ENTRIES], (key >> 32) as u32 | 1);
        if entry.check != check {
            let Appraisal { estimate, margins: Margins { fall, rise } } = appraise();
            let margins = [fall, rise].map(|margin| (margin / MARGIN_STEP).min(u8::MAX.into()) as u8);
            *entry = Entry { check, estimate: estimate as i16, margins };
        }
        let [fall, rise] = entry.margins.map(|steps| i32::from(steps) * MARGIN_STEP);
        Appraisal { estimate: entry.estimate.into(), margins: Margins { fall, rise } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_appraisal_is_kept_until_another_key_takes_its_place() {
        let (mut cache, rival) = (EvalCache::new(), 1 << 40);
        let wide = Appraisal { estimate: -9_999, margins: Margins { fall: 203, rise: 5_000 } };
        let kept = Appraisal { margins: Margins { fall: 200, rise: 1_020 }, ..wide };
        assert_eq!(cache.get_or(0, || wide), kept);
        assert_eq!(cache.get_or(0, || 1.into()), kept);
        assert_eq!(cache.get_or(rival, || 2.into()), 2.into());
        assert_eq!(cache.get_or(0, || 3.into()), 3.into());
    }
}
