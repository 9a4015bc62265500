//! Timing the `ownlog` command.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::Result;

use crate::support::process::{Measurement, measure};

pub const BINARY: &str = env!("CARGO_BIN_EXE_ownlog");

/// `words` are split at blanks, and each `{}` among them takes the next of `paths`.
pub fn time(words: &str, paths: &[&Path]) -> Result<Measurement> {
    let mut paths = paths.iter();
    let argument = |word| {
        if word == "{}" {
            paths.next().map(|path| path.as_os_str())
        } else {
            Some(OsStr::new(word))
        }
    };
    // Status 1 means errors in the analysed code, which Polonius' rules find in most crates.
    measure(
        BINARY,
        &words
            .split_whitespace()
            .filter_map(argument)
            .collect::<Vec<_>>(),
        &[0, 1],
    )
}
