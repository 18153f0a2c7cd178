//! Zeroed bytes that start on a cache line: mapped pages where the system has them, else the heap.

use std::io;

#[cfg(any(unix, windows))]
pub(super) struct Mapping(memmap2::MmapRaw);

#[cfg(any(unix, windows))]
impl Mapping {
    const HUGE_PAGE: usize = 2 << 20;

    pub fn zeroed(bytes: usize) -> io::Result<Self> {
        // A nearly whole last huge page is filled out, or it would cost hundreds of page faults.
        let bytes = bytes.max((bytes + Self::HUGE_PAGE / 4) / Self::HUGE_PAGE * Self::HUGE_PAGE);
        let mapping = Self(memmap2::MmapMut::map_anon(bytes + Self::HUGE_PAGE)?.into());
        mapping.use_huge_pages(true);
        Ok(mapping)
    }

    /// Applies to the pages that are not yet touched.
    #[cfg(target_os = "linux")]
    pub fn use_huge_pages(&self, is_wanted: bool) {
        let advice = if is_wanted { memmap2::Advice::HugePage } else { memmap2::Advice::NoHugePage };
        if let Err(error) = self.0.advise_range(advice, self.skipped(), self.0.len() - Self::HUGE_PAGE) {
            log::debug!("no huge pages: {error}");
        }
    }

    #[inline(always)]
    pub fn start(&self) -> *mut u8 {
        self.0.as_mut_ptr().wrapping_add(self.skipped())
    }

    /// The bytes before the first huge-page boundary.
    #[inline(always)]
    fn skipped(&self) -> usize {
        self.0.as_ptr().addr().wrapping_neg() % Self::HUGE_PAGE
    }
}

#[cfg(not(any(unix, windows)))]
pub(super) struct Mapping(Vec<std::sync::atomic::AtomicU64>);

#[cfg(not(any(unix, windows)))]
impl Mapping {
    const CACHE_LINE: usize = 64;

    pub fn zeroed(bytes: usize) -> io::Result<Self> {
        let (mut words, count) = (Vec::new(), (bytes + Self::CACHE_LINE) / size_of::<u64>());
        words.try_reserve_exact(count)?;
        words.resize_with(count, Default::default);
        Ok(Self(words))
    }

    #[inline(always)]
    pub fn start(&self) -> *mut u8 {
        let first = self.0.as_ptr().cast::<u8>().cast_mut();
        first.wrapping_add(first.addr().wrapping_neg() % Self::CACHE_LINE)
    }
}

#[cfg(not(target_os = "linux"))]
impl Mapping {
    pub fn use_huge_pages(&self, _is_wanted: bool) {}
}
