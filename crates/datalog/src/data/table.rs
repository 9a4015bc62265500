//! Rows of one arity, stored flat.

use super::value::Value;

/// Rows in the order in which they were added, duplicates included.
#[derive(Clone, Debug, Default)]
pub struct Table {
    arity: usize,
    len: usize,
    cells: Vec<Value>,
}

impl Table {
    /// A table with this many columns, and no rows.
    pub fn new(arity: usize) -> Self {
        Self {
            arity,
            len: 0,
            cells: Vec::new(),
        }
    }

    /// Adds a row, which must have a value for each column.
    #[inline]
    pub fn push(&mut self, row: &[Value]) {
        self.push_from(row.iter().copied());
    }

    /// The same, from an iterator.
    #[inline]
    pub fn push_from(&mut self, row: impl IntoIterator<Item = Value>) {
        self.cells.extend(row);
        self.len += 1;
        debug_assert_eq!(self.cells.len(), self.len * self.arity);
    }

    /// The row at an index.
    #[inline]
    pub fn row(&self, index: usize) -> &[Value] {
        &self.cells[index * self.arity..][..self.arity]
    }

    /// All rows, in order.
    #[inline]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Value]> + Clone {
        (0..self.len).map(|index| self.row(index))
    }

    /// The rows that `other` lacks. Both must be sorted and free of duplicates.
    pub fn without(&self, other: &Self) -> Self {
        let mut rest = Self::new(self.arity);
        let mut others = other.rows().peekable();
        for row in self.rows() {
            while others.next_if(|&smaller| smaller < row).is_some() {}
            if others.peek() != Some(&row) {
                rest.push(row);
            }
        }
        rest
    }

    /// The values of all rows, one row after another.
    #[inline]
    pub fn cells(&self) -> &[Value] {
        &self.cells
    }

    /// The number of columns.
    #[inline]
    pub fn arity(&self) -> usize {
        self.arity
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no rows.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Removes all rows, and keeps the memory.
    pub fn clear(&mut self) {
        self.cells.clear();
        self.len = 0;
    }
}
