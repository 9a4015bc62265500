//! Fact directories: a file `RELATION.facts` for each relation.

mod cells;
mod lines;
mod rows;
pub mod souffle;
pub mod source_file;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
pub use rows::RowReader;

use super::Body;
use super::consistency::{self, Fault};
use super::ownership::Tables;
use crate::facts::{Database, Schema, TableId, Value};
use crate::text::{Error, Result};

/// rustc writes a file for each of the first this many relations of the schema.
pub const RUSTC_RELATIONS: usize = 18;

/// The names that five files had before 2021.
const OLD_NAMES: [(&str, &str); 5] = [
    ("borrow_region", "loan_issued_at"),
    ("killed", "loan_killed_at"),
    ("outlives", "subset_base"),
    ("invalidates", "loan_invalidated_at"),
    ("known_subset", "known_placeholder_subset"),
];

/// The input relation that a file with this name holds.
pub fn table_of_file(schema: &Schema, name: &str) -> Option<TableId> {
    let stem = name.strip_suffix(".facts")?;
    schema
        .find(stem)
        .or_else(|| schema.find(OLD_NAMES.iter().find(|(old, _)| *old == stem)?.1))
}

/// What to read from a directory, and what to expect in it.
pub struct Reader<'a> {
    pub schema: &'a Arc<Schema>,
    pub tables: &'a Tables,
    /// For each relation of the schema, whether anything reads it.
    pub needed: &'a [bool],
    /// Whether a rule set derives a relation of this name, so that its file is a result.
    pub is_result: &'a dyn Fn(&str) -> bool,
}

impl Reader<'_> {
    pub fn read(&self, directory: &Path) -> Result<Body> {
        let ((files, has_source), tables) = (self.list(directory)?, self.tables);
        if files
            .first()
            .is_none_or(|(table, _)| *table != tables.cfg_edge)
        {
            return Err(
                Error::new("`cfg_edge.facts` is missing: every fact directory needs it")
                    .in_file(directory),
            );
        }
        let mut facts = Database::new(self.schema);
        let (mut reader, mut doubtful) = (RowReader::default(), Vec::new());
        for (table, path) in files
            .iter()
            .filter(|(table, _)| self.needed[table.index()] || *table == tables.cfg_edge)
        {
            if reader.read(
                path,
                &self.schema[*table],
                &mut facts.symbols,
                &mut facts.tables[*table],
            )? {
                doubtful.push((*table, path));
            }
            if *table == tables.cfg_edge {
                if let Err(Fault { row, cause, .. }) = consistency::check_edges(&facts, tables) {
                    return Err(Error::new(cause).on_line(path, line_of_row(path, row)?));
                }
                reader.points = Some(facts.symbols.len() as Value);
            }
        }
        self.check_complete(directory, &files, &facts)?;
        // Names such as `from` and `to` are titles only if nothing else mentions them.
        if let Some((_, path)) = doubtful
            .into_iter()
            .find(|&(table, _)| facts.len() > 1 && is_first_row_alone(&facts, table))
        {
            return Err(header_row_in(path));
        }
        if let Err(Fault { table, row, cause }) = consistency::check(&facts, tables) {
            let path = &files
                .iter()
                .find(|(other, _)| *other == table)
                .unwrap_or(&files[0])
                .1;
            return Err(Error::new(cause).on_line(path, line_of_row(path, row)?));
        }
        if !files
            .iter()
            .any(|(table, _)| self.schema[*table].name == "is_closure")
            && is_named_as_closure(directory)
        {
            facts.push(self.schema.find("is_closure").unwrap(), &[]);
        }
        let map = has_source
            .then(|| source_file::read(&directory.join(source_file::NAME), &facts.symbols))
            .transpose()?;
        Ok(Body {
            map: map.unwrap_or_default(),
            ..Body::unnamed(facts)
        })
    }

    /// The files of input relations, in the order of the schema, and whether there is a source map.
    fn list(&self, directory: &Path) -> Result<(Vec<(TableId, PathBuf)>, bool)> {
        let failed = |error: std::io::Error| Error::io(directory, &error);
        let (mut files, mut others) = (Vec::new(), Vec::new());
        for entry in directory.read_dir().map_err(failed)? {
            let entry = entry.map_err(failed)?;
            let name = entry.file_name().to_string_lossy().into_owned();
            match table_of_file(self.schema, &name) {
                Some(table) => files.push((table, entry.path())),
                None if !name.starts_with('.') && !entry.file_type().map_err(failed)?.is_dir() => {
                    others.push(name)
                }
                None => {}
            }
        }
        files.sort_unstable_by_key(|&(table, _)| table);
        if let Some(((_, first), (_, second))) =
            files.iter().tuple_windows().find(|(a, b)| a.0 == b.0)
        {
            let [first, second] = if first < second {
                [first, second]
            } else {
                [second, first]
            };
            return Err(Error::new(format!(
                "this file and `{}` hold the same relation: keep one",
                second.display()
            ))
            .in_file(first));
        }
        for name in others.iter().sorted() {
            let stem = name.split('.').next().unwrap_or_default();
            let error = if name.ends_with(".facts")
                && !(self.is_result)(&name[..name.len() - ".facts".len()])
            {
                Error::new(format!(
                    "no rule set declares a relation `{}`",
                    &name[..name.len() - ".facts".len()]
                ))
                .suggest(stem, self.schema.names())
            } else if self
                .schema
                .find(&stem.to_lowercase())
                .is_some_and(|table| files.iter().all(|(other, _)| *other != table))
                && is_tabular(name)
            {
                Error::new("this file would not be read")
                    .help(format!("name it `{}.facts`", stem.to_lowercase()))
            } else {
                continue;
            };
            return Err(error.in_file(&directory.join(name)));
        }
        Ok((files, others.iter().any(|name| name == source_file::NAME)))
    }

    /// rustc writes all its files, the empty ones too. If one is missing, so may be errors.
    fn check_complete(
        &self,
        directory: &Path,
        files: &[(TableId, PathBuf)],
        facts: &Database,
    ) -> Result<()> {
        let has = |name: &str| facts.symbols.find(name.as_bytes()).is_some();
        let present = files
            .iter()
            .filter(|(table, _)| table.index() < RUSTC_RELATIONS)
            .count();
        let has_ownership = files.iter().any(|(table, _)| {
            [
                self.tables.def_at,
                self.tables.use_at,
                self.tables.consume_at,
            ]
            .contains(table)
        });
        let has_rustc_origin = || {
            (0..facts.symbols.len() as Value)
                .map(|value| facts.symbols.bytes(value))
                .any(|name| name.starts_with(b"'?") || name.starts_with(b"'_#"))
        };
        let is_from_rustc = present < RUSTC_RELATIONS
            && has("Start(bb0[0])")
            && !has_ownership
            && (2 * present >= RUSTC_RELATIONS || has_rustc_origin());
        if !is_from_rustc {
            return Ok(());
        }
        let missing = self
            .schema
            .iter()
            .take(RUSTC_RELATIONS)
            .filter(|(table, _)| files.iter().all(|(other, _)| other != table));
        let names = missing.format_with(", ", |(_, signature), f| {
            f(&format_args!("{}.facts", signature.name))
        });
        let error = Error::new(format!(
            "this directory from rustc lacks some of its eighteen files: {names}"
        ))
        .in_file(directory);
        Err(error.help("copy it again, or add an empty file for each relation that has no rows"))
    }
}

