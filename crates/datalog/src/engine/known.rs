//! The rows that a recursion has derived so far.
//!
//! A datafrog variable finds its new rows by sorting each round's, searching all its batches for
//! them and merging them in. In profiles of closure and liveness that was over half of the time, as
//! it grows with what is known and not with what is new. So this set decides what is new instead.

use rustc_hash::FxHashMap;

use super::budget::Overrun;
use super::frog::{Sorted, release_spare};
use super::held::Held;
use super::meter::{Charge, Meter};
use super::row::{Bit, Layout, Row};
use super::tuning::ROWS_BETWEEN_CHARGES;

/// Bitmaps of 64 neighbouring rows each. Dense relations take a few bits a row.
pub struct Known<R> {
    words: FxHashMap<R, u64>,
    arity: usize,
    layout: Layout,
    len: usize,
    /// It covers the bitmaps and one copy of the rows, which they will become in the end.
    charge: Charge,
}

impl<R: Row> Known<R> {
    const WORD_BYTES: usize = size_of::<(R, u64)>();

    pub fn new(arity: usize, layout: Layout) -> Self {
        Self {
            words: FxHashMap::default(),
            arity: arity.max(1),
            layout,
            len: 0,
            charge: Charge::default(),
        }
    }

    /// Adds `rows`, and leaves in them those that are new, once each.
    pub fn add(&mut self, rows: &mut Vec<R>, meter: &Meter) -> Result<(), Overrun> {
        let mut kept = 0;
        let mut start = 0;
        while start < rows.len() {
            let end = rows.len().min(start + ROWS_BETWEEN_CHARGES);
            let row_bytes = (self.len + kept + end - start) * size_of::<R>();
            self.charge
                .set(meter, self.map_bytes(end - start) + row_bytes)?;
            // Whether a row is new is hard to predict, so this loop does not branch on it.
            for index in start..end {
                let row = rows[index];
                rows[kept] = row;
                kept += usize::from(self.insert(row));
            }
            start = end;
        }
        rows.truncate(kept);
        release_spare(rows);
        self.len += kept;
        Ok(())
    }

    /// Whether the row is new.
    #[inline]
    fn insert(&mut self, row: R) -> bool {
        let bit = row.to_bit(self.arity, self.layout);
        let bits = self.words.entry(bit.word).or_default();
        let is_new = *bits >> bit.index & 1 == 0;
        *bits |= 1 << bit.index;
        is_new
    }

    /// The most that the map takes while up to `more` words are added.
    fn map_bytes(&self, more: usize) -> usize {
        // One bucket in eight is kept free, and each has a byte of its own.
        let now = self.words.capacity() / 7 * 8 * (Self::WORD_BYTES + 1);
        let may_grow = self.words.len() + more > self.words.capacity();
        // While it grows, it has the old buckets and twice as many new ones.
        if may_grow { 3 * now } else { now }
    }

    pub fn into_rows(mut self, meter: &Meter) -> Result<Held<R>, Overrun> {
        // The list of words lives first beside the map, and then beside the rows in its place.
        let list_bytes = self.words.len() * Self::WORD_BYTES;
        let row_bytes = self.len * size_of::<R>();
        self.charge
            .set(meter, self.map_bytes(0) + list_bytes.max(row_bytes))?;

        let mut words: Vec<(R, u64)> = self.words.into_iter().collect();
        words.sort_unstable_by_key(|&(word, _)| word);
        let mut rows = Vec::with_capacity(self.len);
        for (word, mut bits) in words {
            while bits != 0 {
                let index = bits.trailing_zeros();
                rows.push(R::from_bit(Bit { word, index }, self.arity, self.layout));
                bits &= bits - 1;
            }
        }
        Ok(Held::new(Sorted::from_ascending(rows), self.charge))
    }
}
