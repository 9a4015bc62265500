//! Timing the `ownlog` command.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Result, ensure};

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

/// Times `check --format tsv` with more options.
pub fn rows(options: &str, input: &Path) -> Result<Measurement> {
    time(&format!("check --format tsv {options} {{}}"), &[input])
}

pub fn ensure_same_rows(expected: &Measurement, actual: &Measurement) -> Result<()> {
    let expected: BTreeSet<&str> = expected.stdout.lines().collect();
    let actual: BTreeSet<&str> = actual.stdout.lines().collect();
    let differing: Vec<_> = expected.symmetric_difference(&actual).take(10).collect();
    ensure!(
        differing.is_empty(),
        "the rows differ, for one in {differing:#?}"
    );
    Ok(())
}
