//! Collects derived rows into a relation.
//!
//! Most rules derive each row many times over, and close together. So each thread drops the rows that
//! it remembers before they are sorted or looked up. It may forget, and need not agree with the others.

use datafrog::Relation;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::known::Known;
use super::row::{Layout, Row};
use super::tuning::{FILTER_WORDS, PARALLEL_SORT_ROWS, Tuning};

/// `Relation::from_vec` with an unstable sort, which needs no second buffer.
pub fn relation<R: Row>(mut elements: Vec<R>) -> Relation<R> {
    if elements.len() < PARALLEL_SORT_ROWS || elements.is_sorted() {
        elements.sort_unstable();
    } else {
        elements.par_sort_unstable();
    }
    elements.dedup();
    Relation { elements }
}

/// What one thread has derived for one relation.
pub struct Lane<R: Row> {
    arity: usize,
    unsorted: Vec<R>,
    /// Each is less than half as long as the one before it.
    batches: Vec<Relation<R>>,
    /// A direct-mapped cache of bitmaps, each of 64 neighbouring rows.
    recent: Vec<(R, u64)>,
    given: usize,
}

impl<R: Row> Lane<R> {
    pub fn new(arity: usize) -> Self {
        Self {
            arity,
            unsorted: Vec::new(),
            batches: Vec::new(),
            recent: Vec::new(),
            given: 0,
        }
    }

    /// Takes the rows out of `rows`.
    pub fn append(&mut self, rows: &mut Vec<R>, layout: Layout, tuning: &Tuning) {
        self.given += rows.len();
        if (self.unsorted.len() + rows.len() >= tuning.filter_from_rows || !self.recent.is_empty())
            && self.arity > 0
        {
            self.drop_recent(rows, layout);
        }
        if self.unsorted.capacity() == 0 {
            std::mem::swap(&mut self.unsorted, rows);
        } else {
            self.unsorted.append(rows);
        }
        if self.unsorted.len() >= tuning.batch_rows {
            let mut batch = relation(std::mem::take(&mut self.unsorted));
            while let Some(last) = self.batches.pop_if(|last| last.len() <= 2 * batch.len()) {
                batch = batch.merge(last);
            }
            self.batches.push(batch);
        }
    }

    fn drop_recent(&mut self, rows: &mut Vec<R>, layout: Layout) {
        let words = (self.given / 16).next_power_of_two().clamp(2, FILTER_WORDS);
        if words >= 4 * self.recent.len() {
            self.recent = vec![(R::EMPTY, 0); words];
        }
        let (shift, mut kept) = (u64::BITS - self.recent.len().ilog2(), 0);
        for index in 0..rows.len() {
            let row = rows[index];
            let (word, bit) = row.word(self.arity, layout);
            let slot = &mut self.recent[(word.scatter() >> shift) as usize];
            let known = if slot.0 == word { slot.1 } else { 0 };
            *slot = (word, known | 1 << bit);
            rows[kept] = row;
            kept += (!known >> bit & 1) as usize;
        }
        rows.truncate(kept);
    }

    pub fn bytes(&self) -> usize {
        (self.unsorted.len() + self.batches.iter().map(|batch| batch.len()).sum::<usize>())
            * size_of::<R>()
    }

    /// Everything since the last call.
    pub fn take(&mut self) -> Relation<R> {
        let unsorted = relation(std::mem::take(&mut self.unsorted));
        self.batches.drain(..).rev().fold(unsorted, Relation::merge)
    }
}

/// What all threads have derived for one relation.
pub struct Sink<R: Row>(SmallVec<[Lane<R>; 1]>);

impl<R: Row> Sink<R> {
    pub fn new(arity: usize) -> Self {
        Self(SmallVec::from([Lane::new(arity)]))
    }

    pub fn lanes(&mut self, count: usize) -> &mut [Lane<R>] {
        while self.0.len() < count {
            self.0.push(Lane::new(self.0[0].arity));
        }
        &mut self.0[..count]
    }

    /// The rows that it has been given, duplicates included.
    pub fn given(&self) -> usize {
        self.0.iter().map(|lane| lane.given).sum()
    }

    /// What `known` lacks of everything since the last call, in no order. It is added to `known`.
    pub fn take_new(&mut self, known: &mut Known<R>) -> Vec<R> {
        let mut new = Vec::new();
        for lane in &mut self.0 {
            for mut rows in lane
                .batches
                .drain(..)
                .map(|batch| batch.elements)
                .chain([std::mem::take(&mut lane.unsorted)])
            {
                known.add(&mut rows);
                if new.is_empty() {
                    new = rows
                } else {
                    new.append(&mut rows)
                }
            }
        }
        new
    }

    /// Everything since the last call.
    pub fn take(&mut self) -> Relation<R> {
        match self.0.as_mut_slice() {
            [first, others @ ..] if others.iter().all(|lane| lane.bytes() == 0) => first.take(),
            lanes => lanes
                .par_iter_mut()
                .map(Lane::take)
                .reduce(|| relation(Vec::new()), Relation::merge),
        }
    }
}
