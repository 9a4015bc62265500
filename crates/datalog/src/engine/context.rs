//! The part of an evaluation that does not depend on the width of a row.

use index_vec::IndexVec;

use super::evaluation::Supplied;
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
    pub supplied: &'a [Supplied],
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
        let table = match self.supplied(relation) {
            Some(table) => table,
            None => &self.tables[self.engine.input(relation)?],
        };
        (!table.is_empty()).then_some(table)
    }

    /// Whether a relation has its facts and nothing else.
    pub fn is_given(&self, id: RelationId) -> bool {
        let relation = &self.program()[id];
        let is_derived = !relation.rules.is_empty() || relation.operator.is_some();
        !is_derived || self.supplied(id).is_some()
    }

    fn supplied(&self, relation: RelationId) -> Option<&'a Table> {
        let found = self.supplied.iter().find(|it| it.relation == relation)?;
        Some(&found.rows)
    }
}
