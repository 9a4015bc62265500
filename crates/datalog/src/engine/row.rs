//! Rows packed into integers.
//!
//! Column 0 takes the highest bits and unused columns are zero, so rows sort by their columns, and
//! the rows with a given prefix are a range. All columns have the width of the body's largest value.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::Range;

use crate::data::{Table, Value};
use crate::limits;

/// 2^64 over the golden ratio, the multiplier of Fibonacci hashing.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

/// The bits in a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub bits: u32,
}

impl Layout {
    pub fn holding(value: Value) -> Self {
        Self {
            bits: (value | 1).ilog2() + 1,
        }
    }

    pub fn at_least(self, bits: u32) -> Self {
        Self {
            bits: self.bits.max(bits),
        }
    }

    pub fn largest(self) -> Value {
        Value::MAX >> (Value::BITS - self.bits)
    }
}

pub trait Row: Copy + Ord + Hash + Debug + Send + Sync + 'static {
    const EMPTY: Self;

    /// How many columns fit.
    fn capacity(layout: Layout) -> usize;

    fn get(self, column: usize, layout: Layout) -> Value;

    /// Sets a column that is still zero.
    fn with(self, column: usize, value: Value, layout: Layout) -> Self;

    /// Sets `len` columns that are still zero, from `to` on, to those of `other` from `from` on.
    fn with_run(self, to: usize, other: Self, from: usize, len: usize, layout: Layout) -> Self;

    /// The row without its first `len` columns.
    fn skip(self, len: usize, layout: Layout) -> Self;

    /// The greatest row with the same first `len` columns.
    fn ceiling(self, len: usize, layout: Layout) -> Self;

    fn pack(values: impl IntoIterator<Item = Value>, layout: Layout) -> Self {
        values
            .into_iter()
            .enumerate()
            .fold(Self::EMPTY, |row, (column, value)| {
                row.with(column, value, layout)
            })
    }

    /// The row without the lowest six bits of its last column, and those bits.
    fn word(self, arity: usize, layout: Layout) -> (Self, u32);

    /// The inverse of `word`.
    fn with_bit(self, bit: u32, arity: usize, layout: Layout) -> Self;

    /// A hash whose high bits are good.
    fn scatter(self) -> u64;

    /// Appends a range of the rows of `table`.
    fn pack_all(table: &Table, range: Range<usize>, layout: Layout, rows: &mut Vec<Self>) {
        let cells = &table.cells()[range.start * table.arity()..range.end * table.arity()];
        // With a constant arity, the loop is unrolled and vectorised.
        match table.arity() {
            2 => rows.extend(
                cells
                    .as_chunks::<2>()
                    .0
                    .iter()
                    .map(|&row| Self::pack(row, layout)),
            ),
            3 => rows.extend(
                cells
                    .as_chunks::<3>()
                    .0
                    .iter()
                    .map(|&row| Self::pack(row, layout)),
            ),
            _ => {
                rows.extend(range.map(|index| Self::pack(table.row(index).iter().copied(), layout)))
            }
        }
    }

    fn unpack(self, arity: usize, layout: Layout) -> impl Iterator<Item = Value> {
        (0..arity).map(move |column| self.get(column, layout))
    }
}

macro_rules! integer_row {
    ($integer:ty) => {
        impl Row for $integer {
            const EMPTY: Self = 0;

            fn capacity(layout: Layout) -> usize {
                limits::ARITY.min((Self::BITS / layout.bits) as usize)
            }

            #[inline]
            fn get(self, column: usize, layout: Layout) -> Value {
                ((self << (column as u32 * layout.bits)) >> (Self::BITS - layout.bits)) as Value
            }

            #[inline]
            fn with(self, column: usize, value: Value, layout: Layout) -> Self {
                self | Self::from(value) << (Self::BITS - (column as u32 + 1) * layout.bits)
            }

            #[inline]
            fn with_run(
                self,
                to: usize,
                other: Self,
                from: usize,
                len: usize,
                layout: Layout,
            ) -> Self {
                let run = (other << (from as u32 * layout.bits))
                    >> (Self::BITS - len as u32 * layout.bits);
                self | run << (Self::BITS - (to + len) as u32 * layout.bits)
            }

            #[inline]
            fn skip(self, len: usize, layout: Layout) -> Self {
                self.unbounded_shl(len as u32 * layout.bits)
            }

            #[inline]
            fn ceiling(self, len: usize, layout: Layout) -> Self {
                self | Self::MAX.unbounded_shr(len as u32 * layout.bits)
            }

            #[inline]
            fn word(self, arity: usize, layout: Layout) -> (Self, u32) {
                let aligned = self >> (Self::BITS - arity as u32 * layout.bits);
                (aligned >> 6, aligned as u32 & 63)
            }

            #[inline]
            fn with_bit(self, bit: u32, arity: usize, layout: Layout) -> Self {
                (self << 6 | Self::from(bit)) << (Self::BITS - arity as u32 * layout.bits)
            }

            #[inline]
            fn scatter(self) -> u64 {
                (self as u64 ^ (self.unbounded_shr(64) as u64).wrapping_mul(GOLDEN_RATIO))
                    .wrapping_mul(GOLDEN_RATIO)
            }
        }
    };
}

integer_row!(u64);
integer_row!(u128);

/// The row of last resort, with a word for each column.
pub type Wide = [Value; limits::ARITY];

impl Row for Wide {
    const EMPTY: Self = [0; limits::ARITY];

    fn capacity(_: Layout) -> usize {
        limits::ARITY
    }

    fn get(self, column: usize, _: Layout) -> Value {
        self[column]
    }

    fn with(mut self, column: usize, value: Value, _: Layout) -> Self {
        self[column] = value;
        self
    }

    fn with_run(mut self, to: usize, other: Self, from: usize, len: usize, _: Layout) -> Self {
        self[to..to + len].copy_from_slice(&other[from..from + len]);
        self
    }

    fn skip(self, len: usize, layout: Layout) -> Self {
        Self::EMPTY.with_run(0, self, len, limits::ARITY - len, layout)
    }

    fn ceiling(mut self, len: usize, _: Layout) -> Self {
        self[len..].fill(Value::MAX);
        self
    }

    fn word(mut self, arity: usize, _: Layout) -> (Self, u32) {
        let bit = self[arity - 1] & 63;
        self[arity - 1] >>= 6;
        (self, bit)
    }

    fn with_bit(mut self, bit: u32, arity: usize, _: Layout) -> Self {
        self[arity - 1] = self[arity - 1] << 6 | bit;
        self
    }

    fn scatter(self) -> u64 {
        self.iter().fold(0, |hash, &value| {
            (hash ^ u64::from(value)).wrapping_mul(GOLDEN_RATIO)
        })
    }
}
