//! Writes a file so that it is whole or as it was, however the process ends.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ownlog_text::{Error, Result};
use tempfile::TempPath;

use super::paths::{chain_of_links, end_of_links, parent_of};
use super::shutdown::writing;

/// Replaces the file at `path` with these pieces, or creates it and its directory.
///
/// A link is followed and stays a link. A file keeps its mode, and a read-only one is refused. A
/// pipe or a device, such as `/dev/stdout`, is written in place.
pub fn write_file(path: &Path, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<()> {
    create_parent(path)?;
    let written = match Destination::of(path) {
        // A pipe may wait for its reader for ever, so a shutdown must not wait for the pipe.
        Ok(Destination::Stream(stream)) => stream.write(pieces),
        Ok(Destination::File(file)) => {
            let _writing = writing();
            file.stage(pieces).and_then(Staged::commit)
        }
        Err(error) => Err(error),
    };
    written.map_err(|error| Error::io(path, &error))
}

/// As [`write_file`], for a caller that holds shutdowns off itself.
pub(super) fn replace_regular_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    match Destination::of(path)? {
        Destination::File(file) => file.stage([contents])?.commit(),
        Destination::Stream(_) => Err(io::Error::other("this is not a regular file")),
    }
}

/// Whether `path` leads to a pipe or a device, where a second write does not replace the first.
/// Fails if it leads to something that [`write_file`] refuses.
pub fn is_stream(path: &Path) -> Result<bool> {
    match Destination::of(path) {
        Ok(destination) => Ok(matches!(destination, Destination::Stream(_))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(Error::io(path, &error)),
    }
}

/// Whether `path` leads to the file, pipe or device that is standard output.
#[cfg(unix)]
pub fn is_standard_output(path: &Path) -> bool {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let is_the_same = || -> io::Result<bool> {
        let named = path.metadata()?;
        let open = File::from(io::stdout().as_fd().try_clone_to_owned()?).metadata()?;
        Ok(named.dev() == open.dev() && named.ino() == open.ino())
    };
    matches!(Stream::of_descriptor(path), Ok(Some(Stream::Stdout)))
        || is_the_same().unwrap_or(false)
}

#[cfg(not(unix))]
pub fn is_standard_output(_: &Path) -> bool {
    false
}

pub(super) fn create_parent(path: &Path) -> Result<&Path> {
    let parent = parent_of(path);
    fs::create_dir_all(parent).map_err(|error| Error::io(parent, &error))?;
    Ok(parent)
}

/// The leading dot hides a temporary file from every reader.
pub(super) fn temporary() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".ownlog-");
    builder
}

/// What a path leads to, for a writer.
pub(super) enum Destination {
    File(RegularFile),
    Stream(Stream),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if let Some(stream) = Stream::of_descriptor(path)? {
            return Ok(Self::Stream(stream));
        }
        let old = match path.metadata() {
            Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(old) if !old.is_file() => return Ok(Self::Stream(Stream::Other(path.to_owned()))),
            Ok(old) if old.permissions().readonly() => return Err(read_only()),
            Ok(old) => Some(old),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let path = end_of_links(path)?;
        Ok(Self::File(RegularFile { path, old }))
    }
}

/// A rename or a removal asks only the directory for permission, so the file must be asked apart.
pub(super) fn read_only() -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, "this file is read-only")
}

/// What cannot be replaced, only written to.
pub(super) enum Stream {
    Stdout,
    Stderr,
    Other(PathBuf),
}

impl Stream {
    /// `/dev/stdout` and its like may lead to a regular file, which the process must go on writing
    /// to.
    fn of_descriptor(path: &Path) -> io::Result<Option<Self>> {
        for link in chain_of_links(path)? {
            let name = link.file_name().and_then(|name| name.to_str());
            let Some(Ok(number)) = name.map(str::parse::<u32>) else {
                continue;
            };
            let Ok(descriptors) = Path::new("/dev/fd").canonicalize() else {
                continue;
            };
            if parent_of(&link).canonicalize()? == descriptors {
                return Ok(Some(match number {
                    1 => Self::Stdout,
                    2 => Self::Stderr,
                    _ => Self::Other(link),
                }));
            }
        }
        Ok(None)
    }

    pub fn write(&self, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<()> {
        match self {
            Self::Stdout => write_pieces(io::stdout(), pieces),
            Self::Stderr => write_pieces(io::stderr(), pieces),
            Self::Other(path) => write_pieces(File::options().append(true).open(path)?, pieces),
        }
    }
}

/// A regular file, or the place for a new one. Its path is no link.
pub(super) struct RegularFile {
    path: PathBuf,
    old: Option<Metadata>,
}

impl RegularFile {
    /// Writes the new contents beside the file, which stays as it is.
    pub fn stage(self, pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<Staged> {
        let file = temporary().make_in(parent_of(&self.path), |path| File::create_new(path))?;
        if let Some(old) = &self.old {
            keep_owner(file.as_file(), old);
            file.as_file().set_permissions(old.permissions())?;
        }
        write_pieces(file.as_file(), pieces)?;
        Ok(Staged {
            temporary: file.into_temp_path(),
            path: self.path,
        })
    }
}

/// The whole new contents of a file, under a hidden name. They go when this is dropped.
pub(super) struct Staged {
    temporary: TempPath,
    pub path: PathBuf,
}

impl Staged {
    pub fn commit(self) -> io::Result<()> {
        Ok(self.temporary.persist(&self.path)?)
    }
}

fn write_pieces(
    mut out: impl Write,
    pieces: impl IntoIterator<Item = impl AsRef<[u8]>>,
) -> io::Result<()> {
    for piece in pieces {
        out.write_all(piece.as_ref())?;
    }
    out.flush()
}

/// Only root may give a file away, and only a member may give it to a group. Others keep it.
#[cfg(unix)]
fn keep_owner(file: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    let _ = fchown(file, None, Some(old.gid()));
    let _ = fchown(file, Some(old.uid()), None);
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}
