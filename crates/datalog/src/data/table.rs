//! Rows of one arity, stored flat.

use super::symbols::Value;

/// Rows in the order in which they were added, duplicates included.
#[derive(Clone, Debug, Default)]
pub struct Table {
    arity: usize,
    len: usize,
    cells: Vec<Value>,
}

impl Table {
    pub fn new(arity: usize) -> Self {
        Self {
            arity,
            len: 0,
            cells: Vec::new(),
        }
    }

    #[inline]
    pub fn push(&mut self, row: &[Value]) {
        self.push_from(row.iter().copied());
    }

    #[inline]
    pub fn push_from(&mut self, row: impl IntoIterator<Item = Value>) {
        self.cells.extend(row);
        self.len += 1;
        debug_assert_eq!(self.cells.len(), self.len * self.arity);
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[Value] {
        &self.cells[index * self.arity..][..self.arity]
    }

    #[inline]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Value]> + Clone {
        (0..self.len).map(|index| self.row(index))
    }

    /// The rows that `other` lacks. Both must be sorted and free of duplicates.
    pub fn without(&self, other: &Self) -> Self {
        let (mut rest, mut others) = (Self::new(self.arity), other.rows().peekable());
        for row in self.rows() {
            while others.next_if(|&smaller| smaller < row).is_some() {}
            if others.peek() != Some(&row) {
                rest.push(row);
            }
        }
        rest
    }

    #[inline]
    pub fn cells(&self) -> &[Value] {
        &self.cells
    }

    #[inline]
    pub fn arity(&self) -> usize {
        self.arity
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.len = 0;
    }
}
