//! Ends a process early with no half-written file, running compiler or scratch directory left.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};
use std::time::Duration;

/// A process that was just killed may still finish one write into its scratch directory.
const REMOVAL_ATTEMPTS: usize = 50;
const REMOVAL_PAUSE: Duration = Duration::from_millis(10);

/// Held for reading while temporary files exist.
static WRITING: RwLock<()> = RwLock::new(());

static LIVE: Mutex<Live> = Mutex::new(Live {
    is_armed: false,
    process_groups: Vec::new(),
    scratch_directories: Vec::new(),
});

/// What would outlive the process.
pub(super) struct Live {
    is_armed: bool,
    process_groups: Vec<u32>,
    pub scratch_directories: Vec<PathBuf>,
}

pub(super) fn live() -> MutexGuard<'static, Live> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A shutdown waits for this to be dropped. A thread holds one at most.
pub(super) fn writing() -> RwLockReadGuard<'static, ()> {
    WRITING.read().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that handles Ctrl-C itself, and wants to leave nothing behind when it exits.
///
/// ```
/// let shutdown = ownlog::Shutdown::arm();
/// // In the handler, which must run on a thread of its own:
/// shutdown.run(|| std::process::exit(0));
/// ```
#[non_exhaustive]
pub struct Shutdown;

impl Shutdown {
    /// From now on each compiler runs in a process group of its own, so that it can be stopped with
    /// all that it started. The terminal's Ctrl-C no longer reaches it.
    pub fn arm() -> Self {
        live().is_armed = true;
        Self
    }

    /// Stops the compilers, removes their scratch directories, waits for the files that are being
    /// written, takes back the fixes that have not yet compiled, and calls `exit`. Until that
    /// returns, none of those can start or end.
    pub fn run(&self, exit: impl FnOnce()) {
        let live = live();
        for &group in &live.process_groups {
            kill_group(group);
        }
        for directory in &live.scratch_directories {
            remove_scratch(directory);
        }
        let _paused = WRITING.write().unwrap_or_else(PoisonError::into_inner);
        super::tentative::take_all_back();
        exit();
    }
}

/// As [`Command::output`], but a shutdown stops the command.
pub fn output_of(command: &mut Command) -> io::Result<Output> {
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = {
        let mut live = live();
        if live.is_armed {
            lead_own_group(command);
        }
        let child = command.spawn()?;
        if live.is_armed {
            live.process_groups.push(child.id());
        }
        child
    };
    let id = child.id();
    let output = child.wait_with_output();
    // A shutdown holds this lock, so a compiler that it killed is never reported as crashed.
    live().process_groups.retain(|&group| group != id);
    output
}

pub(super) fn remove_scratch(directory: &Path) {
    for _ in 0..REMOVAL_ATTEMPTS {
        match std::fs::remove_dir_all(directory) {
            Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => {
                std::thread::sleep(REMOVAL_PAUSE);
            }
            _ => return,
        }
    }
}

#[cfg(unix)]
fn lead_own_group(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

    let Some(group) = Pid::from_raw(leader as i32) else {
        return;
    };
    // This fails only if the group has ended by itself.
    if kill_process_group(group, Signal::KILL).is_ok() && test_kill_process_group(group).is_ok() {
        std::thread::sleep(REMOVAL_PAUSE);
    }
}

/// Elsewhere, Ctrl-C reaches every process of the console.
#[cfg(not(unix))]
fn lead_own_group(_: &mut Command) {}

#[cfg(not(unix))]
fn kill_group(_: u32) {}
