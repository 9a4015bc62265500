//! The bytes in the relations of one evaluation.

use std::sync::atomic::{AtomicUsize, Ordering};

use ownlog_text::Location;

use super::Halt;
use super::budget::{Culprit, Overrun};
use super::meter::Meter;

pub struct Held {
    pub meter: Meter,
    pub bytes: AtomicUsize,
}

impl Held {
    pub fn held(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }

    pub fn set_held(&mut self, bytes: usize) {
        *self.bytes.get_mut() = bytes;
    }

    pub fn hold(&self, bytes: usize) {
        self.bytes.fetch_add(bytes, Ordering::Relaxed);
    }

    /// Fails if the time is up, or if `growing` more bytes do not fit. `rule` is the one at work.
    pub(super) fn check(&self, growing: usize, rule: Option<&Location>) -> Result<(), Halt> {
        let room = self.meter.charge(self.held() + growing);
        room.and(self.meter.check_time()).map_err(|overrun| {
            let culprit = rule.cloned().map(Culprit::Busy);
            Halt::Failed(Overrun { culprit, ..overrun }.into_error())
        })
    }
}
