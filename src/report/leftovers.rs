//! Expected files that belong to no body.

use std::fs;
use std::path::{Path, PathBuf};

use ownlog_text::Result;
use rustc_hash::FxHashSet;

use super::bless::Blessing;
use super::fact_files::{FactFile, fact_files, misnamed_files};
use crate::files::directory::update_directory;
use crate::files::paths::visible_entries;
use crate::rules::RuleSet;

/// The expected files in `root` that belong to no body. `directories` are those of the bodies.
pub fn stale_expected(root: &Path, directories: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let leftovers = Leftovers::find(root, directories)?;
    Ok(leftovers.stale().map(Path::to_owned).collect())
}

/// What the expected directory of an input holds beside the files of its bodies.
pub struct Leftovers {
    root: PathBuf,
    groups: Vec<Group>,
    /// The links and backups in it, which are neither compared nor changed.
    pub passed_over: Vec<PathBuf>,
}

/// The files of a directory that is no body's.
struct Group {
    directory: PathBuf,
    files: Vec<FactFile>,
    misnamed: Vec<FactFile>,
}

impl Leftovers {
    /// Looks in `root`. `directories` are those of the bodies: `root` itself, or some in it.
    pub fn find(root: &Path, directories: &[PathBuf]) -> Result<Self> {
        let current: FxHashSet<&PathBuf> = directories.iter().collect();
        let mut leftovers = Self {
            root: root.to_owned(),
            groups: Vec::new(),
            passed_over: Vec::new(),
        };
        let mut candidates = visible_entries(root)?;
        candidates.push(root.to_owned());
        for directory in candidates {
            if current.contains(&directory) || !directory.is_dir() {
                continue;
            }
            if directory != root && (directory.is_symlink() || is_named_as_backup(&directory)) {
                leftovers.passed_over.push(directory);
                continue;
            }
            leftovers.groups.push(Group {
                files: fact_files(&directory)?,
                misnamed: misnamed_files(&directory, |_| false)?,
                directory,
            });
        }
        Ok(leftovers)
    }

    /// The files that look like expectations, and that no body is compared with.
    pub fn stale(&self) -> impl Iterator<Item = &Path> {
        let files = self.groups.iter().flat_map(Group::all_files);
        files.map(|file| file.path.as_path())
    }

    /// Removes the stale files that blessing wrote for a body that is gone, and keeps the others.
    ///
    /// `had_one_body` says that the files of a sole body were there before this blessing. No
    /// subdirectory beside those was written for a body.
    pub fn remove(self, rules: &RuleSet, had_one_body: bool) -> Result<Blessing> {
        let mut blessing = Blessing::default();
        for group in self.groups {
            let is_removed = !had_one_body && !self.root.is_symlink() && group.is_blessed(rules)?;
            if !is_removed {
                let paths = group.all_files().map(|file| file.path.clone());
                blessing.kept.extend(paths);
                continue;
            }
            update_directory(&group.directory, |update| {
                for file in &group.files {
                    update.remove(&file.path)?;
                }
                Ok(())
            })?;
            // This fails, as it should, while the directory holds anything else.
            let _ = fs::remove_dir(&group.directory);
            let path = |file: FactFile| file.path;
            blessing.removed.extend(group.files.into_iter().map(path));
            blessing.kept.extend(group.misnamed.into_iter().map(path));
        }
        Ok(blessing)
    }
}

impl Group {
    fn all_files(&self) -> impl Iterator<Item = &FactFile> {
        self.files.iter().chain(&self.misnamed)
    }

    /// Whether it has fact files, and blessing could have written each of them.
    fn is_blessed(&self, rules: &RuleSet) -> Result<bool> {
        for file in &self.files {
            let is_declared = rules.require(&file.relation).is_ok();
            if !is_declared || !file.is_plain() || file.is_hand_written()? {
                return Ok(false);
            }
        }
        Ok(!self.files.is_empty())
    }
}

/// Only its name tells a copy of a body's files from the files of a body that is gone.
fn is_named_as_backup(directory: &Path) -> bool {
    let name = directory.file_name().unwrap_or_default();
    let name = name.to_string_lossy().to_lowercase();
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || "-_. ".contains(c));
    let endings = [".backup", ".bak", ".old", ".orig", " copy", "~"];
    ["backup", "backups", "bak"].contains(&stem) || endings.iter().any(|it| stem.ends_with(it))
}
