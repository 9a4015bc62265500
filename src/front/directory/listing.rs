//! Which files of a directory hold which relations. A file that seems meant to be read, and would
//! not be, is refused.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use ownlog_datalog::data::{InputRow, Schema, TableId};
use ownlog_text::{Error, Problem, Result};

use super::inventory::Inventory;
use super::source_file;
use crate::facts::file_names::{file_name, is_tabular, relation_in};
use crate::facts::schema::{Holder, LoanOf, Reference, WRITTEN_BY_RUSTC};
use crate::files::paths::real_path;
use crate::front::rustc_names::renamed;
use crate::rules::UsersInput;
use crate::rules::io::Format;

/// The input relation that a file with this name holds.
pub fn table_of_file(schema: &Schema, name: &str) -> Option<TableId> {
    let stem = relation_in(name)?;
    schema.find(stem).or_else(|| schema.find(renamed(stem)?))
}

/// Whether a file with this name is read as a part of its directory.
pub fn is_input_file(schema: &Schema, name: &str) -> bool {
    name == source_file::NAME || table_of_file(schema, name).is_some()
}

/// A file with rows of an input relation.
pub struct FactFile<'a> {
    pub table: TableId,
    pub path: PathBuf,
    /// What the options of its `.input` ask for, in place of the form of fact files.
    pub format: Option<&'a Format>,
}

pub struct Listing<'a> {
    /// In the order of the schema, so the edges are first.
    pub files: Vec<FactFile<'a>>,
    pub has_source_map: bool,
    pub warnings: Vec<Problem>,
}

impl<'a> Listing<'a> {
    /// `is_result` says whether a rule set derives a relation, so that its file is no slip.
    pub fn of(
        directory: &Path,
        inventory: Option<&Inventory>,
        schema: &Schema,
        inputs: &'a [UsersInput],
        is_result: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let Entries { files, mut others } = match inventory {
            Some(known) if known.is_current(directory) => Entries::known(known, directory, schema),
            _ => Entries::of(directory, schema)?,
        };
        refuse_two_names(&files)?;
        let mut listing = Self {
            files,
            has_source_map: others.iter().any(|name| name == source_file::NAME),
            warnings: Vec::new(),
        };
        for inputs in inputs.chunk_by(|one, next| one.table == next.table) {
            if !inputs.iter().all(|input| input.file.is_default()) {
                listing.apply_options(directory, schema, inputs)?;
            }
        }
        others.sort_unstable();
        for name in others {
            if let Some(error) = listing.slip(&name, schema, is_result) {
                let path = directory.join(name);
                if !listing.reads(&path) {
                    return Err(error.in_file(&path));
                }
            }
        }
        Ok(listing)
    }

    /// Whether the relation has a file.
    pub fn has(&self, table: TableId) -> bool {
        let found = self.files.binary_search_by_key(&table, |file| file.table);
        found.is_ok()
    }

    /// Whether it has each of the files that rustc always writes, as an export does too.
    pub fn has_all_of_rustc(&self) -> bool {
        WRITTEN_BY_RUSTC.iter().all(|&table| self.has(table))
    }

    fn reads(&self, path: &Path) -> bool {
        let real = real_path(path);
        self.files.iter().any(|file| real_path(&file.path) == real)
    }

    /// Replaces the file of one relation with those that its `.input`s ask for.
    fn apply_options(
        &mut self,
        directory: &Path,
        schema: &Schema,
        inputs: &'a [UsersInput],
    ) -> Result<()> {
        let table = inputs[0].table;
        let relation = &schema[table].name;
        let position = self.files.iter().position(|file| file.table == table);
        let usual = position.map(|position| self.files.remove(position).path);
        for UsersInput { file, .. } in inputs {
            let path = match (&file.name, &usual) {
                (Some(name), _) => existing(directory.join(name), relation)?,
                (None, Some(usual)) => usual.clone(),
                (None, None) => continue,
            };
            let format = Some(&file.format).filter(|format| !format.is_default());
            self.files.push(FactFile {
                table,
                path,
                format,
            });
        }
        self.files.sort_by_key(|file| file.table);
        if let Some(usual) = usual.filter(|usual| !self.reads(usual)) {
            let warning = Error::new(format!(
                "this file is not read: `{relation}` has a `filename`"
            ))
            .in_file(&usual)
            .help(format!("to read it as well, add `.input {relation}`"));
            self.warnings.extend_from_slice(warning.problems());
        }
        Ok(())
    }

