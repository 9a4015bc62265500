//! Keeps a command from writing over what it reads.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ownlog_text::{Error, Result};
use rustc_hash::FxHashSet;

use super::paths::{real_path, visible_entries};

/// The files and fact directories that a command reads, under whatever names they are reached.
///
/// A hard link needs no protection: a file is replaced by a new one, and its other names keep the
/// old.
///
/// ```
/// let inputs = ownlog::Protected::new(["Cargo.toml".into()]);
/// assert!(inputs.check_file("src/../Cargo.toml".as_ref()).is_err());
/// assert!(inputs.check_file("picture.svg".as_ref()).is_ok());
/// ```
pub struct Protected {
    paths: Vec<PathBuf>,
    /// Found when first needed, as most runs write only where nothing is yet.
    real_paths: OnceLock<FxHashSet<PathBuf>>,
}

impl Protected {
    /// Protects each of these files, and each of these directories with its fact files.
    pub fn new(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self {
            paths: paths.into_iter().collect(),
            real_paths: OnceLock::new(),
        }
    }

    /// Fails if writing the file `path` would change an input.
    pub fn check_file(&self, path: &Path) -> Result<()> {
        let real = real_path(path);
        // A pipe or a terminal can be read and written with no loss.
        if !real.is_file() && !real.is_dir() {
            return Ok(());
        }
        let is_in_an_input =
            is_read_from_directory(&real) && real.parent().is_some_and(|it| self.holds(it));
        if self.holds(&real) || is_in_an_input {
            return Err(refusal("over", path));
        }
        Ok(())
    }

    /// Fails if writing fact files into `directory` could change an input.
    pub fn check_directory(&self, directory: &Path) -> Result<()> {
        let real = real_path(directory);
        if !real.exists() {
            return Ok(());
        }
        if self.holds(&real) {
            return Err(refusal("into", directory));
        }
        for path in visible_entries(directory)? {
            if is_read_from_directory(&path) {
                self.check_file(&path)?;
            }
        }
        Ok(())
    }

    fn holds(&self, real: &Path) -> bool {
        let real_paths = self.real_paths.get_or_init(|| {
            let mut real_paths = FxHashSet::default();
            for path in &self.paths {
                real_paths.insert(real_path(path));
                real_paths.extend(targets_of_links_in(path));
            }
            real_paths
        });
        real_paths.contains(real)
    }
}

fn is_read_from_directory(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "facts") || path.ends_with("source.json")
}

/// Where the files of a fact directory are, for those that are links.
fn targets_of_links_in(directory: &Path) -> Vec<PathBuf> {
    let Ok(entries) = directory.read_dir() else {
        return Vec::new();
    };
    let mut targets = Vec::new();
    for entry in entries.flatten() {
        let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
        if is_link && is_read_from_directory(&entry.path()) {
            targets.push(real_path(&entry.path()));
        }
    }
    targets
}

fn refusal(preposition: &str, path: &Path) -> Error {
    let path = path.display();
    Error::new(format!(
        "this would write {preposition} `{path}`, which is an input"
    ))
    .help("choose another place for the output")
}
