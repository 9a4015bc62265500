//! The time and memory that one evaluation may take.

use std::time::{Duration, Instant};

use super::Halt;
use crate::text::Error;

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
        Self { time: Duration::from_secs(60), memory: 4 << 30 }
    }
}

pub struct Meter {
    budget: Budget,
    start: Instant,
    /// Bytes in the finished relations and their indexes.
    pub held: usize,
}

impl Meter {
    pub fn start(budget: Budget) -> Self {
        Self { budget, start: Instant::now(), held: 0 }
    }

    /// Fails if the time is up, or if `growing` more bytes do not fit.
    pub(super) fn check(&self, growing: usize) -> Result<(), Halt> {
        let (message, option) = if self.held + growing > self.budget.memory {
            (format!("over the memory budget of {} MB", self.budget.memory >> 20), "--memory-limit")
        } else if self.start.elapsed() > self.budget.time {
            (format!("over the time budget of {} s", self.budget.time.as_secs_f64()), "--time-limit")
        } else {
            return Ok(());
        };
        Err(Halt::Failed(
            Error::new(message)
                .help(format!("look for a rule that never stops deriving, or raise `{option}`")),
        ))
    }
}
