//! Works through many inputs on all cores, and reports them in order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// Within each run of this many items the largest start first. Results wait for those before them,
/// so this also bounds how many are held.
const WINDOW: usize = 1024;

/// Calls `work` for each item on the threads of the current rayon pool, and `report` with the results
/// in the order of the items, until it breaks off.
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
    schedule
        .chunks_mut(WINDOW)
        .for_each(|window| window.sort_by_key(|&index| Reverse(size(&items[index]))));
    let started = AtomicUsize::new(0);
    let queue = Mutex::new((Some(0), BTreeMap::new(), report));
    // Unlike a parallel iterator's jobs, these cannot be stolen by a thread that waits within a body.
    rayon::broadcast(|_| {
        while let Some(&index) = schedule.get(started.fetch_add(1, Ordering::Relaxed)) {
            let result = work(&items[index]);
            let (due, waiting, report) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
            waiting.insert(index, result);
            while let Some((index, result)) = due.and_then(|due| waiting.remove_entry(&due)) {
                *due = report(&items[index], result)
                    .is_continue()
                    .then_some(index + 1);
            }
            if due.is_none() {
                started.store(items.len(), Ordering::Relaxed);
            }
        }
    });
}
