//! Works through many inputs on all cores, and reports them in order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// Within each run of this many items the largest start first. Results wait for those before them,
/// so a longer run would hold more of them back.
const WINDOW: usize = 1024;

/// Calls `work` for each item on the threads of the current rayon pool, and `report` with the
/// results in the order of the items, until it breaks off.
pub fn run_batch<I: Sync, T: Send>(
    items: &[I],
    size: impl Fn(&I) -> u64,
    work: impl Fn(&I) -> T + Sync,
    mut report: impl FnMut(&I, T) -> ControlFlow<()> + Send,
) {
    if let [only] = items {
        let _ = report(only, work(only));
        return;
    }
    let mut schedule: Vec<usize> = (0..items.len()).collect();
    for window in schedule.chunks_mut(WINDOW) {
        window.sort_by_key(|&index| Reverse(size(&items[index])));
    }
    let started = AtomicUsize::new(0);
    let queue = Mutex::new(InOrder {
        report: |index: usize, result| report(&items[index], result),
        due: 0,
        waiting: BTreeMap::new(),
        has_stopped: false,
    });
    // Unlike a parallel iterator's jobs, these cannot be stolen by a thread that waits within a
    // body.
    rayon::broadcast(|_| {
        while let Some(&index) = schedule.get(started.fetch_add(1, Ordering::Relaxed)) {
            let result = work(&items[index]);
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            queue.add(index, result);
            if queue.has_stopped {
                started.store(items.len(), Ordering::Relaxed);
            }
        }
    });
}

/// Holds each result back until those before it are reported.
struct InOrder<T, R> {
    report: R,
    /// The index of the next result to report.
    due: usize,
    waiting: BTreeMap<usize, T>,
    has_stopped: bool,
}

impl<T, R: FnMut(usize, T) -> ControlFlow<()>> InOrder<T, R> {
    fn add(&mut self, index: usize, result: T) {
        self.waiting.insert(index, result);
        while !self.has_stopped
            && let Some(result) = self.waiting.remove(&self.due)
        {
            self.has_stopped = (self.report)(self.due, result).is_break();
            self.due += 1;
        }
    }
}
