//! Reads a text file whole.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use ownlog_text::{Error, Result, Source};

use crate::limits;

/// Reads a UTF-8 file, or standard input if `path` is `-`.
pub fn read_source(path: &Path) -> Result<Arc<Source>> {
    if path == Path::new("-") {
        return read_text(io::stdin(), Path::new("<stdin>"));
    }
    let file = File::open(path).map_err(|error| Error::io(path, &error))?;
    let metadata = file.metadata().map_err(|error| Error::io(path, &error))?;
    if metadata.len() > limits::SOURCE_BYTES {
        return Err(too_large(path));
    }
    read_text(file, path)
}

/// Reads what a compiler wrote. A constant that it quotes may hold any bytes.
pub fn read_lossy(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|error| Error::io(path, &error))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The text of a file that is only to be quoted from, if that can be had at once and in bounds.
pub fn read_quotable(path: &Path) -> Option<Arc<Source>> {
    // To open a pipe may block, and so may a read of a system's file that claims to be empty.
    let metadata = path.metadata().ok()?;
    if !metadata.is_file() || !(1..=limits::SOURCE_BYTES).contains(&metadata.len()) {
        return None;
    }
    let mut bytes = Vec::new();
    let mut file = File::open(path).ok()?.take(metadata.len());
    file.read_to_end(&mut bytes).ok()?;
    let name = path.display().to_string();
    Some(Source::new(name, String::from_utf8_lossy(&bytes)))
}

fn read_text(reader: impl Read, name: &Path) -> Result<Arc<Source>> {
    let mut bytes = Vec::new();
    reader
        .take(limits::SOURCE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Error::io(name, &error))?;
    if bytes.len() as u64 > limits::SOURCE_BYTES {
        return Err(too_large(name));
    }
    match String::from_utf8(bytes) {
        Ok(text) => Ok(Source::new(name.display().to_string(), text)),
        Err(error) => {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + memchr::memchr_iter(b'\n', valid).count();
            Err(Error::not_utf8().on_line(name, line))
        }
    }
}

fn too_large(path: &Path) -> Error {
    let limit = limits::SOURCE_BYTES;
    Error::new(format!("the file is over the limit of {limit} bytes")).in_file(path)
}
