//! Zeroed memory for the tables, on huge pages where the system has them.
#![allow(unsafe_code)]

use std::io;
use std::ops::Deref;
use std::sync::atomic::{AtomicU16, AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use super::mapping::Mapping;

pub(crate) const MEGABYTE: usize = 1 << 20;
/// The megabytes that any machine can spare.
const ALWAYS_THERE: usize = 64;

/// One cache line of table entries.
#[repr(C, align(64))]
pub(crate) struct CacheLine(pub [AtomicU64; 8]);

/// Asks for the first cache line of `data` now, so that it has arrived when it is read.
#[inline(always)]
pub(crate) fn prefetch<T>(data: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch has no effect that a program can observe.
    unsafe {
        std::arch::x86_64::_mm_prefetch(std::ptr::from_ref(data).cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every ARMv8 processor has the instruction, and it has no effect that a program can observe.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) data, options(readonly, nostack, preserves_flags));
    }
    let _ = data;
}

impl CacheLine {
    /// The words of all `lines`, in a row.
    #[inline(always)]
    pub fn words(lines: &[Self]) -> &[AtomicU64] {
        // SAFETY: a line is `repr(C)`, and its eight words fill it.
        unsafe { std::slice::from_raw_parts(lines.as_ptr().cast(), 8 * lines.len()) }
    }

    /// The same in quarters of a word. Threads must not use one line in both ways at once.
    #[inline(always)]
    pub fn shorts(lines: &[Self]) -> &[AtomicU16] {
        // SAFETY: as for `words`, and any bits are valid. Atomics of two sizes never race on one address, since the only
        // caller's lines belong to no other table.
        unsafe { std::slice::from_raw_parts(lines.as_ptr().cast(), 32 * lines.len()) }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(self);
    }

    /// A write that changes nothing, and that the compiler cannot turn into a read.
    fn touch(&self) {
        let _ = self.0[0].compare_exchange(0, 0, Ordering::Relaxed, Ordering::Relaxed);
    }

    /// The line as four keys with their data, by Hyatt's lockless hashing: a key is stored XORed with its data, so
    /// words from two racing writers match no key.
    #[inline(always)]
    pub fn entries(&self) -> impl Iterator<Item = (u64, u64)> {
        self.0.as_chunks().0.iter().map(|[check, data]| {
            let data = data.load(Ordering::Relaxed);
            (check.load(Ordering::Relaxed) ^ data, data)
        })
    }

    /// The seven words that the line keeps for `key`, or else those that `make` gives, which it then keeps. The first word
    /// is the XOR of the key and the others, each rotated by a different amount, so that a mixed or an empty line fails it.
    #[inline(always)]
    pub fn remembered(&self, key: u64, make: impl FnOnce() -> [u64; 7]) -> [u64; 7] {
        let Self([check, kept @ ..]) = self;
        let seal = |words: [u64; 7]| words.into_iter().fold(!key, |seal, word| seal.rotate_left(9) ^ word);
        let words = kept.each_ref().map(|word| word.load(Ordering::Relaxed));
        if check.load(Ordering::Relaxed) == seal(words) {
            return words;
        }
        let words = make();
        kept.iter().zip(words).for_each(|(slot, word)| slot.store(word, Ordering::Relaxed));
        check.store(seal(words), Ordering::Relaxed);
        words
    }

    /// Replaces one of [`CacheLine::entries`].
    #[inline(always)]
    pub fn set_entry(&self, index: usize, key: u64, data: u64) {
        self.0[2 * index].store(key ^ data, Ordering::Relaxed);
        self.0[2 * index + 1].store(data, Ordering::Relaxed);
    }
}

/// The line that the top of a well-mixed `key` picks.
#[inline(always)]
pub(crate) fn line_of(lines: &[CacheLine], key: u64) -> &CacheLine {
    &lines[((u128::from(key) * lines.len() as u128) >> 64) as usize]
}

/// Cache lines that cost nothing until they are first touched.
pub(crate) struct Pages {
    map: Mapping,
    line_count: usize,
    is_warm: bool,
    /// How many huge pages threads have taken on in [`Pages::touch_while`].
    taken: AtomicUsize,
}

