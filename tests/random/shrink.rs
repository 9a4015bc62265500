//! Making a failing input small enough to read.

use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(10);

/// Removes ever shorter runs of `items` for as long as what is left `fails`.
pub fn shrink<T: Clone>(mut items: Vec<T>, fails: impl Fn(&[T]) -> bool) -> Vec<T> {
    let deadline = Instant::now() + PATIENCE;
    let mut run = items.len().div_ceil(2);
    while run > 0 {
        let before = items.len();
        let mut start = 0;
        while start < items.len() && Instant::now() < deadline {
            let end = items.len().min(start + run);
            let rest = [&items[..start], &items[end..]].concat();
            if fails(&rest) {
                items = rest;
            } else {
                start = end;
            }
        }
        if items.len() == before {
            run /= 2;
        }
    }
    items
}
