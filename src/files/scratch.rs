//! A directory for a compiler to work in.

use std::path::{Path, PathBuf};

use ownlog_text::{Error, Result};

use super::shutdown::{live, remove_scratch};

/// A directory that is removed when this is dropped, or by a
/// [`Shutdown`](super::shutdown::Shutdown).
pub struct Scratch {
    path: PathBuf,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let mut live = live();
        let directory = tempfile::Builder::new().prefix("ownlog-").tempdir();
        let path = directory
            .map_err(|error| Error::io(&std::env::temp_dir(), &error))?
            .keep();
        live.scratch_directories.push(path.clone());
        Ok(Self { path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove_scratch(&self.path);
        live().scratch_directories.retain(|path| *path != self.path);
    }
}
