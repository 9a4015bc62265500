//! What the machine can give to the rules, and what to tell a user whose budget has run out.

use ownlog::{Error, Limit, Overrun};
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// The error with advice about the options, if it is that of a budget.
pub fn with_advice(error: &Error) -> Option<Error> {
    let overrun = error.detail::<Overrun>()?;
    let advice = match overrun.limit {
        Limit::Time(_) => "if all is well, raise `--time-limit`",
        Limit::Memory(_) => "if all is well, raise `--memory-limit`",
        Limit::SharedMemory(_) => {
            "that is what this machine can spare for all threads together, and `--memory-limit` \
             overrides it"
        }
    };
    Some(error.clone().help(match overrun.blame() {
        Some(blame) => format!("{blame}; {advice}"),
        None => advice.to_owned(),
    }))
}

/// The largest memory budget that the process is sure to survive.
pub fn spare_memory() -> usize {
    // The peak is within one and a half times the budget.
    let resident = physical_memory().map(|bytes| bytes / 3 * 2);
    // A growing vector also takes addresses for as much again as it holds.
    let mapped = address_space().map(|bytes| bytes / 3);
    let least = resident.into_iter().chain(mapped).min();
    least.map_or(usize::MAX, |bytes| bytes.try_into().unwrap_or(usize::MAX))
}

/// The memory of the machine, or of the control group if that has less.
fn physical_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    let pid = sysinfo::get_current_pid().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        false,
        ProcessRefreshKind::nothing().without_tasks(),
    );
    let bytes = match system.process(pid).and_then(|this| this.cgroup_limits()) {
        Some(group) => group.total_memory,
        None => system.total_memory(),
    };
    // It is zero where the system does not say.
    (bytes > 0).then_some(bytes)
}

/// What `ulimit -v` allows.
#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    None
}
