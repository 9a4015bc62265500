//! A relation sorted by some of its columns, and cursors that find key ranges in it.

use std::ops::Range;
use std::sync::OnceLock;

use super::held::Held;
use super::meter::{Charge, Meter};
use super::plan::Order;
use super::row::{Layout, Row};
use super::tuning::{OFFSETS_FROM_ROWS, OFFSETS_PER_ROW};

pub struct Index<R: Row> {
    pub order: Order,
    pub rows: Held<R>,
    /// Made when the index is first searched.
    offsets: OnceLock<Offsets>,
}

/// Where the rows with each value of the first column start. It only saves searching, so it is
/// empty where it would not pay or not fit.
#[derive(Default)]
struct Offsets {
    starts: Vec<u32>,
    _charge: Charge,
}

impl<R: Row> Index<R> {
    pub fn new(order: Order, rows: Held<R>) -> Self {
        Self {
            order,
            rows,
            offsets: OnceLock::new(),
        }
    }

    pub fn cursor(&self, layout: Layout, meter: &Meter) -> Cursor<'_, R> {
        let offsets = self
            .offsets
            .get_or_init(|| Offsets::of(&self.rows, layout, meter).unwrap_or_default());
        Cursor {
            offsets: &offsets.starts,
            ..Cursor::new(&self.rows)
        }
    }
}

impl Offsets {
    fn of<R: Row>(rows: &[R], layout: Layout, meter: &Meter) -> Option<Self> {
        let values = rows.last()?.get(0, layout) as usize + 1;
        let pays = rows.len() >= OFFSETS_FROM_ROWS && values <= OFFSETS_PER_ROW * rows.len();
        if !pays || u32::try_from(rows.len()).is_err() {
            return None;
        }
        let charge = meter.charge(values * size_of::<u32>()).ok()?;
        let mut starts = vec![0; values + 1];
        for row in rows {
            starts[row.get(0, layout) as usize + 1] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        Some(Self {
            starts,
            _charge: charge,
        })
    }
}

/// The rows in `low..=high`, which have their first `key_len` columns in common.
#[derive(Clone, Copy)]
pub struct KeyRange<R> {
    pub low: R,
    pub high: R,
    pub key_len: usize,
    /// Whether it leaves out some of the rows with that key.
    pub is_bounded: bool,
}

/// A position in sorted rows. Seeking is cheapest when the keys ascend.
pub struct Cursor<'a, R> {
    rows: &'a [R],
    offsets: &'a [u32],
    at: usize,
    /// The result of the last `seek`.
    pub found: &'a [R],
}

/// Where the rows with some key can be.
struct Candidates {
    range: Range<usize>,
    all_match: bool,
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

    /// Sets `found` to the rows in `range`, and gives their number.
    #[inline(always)]
    pub fn seek(&mut self, range: KeyRange<R>, layout: Layout) -> usize {
        let candidates = self.candidates(range.low, range.key_len, layout);
        self.found = if candidates.all_match && !range.is_bounded {
            &self.rows[candidates.range]
        } else {
            let rest = self.move_to(range.low, candidates.range);
            &rest[..gallop(rest, |row| row <= range.high)]
        };
        self.found.len()
    }

    /// Whether a row starts with the `len` columns of `key`.
    #[inline]
    pub fn contains(&mut self, key: R, len: usize, layout: Layout) -> bool {
        let candidates = self.candidates(key, len, layout);
        if candidates.all_match {
            return !candidates.range.is_empty();
        }
        let next = self.move_to(key, candidates.range).first();
        next.is_some_and(|&row| row <= key.ceiling(len, layout))
    }

    /// Whether `row` is among those found. Drops those before it, so the questions must ascend.
    #[inline]
    pub fn skip_to(&mut self, row: R) -> bool {
        self.found = &self.found[gallop(self.found, |other| other < row)..];
        self.found.first() == Some(&row)
    }

    #[inline]
    fn candidates(&self, key: R, len: usize, layout: Layout) -> Candidates {
        if len == 0 || self.offsets.is_empty() {
            return Candidates {
                range: 0..self.rows.len(),
                all_match: len == 0,
            };
        }
        match self.offsets.get(key.get(0, layout) as usize..) {
            Some(&[start, end, ..]) => Candidates {
                range: start as usize..end as usize,
                all_match: len == 1,
            },
            _ => Candidates {
                range: 0..0,
                all_match: true,
            },
        }
    }

    /// The rows of `range` from the first that is at least `low`.
    #[inline]
    fn move_to(&mut self, low: R, range: Range<usize>) -> &'a [R] {
        let Range { start, end } = range;
        let is_ahead = start < self.at && self.at <= end && self.rows[self.at - 1] < low;
        self.at = if is_ahead {
            self.at + gallop(&self.rows[self.at..end], |row| row < low)
        } else {
            start + self.rows[start..end].partition_point(|&row| row < low)
        };
        &self.rows[self.at..end]
    }
}

/// The length of the prefix that is `before`, in time logarithmic in that length.
#[inline]
pub fn gallop<R: Copy>(rows: &[R], before: impl Fn(R) -> bool) -> usize {
    let mut passed = 0;
    let mut step = 1;
    while passed + step <= rows.len() && before(rows[passed + step - 1]) {
        passed += step;
        step = passed;
    }
    let unsure = &rows[passed..rows.len().min(passed + step - 1)];
    passed + unsure.partition_point(|&row| before(row))
}
