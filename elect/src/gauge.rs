//! What the operating system says about memory.

use election_topologies::memory::Gauge;
use sysinfo::{CGroupLimits, MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

pub(crate) const GAUGE: Gauge = Gauge { available, used };

/// The bytes that can be used without swapping, within the control group's limit if there is one.
/// `u64::MAX` on a system that does not tell.
fn available() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // A group's "free" figure counts the file cache as used, although it gives way on demand.
    let groups = [system.cgroup_limits(), own_group(&mut system)].into_iter().flatten();
    let room = groups.map(|group| group.total_memory.saturating_sub(group.rss));
    room.fold(system.available_memory(), u64::min)
}

/// The limits of this process's group. A container's group is the root; a cluster job's is not.
fn own_group(system: &mut System) -> Option<CGroupLimits> {
    let pid = sysinfo::get_current_pid().ok()?;
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
    system.process(pid)?.cgroup_limits()
}

/// The bytes that this process holds. 0 on a system that does not tell.
fn used() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}
