//! The rules compute with the positions that `.chains` gives, and people think in points.

use crate::datalog::{Operator, Program, RelationId};
use crate::facts::Column;

/// The result of `.chains` whose positions a column holds, going by the column's type.
pub fn numbering(program: &Program, column: &Column) -> Option<RelationId> {
    let numbers =
        |other: &Column| other.type_name == column.type_name && other.type_name != "number";
    let mut chains = program
        .relations()
        .filter(|(_, relation)| matches!(relation.operator, Some(Operator::Chains { .. })));
    chains
        .find(|(_, relation)| relation.signature.columns[1..].iter().any(numbers))
        .map(|(id, _)| id)
}
