//! Hints that hide the cache misses of a large network. This is the project's only `unsafe` code.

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

    /// Asks the processor to load the group at `index` into its cache. Any index is harmless.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn prefetch(self, index: usize) {
        let first = self.start.wrapping_add(index.wrapping_mul(self.stride));
        // A group can straddle two cache lines.
        for _address in [first, first.wrapping_add(self.stride).wrapping_sub(1)] {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a prefetch is a hint. It reads nothing that the program can observe and cannot
            // fault, whatever the address. It needs SSE, which every x86-64 processor has.
            unsafe {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address);
            }
        }
    }
}
