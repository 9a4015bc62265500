//! Makes the expected files of a body say what is derived.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use ownlog_datalog::data::TypedRow;
use ownlog_text::{Error, Result};

use super::fact_files::{FactFile, fact_files, misnamed_files};
use crate::facts::file_names::file_name;
use crate::facts::schema::Errors;
use crate::files::directory::update_directory;
use crate::files::paths::real_path;
use crate::query::Results;

/// What blessing did to expected files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Blessing {
    /// How many files there were before.
    pub old_files: usize,
    /// How many files now say what is derived.
    pub files: usize,
    /// The files that were removed.
    pub removed: Vec<PathBuf>,
    /// The files that a comparison will not accept, but that may be someone's work.
    pub kept: Vec<PathBuf>,
}

/// Makes the files in `directory` say what is derived. An output has a file if it has rows; another
/// relation has one if it had one. The other `.facts` files are removed, but for those that are
/// written by hand and are for no relation. Nothing outside `directory` changes.
pub fn bless(results: &mut Results<'_>, directory: &Path) -> Result<Blessing> {
    if directory.is_symlink() {
        return Err(link_refusal(directory));
    }
    let rules = results.rules();
    let is_relation = |name: &str| rules.datalog().find(name).is_some();
    // An update holds up other writers and Ctrl-C, so the rules run before it.
    let new_files = new_files(results, &fact_files(directory)?)?;
    update_directory(directory, |update| {
        let old_files = fact_files(directory)?;
        let mut blessing = Blessing {
            old_files: old_files.len(),
            files: new_files.len(),
            ..Blessing::default()
        };
        for (relation, contents) in &new_files {
            let name = file_name(relation);
            if needs_writing(&directory.join(&name), contents, directory)? {
                update.write(&name, contents.clone())?;
            }
        }
        for file in old_files {
            if new_files.contains_key(&file.relation) {
                continue;
            }
            let is_stale = is_relation(&file.relation) && !file.path.is_dir();
            if is_stale || (file.is_plain() && !file.is_hand_written()?) {
                update.remove(&file.path)?;
                blessing.removed.push(file.path);
            } else {
                blessing.kept.push(file.path);
            }
        }
        for file in misnamed_files(directory, is_relation)? {
            blessing.kept.push(file.path);
        }
        Ok(blessing)
    })
}

/// The contents of the file of each relation that is to have one.
fn new_files(results: &mut Results<'_>, old: &[FactFile]) -> Result<BTreeMap<String, Vec<u8>>> {
    let rules = results.rules();
    let mut relations = Vec::new();
    let outputs = results.outputs();
    for &output in &outputs {
        if results.count(results.program().require(output)?)? > 0 {
            relations.push(output);
        }
    }
    for file in old {
        let name = file.relation.as_str();
        if rules.require(name).is_ok() && !rules.outputs().contains(&name) {
            relations.push(name);
        }
    }
    // One empty file shows that a body with no rows is meant to have none.
    if relations.is_empty() {
        let errors = outputs.iter().find(|&&output| output == Errors::NAME);
        relations.extend(errors.or(outputs.first()));
    }
    let mut work = results.start_work();
    let mut files = BTreeMap::new();
    for relation in relations {
        let (_, contents) = results.rows_to_show(relation, 0, &mut work)?.to_file();
        files.insert(relation.to_owned(), contents);
    }
    Ok(files)
}

/// Fails if the file has to change, and is not one that blessing may change.
fn needs_writing(path: &Path, contents: &[u8], directory: &Path) -> Result<bool> {
    if path.is_file() && fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(false);
    }
    if path.is_symlink() && !real_path(path).starts_with(real_path(directory)) {
        return Err(link_refusal(path));
    }
    if path.exists() && !path.is_file() {
        return Err(Error::new("this is not a regular file").in_file(path));
    }
    Ok(true)
}

fn link_refusal(path: &Path) -> Error {
    Error::new("this is a link, and blessing changes nothing outside the expected files")
        .in_file(path)
        .help("replace it with a copy, or remove it")
}
