//! An index type for each kind of thing in a program.

use index_vec::define_index_type;

define_index_type! {
    /// A relation of a program.
    pub struct RelationId = u32;
}

define_index_type! {
    /// A rule of a program.
    pub struct RuleId = u32;
}

define_index_type! {
    /// A stratum of a program.
    pub struct StratumId = u32;
}

define_index_type! {
    /// A constant of a program.
    pub struct ConstantId = u32;
}

define_index_type! {
    /// A variable of one rule.
    pub struct Variable = u32;
}
