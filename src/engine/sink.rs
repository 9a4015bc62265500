//! Collects derived rows into a relation.

use datafrog::Relation;

use super::row::Row;

/// Unsorted rows are sorted, and so lose their duplicates, once there are this many.
const BATCH_ROWS: usize = 1 << 20;

/// `Relation::from_vec` with an unstable sort, which needs no second buffer.
pub fn relation<R: Row>(mut elements: Vec<R>) -> Relation<R> {
    elements.sort_unstable();
    elements.dedup();
    Relation { elements }
}

pub struct Sink<R: Row> {
    unsorted: Vec<R>,
    /// Each is less than half as long as the one before it.
    batches: Vec<Relation<R>>,
    /// Rows pushed so far.
    pub pushed: usize,
}

impl<R: Row> Sink<R> {
    pub fn new() -> Self {
        Self { unsorted: Vec::new(), batches: Vec::new(), pushed: 0 }
    }

    /// Takes the rows out of `rows`.
    pub fn append(&mut self, rows: &mut Vec<R>) {
        self.pushed += rows.len();
        if self.unsorted.is_empty() {
            std::mem::swap(&mut self.unsorted, rows);
        } else {
            self.unsorted.append(rows);
        }
        if self.unsorted.len() >= BATCH_ROWS {
            let mut batch = relation(std::mem::take(&mut self.unsorted));
            while let Some(last) = self.batches.pop_if(|last| last.len() <= 2 * batch.len()) {
                batch = batch.merge(last);
            }
            self.batches.push(batch);
        }
    }

    pub fn bytes(&self) -> usize {
        (self.unsorted.len() + self.batches.iter().map(|batch| batch.len()).sum::<usize>()) * size_of::<R>()
    }

    /// Everything since the last call.
    pub fn take(&mut self) -> Relation<R> {
        self.batches.drain(..).rev().fold(relation(std::mem::take(&mut self.unsorted)), Relation::merge)
    }
}
