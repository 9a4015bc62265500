//! What the front ends' names mean to a reader.
//!
//! It goes by the facts alone, so that an exported body is shown as its source would be.

use ownlog_datalog::data::{Database, Symbols, Value};
use ownlog_text::Location;
use rustc_hash::FxHashSet;

use super::own;
use super::rustc_names::statement_of;
use super::source_map::SourceMap;
use crate::facts::schema::{HasMir, Point, UseOfVarDerefsOrigin};

/// Whether the names of points can describe a path. The blocks of MIR say nothing to someone who
/// reads Rust.
pub fn has_readable_points(facts: &Database) -> bool {
    !facts.has::<HasMir>()
}

/// Whether points are numbered as the source runs. The blocks of MIR are in no such order.
pub fn has_points_in_source_order(facts: &Database) -> bool {
    !facts.has::<HasMir>()
}

/// `B[1]`, if these are `Start(B[1])` and `Mid(B[1])`.
pub fn statement_name(symbols: &Symbols, start: Point, mid: Point) -> Option<&str> {
    statement_of(symbols.name(start.0), symbols.name(mid.0))
}

/// Whether a statement only stands for an empty block. Its source is then the name of the block.
pub fn is_empty_block(statement_name: &str, source: &Location) -> bool {
    statement_name.strip_suffix("[0]") == Some(source.text())
}

/// The places and variables that the user named: no temporary of a compiler's, and none that a
/// front end made up.
pub struct UsersVariables<'m> {
    map: &'m SourceMap,
    made_up: FxHashSet<Value>,
}

impl<'m> UsersVariables<'m> {
    pub fn of(facts: &Database, map: &'m SourceMap) -> Self {
        let mut made_up = FxHashSet::default();
        for UseOfVarDerefsOrigin { variable, origin } in facts.rows() {
            // What carries the loans of a reference is a variable and an origin in one.
            if variable.0 == origin.0 || own::stands_for_origin(&facts.symbols, variable, origin) {
                made_up.insert(variable.0);
            }
        }
        Self { map, made_up }
    }

    pub fn contains(&self, value: Value) -> bool {
        let is_in_source = self.map.names.is_empty() || self.map.names.contains_key(&value);
        is_in_source && !self.made_up.contains(&value)
    }
}
