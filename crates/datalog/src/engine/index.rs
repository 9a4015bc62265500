//! A relation sorted by some of its columns, and cursors that find key ranges in it.

use std::sync::OnceLock;

use datafrog::Relation;

use super::plan::Order;
use super::row::{Layout, Row};
use super::tuning::{OFFSETS_FROM_ROWS, OFFSETS_PER_ROW};

pub struct Index<R: Row> {
    pub order: Order,
    pub rows: Relation<R>,
    offsets: OnceLock<Vec<u32>>,
}

impl<R: Row> Index<R> {
    pub fn new(order: Order, rows: Relation<R>) -> Self {
        Self {
            order,
            rows,
            offsets: OnceLock::new(),
        }
    }

    pub fn cursor(&self, layout: Layout) -> Cursor<'_, R> {
        let offsets = self.offsets.get_or_init(|| {
            let values = self
                .rows
                .last()
                .map_or(0, |row| row.get(0, layout) as usize + 1);
            if self.rows.len() < OFFSETS_FROM_ROWS || values > OFFSETS_PER_ROW * self.rows.len() {
                return Vec::new();
            }
            let mut offsets = vec![0; values + 1];
            self.rows
                .iter()
                .for_each(|row| offsets[row.get(0, layout) as usize + 1] += 1);
            (0..values).for_each(|value| offsets[value + 1] += offsets[value]);
            offsets
        });
        Cursor {
            rows: &self.rows,
            offsets,
            at: 0,
            found: &[],
        }
    }
}

/// A position in sorted rows. Seeking is cheapest when the keys ascend.
pub struct Cursor<'a, R> {
    rows: &'a [R],
    /// Where the rows with each value of the first column start, if that is known.
    offsets: &'a [u32],
    at: usize,
    /// The result of the last `seek`.
    pub found: &'a [R],
}

impl<'a, R: Row> Cursor<'a, R> {
    pub fn new(rows: &'a [R]) -> Self {
        Self {
            rows,
            offsets: &[],
            at: 0,
            found: &[],
        }
    }

    /// The rows to search for a key of `len` columns, and whether all of them match it.
    #[inline]
    fn group(&self, key: R, len: usize, layout: Layout) -> (usize, usize, bool) {
        if len == 0 || self.offsets.is_empty() {
            return (0, self.rows.len(), len == 0);
        }
        match self.offsets.get(key.get(0, layout) as usize..) {
            Some(&[start, end, ..]) => (start as usize, end as usize, len == 1),
            _ => (0, 0, true),
        }
    }

    /// The rows of `start..end` from the first that is at least `low`.
    #[inline]
    fn from(&mut self, low: R, start: usize, end: usize) -> &'a [R] {
        self.at = if start < self.at && self.at <= end && self.rows[self.at - 1] < low {
            self.at + gallop(&self.rows[self.at..end], |row| row < low)
        } else {
            start + self.rows[start..end].partition_point(|&row| row < low)
        };
        &self.rows[self.at..end]
    }

    /// Finds the rows in `low..=high`, which have their first `len` columns in common.
    #[inline]
    pub fn seek(
        &mut self,
        low: R,
        high: R,
        len: usize,
        is_whole_group: bool,
        layout: Layout,
    ) -> usize {
        let (start, end, all_match) = self.group(low, len, layout);
        self.found = if all_match && is_whole_group {
            &self.rows[start..end]
        } else {
            let rest = self.from(low, start, end);
            &rest[..gallop(rest, |row| row <= high)]
        };
        self.found.len()
    }

    /// Whether a row starts with the `len` columns of `key`.
    #[inline]
    pub fn contains(&mut self, key: R, len: usize, layout: Layout) -> bool {
        match self.group(key, len, layout) {
            (start, end, true) => start < end,
            (start, end, false) => self
                .from(key, start, end)
                .first()
                .is_some_and(|&row| row <= key.ceiling(len, layout)),
        }
    }

    /// Whether `row` is among those found. Drops those before it, so the questions must ascend.
    #[inline]
    pub fn skip_to(&mut self, row: R) -> bool {
        self.found = &self.found[gallop(self.found, |other| other < row)..];
        self.found.first() == Some(&row)
    }
}

/// The length of the prefix that is `before`, in time logarithmic in that length.
#[inline]
pub fn gallop<R: Copy>(rows: &[R], before: impl Fn(R) -> bool) -> usize {
    let (mut passed, mut step) = (0, 1);
    while passed + step <= rows.len() && before(rows[passed + step - 1]) {
        passed += step;
        step = passed;
    }
    passed + rows[passed..rows.len().min(passed + step - 1)].partition_point(|&row| before(row))
}
