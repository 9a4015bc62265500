//! Results as files: written, compared with expected ones, and blessed.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::datalog::RelationId;
use crate::facts::{Table, Value};
use crate::files::directory::write_files;
use crate::front::directory::{RowReader, header_row_in};
use crate::query::Results;
use crate::text::{Error, Location, Result};

/// How the rows of a body differ from its expected files.
#[derive(Clone, Debug, Default)]
pub struct Comparison {
    /// How many files were compared.
    pub files: usize,
    /// One for each relation that differs.
    pub differences: Vec<Difference>,
}

/// How one relation differs. Each row is written `relation(a, b)`, with its source where there is some.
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

/// The visible entries of `directory`, which need not exist, in order.
fn entries(directory: &Path) -> Result<Vec<PathBuf>> {
    let listing = match directory.read_dir() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing
            .and_then(|listing| listing.collect::<Result<Vec<_>, _>>())
            .map_err(|error| Error::io(directory, &error))?,
    };
    Ok(listing
        .iter()
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .map(|entry| entry.path())
        .sorted()
        .collect())
}

/// The `.facts` files of `directory`, each with the name of its relation.
pub(super) fn fact_files(directory: &Path) -> Result<Vec<(String, PathBuf)>> {
    let named = |path: PathBuf| {
        Some((
            path.file_name()?
                .to_string_lossy()
                .strip_suffix(".facts")?
                .to_owned(),
            path,
        ))
    };
    Ok(entries(directory)?.into_iter().filter_map(named).collect())
}

/// The expected files in `root` that belong to no body. `directories` are those of the bodies.
pub fn stale_expected(root: &Path, directories: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let current: FxHashSet<&PathBuf> = directories.iter().collect();
    let candidates = entries(root)?
        .into_iter()
        .filter(|path| path.is_dir())
        .chain([root.to_owned()]);
    let files = candidates
        .filter(|directory| !current.contains(directory))
        .map(|directory| fact_files(&directory));
    files.flatten_ok().map_ok(|(_, path)| path).collect()
}

/// Writes `RELATION.facts` into `directory` for each of `relations`.
pub fn write(results: &mut Results<'_>, directory: &Path, relations: &[&str]) -> Result<()> {
    let files: Vec<(String, Vec<u8>)> = relations
        .iter()
        .map(|relation| {
            Ok(results
                .rows(results.program().require(relation)?)?
                .to_file())
        })
        .collect::<Result<_>>()?;
    write_files(directory, files.into_iter())
}

/// Compares each relation that has a file in `directory` with that file, as sets. An output with no
/// file must have no rows.
pub fn compare(results: &mut Results<'_>, directory: &Path) -> Result<Comparison> {
    let program = results.program();
    let mut expected: Vec<(RelationId, Option<Table>)> = Vec::new();
    for (name, path) in fact_files(directory)? {
        let relation = program
            .require(&name)
            .map_err(|error| error.in_file(&path))?;
        let mut table = Table::new(program[relation].arity());
        let starts_with_titles = RowReader::default().read(
            &path,
            &program[relation].signature,
            results.symbols_mut(),
            &mut table,
        )?;
        if starts_with_titles
            && results
                .table(relation)?
                .rows()
                .all(|row| row != table.row(0))
        {
            return Err(header_row_in(&path));
        }
        expected.push((relation, Some(table)));
    }
    let mut comparison = Comparison {
        files: expected.len(),
        differences: Vec::new(),
    };
    expected.extend(
        program
            .relations()
            .filter(|(_, relation)| !relation.outputs.is_empty())
            .map(|(id, _)| (id, None)),
    );
    for (relation, table) in expected
        .into_iter()
        .unique_by(|&(relation, _)| relation)
        .sorted_by_key(|&(relation, _)| relation)
    {
        let derived = results.table(relation)?;
        let difference = difference(
            results,
            relation,
            table.as_ref().unwrap_or(&Table::default()),
            &derived,
        );
        comparison
            .differences
            .extend(difference.map(|difference| Difference {
                has_file: table.is_some(),
                ..difference
            }));
    }
    Ok(comparison)
}

pub(crate) fn difference(
    results: &Results<'_>,
    relation: RelationId,
    expected: &Table,
    derived: &Table,
) -> Option<Difference> {
    let sides: [Vec<&[Value]>; 2] =
        [expected, derived].map(|table| table.rows().sorted_unstable().dedup().collect());
    let (mut missing, mut unexpected) = (Vec::new(), Vec::new());
    for either in sides[0].iter().merge_join_by(&sides[1], |a, b| a.cmp(b)) {
        let (list, row) = match either {
            itertools::EitherOrBoth::Left(row) => (&mut missing, row),
            itertools::EitherOrBoth::Right(row) => (&mut unexpected, row),
            itertools::EitherOrBoth::Both(..) => continue,
        };
        list.push((
            results.show_row(relation, row),
            results.locate_row(relation, row),
        ));
    }
    (missing.len() + unexpected.len() > 0).then(|| Difference {
        relation: results.program()[relation].name().to_owned(),
        has_file: true,
        missing,
        unexpected,
    })
}

/// Makes the files in `directory` say what is derived, and gives their number. An output has a file
/// if it has rows; another relation has one if it had one. Any other `.facts` file is removed.
pub fn bless(results: &mut Results<'_>, directory: &Path) -> Result<usize> {
    let (old, rules) = (fact_files(directory)?, results.rules());
    let mut relations = Vec::new();
    for output in rules.outputs() {
        relations
            .extend((results.count(results.program().require(output)?)? > 0).then_some(output));
    }
    relations.extend(
        old.iter()
            .map(|(name, _)| name.as_str())
            .filter(|name| rules.require(name).is_ok() && !rules.outputs().contains(name)),
    );
    // One empty file shows that a body with no rows is meant to have none.
    if relations.is_empty() {
        relations.extend(
            rules
                .outputs()
                .find(|&output| output == "errors")
                .or(rules.outputs().next()),
        );
    }
    write(results, directory, &relations)?;
    for (_, path) in old
        .iter()
        .filter(|(name, _)| !relations.contains(&name.as_str()))
    {
        std::fs::remove_file(path).map_err(|error| Error::io(path, &error))?;
    }
    Ok(relations.len())
}
