//! Holds an evaluation to its [`Budget`].
//!
//! Whatever can grow with the data owns a [`Charge`], raises it before it allocates, and gives it
//! back by being dropped. Time runs while a [`Work`] is open.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use ownlog_text::Result;

use super::budget::{Budget, Limit, Overrun};

/// A charge is rounded down to a multiple of this, so that small bodies never touch the meter.
const GRAIN_BYTES: usize = 1 << 12;
/// The shared limit is looked up only once the process holds this much, as that may take a while.
const SHARED_FROM_BYTES: usize = 8 << 20;

static SHARED_LIMIT: OnceLock<LazyLock<usize>> = OnceLock::new();
/// The sum of all charges in the process.
static SHARED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// From now on, all evaluations of the process have `limit()` bytes between them, besides their own
/// budgets. When those run out, the evaluations fail that hold more than one thread's share.
///
/// Only the first call has an effect.
pub fn share_memory(limit: fn() -> usize) {
    SHARED_LIMIT.get_or_init(|| LazyLock::new(limit));
}

/// What one evaluation has spent. A clone is the same meter.
#[derive(Clone)]
pub struct Meter(Arc<Account>);

struct Account {
    budget: Budget,
    bytes: AtomicUsize,
    clock: Mutex<Clock>,
}

/// Runs while any span of work is open, so spans that overlap count once.
#[derive(Default)]
struct Clock {
    open_spans: usize,
    running_since: Option<Instant>,
    earlier: Duration,
}

impl Clock {
    fn open(&mut self) {
        self.open_spans += 1;
        self.running_since.get_or_insert_with(Instant::now);
    }

    fn close(&mut self) {
        self.open_spans -= 1;
        if self.open_spans == 0 {
            self.earlier = self.spent();
            self.running_since = None;
        }
    }

    fn spent(&self) -> Duration {
        match self.running_since {
            Some(start) => self.earlier + start.elapsed(),
            None => self.earlier,
        }
    }
}

impl Meter {
    pub fn new(budget: Budget) -> Self {
        Self(Arc::new(Account {
            budget,
            bytes: AtomicUsize::new(0),
            clock: Mutex::default(),
        }))
    }

    pub fn start_work(&self) -> Work {
        self.clock().open();
        Work {
            meter: self.clone(),
            held: 0,
            charge: Charge::default(),
        }
    }

    pub fn check_time(&self) -> Result<(), Overrun> {
        let limit = self.0.budget.time;
        if self.clock().spent() > limit {
            return Err(Overrun::new(Limit::Time(limit)));
        }
        Ok(())
    }

    /// A charge for `bytes` that are about to be allocated.
    pub fn charge(&self, bytes: usize) -> Result<Charge, Overrun> {
        let mut charge = Charge::default();
        charge.set(self, bytes)?;
        Ok(charge)
    }

    fn clock(&self) -> MutexGuard<'_, Clock> {
        self.0.clock.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes all of `bytes` or none. What grows is at work, so the time is checked here too.
    fn take(&self, bytes: usize) -> Result<(), Overrun> {
        self.check_time()?;
        let own = self.0.bytes.fetch_add(bytes, Relaxed) + bytes;
        let shared = SHARED_BYTES.fetch_add(bytes, Relaxed) + bytes;
        let Some(limit) = self.exceeded(own, shared) else {
            return Ok(());
        };
        self.give_back(bytes);
        Err(Overrun::new(limit))
    }

    fn exceeded(&self, own: usize, shared: usize) -> Option<Limit> {
        if own > self.0.budget.memory {
            return Some(Limit::Memory(self.0.budget.memory));
        }
        if shared < SHARED_FROM_BYTES {
            return None;
        }
        let limit = **SHARED_LIMIT.get()?;
        let is_greedy = own > limit / rayon::current_num_threads();
        (shared > limit && is_greedy).then_some(Limit::SharedMemory(limit))
    }

    fn give_back(&self, bytes: usize) {
        self.0.bytes.fetch_sub(bytes, Relaxed);
        SHARED_BYTES.fetch_sub(bytes, Relaxed);
    }
}

/// Bytes that count against a budget until this is dropped.
#[derive(Default)]
pub struct Charge {
    bytes: usize,
    /// None until the charge is first raised.
    meter: Option<Meter>,
}

impl Charge {
    /// Raises or lowers the charge. If it fails, the charge stays as it was.
    #[inline]
    pub fn set(&mut self, meter: &Meter, bytes: usize) -> Result<(), Overrun> {
        let bytes = bytes - bytes % GRAIN_BYTES;
        if bytes > self.bytes {
            return self.raise_to(meter, bytes);
        }
        self.lower_to(bytes);
        Ok(())
    }

    #[inline]
    pub fn lower_to(&mut self, bytes: usize) {
        if let Some(meter) = &self.meter
            && bytes < self.bytes
        {
            meter.give_back(self.bytes - bytes);
            self.bytes = bytes;
        }
    }

    #[cold]
    fn raise_to(&mut self, meter: &Meter, bytes: usize) -> Result<(), Overrun> {
        meter.take(bytes - self.bytes)?;
        self.meter.get_or_insert_with(|| meter.clone());
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Charge {
    #[inline]
    fn drop(&mut self) {
        self.lower_to(0);
    }
}

/// A span of work that is charged to the budget of an evaluation, until this is dropped.
///
/// It does not borrow the evaluation, and spans may nest.
#[must_use = "the span ends when this is dropped"]
pub struct Work {
    meter: Meter,
    held: usize,
    charge: Charge,
}

impl Work {
    /// Counts `bytes` more against the budget until the span ends, or fails if they do not fit.
    pub fn hold(&mut self, bytes: usize) -> Result<()> {
        self.charge
            .set(&self.meter, self.held + bytes)
            .map_err(Overrun::into_error)?;
        self.held += bytes;
        Ok(())
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        self.meter.clock().close();
    }
}