/// Whether an editor or a spreadsheet may have given a fact file this name.
fn is_tabular(name: &str) -> bool {
    name.rsplit_once('.').is_none_or(|(_, extension)| {
        ["facts", "fact", "txt", "tsv", "csv"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(extension))
    })
}

fn is_first_row_alone(facts: &Database, table: TableId) -> bool {
    let first = facts.table(table).row(0);
    let mentions = facts.schema.iter().flat_map(|(id, signature)| {
        facts
            .table(id)
            .rows()
            .flat_map(|row| row.iter().zip(&signature.columns))
    });
    mentions
        .filter(|(value, column)| {
            column.kind == crate::facts::Kind::Symbol && first.contains(value)
        })
        .count()
        <= first.len()
}

/// rustc tells a closure or an inline `const` from other bodies only by the name of its directory.
fn is_named_as_closure(directory: &Path) -> bool {
    let real = directory
        .file_name()
        .is_none()
        .then(|| directory.canonicalize().ok())
        .flatten();
    let name = real
        .as_deref()
        .unwrap_or(directory)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    name.rsplit('-').next().is_some_and(|last| {
        ["{closure#", "{{closure}}", "{constant#"]
            .iter()
            .any(|kind| last.starts_with(kind))
    })
}

/// The error for a file whose first row is the titles of its columns.
pub fn header_row_in(path: &Path) -> Error {
    line_of_row(path, 0).map_or_else(|error| error, |line| rows::header_row().on_line(path, line))
}

fn line_of_row(path: &Path, row: usize) -> Result<usize> {
    let (mut rows, mut found) = (0, 1);
    lines::each_line(path, |text, line| {
        if !String::from_utf8_lossy(text).trim().is_empty() {
            found = if rows == row { line } else { found };
            rows += 1;
        }
        Ok(())
    })?;
    Ok(found)
}
