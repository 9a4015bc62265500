//! Rows packed into integers.
//!
//! Column 0 takes the highest bits and unused columns are zero, so rows sort by their columns, and
//! the rows with a given prefix are a range. All columns are as wide as the body's largest value.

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
    /// The narrowest columns that `value` fits in.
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

    /// The largest value that fits in a column.
    pub fn largest(self) -> Value {
        Value::MAX >> (Value::BITS - self.bits)
    }
}

/// A row as one bit of a set of bitmaps, in which 64 neighbouring rows share a word.
#[derive(Clone, Copy)]
pub struct Bit<R> {
    /// The row without its lowest six bits. Words sort as their rows do.
    pub word: R,
    pub index: u32,
}

/// A row of values. It does not know how many it has, nor their layout.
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

    /// `arity` is at least one.
    fn to_bit(self, arity: usize, layout: Layout) -> Bit<Self>;

    fn from_bit(bit: Bit<Self>, arity: usize, layout: Layout) -> Self;

    /// A hash whose high bits are good.
    fn scatter(self) -> u64;

    #[inline]
    fn pack(values: impl IntoIterator<Item = Value>, layout: Layout) -> Self {
        let mut row = Self::EMPTY;
        for (column, value) in values.into_iter().enumerate() {
            row = row.with(column, value, layout);
        }
        row
    }

    fn unpack(self, arity: usize, layout: Layout) -> impl Iterator<Item = Value> {
        (0..arity).map(move |column| self.get(column, layout))
    }

    /// A row of these columns.
    #[inline]
    fn select(self, columns: &[u8], layout: Layout) -> Self {
        let values = columns
            .iter()
            .map(|&column| self.get(column.into(), layout));
        Self::pack(values, layout)
    }

    /// Appends a range of the rows of `table`.
    fn pack_all(table: &Table, range: Range<usize>, layout: Layout, rows: &mut Vec<Self>) {
        let cells = &table.cells()[range.start * table.arity()..range.end * table.arity()];
        match table.arity() {
            2 => pack_cells::<Self, 2>(cells, layout, rows),
            3 => pack_cells::<Self, 3>(cells, layout, rows),
            _ => rows.extend(range.map(|row| Self::pack(table.row(row).iter().copied(), layout))),
        }
    }
}

/// With a constant arity, the loop is unrolled and vectorised.
fn pack_cells<R: Row, const ARITY: usize>(cells: &[Value], layout: Layout, rows: &mut Vec<R>) {
    let (unpacked, _) = cells.as_chunks::<ARITY>();
    rows.extend(unpacked.iter().map(|&row| R::pack(row, layout)));
}

pub fn unpack_all<R: Row>(rows: &[R], arity: usize, layout: Layout) -> Table {
    let mut table = Table::new(arity);
    for row in rows {
        table.push_from(row.unpack(arity, layout));
    }
    table
}

/// What rows take once they are unpacked.
pub fn table_bytes(rows: usize, arity: usize) -> usize {
    rows * arity * size_of::<Value>()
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
            fn to_bit(self, arity: usize, layout: Layout) -> Bit<Self> {
                let aligned = self >> (Self::BITS - arity as u32 * layout.bits);
                Bit {
                    word: aligned >> 6,
                    index: aligned as u32 & 63,
                }
            }

            #[inline]
            fn from_bit(bit: Bit<Self>, arity: usize, layout: Layout) -> Self {
                let aligned = bit.word << 6 | Self::from(bit.index);
                aligned << (Self::BITS - arity as u32 * layout.bits)
            }

            #[inline]
            fn scatter(self) -> u64 {
                let high = self.unbounded_shr(64) as u64;
                (self as u64 ^ high.wrapping_mul(GOLDEN_RATIO)).wrapping_mul(GOLDEN_RATIO)
            }
        }
    };
}

integer_row!(u64);
integer_row!(u128);

/// The row of last resort, with a whole value for each column.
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

    fn to_bit(mut self, arity: usize, _: Layout) -> Bit<Self> {
        let index = self[arity - 1] & 63;
        self[arity - 1] >>= 6;
        Bit { word: self, index }
    }

    fn from_bit(Bit { mut word, index }: Bit<Self>, arity: usize, _: Layout) -> Self {
        word[arity - 1] = word[arity - 1] << 6 | index;
        word
    }

    fn scatter(self) -> u64 {
        let mut hash = 0;
        for value in self {
            hash = (hash ^ u64::from(value)).wrapping_mul(GOLDEN_RATIO);
        }
        hash
    }
}
