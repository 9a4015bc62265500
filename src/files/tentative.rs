//! Changes to users' files that are taken back unless they are kept, also at a shutdown.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ownlog_text::{Error, Result};

use super::shutdown::writing;
use super::write::replace_regular_file;

static NEXT_ID: AtomicU64 = AtomicU64::new(0);

/// The changes of each [`Tentative`], by its id.
static OPEN: Mutex<BTreeMap<u64, Vec<Change>>> = Mutex::new(BTreeMap::new());

struct Change {
    path: PathBuf,
    old: Vec<u8>,
    new: Vec<u8>,
}

/// Changes that stand or fall together. To drop it takes them back.
pub struct Tentative {
    id: u64,
}

impl Tentative {
    pub fn new() -> Self {
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self { id }
    }

    /// Makes the file hold `new`. It fails unless the file holds `old`.
    pub fn replace(&mut self, path: &Path, old: Vec<u8>, new: Vec<u8>) -> Result<()> {
        // A shutdown sees the change and its record, or neither.
        let _writing = writing();
        swap(path, &old, &new)?;
        let path = path.to_owned();
        let change = Change { path, old, new };
        open().entry(self.id).or_default().push(change);
        Ok(())
    }

    pub fn keep(self) {
        open().remove(&self.id);
    }

    /// A file that somebody else has changed meanwhile stays as it is, and that is an error.
    pub fn take_back(&mut self) -> Result<()> {
        let _writing = writing();
        let changes = open().remove(&self.id);
        undo(changes.unwrap_or_default())
    }
}

impl Drop for Tentative {
    fn drop(&mut self) {
        // Whoever drops it unasked is already failing for another cause.
        let _ = self.take_back();
    }
}

/// For a shutdown, which has stopped all writers.
pub(super) fn take_all_back() {
    for changes in std::mem::take(&mut *open()).into_values() {
        let _ = undo(changes);
    }
}

fn open() -> MutexGuard<'static, BTreeMap<u64, Vec<Change>>> {
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn undo(changes: Vec<Change>) -> Result<()> {
    let mut errors = Vec::new();
    for Change { path, old, new } in changes.into_iter().rev() {
        if let Err(error) = swap(&path, &new, &old) {
            errors.push(error.help("it has edits that could not be taken back: look them over"));
        }
    }
    Error::join(errors).map_or(Ok(()), Err)
}

fn swap(path: &Path, expected: &[u8], contents: &[u8]) -> Result<()> {
    let failed = |error| Error::io(path, &error);
    if fs::read(path).map_err(failed)? != expected {
        return Err(changed_meanwhile(path));
    }
    replace_regular_file(path, contents).map_err(failed)
}

/// The refusal of a file that is no longer what was analysed.
pub fn changed_meanwhile(path: &Path) -> Error {
    Error::new("this file has changed since it was analysed")
        .in_file(path)
        .help("run the command again")
}
