//! The relations of `rules/schema.dl` as Rust types, which `build.rs` generates.
//!
//! Each type of the schema is a struct around a [`Value`], such as [`Point`] and [`Place`], and a
//! variant of [`Type`]. Each input is a struct with a field for each column, such as [`CfgEdge`],
//! and has the same table under every rule set. The default rules' outputs are such structs too.

use std::sync::LazyLock;

use ownlog_datalog::data::{Column, Database, InputRow, Kind, Schema, Signature, TableId};

pub use generated::*;

#[allow(dead_code, reason = "some inputs only pass from files to the rules")]
#[allow(clippy::enum_variant_names, reason = "the rules name the types")]
mod generated {
    use ownlog_datalog::data::{Column, InputRow, Kind, TableId, TypedRow, Value};

    use super::DeclaredInput;

    include!(concat!(env!("OUT_DIR"), "/schema.rs"));
}

/// An input as `rules/schema.dl` declares it. Its position in [`INPUTS`] is its table.
pub struct DeclaredInput {
    pub name: &'static str,
    /// The name, the name of the type, and the kind of each.
    pub columns: &'static [(&'static str, &'static str, Kind)],
    /// Whether a user's rule file may have another relation of this name.
    pub is_overridable: bool,
}

/// What the schema of every rule set starts with. Front ends fill it whether or not it is read.
pub static BUILTIN: LazyLock<Schema> =
    LazyLock::new(|| Schema::with_fixed(INPUTS.iter().map(DeclaredInput::signature)));

/// The inputs for which rustc writes a file, even if it is empty.
pub const WRITTEN_BY_RUSTC: &[TableId] = &[
    CfgEdge::TABLE,
    LoanIssuedAt::TABLE,
    LoanKilledAt::TABLE,
    LoanInvalidatedAt::TABLE,
    SubsetBase::TABLE,
    KnownPlaceholderSubset::TABLE,
    Placeholder::TABLE,
    UniversalRegion::TABLE,
    ChildPath::TABLE,
    PathIsVar::TABLE,
    PathAssignedAtBase::TABLE,
    PathMovedAtBase::TABLE,
    PathAccessedAtBase::TABLE,
    VarDefinedAt::TABLE,
    VarUsedAt::TABLE,
    VarDroppedAt::TABLE,
    UseOfVarDerefsOrigin::TABLE,
    DropOfVarDerefsOrigin::TABLE,
];

/// The inputs that only a function with parameters or calls has, and that no compiler's front end
/// makes. Rules that gather nothing without them need no second look at an input that lacks them.
pub const ABOUT_CALLS: &[TableId] = &[
    ParameterIndex::TABLE,
    CallAt::TABLE,
    ArgumentAt::TABLE,
    DeclaredMode::TABLE,
    PassesLoans::TABLE,
];

/// Whether the facts have a row of [`ABOUT_CALLS`].
pub fn has_calls(facts: &Database) -> bool {
    ABOUT_CALLS.iter().any(|&id| !facts.table(id).is_empty())
}

impl DeclaredInput {
    fn signature(&self) -> Signature {
        let mut columns = Vec::new();
        for &(name, type_name, kind) in self.columns {
            columns.push(Column {
                name: name.to_owned(),
                type_name: type_name.to_owned(),
                kind,
            });
        }
        Signature {
            name: self.name.to_owned(),
            columns,
        }
    }
}

/// Whether a column holds points of the control-flow graph.
pub fn is_point(column: &Column) -> bool {
    Type::of(column) == Some(Type::Point)
}
