//! What a path leads to.

use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use ownlog_text::{Error, Result};

/// As many links as Linux follows in one path.
const LINKS: usize = 40;

/// The directory that holds `path`, which is `.` for a bare name.
pub fn parent_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

/// The name of a directory, also if its path is `.` or ends in `..`.
pub fn name_of(directory: &Path) -> Option<OsString> {
    match directory.file_name() {
        Some(name) => Some(name.to_owned()),
        None => Some(directory.canonicalize().ok()?.file_name()?.to_owned()),
    }
}

/// When it was last changed, if that can be told.
pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// `path`, and then what each link in turn points to. The last is no link, and need not exist.
pub fn chain_of_links(path: &Path) -> io::Result<Vec<PathBuf>> {
    let mut chain = vec![path.to_owned()];
    let mut last = path.to_owned();
    while let Ok(target) = last.read_link() {
        if chain.len() > LINKS {
            return Err(io::Error::other("too many levels of symbolic links"));
        }
        last = parent_of(&last).join(target);
        chain.push(last.clone());
    }
    Ok(chain)
}

/// What `path` points to in the end, or `path` itself if it is no link.
pub fn end_of_links(path: &Path) -> io::Result<PathBuf> {
    // With a slash at its end, the name of a link stands for its target and hides that it is one.
    let path = path.components().as_path();
    let mut chain = chain_of_links(path)?;
    Ok(chain.pop().unwrap_or_else(|| path.to_owned()))
}

/// The absolute path, free of links, of what a write to `path` would reach. It need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let mut links_left = LINKS;
    real_path_within(path, &mut links_left)
}

fn real_path_within(path: &Path, links_left: &mut usize) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let mut real = match path.components().next_back() {
        Some(Component::Normal(_) | Component::ParentDir) => {
            real_path_within(parent_of(path), links_left)
        }
        _ => return path.to_owned(),
    };
    let Some(name) = path.file_name() else {
        real.pop();
        return real;
    };
    match real.join(name).read_link() {
        Ok(target) if *links_left > 0 => {
            *links_left -= 1;
            real_path_within(&real.join(target), links_left)
        }
        _ => real.join(name),
    }
}

/// The entries of `directory` that are not hidden, in order. It need not exist.
pub fn visible_entries(directory: &Path) -> Result<Vec<PathBuf>> {
    let failed = |error| Error::io(directory, &error);
    let listing = match directory.read_dir() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing.map_err(failed)?,
    };
    let mut paths = Vec::new();
    for entry in listing {
        let entry = entry.map_err(failed)?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort_unstable();
    Ok(paths)
}
