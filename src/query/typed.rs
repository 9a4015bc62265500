//! From a typed row to its relation.

use ownlog_datalog::data::TypedRow;
use ownlog_datalog::language::{Program, RelationId};
use ownlog_text::{Error, Result};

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
