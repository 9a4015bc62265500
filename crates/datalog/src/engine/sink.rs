//! Collects derived rows into a relation.
//!
//! Most rules derive each row many times over, and close together. So each thread drops the rows
//! that it remembers before they are sorted or looked up. It may forget, and need not agree with
//! the others.

use std::mem::take;

use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::budget::Overrun;
use super::frog::Sorted;
use super::held::Held;
use super::known::Known;
use super::meter::{Charge, Meter};
use super::row::{Layout, Row};
use super::tuning::{FILTER_WORDS, ROWS_PER_FILTER_WORD, Tuning};

/// What all threads have derived for one relation.
pub struct Sink<R: Row> {
    arity: usize,
    lanes: SmallVec<[Lane<R>; 1]>,
}

impl<R: Row> Sink<R> {
    pub fn new(arity: usize) -> Self {
        Self {
            arity,
            lanes: smallvec![Lane::new(arity)],
        }
    }

    /// A lane for each of `count` threads.
    pub fn lanes(&mut self, count: usize) -> &mut [Lane<R>] {
        while self.lanes.len() < count {
            self.lanes.push(Lane::new(self.arity));
        }
        &mut self.lanes[..count]
    }

    pub fn first_lane(&mut self) -> &mut Lane<R> {
        &mut self.lanes[0]
    }

    /// The rows that it has been given, duplicates included.
    pub fn given(&self) -> usize {
        self.lanes.iter().map(|lane| lane.given).sum()
    }

    /// Everything since the last call.
    pub fn take(&mut self, meter: &Meter) -> Result<Held<R>, Overrun> {
        if self.lanes[1..].iter().all(Lane::is_empty) {
            return self.first_lane().take(meter);
        }
        let lanes = self.lanes.par_iter_mut().map(|lane| lane.take(meter));
        lanes.try_reduce(Held::empty, |left, right| left.merge(right, meter))
    }

    /// What `known` lacks of everything since the last call, in no order. It is added to `known`.
    pub fn take_new(&mut self, known: &mut Known<R>, meter: &Meter) -> Result<Vec<R>, Overrun> {
        let mut new = Vec::new();
        for lane in &mut self.lanes {
            while let Some(batch) = lane.batches.pop() {
                let (mut rows, _charge) = batch.into_parts();
                known.add(&mut rows, meter)?;
                move_rows(&mut rows, &mut new);
            }
            let mut rows = take(&mut lane.unsorted);
            known.add(&mut rows, meter)?;
            move_rows(&mut rows, &mut new);
            lane.unsorted_charge.lower_to(0);
        }
        Ok(new)
    }
}

/// As `to.append(from)`, but the first rows are not copied.
#[inline]
fn move_rows<R>(from: &mut Vec<R>, to: &mut Vec<R>) {
    if to.capacity() == 0 {
        std::mem::swap(from, to);
    } else {
        to.append(from);
    }
}

/// What one thread has derived for one relation.
pub struct Lane<R: Row> {
    arity: usize,
    unsorted: Vec<R>,
    unsorted_charge: Charge,
    /// Each is less than half as long as the one before it.
    batches: Vec<Held<R>>,
    filter: Filter<R>,
    given: usize,
}

impl<R: Row> Lane<R> {
    pub fn new(arity: usize) -> Self {
        Self {
            arity,
            unsorted: Vec::new(),
            unsorted_charge: Charge::default(),
            batches: Vec::new(),
            filter: Filter {
                slots: Vec::new(),
                charge: Charge::default(),
            },
            given: 0,
        }
    }

    fn is_empty(&self) -> bool {
        self.unsorted.is_empty() && self.batches.is_empty()
    }

    /// Takes the rows out of `rows`.
    pub fn append(
        &mut self,
        rows: &mut Vec<R>,
        layout: Layout,
        tuning: &Tuning,
        meter: &Meter,
    ) -> Result<(), Overrun> {
        self.given += rows.len();
        let is_large = self.unsorted.len() + rows.len() >= tuning.filter_from_rows;
        if self.arity > 0 && (is_large || self.filter.is_started()) {
            self.filter.grow_for(self.given, meter)?;
            self.filter.drop_remembered(rows, self.arity, layout);
        }
        let len = self.unsorted.len() + rows.len();
        self.unsorted_charge.set(meter, len * size_of::<R>())?;
        move_rows(rows, &mut self.unsorted);
        if len >= tuning.batch_rows {
            let mut batch = self.take_unsorted();
            while let Some(last) = self.batches.pop_if(|last| last.len() <= 2 * batch.len()) {
                batch = batch.merge(last, meter)?;
            }
            self.batches.push(batch);
        }
        Ok(())
    }

    /// Everything since the last call.
    pub fn take(&mut self, meter: &Meter) -> Result<Held<R>, Overrun> {
        let mut all = self.take_unsorted();
        while let Some(batch) = self.batches.pop() {
            all = all.merge(batch, meter)?;
        }
        Ok(all)
    }

    fn take_unsorted(&mut self) -> Held<R> {
        let rows = Sorted::sort(take(&mut self.unsorted));
        Held::new(rows, take(&mut self.unsorted_charge))
    }
}

/// A direct-mapped cache of the rows seen lately.
struct Filter<R> {
    /// Their number is a power of two, once there are any.
    slots: Vec<Slot<R>>,
    charge: Charge,
}

/// A bitmap of 64 neighbouring rows.
#[derive(Clone, Copy)]
struct Slot<R> {
    word: R,
    bits: u64,
}

impl<R: Row> Filter<R> {
    fn is_started(&self) -> bool {
        !self.slots.is_empty()
    }

    /// Growing forgets everything, so it is done only by a factor of four or more.
    fn grow_for(&mut self, rows: usize, meter: &Meter) -> Result<(), Overrun> {
        let wanted = (rows / ROWS_PER_FILTER_WORD).next_power_of_two();
        let wanted = wanted.clamp(2, FILTER_WORDS);
        if wanted >= 4 * self.slots.len() {
            self.charge.set(meter, wanted * size_of::<Slot<R>>())?;
            let blank = Slot {
                word: R::EMPTY,
                bits: 0,
            };
            self.slots = vec![blank; wanted];
        }
        Ok(())
    }

    fn drop_remembered(&mut self, rows: &mut Vec<R>, arity: usize, layout: Layout) {
        let shift = u64::BITS - self.slots.len().ilog2();
        let mut kept = 0;
        // Whether a row is new is hard to predict, so this loop does not branch on it.
        for index in 0..rows.len() {
            let row = rows[index];
            let bit = row.to_bit(arity, layout);
            let slot = &mut self.slots[(bit.word.scatter() >> shift) as usize];
            let seen = if slot.word == bit.word { slot.bits } else { 0 };
            *slot = Slot {
                word: bit.word,
                bits: seen | 1 << bit.index,
            };
            rows[kept] = row;
            kept += usize::from(seen >> bit.index & 1 == 0);
        }
        rows.truncate(kept);
    }
}
