//! Changes several files of a directory together.
//!
//! A new directory is filled under a hidden name and renamed. In one that exists, every new file is
//! written in full before the first old one is touched, under a lock that keeps other writers out.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use ownlog_text::{Error, Result};

use super::paths::end_of_links;
use super::shutdown::writing;
use super::write::{Destination, Staged, Stream, create_parent, read_only, temporary};

/// Makes all the changes that `describe` asks for, or none if it or a write fails. No other update
/// of `directory` runs between what `describe` sees there and the changes. It is called a second
/// time if another writer creates the directory first.
pub fn update_directory<T>(
    directory: &Path,
    mut describe: impl FnMut(&mut Update<'_>) -> Result<T>,
) -> Result<T> {
    if !directory.exists()
        && let Some(outcome) = create(directory, &mut describe)?
    {
        return Ok(outcome);
    }
    let _lock = lock(directory);
    let writing = writing();
    let mut update = Update::new(directory, None);
    let outcome = describe(&mut update)?;
    let streams = update.commit()?;
    // A pipe may wait for its reader for ever, so a shutdown must not wait for the pipe.
    drop(writing);
    for piped in streams {
        let written = piped.stream.write([piped.contents]);
        written.map_err(|error| Error::io(&piped.path, &error))?;
    }
    Ok(outcome)
}

/// Gives nothing if the directory has appeared in the meantime.
fn create<T>(
    directory: &Path,
    describe: &mut impl FnMut(&mut Update<'_>) -> Result<T>,
) -> Result<Option<T>> {
    let failed = |error| Error::io(directory, &error);
    create_parent(directory)?;
    let target = end_of_links(directory).map_err(failed)?;
    let parent = create_parent(&target)?;
    let _writing = writing();
    // While the parent is empty, another writer may put a full one in its place.
    let mut staging = temporary()
        .tempdir_in(parent)
        .or_else(|_| temporary().tempdir_in(parent))
        .map_err(failed)?;
    let described = describe(&mut Update::new(directory, Some(staging.path())));
    let renamed = described.and_then(|outcome| {
        fs::rename(staging.path(), &target).map_err(failed)?;
        Ok(outcome)
    });
    match renamed {
        Ok(outcome) => {
            staging.disable_cleanup(true);
            Ok(Some(outcome))
        }
        Err(_) if directory.is_dir() => Ok(None),
        Err(error) => Err(error),
    }
}

/// Holds the lock until it is dropped. Some file systems cannot lock a directory, and do without.
fn lock(directory: &Path) -> Option<File> {
    if !directory.is_dir() {
        return None;
    }
    let file = File::open(directory).ok()?;
    file.lock().ok()?;
    Some(file)
}

/// The changes to one directory.
pub struct Update<'a> {
    directory: &'a Path,
    /// Where a new directory is filled.
    staging: Option<&'a Path>,
    files: Vec<Staged>,
    keystone: Option<Staged>,
    streams: Vec<Piped>,
    removals: Vec<PathBuf>,
}

/// What is due to a pipe or a device that stands in the place of a file.
struct Piped {
    path: PathBuf,
    stream: Stream,
    contents: Vec<u8>,
}

impl<'a> Update<'a> {
    fn new(directory: &'a Path, staging: Option<&'a Path>) -> Self {
        Self {
            directory,
            staging,
            files: Vec::new(),
            keystone: None,
            streams: Vec::new(),
            removals: Vec::new(),
        }
    }

    /// Creates or replaces a file, as [`write_file`](super::write::write_file) does.
    pub fn write(&mut self, name: &str, contents: Vec<u8>) -> Result<()> {
        let staged = self.stage(name, contents)?;
        self.files.extend(staged);
        Ok(())
    }

    /// Writes the file without which readers refuse the directory. It is absent while the others
    /// change, so a crash cannot leave a mix of old and new files that passes for whole.
    pub fn write_keystone(&mut self, name: &str, contents: Vec<u8>) -> Result<()> {
        self.keystone = self.stage(name, contents)?;
        Ok(())
    }

    /// Removes a file of the directory. Of a link, only the link goes.
    pub fn remove(&mut self, path: &Path) -> Result<()> {
        let failed = |error| Error::io(path, &error);
        let old = path.symlink_metadata().map_err(failed)?;
        if old.is_dir() {
            return Err(failed(io::ErrorKind::IsADirectory.into()));
        }
        if old.is_file() && old.permissions().readonly() {
            return Err(failed(read_only()));
        }
        self.removals.push(path.to_owned());
        Ok(())
    }

    fn stage(&mut self, name: &str, contents: Vec<u8>) -> Result<Option<Staged>> {
        let path = self.directory.join(name);
        let failed = |error| Error::io(&path, &error);
        if let Some(staging) = self.staging {
            // Two names may be one file, where the file system ignores case.
            let mut file = File::create_new(staging.join(name)).map_err(failed)?;
            io::Write::write_all(&mut file, &contents).map_err(failed)?;
            return Ok(None);
        }
        match Destination::of(&path).map_err(failed)? {
            Destination::File(file) => Ok(Some(file.stage([contents]).map_err(failed)?)),
            Destination::Stream(stream) => {
                self.streams.push(Piped {
                    path,
                    stream,
                    contents,
                });
                Ok(None)
            }
        }
    }

    /// Changes the files, and gives what is still to be written.
    fn commit(self) -> Result<Vec<Piped>> {
        if let Some(keystone) = &self.keystone {
            remove_if_present(&keystone.path)?;
        }
        for path in &self.removals {
            remove_if_present(path)?;
        }
        for file in self.files.into_iter().chain(self.keystone) {
            let path = file.path.clone();
            file.commit().map_err(|error| Error::io(&path, &error))?;
        }
        Ok(self.streams)
    }
}

fn remove_if_present(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::io(path, &error)),
        _ => Ok(()),
    }
}
