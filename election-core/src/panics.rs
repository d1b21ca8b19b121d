//! A handler's panic is a fault of the protocol, so drivers catch it and make it a verdict.

use alloc::string::String;

#[cfg(feature = "std")]
pub use caught::{Silence, catch};

/// A panic that was caught.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Panic {
    /// What it said.
    pub message: String,
    /// Its file, line and column, if it came during a `Silence`.
    pub location: Option<String>,
}

/// Runs a protocol's `code`. Without the `std` feature, a panic cannot be caught.
#[cfg(not(feature = "std"))]
pub fn catch<T>(code: impl FnOnce() -> T) -> Result<T, Panic> {
    Ok(code())
}

#[cfg(feature = "std")]
mod caught {
    use std::any::Any;
    use std::cell::Cell;
    use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
    use std::prelude::rust_2024::*;
    use std::sync::{Arc, Mutex, PoisonError};

    use super::Panic;

    std::thread_local! {
        static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
        static LOCATION: Cell<Option<String>> = const { Cell::new(None) };
    }

    /// Runs a protocol's `code`, and catches its panic.
    #[inline]
    pub fn catch<T>(code: impl FnOnce() -> T) -> Result<T, Panic> {
        let was_catching = IS_CATCHING.replace(true);
        let result = panic::catch_unwind(AssertUnwindSafe(code));
        IS_CATCHING.set(was_catching);
        result.map_err(describe)
    }

    #[cold]
    fn describe(payload: Box<dyn Any + Send>) -> Panic {
        let message = match payload.downcast::<String>() {
            Ok(message) => *message,
            Err(payload) => payload.downcast_ref().copied().unwrap_or("no message").to_owned(),
        };
        Panic { message, location: LOCATION.take() }
    }

    type Hook = dyn Fn(&PanicHookInfo<'_>) + Send + Sync;

    /// How many silences there are and, if any, the hook that was there before the first.
    static SILENCES: Mutex<(usize, Option<Arc<Hook>>)> = Mutex::new((0, None));

    /// While one exists, the panics that [`catch`] catches are not printed. All others still are.
    /// When the last is dropped, the program has its own panic hook back.
    #[derive(Debug)]
    pub struct Silence(());

    impl Silence {
        /// Begins one.
        #[must_use]
        pub fn begin() -> Self {
            let (count, before) = &mut *SILENCES.lock().unwrap_or_else(PoisonError::into_inner);
            *count += 1;
            // Under `panic = "abort"` nothing is caught, so the message is all that anyone gets.
            if before.is_none() && cfg!(panic = "unwind") && !std::thread::panicking() {
                let print = Arc::clone(before.insert(panic::take_hook().into()));
                panic::set_hook(Box::new(move |panic| match IS_CATCHING.get() {
                    true => LOCATION.set(panic.location().map(ToString::to_string)),
                    false => print(panic),
                }));
            }
            Self(())
        }
    }

    impl Drop for Silence {
        fn drop(&mut self) {
            let (count, before) = &mut *SILENCES.lock().unwrap_or_else(PoisonError::into_inner);
            *count -= 1;
            // A thread that is unwinding may not set the hook. The next silence to end will.
            if let Some(print) = before.take_if(|_| *count == 0 && !std::thread::panicking()) {
                panic::set_hook(Box::new(move |panic| print(panic)));
            }
        }
    }
}
