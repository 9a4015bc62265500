//! One value of a row, from its text in a file.

use ownlog_datalog::data::{Kind, Signature, Symbols, Value};
use ownlog_text::Result;

/// The value that `text` stands for in a column, which counts from 0.
#[inline]
pub fn parse_cell(
    text: &str,
    signature: &Signature,
    column: usize,
    symbols: &mut Symbols,
) -> Result<Value> {
    let kind = signature.columns[column].kind;
    symbols.parse(kind, text).map_err(|error| match kind {
        Kind::Symbol => error,
        Kind::Number => error.help(format!(
            "column {} of `{signature}` takes whole numbers in plain digits, such as `-1200`",
            column + 1
        )),
    })
}
