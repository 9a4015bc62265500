//! The sizes past which input is refused. `docs/limits.md` states them for users.

/// Bytes in a program or rule file.
pub(crate) const SOURCE_BYTES: u64 = 1 << 30;
/// Bytes in one line of a fact file.
pub(crate) const FACT_LINE_BYTES: usize = 1 << 20;
/// Bytes in all the names of one body, and in the strings that rules make.
pub(crate) const SYMBOL_BYTES: usize = 1 << 30;
/// Columns of a relation, and variables that a rule needs at one time.
pub(crate) const ARITY: usize = 32;
/// Depth of fields within a variable.
pub(crate) const FIELD_DEPTH: usize = 64;
/// Operators and open brackets in one rule, which bound the depth of its tree.
pub(crate) const RULE_NESTING: usize = 256;
/// Atoms and comparisons in one rule.
pub(crate) const RULE_LITERALS: usize = 256;
/// Plain rules into which the disjunctions of one rule expand.
pub(crate) const RULE_ALTERNATIVES: usize = 4096;
/// Depth of `.include`.
pub(crate) const INCLUDE_DEPTH: usize = 64;
/// Syntax errors reported for one file.
pub(crate) const SYNTAX_ERRORS: usize = 20;