    /// What is wrong with a name that no relation's file has, if it seems meant as one.
    fn slip(&self, name: &str, schema: &Schema, is_result: &dyn Fn(&str) -> bool) -> Option<Error> {
        let stem = name.split('.').next().unwrap_or(name);
        if let Some(relation) = relation_in(name)
            && !is_result(relation)
        {
            let error = Error::new(format!("no rule set declares a relation `{relation}`"));
            return Some(error.suggest(stem, schema.names()));
        }
        let relation = stem.to_lowercase();
        let table = schema.find(&relation)?;
        // These are everyday words, and only facts that lend a place have a use for them.
        let is_unrelated =
            [Reference::TABLE, Holder::TABLE].contains(&table) && !self.has(LoanOf::TABLE);
        if self.has(table) || is_unrelated || !may_be_fact_file(name) {
            return None;
        }
        Some(Error::new("this file would not be read").help(format!("name it `{relation}.facts`")))
    }
}

/// What a directory has, apart from subdirectories and hidden files.
struct Entries<'a> {
    /// Those that are named after an input relation, in the order of the schema.
    files: Vec<FactFile<'a>>,
    others: Vec<String>,
}

impl Entries<'_> {
    fn known(inventory: &Inventory, directory: &Path, schema: &Schema) -> Self {
        let mut files = Vec::new();
        for (table, signature) in schema.iter() {
            if inventory.has(table) {
                files.push(FactFile {
                    table,
                    path: directory.join(file_name(&signature.name)),
                    format: None,
                });
            }
        }
        let mut others = Vec::new();
        if inventory.has_source_map {
            others.push(source_file::NAME.to_owned());
        }
        Self { files, others }
    }

    fn of(directory: &Path, schema: &Schema) -> Result<Self> {
        let failed = |error| Error::io(directory, &error);
        let mut files = Vec::new();
        let mut others = Vec::new();
        for entry in directory.read_dir().map_err(failed)? {
            let entry = entry.map_err(failed)?;
            let name = entry.file_name();
            let name = name.to_string_lossy();
            if let Some(table) = table_of_file(schema, &name) {
                files.push(FactFile {
                    table,
                    path: entry.path(),
                    format: None,
                });
            } else if !name.starts_with('.') && !entry.file_type().map_err(failed)?.is_dir() {
                others.push(name.into_owned());
            }
        }
        files.sort_unstable_by_key(|file| file.table);
        Ok(Self { files, others })
    }
}

fn refuse_two_names(files: &[FactFile<'_>]) -> Result<()> {
    for (one, next) in files.iter().tuple_windows() {
        if one.table == next.table {
            let first = Ord::min(&one.path, &next.path);
            let second = Ord::max(&one.path, &next.path).display();
            let message = format!("this file and `{second}` hold the same relation: keep one");
            return Err(Error::new(message).in_file(first));
        }
    }
    Ok(())
}

/// A file that the rules name must be there, even if it will not be opened.
fn existing(path: PathBuf, relation: &str) -> Result<PathBuf> {
    match path.metadata() {
        Ok(_) => Ok(path),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let message = format!("this file is missing, and `.input {relation}` names it");
            Err(Error::new(message).in_file(&path).help(format!(
                "add it, empty if it has no rows, or drop the options to read `{relation}.facts`"
            )))
        }
        Err(error) => Err(Error::io(&path, &error)),
    }
}

fn may_be_fact_file(name: &str) -> bool {
    match name.rsplit_once('.') {
        Some((_, extension)) => is_tabular(extension),
        None => true,
    }
}
