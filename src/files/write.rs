//! Writes files so that each is whole or absent, however the process ends.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::{PoisonError, RwLock};

use crate::text::{Error, Result};

/// Held for reading while temporary files exist.
static WRITING: RwLock<()> = RwLock::new(());

/// Waits for the writes in progress, and lets no other start while `then` runs. A process that exits
/// in `then` leaves no temporary file.
pub fn between_writes(then: impl FnOnce()) {
    let _paused = WRITING.write().unwrap_or_else(PoisonError::into_inner);
    then();
}

/// The leading dot hides a temporary file from every reader.
fn temporary() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".ownlog-");
    builder
}

fn parent_of(path: &Path) -> Result<&Path> {
    let parent = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::create_dir_all(parent).map_err(|error| Error::io(parent, &error))?;
    Ok(parent)
}

fn replace(
    directory: &Path,
    path: &Path,
    pieces: impl IntoIterator<Item = impl AsRef<[u8]>>,
) -> std::io::Result<()> {
    let mut file = temporary().make_in(directory, |path| fs::File::create_new(path))?;
    pieces
        .into_iter()
        .try_for_each(|piece| file.as_file_mut().write_all(piece.as_ref()))?;
    file.persist(path)
        .map(drop)
        .map_err(|failure| failure.error)
}

/// Replaces the file at `path` with these pieces, or creates it and its directory.
pub fn write_file(path: &Path, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<()> {
    let _writing = WRITING.read().unwrap_or_else(PoisonError::into_inner);
    replace(parent_of(path)?, path, pieces).map_err(|error| Error::io(path, &error))
}

/// Writes files into `directory`. If that is new, it appears with all of them at once.
pub fn write_files(directory: &Path, files: impl Iterator<Item = (String, Vec<u8>)>) -> Result<()> {
    let _writing = WRITING.read().unwrap_or_else(PoisonError::into_inner);
    let failed = |error: std::io::Error| Error::io(directory, &error);
    let staging = if directory.exists() {
        None
    } else {
        Some(
            temporary()
                .tempdir_in(parent_of(directory)?)
                .map_err(failed)?,
        )
    };
    let target = staging.as_ref().map_or(directory, |staging| staging.path());
    for (name, contents) in files {
        let path = target.join(&name);
        let is_whole_at_once = contents.is_empty() && staging.is_some();
        let written = if is_whole_at_once {
            fs::File::create(path).map(drop)
        } else {
            replace(target, &path, [contents])
        };
        written.map_err(|error| Error::io(&directory.join(name), &error))?;
    }
    if let Some(mut staging) = staging {
        fs::rename(staging.path(), directory).map_err(failed)?;
        staging.disable_cleanup(true);
    }
    Ok(())
}
