//! The rows that a recursion has derived so far.
//!
//! A datafrog variable finds its new rows by sorting each round's, searching all its batches for them
//! and merging them in. In profiles of closure and liveness that was over half of the time, as it grows
//! with what is known and not with what is new. So this set decides what is new instead.

use datafrog::Relation;
use rustc_hash::FxHashMap;

use super::row::{Layout, Row};

/// Bitmaps of 64 neighbouring rows each. Dense relations take a few bits a row.
pub struct Known<R> {
    words: FxHashMap<R, u64>,
    arity: usize,
    layout: Layout,
    len: usize,
}

impl<R: Row> Known<R> {
    pub fn new(arity: usize, layout: Layout) -> Self {
        Self {
            words: FxHashMap::default(),
            arity: arity.max(1),
            layout,
            len: 0,
        }
    }

    /// Adds `rows`, and leaves in them those that are new, once each.
    pub fn add(&mut self, rows: &mut Vec<R>) {
        let mut kept = 0;
        for index in 0..rows.len() {
            let (word, bit) = rows[index].word(self.arity, self.layout);
            let bits = self.words.entry(word).or_default();
            rows[kept] = rows[index];
            kept += (!*bits >> bit & 1) as usize;
            *bits |= 1 << bit;
        }
        rows.truncate(kept);
        self.len += kept;
    }

    pub fn into_relation(self) -> Relation<R> {
        let mut words: Vec<(R, u64)> = self.words.into_iter().collect();
        words.sort_unstable_by_key(|&(word, _)| word);
        let mut elements = Vec::with_capacity(self.len);
        for (word, mut bits) in words {
            while bits != 0 {
                elements.push(word.with_bit(bits.trailing_zeros(), self.arity, self.layout));
                bits &= bits - 1;
            }
        }
        Relation { elements }
    }
}
