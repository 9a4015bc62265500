//! What a cell holds.

use std::fmt;

/// A cell of a row: the number of a symbol, or the bits of an `i32`.
pub type Value = u32;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A signed 32-bit integer.
    Number,
    /// A string.
    Symbol,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Number => "number",
            Self::Symbol => "symbol",
        })
    }
}
