//! Hints that hide the cache misses of a large network. This is the project's only `unsafe` code.

const CACHE_LINE: usize = 64;

/// Where a slice lies, to prefetch its items while something else borrows it.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    start: *const i8,
    stride: usize,
}

impl Region {
    /// `items`, taken in groups of `group`.
    pub(crate) fn of<T>(items: &[T], group: usize) -> Self {
        Self { start: items.as_ptr().cast(), stride: group * size_of::<T>() }
    }

    /// How many bytes a group has.
    pub(crate) fn stride(self) -> usize {
        self.stride
    }

    /// Asks for the group at `index`, or its start and end if it is long. Any index is harmless.
    #[inline(always)]
    pub(crate) fn prefetch(self, index: usize) {
        let first = self.start.wrapping_add(index.wrapping_mul(self.stride));
        fetch(first);
        if self.stride > 2 * CACHE_LINE {
            (1..=2).for_each(|line| fetch(first.wrapping_add(line * CACHE_LINE)));
        }
        fetch(first.wrapping_add(self.stride).wrapping_sub(1));
    }
}

/// Asks for all of the item at `index`. Any index is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    let first = items.as_ptr().wrapping_add(index).cast::<i8>();
    (0..size_of::<T>()).step_by(CACHE_LINE).for_each(|offset| fetch(first.wrapping_add(offset)));
    // It may straddle one more line.
    if size_of::<T>() > align_of::<T>() {
        fetch(first.wrapping_add(size_of::<T>() - 1));
    }
}

/// Asks the processor to load `_address` into its cache.
#[inline(always)]
#[allow(unsafe_code)]
fn fetch(_address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint. It reads nothing that the program can observe and cannot
    // fault, whatever the address. It needs SSE, which every x86-64 processor has.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
    }
}