impl Pages {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self {
            map: Mapping::zeroed(bytes)?,
            line_count: bytes / size_of::<CacheLine>(),
            is_warm: false,
            taken: AtomicUsize::new(0),
        })
    }

    /// Touches every page, so that no search pays for the page faults.
    pub fn warm_up(&mut self) {
        self.claim(|| true);
    }

    /// As `warm_up`, a part at a time for as long as it `may_go_on`. Returns whether all are touched.
    pub fn claim(&mut self, may_go_on: impl Fn() -> bool) -> bool {
        const LINES_IN_A_SMALL_PAGE: usize = 64;
        let touch = |part: &[CacheLine]| {
            part.iter().step_by(LINES_IN_A_SMALL_PAGE).for_each(CacheLine::touch);
            may_go_on()
        };
        if !self.is_warm {
            self.map.use_huge_pages(true);
            self.is_warm = self.chunks(ALWAYS_THERE * MEGABYTE / size_of::<CacheLine>()).all(touch);
        }
        self.is_warm
    }

    /// Touches huge pages from the line `first` on that no other caller has, for as long as it `may_go_on`. Threads that
    /// search alike would meet each fresh page at once, and the system would then zero a copy for each.
    pub fn touch_while(&self, first: usize, may_go_on: impl Fn() -> bool) {
        const LINES_IN_A_HUGE_PAGE: usize = 2 * MEGABYTE / size_of::<CacheLine>();
        let next = |taken: usize| (first + taken * LINES_IN_A_HUGE_PAGE < self.len()).then_some(taken + 1);
        while may_go_on()
            && let Ok(page) = self.taken.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next)
        {
            self[first + page * LINES_IN_A_HUGE_PAGE].touch();
        }
    }

    /// The first touch of a huge page can take milliseconds in a virtual machine, and one node may touch several. So
    /// a search with little `time` gets small pages.
    pub fn start_search(&self, time: Duration) {
        if !self.is_warm {
            self.map.use_huge_pages(time >= Duration::from_millis(100));
        }
    }

    #[inline(always)]
    pub fn line_of(&self, key: u64) -> &CacheLine {
        line_of(self, key)
    }

    /// Back to zeros. No search may be running.
    pub fn wipe(&mut self) {
        // Fresh pages are free until used, where zeroing would touch every one.
        let bytes = self.line_count * size_of::<CacheLine>();
        match Self::new(bytes) {
            // A small table gets back the memory that it has just freed, which is quick to touch.
            Ok(fresh) => *self = Self { is_warm: self.is_warm && bytes <= ALWAYS_THERE * MEGABYTE, ..fresh },
            Err(_) => self.zero(),
        }
    }

    /// As `wipe`, in place.
    pub fn zero(&mut self) {
        self.iter().flat_map(|line| &line.0).for_each(|word| word.store(0, Ordering::Relaxed));
    }
}

impl Deref for Pages {
    type Target = [CacheLine];

    #[inline(always)]
    fn deref(&self) -> &[CacheLine] {
        // SAFETY: the mapping is writable, aligned to a cache line, holds `line_count` lines and lives as long as
        // `self`. Any bits are valid atomics, and nothing reaches the memory but through them.
        unsafe { std::slice::from_raw_parts(self.map.start().cast(), self.line_count) }
    }
}

/// Builds tables of `megabytes`, or of the largest half, quarter and so on that can be had. Returns the size too.
pub(crate) fn largest_that_fits<T>(megabytes: usize, build: impl Fn(usize) -> io::Result<T>) -> (T, usize) {
    // Linux grants a mapping that it cannot back, and kills the process that uses it.
    let available = (megabytes > ALWAYS_THERE).then(available_bytes).flatten().unwrap_or(usize::MAX);
    let sizes = std::iter::successors(Some(megabytes.max(1)), |size| (*size > 1).then_some(size / 2));
    sizes
        .filter(|&size| size <= ALWAYS_THERE || size <= available / MEGABYTE)
        .find_map(|size| Some((build(size * MEGABYTE).ok()?, size)))
        .expect("one megabyte of memory can be had")
}

/// Whether the system says that `bytes` are free, and some more for the rest of the machine.
pub(crate) fn can_spare(bytes: usize) -> bool {
    available_bytes().is_some_and(|available| available.saturating_sub(8 * ALWAYS_THERE * MEGABYTE) >= bytes)
}

/// What the machine and the process's container can still give, where the system says.
fn available_bytes() -> Option<usize> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let container = system
        .cgroup_limits()
        .map(|limits| limits.total_memory.saturating_sub(limits.rss + 32 * MEGABYTE as u64));
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0)?;
    usize::try_from(container.map_or(machine, |limit| limit.min(machine))).ok()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn each_huge_page_is_touched_once_and_keeps_its_words() {
        let (pages, asked) = (Pages::new(5 * MEGABYTE).unwrap(), Cell::new(0));
        pages[0].0[0].store(7, Ordering::Relaxed);
        pages.touch_while(0, || asked.replace(asked.get() + 1) < 1);
        assert_eq!(pages.taken.load(Ordering::Relaxed), 1);
        pages.touch_while(0, || true);
        assert_eq!((pages.taken.load(Ordering::Relaxed), pages[0].0[0].load(Ordering::Relaxed)), (3, 7));
    }
}
