//! The diagram's operations recurse once for each level, so a large network needs a deep stack.

use election_core::Limit;

/// The bytes of stack for so many `nodes`, with room to spare in a debug build.
pub(super) fn bytes(nodes: usize) -> u64 {
    (1 << 18) + 4096 * nodes as u64
}

/// Runs a `search` of so many `nodes` on a stack that is deep enough.
pub(super) fn deep_enough<T>(nodes: usize, search: impl FnOnce() -> T) -> Result<T, Limit> {
    // Any thread has room for these, and a campaign would spend its time on making stacks.
    if nodes <= 16 {
        return Ok(search());
    }
    let needed = bytes(nodes);
    cfg_select! {
        any(all(unix, any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "x86", target_arch = "arm", target_arch = "riscv64")), all(windows, target_arch = "x86_64")) => {
            let stack = corosensei::stack::DefaultStack::new(needed as usize);
            Ok(corosensei::on_stack(stack.map_err(|_| Limit::FreeMemory(needed))?, search))
        }
        // No other stack can be had, and 1 MiB is the least that Rust gives a program by default.
        _ => if needed <= 1 << 20 { Ok(search()) } else { Err(Limit::Estimate { needed, allowed: 1 << 20 }) },
    }
}
