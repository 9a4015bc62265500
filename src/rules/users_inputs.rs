//! The `.input`s that ask for more than the front ends give by themselves.

use ownlog_datalog::data::{Schema, TableId};
use ownlog_datalog::engine::Engine;
use ownlog_text::{Error, Result};

use super::io::{self, File};

/// An `.input` of a relation that is the user's own, or that some `.input` gives options.
#[derive(Clone, Debug)]
pub struct UsersInput {
    pub table: TableId,
    pub file: File,
}

/// Those of one table are adjacent. The built-in rule sets have none.
pub fn of(engine: &Engine, schema: &Schema) -> Result<Vec<UsersInput>> {
    let mut inputs = Vec::new();
    for (id, relation) in engine.program.relations() {
        let Some(table) = engine.input(id) else {
            continue;
        };
        let files = io::inputs(relation)?;
        if !schema.is_fixed(table) || !files.iter().all(File::is_default) {
            for file in files {
                inputs.push(UsersInput { table, file });
            }
        }
    }
    Ok(inputs)
}

/// The inputs of two rule sets that run on the same facts, and so must agree on where those are.
pub fn shared(first: &Engine, second: &Engine, schema: &Schema) -> Result<Vec<UsersInput>> {
    let mut inputs = of(first, schema)?;
    let others = of(second, schema)?;
    for theirs in others.chunk_by(|one, next| one.table == next.table) {
        let table = theirs[0].table;
        let ours: Vec<_> = inputs.iter().filter(|input| input.table == table).collect();
        let is_ours =
            |their: &UsersInput| ours.iter().any(|our| our.file.has_options_of(&their.file));
        if ours.is_empty() {
            inputs.extend_from_slice(theirs);
        } else if ours.len() != theirs.len() || !theirs.iter().all(is_ours) {
            let relation = &schema[table].name;
            let message = format!("the two rule sets read `{relation}` with different options");
            return Err(Error::at(theirs[0].file.location.clone(), message));
        }
    }
    Ok(inputs)
}
