//! Input facts and results as directories of fact files.

use std::collections::BTreeMap;
use std::path::Path;

use ownlog_datalog::data::{InputRow, Schema, TableId};
use ownlog_text::{Error, Result};

use super::fact_files::{FactFile, fact_files};
use crate::facts::file_names::file_name;
use crate::facts::schema::{CfgEdge, WRITTEN_BY_RUSTC};
use crate::facts::{Facts, Rows};
use crate::files::directory::{Update, update_directory};
use crate::front::Body;
use crate::front::body::hidden_input;
use crate::front::directory::source_file::{self, Author};
use crate::front::directory::table_of_file;
use crate::query::Results;

/// No directory is read without this relation's file.
const KEYSTONE: TableId = CfgEdge::TABLE;

impl Facts {
    /// Writes a fact directory that reads back as these facts. It has rustc's eighteen files, and
    /// one for each other relation that has rows or had a file there.
    ///
    /// An earlier export is replaced whole or not at all. Facts written by hand are never replaced.
    pub fn export(&self, directory: &Path) -> Result<()> {
        export(self, None, directory)
    }
}

impl Body {
    /// Adds a row of `body_name` to its facts, unless an export to `directory` has its name without.
    pub fn keep_name_in(&mut self, directory: &Path) {
        if directory
            .file_name()
            .is_none_or(|name| name != self.function_name())
        {
            self.add_name();
        }
    }

    /// Exports the facts, and beside them the source map with the lines that it points into.
    pub fn export_with_source(&self, directory: &Path) -> Result<()> {
        if self.map.files.is_empty() {
            return export(&self.facts, None, directory);
        }
        let source = source_file::to_bytes(&self.map, &self.facts.database.symbols);
        export(&self.facts, Some(&source), directory)
    }
}

fn export(facts: &Facts, source: Option<&[u8]>, directory: &Path) -> Result<()> {
    let facts = &facts.database;
    if let Some(name) = hidden_input(facts) {
        let message = format!(
            "the body needs the built-in `{name}`, whose file the rules take for their own"
        );
        return Err(Error::new(message).help(format!("give the rules' `{name}` another name")));
    }
    update_directory(directory, |update| {
        let old = OldInputs::list(directory, &facts.schema)?;
        old.refuse_old_names()?;
        for (table, signature) in facts.schema.iter() {
            let rows = Rows::borrowed(signature, facts.table(table), &facts.symbols);
            let is_needed = WRITTEN_BY_RUSTC.contains(&table) || !rows.is_empty();
            match old.file_of(table) {
                None if !is_needed => continue,
                // A file that was edited within an export is still a part of it.
                Some(file) if !(is_needed && old.is_export()) => refuse_hand_written(file)?,
                _ => {}
            }
            let (name, contents) = rows.to_file();
            if table == KEYSTONE {
                update.write_keystone(&name, contents)?;
            } else {
                update.write(&name, contents)?;
            }
        }
        update_source(update, source, directory)
    })
}

/// A source map of earlier facts must not stay with these, and another's file must stay as it is.
fn update_source(update: &mut Update<'_>, source: Option<&[u8]>, directory: &Path) -> Result<()> {
    let path = directory.join(source_file::NAME);
    let cause = match (source_file::author(&path), source) {
        (None | Some(Author::Ownlog), Some(source)) => {
            return update.write(source_file::NAME, source.to_vec());
        }
        (Some(Author::Ownlog), None) => return update.remove(&path),
        (None | Some(Author::Another), None) => return Ok(()),
        (Some(Author::Another), Some(_)) => {
            "the export needs this name for its source map, and ownlog did not write this file"
        }
        (Some(Author::Unknown), _) => "this would be read as a source map, and is not a valid one",
    };
    Err(refusal(cause, &path))
}

/// Writes `RELATION.facts` into `directory` for each of `relations`.
pub fn write(results: &mut Results<'_>, directory: &Path, relations: &[&str]) -> Result<()> {
    // An update holds up other writers and Ctrl-C, so the rules run before it.
    let mut work = results.start_work();
    let mut files = BTreeMap::new();
    for relation in relations {
        let (name, contents) = results.rows_to_show(relation, 0, &mut work)?.to_file();
        // The update gets a copy.
        work.hold(contents.len())?;
        files.insert(name, contents);
    }
    let schema = &results.rules().schema;
    update_directory(directory, |update| {
        let old = OldInputs::list(directory, schema)?;
        for (name, contents) in &files {
            if let Some(table) = table_of_file(schema, name) {
                old.refuse_change_of_body(table, relations)?;
            }
            update.write(name, contents.clone())?;
        }
        Ok(())
    })
}

/// The files of input relations that a directory has before it is written to.
struct OldInputs<'a> {
    directory: &'a Path,
    schema: &'a Schema,
    files: Vec<FactFile>,
}

impl<'a> OldInputs<'a> {
    fn list(directory: &'a Path, schema: &'a Schema) -> Result<Self> {
        Ok(Self {
            directory,
            schema,
            files: fact_files(directory)?,
        })
    }

    fn file_of(&self, table: TableId) -> Option<&FactFile> {
        let name = &self.schema[table].name;
        self.files.iter().find(|file| file.relation == *name)
    }

    /// Every export has rustc's eighteen files, but for the keystone if it was cut short.
    fn is_export(&self) -> bool {
        let mut always_written = WRITTEN_BY_RUSTC.iter();
        always_written.all(|&table| table == KEYSTONE || self.file_of(table).is_some())
    }

    /// A directory with both names of one relation cannot be read.
    fn refuse_old_names(&self) -> Result<()> {
        for file in &self.files {
            let table = table_of_file(self.schema, &file_name(&file.relation));
            let name = table.map(|table| &self.schema[table].name);
            if let Some(name) = name.filter(|name| **name != file.relation) {
                let cause = format!("this holds the same relation as the export's `{name}.facts`");
                return Err(refusal(&cause, &file.path));
            }
        }
        Ok(())
    }

    /// Results may be input relations too, and must not become the facts of another body.
    fn refuse_change_of_body(&self, table: TableId, results: &[&str]) -> Result<()> {
        let is_result = |file: &FactFile| results.contains(&file.relation.as_str());
        let is_body = self.file_of(KEYSTONE).is_some();
        let has_other_inputs = self
            .files
            .iter()
            .any(|file| !is_result(file) && self.schema.find(&file.relation).is_some());
        if is_body && has_other_inputs {
            let name = &self.schema[table].name;
            let cause =
                format!("this is a fact directory, and `{name}.facts` would change its body");
            return Err(Error::new(cause)
                .in_file(self.directory)
                .help("choose another directory"));
        }
        match self.file_of(table) {
            Some(file) if is_body => refuse_hand_written(file),
            _ => Ok(()),
        }
    }
}

fn refuse_hand_written(file: &FactFile) -> Result<()> {
    if file.is_hand_written()? {
        let cause = "ownlog did not write this file, and will not replace it";
        return Err(refusal(cause, &file.path));
    }
    Ok(())
}

fn refusal(cause: &str, path: &Path) -> Error {
    Error::new(cause)
        .in_file(path)
        .help("move it away, or choose another directory")
}
