//! The sizes past which input is refused, beside those of the Datalog crate. `docs/limits.md`
//! states them for users.

/// Bytes in a program or rule file.
pub(crate) const SOURCE_BYTES: u64 = 1 << 30;
/// Bytes in one line of a fact file.
pub(crate) const FACT_LINE_BYTES: usize = 1 << 20;
/// Depth of fields within a variable.
pub(crate) const FIELD_DEPTH: usize = 64;
/// Syntax errors reported for one file.
pub(crate) const SYNTAX_ERRORS: usize = 20;
/// Warnings of one kind that are shown for one body of a program, before one that counts the rest.
pub(crate) const WARNINGS_OF_A_KIND: usize = 20;
