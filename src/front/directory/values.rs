//! Turns the cells of a line into values, and refuses those that cannot be in their columns.

use ownlog_datalog::data::{Signature, Symbols, Value};
use ownlog_text::{Error, Result};
use smallvec::SmallVec;

use crate::facts::parse_cell;
use crate::facts::schema::{Type, is_point};
use crate::front::rustc_names::{is_move_path, is_variable, may_be_origin};

pub type Row = SmallVec<[Value; 4]>;

/// The points of a body. The edges are read first, so they are its first symbols.
#[derive(Clone, Copy)]
pub struct Points {
    pub count: Value,
}

impl Points {
    #[inline]
    pub fn contains(self, value: Value) -> bool {
        value < self.count
    }

    fn has_name(self, name: &str, symbols: &Symbols) -> bool {
        let value = symbols.find(name.as_bytes());
        value.is_some_and(|value| self.contains(value))
    }
}

/// One cell for each column of a relation.
pub struct Line<'a, T> {
    pub cells: &'a [T],
    pub signature: &'a Signature,
}

impl<T: AsRef<str>> Line<'_, T> {
    /// Fills `row`. If `points` are known, no other symbol may be used as one.
    pub fn parse(
        &self,
        points: Option<Points>,
        symbols: &mut Symbols,
        row: &mut Row,
    ) -> Result<()> {
        row.clear();
        for (index, column) in self.signature.columns.iter().enumerate() {
            let value = parse_cell(self.cell(index), self.signature, index, symbols);
            let error = match (value, points) {
                (Ok(value), Some(points)) if is_point(column) && !points.contains(value) => {
                    self.stray_point(index, points, symbols)
                }
                (Ok(value), _) => {
                    row.push(value);
                    continue;
                }
                (Err(error), _) => error,
            };
            let swap = points.and_then(|points| self.swapped_point(points, symbols));
            return Err(swap.unwrap_or(error));
        }
        match self.swapped_names() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    fn cell(&self, column: usize) -> &str {
        self.cells[column].as_ref()
    }

    fn find_column(&self, fits: impl Fn(Option<Type>, &str) -> bool) -> Option<usize> {
        let mut pairs = self.signature.columns.iter().zip(self.cells);
        pairs.position(|(column, cell)| fits(Type::of(column), cell.as_ref()))
    }

    fn stray_point(&self, column: usize, points: Points, symbols: &Symbols) -> Error {
        let cell = self.cell(column);
        let message = format!(
            "the point `{cell}` in column {} is in no edge of `cfg_edge.facts`",
            column + 1
        );
        Error::new(message).suggest(cell, (0..points.count).map(|point| symbols.name(point)))
    }

    /// A point is in another's column, and its own has none.
    fn swapped_point(&self, points: Points, symbols: &Symbols) -> Option<Error> {
        let home = self.find_column(|declared, _| declared == Some(Type::Point))?;
        if points.has_name(self.cell(home), symbols) {
            return None;
        }
        let found = self.find_column(|declared, cell| {
            declared != Some(Type::Point) && points.has_name(cell, symbols)
        })?;
        Some(self.swap(home, found))
    }

    /// Two cells are each named as rustc names a value of the other's type.
    fn swapped_names(&self) -> Option<Error> {
        let first = self.find_column(|declared, cell| match declared {
            Some(Type::Origin) => !may_be_origin(cell.as_bytes()),
            Some(Type::Variable) => is_move_path(cell),
            _ => false,
        })?;
        let wanted = Type::of(&self.signature.columns[first])?;
        let second = self.find_column(|declared, cell| match (wanted, declared) {
            (Type::Origin, Some(Type::Loan | Type::Variable)) => may_be_origin(cell.as_bytes()),
            (Type::Variable, Some(Type::Place)) => is_variable(cell),
            _ => false,
        })?;
        Some(self.swap(first, second))
    }

    fn swap(&self, one: usize, other: usize) -> Error {
        let left = one.min(other);
        let right = one.max(other);
        let message = format!(
            "columns {} and {} are swapped: `{}` and `{}`",
            left + 1,
            right + 1,
            self.cell(left),
            self.cell(right)
        );
        Error::new(message).help(format!("the relation is `{}`", self.signature))
    }
}
