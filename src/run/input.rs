//! The files that a program reads.

use std::path::{Path, PathBuf};

use ownlog_datalog::data::{Database, Signature, TableId};
use ownlog_text::{Problem, Result};

use crate::analysis::Loader;
use crate::facts::{Facts, parse_cell};
use crate::files::paths::visible_entries;
use crate::front::delimited;
use crate::front::directory::is_input_file;
use crate::front::discover::{Input, InputKind};
use crate::rules::RuleSet;
use crate::rules::io::{self, Format};

pub fn read(rules: &RuleSet, directory: &Path, warnings: &mut Vec<Problem>) -> Result<Facts> {
    if rules.declares_schema() {
        let input = Input::new(directory.to_owned(), InputKind::Facts, 0);
        let mut body = Loader::new(rules).bodies(&input)?.remove(0);
        if rules.wants_body_name {
            body.add_name();
        }
        warnings.extend(body.warnings);
        return Ok(body.facts);
    }
    let program = rules.datalog();
    let results = program.relations().filter(|(_, it)| it.is_asked_for());
    let is_needed = program.needed_for(results.map(|(id, _)| id));
    let mut facts = rules.facts();
    for (id, relation) in program.relations() {
        let Some(table) = rules.engine.input(id).filter(|_| is_needed[id]) else {
            continue;
        };
        for file in io::inputs(relation)? {
            let path = file.input_path(directory, relation.name());
            let database = &mut facts.database;
            let doubts = read_file(&path, &file.format, &relation.signature, table, database)?;
            warnings.extend(doubts);
        }
    }
    Ok(facts)
}

fn read_file(
    path: &Path,
    format: &Format,
    signature: &Signature,
    table: TableId,
    facts: &mut Database,
) -> Result<Vec<Problem>> {
    let mut row = Vec::new();
    delimited::each_row(path, format, signature, |cells, _| {
        row.clear();
        for (column, cell) in cells.iter().enumerate() {
            row.push(parse_cell(cell, signature, column, &mut facts.symbols)?);
        }
        facts.push(table, &row);
        Ok(())
    })
}

/// Every file that the program takes as an input, whether or not an output depends on it.
pub fn paths(rules: &RuleSet, directory: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for relation in &rules.datalog().relations {
        for file in io::inputs(relation)? {
            paths.push(file.input_path(directory, relation.name()));
        }
    }
    if rules.declares_schema() {
        for path in visible_entries(directory)? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if is_input_file(&rules.schema, &name) {
                paths.push(path);
            }
        }
    }
    Ok(paths)
}
