//! The `.facts` files that are already in a directory, and whose they are.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use ownlog_text::{Error, Result};

use crate::facts::file_names::{is_tabular, relation_in};
use crate::files::paths::visible_entries;

/// A file `RELATION.facts`.
pub struct FactFile {
    pub relation: String,
    pub path: PathBuf,
}

/// The `.facts` files of `directory`, in order. It need not exist.
pub fn fact_files(directory: &Path) -> Result<Vec<FactFile>> {
    let mut files = Vec::new();
    for path in visible_entries(directory)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(relation) = relation_in(&name) {
            let relation = relation.to_owned();
            files.push(FactFile { relation, path });
        }
    }
    Ok(files)
}

impl FactFile {
    /// Whether it is a regular file, and not a link to one.
    pub fn is_plain(&self) -> bool {
        self.path.symlink_metadata().is_ok_and(|it| it.is_file())
    }

    /// Whether it is a plain file with a line that ownlog would not write: ownlog quotes every
    /// value.
    pub fn is_hand_written(&self) -> Result<bool> {
        if !self.is_plain() {
            return Ok(false);
        }
        let failed = |error| Error::io(&self.path, &error);
        let file = File::open(&self.path).map_err(failed)?;
        for line in BufReader::new(file).split(b'\n') {
            let line = line.map_err(failed)?;
            // Version control may have changed the line endings.
            if !matches!(line.trim_ascii_end(), [b'"', .., b'"'] | b"()") {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The files of `directory` that are meant as fact files but not named so, such as
/// `errors.facts.txt`. `is_relation` tells the name of a relation from others.
pub fn misnamed_files(
    directory: &Path,
    is_relation: impl Fn(&str) -> bool,
) -> Result<Vec<FactFile>> {
    let mut files = Vec::new();
    for path in visible_entries(directory)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if relation_in(&name).is_some() || path.is_dir() {
            continue;
        }
        let lower_case = name.to_lowercase();
        let mut parts = lower_case.split('.');
        let lower_case_stem = parts.next().unwrap_or_default();
        let extensions: Vec<&str> = parts.collect();
        let written_stem = name.split('.').next().unwrap_or_default();
        let relation = if is_relation(written_stem) {
            written_stem
        } else {
            lower_case_stem
        };
        if extensions.iter().copied().all(is_tabular)
            && (is_relation(relation) || extensions.contains(&"facts"))
        {
            let relation = relation.to_owned();
            files.push(FactFile { relation, path });
        }
    }
    Ok(files)
}
