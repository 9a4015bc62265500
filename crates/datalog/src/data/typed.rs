//! Rows as Rust structs, for a caller that knows some relations when it is built.

use super::schema::TableId;
use super::value::{Kind, Value};

/// A row of one relation, with a field for each column.
pub trait TypedRow: Copy {
    /// The name of the relation.
    const NAME: &'static str;
    /// What each column holds.
    const KINDS: &'static [Kind];

    /// The row with these values, one for each column.
    fn from_values(values: &[Value]) -> Self;

    /// The value of each column.
    fn into_values(self) -> impl IntoIterator<Item = Value>;
}

/// A row of an input that has the same table in every schema of its caller's.
pub trait InputRow: TypedRow {
    /// That table.
    const TABLE: TableId;
}
