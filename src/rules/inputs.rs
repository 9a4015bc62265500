//! Gives each `.input` of a program the table that it reads.

use index_vec::IndexVec;
use ownlog_datalog::data::{Schema, TableId};
use ownlog_datalog::language::{Program, Relation, RelationId};
use ownlog_text::{Error, Result};

use crate::facts::schema::{BUILTIN, INPUTS};

/// For each relation of `program`, its table if it is an input.
///
/// An input with the name and the columns of a built-in one reads the built-in table, so a file
/// that spells the schema out is as good as one that includes it. Any other is added to `schema`.
pub fn bind(
    program: &Program,
    schema: &mut Schema,
) -> Result<IndexVec<RelationId, Option<TableId>>> {
    let mut tables = IndexVec::new();
    for relation in &program.relations {
        if relation.inputs.is_empty() {
            tables.push(None);
        } else if let Some(table) = builtin_table(program, relation) {
            tables.push(Some(table));
        } else {
            tables.push(Some(own_table(relation, schema)?));
        }
    }
    Ok(tables)
}

fn builtin_table(program: &Program, input: &Relation) -> Option<TableId> {
    let table = BUILTIN.find(input.name())?;
    if input.is_library {
        return Some(table);
    }
    let is_hidden_by_it = |other: &Relation| other.is_library && other.name() == input.name();
    let is_the_same = BUILTIN[table].has_columns_of(&input.signature)
        && !program.relations.iter().any(is_hidden_by_it);
    is_the_same.then_some(table)
}

/// Two programs that share a schema share the inputs that they both declare.
fn own_table(input: &Relation, schema: &mut Schema) -> Result<TableId> {
    match schema.find(input.name()) {
        Some(table) if !schema.is_fixed(table) => {
            if schema[table].has_columns_of(&input.signature) {
                return Ok(table);
            }
            Err(Error::new(format!(
                "one rule set reads `{}` and the other `{}`",
                schema[table], input.signature
            )))
        }
        _ => Ok(schema.add(input.signature.clone())),
    }
}

/// Fails if an input has the name of a built-in one, and would silently miss its rows.
pub fn require_builtin_columns(program: &Program) -> Result<()> {
    for input in &program.relations {
        if !input.inputs.is_empty()
            && let Some(table) = BUILTIN.find(input.name())
            && !INPUTS[table.index()].is_overridable
            && !BUILTIN[table].has_columns_of(&input.signature)
        {
            let message = format!("this input must have the columns of `{}`", BUILTIN[table]);
            return Err(Error::at(input.location.clone(), message));
        }
    }
    Ok(())
}

/// Whether `program` has every input of the schema that is not overridable.
pub fn declares_schema(program: &Program) -> bool {
    let mut required = INPUTS.iter().filter(|input| !input.is_overridable);
    required.all(|input| {
        program.find(input.name).is_some_and(|id| {
            !program[id].inputs.is_empty() && builtin_table(program, &program[id]).is_some()
        })
    })
}
