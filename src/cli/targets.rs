//! Where `-o` puts the files of each body.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use ownlog::{Error, Input, Result, RuleSet, is_skipped, write_file};

use crate::batch::Batch;
use crate::claims::Claims;
use crate::console::finish_writes_on_signals;
use crate::job::Job;
use crate::search::protect;

pub struct Targets<'a> {
    pub root: &'a Path,
    /// Whether the root had anything in it before this run.
    pub was_used: bool,
    /// The deepest directory that holds all the arguments, if there are several inputs.
    base: Option<PathBuf>,
    claims: Claims,
}

impl<'a> Targets<'a> {
    /// Fails before anything is written, if an input is in the way.
    pub fn new(root: &'a Path, batch: &Batch<'_>, rules: &RuleSet) -> Result<Self> {
        if root.exists() && !root.is_dir() {
            return Err(Error::new("`-o` needs a directory, and this is a file").in_file(root));
        }
        finish_writes_on_signals()?;
        let arguments = batch.paths.iter().map(|path| normalised(path));
        let base = arguments.reduce(common_prefix);
        let targets = Self {
            root,
            was_used: is_used(root),
            base: base.filter(|_| batch.inputs.len() > 1),
            claims: Claims::new(protect(&batch.inputs, &[rules])),
        };
        if root.exists() {
            for input in &batch.inputs {
                let directory = targets.of_input(input);
                targets.claims.protected.check_file(&directory)?;
            }
        }
        Ok(targets)
    }

    /// The directory for the only body of `input`, or for the directories of its bodies.
    pub fn of_input(&self, input: &Input) -> PathBuf {
        let directory = self.of_path(&input.path);
        // The program around a directory that was named lies outside the base.
        if directory == self.root && input.path.ends_with(Input::PROGRAM_DIRECTORY) {
            return directory.join(Input::PROGRAM_DIRECTORY);
        }
        directory
    }

    fn of_path(&self, path: &Path) -> PathBuf {
        let mut directory = self.root.to_owned();
        if let Some(base) = &self.base
            && let Ok(relative) = normalised(path).strip_prefix(base)
        {
            directory.extend(relative.iter().map(found_by_a_walk));
        }
        directory
    }

    /// The directory that has all the bodies of the program of `input` at or below it.
    pub fn of_program(&self, input: &Input) -> PathBuf {
        self.of_path(input.program_path())
    }

    /// Calls `write` with the directory for a body. That is no input, and no other body's.
    pub fn write(&self, job: &Job<'_>, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let directory = job.within(&self.of_input(job.input));
        self.claims.write(job, &directory, || write(&directory))
    }

    /// Whether `directory` is that of a body of this run.
    pub fn has(&self, directory: &Path) -> bool {
        self.claims.is_claimed(directory)
    }
}

/// Keeps the bodies in `directory` apart from all others, when a tree around it is checked.
pub fn mark_as_program(directory: &Path) -> Result<()> {
    let marker = directory.join(Input::PROGRAM_MARKER);
    if marker.symlink_metadata().is_ok() {
        return Ok(());
    }
    write_file(&marker, [""])
}

/// Whether `directory` has anything in it.
pub fn is_used(directory: &Path) -> bool {
    directory.read_dir().is_ok_and(|mut it| it.next().is_some())
}

/// An input may be named below a directory that a walk leaves out. Its export must not be.
fn found_by_a_walk(name: &OsStr) -> OsString {
    if !is_skipped(name) {
        return name.to_owned();
    }
    let mut marked = OsString::new();
    if name.as_encoded_bytes().starts_with(b".") {
        marked.push("%");
    }
    marked.push(name);
    marked.push("%");
    marked
}

/// An absolute path with no `..`. Links are not followed: it only has to name the input.
fn normalised(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut result = PathBuf::new();
    for component in absolute.components() {
        if component == Component::ParentDir {
            result.pop();
        } else {
            result.push(component);
        }
    }
    result
}

fn common_prefix(mut prefix: PathBuf, path: PathBuf) -> PathBuf {
    while !path.starts_with(&prefix) && prefix.pop() {}
    prefix
}
