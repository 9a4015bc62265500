//! From a typed row to its relation.

use ownlog_datalog::data::TypedRow;
use ownlog_datalog::language::{Program, RelationId};
use ownlog_text::{Error, Result};

use super::results::Results;
use crate::facts::schema::DestroyIfHeld;

/// The relation that has rows of `R`. A user's rules may lack it, or give it other columns.
pub fn relation_of<R: TypedRow>(program: &Program) -> Result<RelationId> {
    let id = program.require(R::NAME)?;
    let relation = &program[id];
    let kinds = relation.signature.columns.iter().map(|column| &column.kind);
    if !kinds.eq(R::KINDS) {
        let message = format!(
            "`{}` must have the columns that the default rules give it",
            R::NAME
        );
        return Err(Error::at(relation.location.clone(), message));
    }
    Ok(id)
}

/// The relation that has rows of `R` in the sense of the default rules, where a rule set need not
/// have one. A relation of the user's own that only shares its name is not it.
pub fn optional_relation_of<R: TypedRow>(program: &Program) -> Option<RelationId> {
    let named = program.find(R::NAME)?;
    if program[named].is_library {
        return Some(named);
    }
    let mut relations = program.relations();
    if let Some((hidden, _)) = relations.find(|(_, it)| it.is_library && it.name() == R::NAME) {
        return Some(hidden);
    }
    // A copy of the default rules has them all, and keeps the mark that only they have a use for.
    let is_a_copy = program[program.find(DestroyIfHeld::NAME)?].is_overridable;
    relation_of::<R>(program).ok().filter(|_| is_a_copy)
}

/// The rows of such a relation. There are none if the rules lack it.
pub fn optional_rows<R: TypedRow>(results: &mut Results<'_>) -> Result<Vec<R>> {
    let Some(relation) = optional_relation_of::<R>(results.program()) else {
        return Ok(Vec::new());
    };
    let table = results.table(relation)?;
    Ok(table.rows().map(R::from_values).collect())
}
