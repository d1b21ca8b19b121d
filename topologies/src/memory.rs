//! Refusing work that cannot fit, before the operating system ends the process.
//!
//! By itself this module asks only the allocator. A program that knows more hands in a [`Gauge`].

use std::{fmt, sync::OnceLock};

/// Smaller requests are granted without asking.
const SMALL: u64 = 64 << 20;

/// Some work needs more memory than there is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "this needs about {} of memory and {} is available; \
     choose a smaller network or allow more memory",
    Bytes(*.needed),
    Bytes(*.available)
)]
pub struct TooLarge {
    /// Bytes asked for.
    pub needed: u64,
    /// Bytes to be had.
    pub available: u64,
}

/// How to ask the operating system about this process's memory.
#[derive(Clone, Copy, Debug)]
pub struct Gauge {
    /// The bytes that can still be used without swapping.
    pub available: fn() -> u64,
    /// The bytes that the process holds.
    pub used: fn() -> u64,
}

static GAUGE: OnceLock<Gauge> = OnceLock::new();

impl Gauge {
    /// Makes this the process's gauge, unless it has one.
    pub fn install(self) {
        GAUGE.get_or_init(|| self);
    }
}

/// The bytes that can still be used. Without a [`Gauge`] no end is known.
pub fn available() -> u64 {
    GAUGE.get().map_or(u64::MAX, |gauge| (gauge.available)())
}

/// The bytes that this process holds, if it has a [`Gauge`].
pub fn used() -> Option<u64> {
    GAUGE.get().map(|gauge| (gauge.used)())
}

/// Checks that `bytes` more can be allocated, under `ulimit -v` too. Small requests cost nothing.
#[inline]
pub fn ensure(bytes: u64) -> Result<(), TooLarge> {
    if bytes < SMALL { Ok(()) } else { ensure_large(bytes) }
}

/// [`ensure`] for `count` items of `size` bytes each.
pub(crate) fn ensure_each(count: u64, size: u64) -> Result<(), TooLarge> {
    ensure(count.saturating_mul(size))
}

/// [`Vec::push`] that refuses to grow beyond the memory there is.
#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<(), TooLarge> {
    if items.len() == items.capacity() {
        ensure_each(2 * items.len() as u64, size_of::<T>() as u64)?;
    }
    items.push(item);
    Ok(())
}

#[cold]
fn ensure_large(needed: u64) -> Result<(), TooLarge> {
    let mut available = available();
    if needed <= available && can_reserve(needed) {
        return Ok(());
    }
    if !can_reserve(available) {
        let mut refused = available;
        available = 0;
        while refused - available > 1 << 20 {
            let middle = available.midpoint(refused);
            *if can_reserve(middle) { &mut available } else { &mut refused } = middle;
        }
    }
    Err(TooLarge { needed, available })
}

fn can_reserve(bytes: u64) -> bool {
    let mut probe = Vec::<u8>::new();
    let granted = usize::try_from(bytes).is_ok_and(|bytes| probe.try_reserve_exact(bytes).is_ok());
    // An unused allocation may be optimised away, and then it always succeeds.
    std::hint::black_box(probe);
    granted
}

/// A size in the unit that suits it, such as "1.5 GB".
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bytes(pub u64);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = self.0.max(1).ilog10() / 3;
        let unit = ["B", "kB", "MB", "GB", "TB", "PB", "EB"][power as usize];
        write!(f, "{:.1} {unit}", self.0 as f64 / 1000_u64.pow(power) as f64)
    }
}
