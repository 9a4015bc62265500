//! Lets each directory be written for one body only.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ownlog::{Error, Input, Protected, Result, real_path};
use rustc_hash::FxHashMap;

use crate::job::Job;

/// The directories that a run writes to. Two names may lead to one: through a link, or where the
/// file system ignores case.
pub struct Claims {
    pub protected: Protected,
    by_real_path: Mutex<FxHashMap<PathBuf, Owner>>,
}

struct Owner {
    input: PathBuf,
    subdirectory: Option<String>,
    label: String,
}

impl Owner {
    /// One body may be reached by several of the paths that were given.
    fn is(&self, input: &Input, subdirectory: &Option<String>) -> bool {
        self.subdirectory == *subdirectory && real_path(&self.input) == real_path(&input.path)
    }
}

impl Claims {
    pub fn new(protected: Protected) -> Self {
        Self {
            protected,
            by_real_path: Mutex::default(),
        }
    }

    /// Calls `write`, unless `directory` holds an input or is another body's.
    pub fn write<T>(
        &self,
        job: &Job<'_>,
        directory: &Path,
        write: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let is_new = !directory.exists();
        self.protected.check_directory(directory)?;
        self.claim(job, directory)?;
        let outcome = write()?;
        // Only a directory that exists shows how the file system spells its name.
        if is_new {
            self.claim(job, directory)?;
        }
        Ok(outcome)
    }

    pub fn is_claimed(&self, directory: &Path) -> bool {
        let claims = self.by_real_path.lock();
        let claims = claims.unwrap_or_else(PoisonError::into_inner);
        claims.contains_key(&real_path(directory))
    }

    fn claim(&self, job: &Job<'_>, directory: &Path) -> Result<()> {
        let real = real_path(directory);
        let claims = self.by_real_path.lock();
        let mut claims = claims.unwrap_or_else(PoisonError::into_inner);
        let owner = claims.entry(real).or_insert_with(|| Owner {
            input: job.input.path.clone(),
            subdirectory: job.subdirectory.clone(),
            label: job.label.clone(),
        });
        if owner.label == job.label || owner.is(job.input, &job.subdirectory) {
            return Ok(());
        }
        let cause = format!(
            "{} and {} would share this directory",
            owner.label, job.label
        );
        Err(Error::new(cause)
            .in_file(directory)
            .help("rename one of them, or remove the link that joins their directories"))
    }
}
