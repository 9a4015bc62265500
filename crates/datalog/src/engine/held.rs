//! Sorted rows that count against the budget for as long as they live.

use std::ops::Deref;

use super::budget::Overrun;
use super::frog::Sorted;
use super::meter::{Charge, Meter};
use super::row::Row;

pub struct Held<R: Row> {
    rows: Sorted<R>,
    charge: Charge,
}

impl<R: Row> Held<R> {
    /// `charge` was raised to make room for `rows`. What they do not need of it is given back.
    pub fn new(rows: Sorted<R>, mut charge: Charge) -> Self {
        charge.lower_to(size_of_val(&rows[..]));
        Self { rows, charge }
    }

    pub fn empty() -> Self {
        Self::new(Sorted::from_ascending(Vec::new()), Charge::default())
    }

    /// Makes room for `rows`, and only then makes and sorts them.
    pub fn collect(rows: impl ExactSizeIterator<Item = R>, meter: &Meter) -> Result<Self, Overrun> {
        let charge = meter.charge(rows.len() * size_of::<R>())?;
        Ok(Self::new(Sorted::sort(rows.collect()), charge))
    }

    pub fn merge(self, other: Self, meter: &Meter) -> Result<Self, Overrun> {
        if other.is_empty() {
            return Ok(self);
        }
        if self.is_empty() {
            return Ok(other);
        }
        let charge = meter.charge((self.len() + other.len()) * size_of::<R>())?;
        Ok(Self::new(self.rows.merge(other.rows), charge))
    }

    /// The rows, and the charge to keep for as long as nothing else covers them.
    pub fn into_parts(self) -> (Vec<R>, Charge) {
        (self.rows.into_vec(), self.charge)
    }
}

impl<R: Row> Deref for Held<R> {
    type Target = Sorted<R>;

    fn deref(&self) -> &Sorted<R> {
        &self.rows
    }
}
