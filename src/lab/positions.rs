//! The rules compute with the positions that `.chains` gives, and people think in points.

use ownlog_datalog::data::{Column, Kind, Value};
use ownlog_datalog::language::{Operator, Program, RelationId};
use ownlog_text::Result;

use crate::query::Results;

/// A result of `.chains`.
#[derive(Clone, Copy)]
pub struct Numbering {
    pub relation: RelationId,
    /// What the nodes of its graph are.
    pub node_kind: Kind,
}

pub struct Numbered {
    pub node: Value,
    pub position: Value,
}

impl Numbering {
    /// The one whose positions a column holds, going by the column's type. A bare `number` could
    /// be anything.
    pub fn of(program: &Program, column: &Column) -> Option<Self> {
        let is_declared = program.types.iter().any(|it| it.name == column.type_name);
        if column.kind != Kind::Number || !is_declared {
            return None;
        }
        for (id, relation) in program.relations() {
            if let Some(Operator::Chains { .. }) = relation.operator
                && let [node, chain, position] = &relation.signature.columns[..]
                && [&chain.type_name, &position.type_name].contains(&&column.type_name)
            {
                return Some(Self {
                    relation: id,
                    node_kind: node.kind,
                });
            }
        }
        None
    }

    pub fn rows(self, results: &mut Results<'_>) -> Result<Vec<Numbered>> {
        let mut rows = Vec::new();
        for row in results.table(self.relation)?.rows() {
            if let &[node, _chain, position] = row {
                rows.push(Numbered { node, position });
            }
        }
        Ok(rows)
    }
}
