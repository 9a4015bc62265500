//! The sizes past which a program is refused.

/// Bytes in all the symbols of one evaluation, with the strings that rules make.
pub const SYMBOL_BYTES: usize = 1 << 30;
/// Columns of a relation, and variables that a rule needs at one time.
pub const ARITY: usize = 32;
/// Operators and open brackets in one rule, which bound the depth of its tree.
pub const RULE_NESTING: usize = 256;
/// Atoms and comparisons in one rule.
pub const RULE_LITERALS: usize = 256;
/// Plain rules into which the disjunctions of one rule expand.
pub const RULE_ALTERNATIVES: usize = 4096;
/// Depth of `.include`.
pub const INCLUDE_DEPTH: usize = 64;
