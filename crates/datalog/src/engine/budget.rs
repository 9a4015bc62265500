//! The time and memory that one evaluation may take.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::Halt;
use ownlog_text::{Error, Location};

/// How much the analysis of one body may cost before it is given up with an error.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Wall-clock time.
    pub time: Duration,
    /// Bytes of derived rows.
    pub memory: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(60),
            memory: 4 << 30,
        }
    }
}

pub struct Meter {
    budget: Budget,
    start: Instant,
    /// Bytes in the relations and their indexes.
    held: AtomicUsize,
}

impl Meter {
    pub fn start(budget: Budget) -> Self {
        Self {
            budget,
            start: Instant::now(),
            held: AtomicUsize::new(0),
        }
    }

    pub fn held(&self) -> usize {
        self.held.load(Ordering::Relaxed)
    }

    pub fn set_held(&mut self, bytes: usize) {
        *self.held.get_mut() = bytes;
    }

    pub fn hold(&self, bytes: usize) {
        self.held.fetch_add(bytes, Ordering::Relaxed);
    }

    /// Fails if the time is up, or if `growing` more bytes do not fit. `rule` is the one at work.
    pub(super) fn check(&self, growing: usize, rule: Option<&Location>) -> Result<(), Halt> {
        let (message, option) = if self.held() + growing > self.budget.memory {
            (
                format!("over the memory budget of {} MB", self.budget.memory >> 20),
                "--memory-limit",
            )
        } else if self.start.elapsed() > self.budget.time {
            (
                format!(
                    "over the time budget of {} s",
                    self.budget.time.as_secs_f64()
                ),
                "--time-limit",
            )
        } else {
            return Ok(());
        };
        let culprit = rule.map_or("a rule".to_owned(), |at| {
            format!("the rule at {}:{}, or another,", at.file(), at.line())
        });
        Err(Halt::Failed(Error::new(message).help(format!(
            "{culprit} may never stop deriving; if all is well, raise `{option}`"
        ))))
    }
}
