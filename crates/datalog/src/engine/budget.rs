//! The time and memory that one evaluation may take, and what it says when they run out.

use std::time::Duration;

use ownlog_text::{Detail, Error, Location};

/// How much the analysis of one body may cost before it is given up with an error.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Wall-clock time spent at work. The time between two calls is free.
    pub time: Duration,
    /// Bytes of facts, strings, derived rows, indexes and the space to sort them in.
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

/// The part of a budget that ran out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// [`Budget::time`].
    Time(Duration),
    /// [`Budget::memory`].
    Memory(usize),
    /// The bytes that all evaluations have between them: see [`share_memory`](super::share_memory).
    SharedMemory(usize),
}

/// The rule to look at when a budget runs out.
#[derive(Clone, Debug)]
pub enum Culprit {
    /// It was at work. It would have finished, given enough.
    Busy(Location),
    /// It makes new values in the recursion that was at work, which so may have no end.
    Endless(Location),
}

/// A budget ran out. It is the [detail](Error::detail) of the error that says so.
#[derive(Clone, Debug)]
pub struct Overrun {
    /// What ran out.
    pub limit: Limit,
    /// None if no rule was at work.
    pub culprit: Option<Culprit>,
}

impl Overrun {
    pub(super) fn new(limit: Limit) -> Self {
        Self {
            limit,
            culprit: None,
        }
    }

    /// A clause that names the culprit.
    pub fn blame(&self) -> Option<String> {
        let (rule, fault) = match self.culprit.as_ref()? {
            Culprit::Busy(rule) => (rule, "was at work"),
            Culprit::Endless(rule) => (rule, "makes new values in a recursion, and may never stop"),
        };
        let (file, line) = (rule.file(), rule.line());
        Some(format!("the rule at {file}:{line} {fault}"))
    }

    /// The error that says so.
    pub fn into_error(self) -> Error {
        let mut error = Error::new(match self.limit {
            Limit::Time(time) => format!("over the time budget of {} s", time.as_secs_f64()),
            Limit::Memory(bytes) | Limit::SharedMemory(bytes) => {
                format!("over the memory budget of {} MB", bytes >> 20)
            }
        });
        if let Some(blame) = self.blame() {
            error = error.help(blame);
        }
        error.with_detail(self)
    }
}

impl Detail for Overrun {}
