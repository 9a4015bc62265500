//! Compares the rows of a body with its expected files.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::{EitherOrBoth, Itertools};
use ownlog_datalog::data::{Table, Value};
use ownlog_datalog::language::RelationId;
use ownlog_text::{Error, Location, Result};

use super::fact_files::{FactFile, fact_files, misnamed_files};
use crate::front::directory::{RowReader, header_row_in};
use crate::query::Results;

/// How the rows of a body differ from its expected files.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// How many files were compared.
    pub files: usize,
    /// One for each relation that differs.
    pub differences: Vec<Difference>,
}

/// How one relation differs. Each row is written `relation(a, b)`, with its source where there is
/// some.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The name of the relation.
    pub relation: String,
    /// Whether it has an expected file at all.
    pub has_file: bool,
    /// The rows that are expected and not derived.
    pub missing: Vec<(String, Option<Location>)>,
    /// The rows that are derived and not expected.
    pub unexpected: Vec<(String, Option<Location>)>,
}

/// Compares each relation that has a file in `directory` with that file, as sets. An output with no
/// file must have no rows. A misnamed file, such as `errors.facts.txt`, is an error.
pub fn compare(results: &mut Results<'_>, directory: &Path) -> Result<Comparison> {
    let program = results.program();
    let misnamed = misnamed_files(directory, |name| program.find(name).is_some())?;
    if let Some(file) = misnamed.first() {
        return Err(Error::new("this file would not be compared")
            .in_file(&file.path)
            .help(format!("name it `{}.facts`", file.relation)));
    }
    let mut expected = BTreeMap::new();
    for file in fact_files(directory)? {
        let relation = program
            .require(&file.relation)
            .map_err(|error| error.in_file(&file.path))?;
        expected.insert(relation, read_expected(results, relation, &file)?);
    }
    let no_rows = Table::default();
    let mut differences = Vec::new();
    for (relation, declaration) in program.relations() {
        let table = expected.get(&relation);
        if table.is_none() && (declaration.outputs.is_empty() || !results.reports(relation)) {
            continue;
        }
        let derived = results.table(relation)?;
        let wanted = table.unwrap_or(&no_rows);
        if let Some(mut found) = difference(results, relation, wanted, &derived) {
            found.has_file = table.is_some();
            differences.push(found);
        }
    }
    Ok(Comparison {
        files: expected.len(),
        differences,
    })
}

fn read_expected(
    results: &mut Results<'_>,
    relation: RelationId,
    file: &FactFile,
) -> Result<Table> {
    // Opening a pipe that nobody writes to would hold the batch up for ever.
    if file.path.exists() && !file.path.is_file() {
        return Err(Error::new("this is not a regular file").in_file(&file.path));
    }
    let declaration = &results.program()[relation];
    let mut table = Table::new(declaration.arity());
    let starts_with_titles = RowReader::default().read(
        &file.path,
        &declaration.signature,
        results.symbols_mut(),
        &mut table,
    )?;
    if starts_with_titles {
        let derived = results.table(relation)?;
        if !derived.rows().contains(&table.row(0)) {
            return Err(header_row_in(&file.path));
        }
    }
    Ok(table)
}

/// Nothing if the two tables are the same set.
pub(crate) fn difference(
    results: &Results<'_>,
    relation: RelationId,
    expected: &Table,
    derived: &Table,
) -> Option<Difference> {
    let shown = |row: &[Value]| {
        let text = results.show_row(relation, row);
        (text, results.locate_row(relation, row))
    };
    let expected = expected.rows().sorted_unstable().dedup();
    let derived = derived.rows().sorted_unstable().dedup();
    let mut missing = Vec::new();
    let mut unexpected = Vec::new();
    for sides in expected.merge_join_by(derived, Ord::cmp) {
        match sides {
            EitherOrBoth::Left(row) => missing.push(shown(row)),
            EitherOrBoth::Right(row) => unexpected.push(shown(row)),
            EitherOrBoth::Both(..) => {}
        }
    }
    if missing.is_empty() && unexpected.is_empty() {
        return None;
    }
    Some(Difference {
        relation: results.program()[relation].name().to_owned(),
        has_file: true,
        missing,
        unexpected,
    })
}
