//! The part of an evaluation that does not depend on the width of a row.

use index_vec::IndexVec;

use super::meter::Meter;
use super::planned::Engine;
use super::profile::Profile;
use super::strings::Strings;
use crate::data::{Table, TableId, Value};
use crate::language::{Program, RelationId};

/// Lent for one request. Threads share it.
pub struct Context<'a> {
    pub engine: &'a Engine,
    pub tables: &'a IndexVec<TableId, Table>,
    pub constants: &'a [Value],
    pub strings: Strings<'a>,
    pub meter: &'a Meter,
    pub profile: Option<&'a Profile>,
}

impl<'a> Context<'a> {
    pub fn program(&self) -> &'a Program {
        &self.engine.program
    }

    /// The facts that a relation starts from, if there are any.
    pub fn facts(&self, relation: RelationId) -> Option<&'a Table> {
        let table = &self.tables[self.engine.input(relation)?];
        (!table.is_empty()).then_some(table)
    }
}
