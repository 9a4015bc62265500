//! Timing `ownlog check`.

use std::ffi::OsStr;
use std::path::Path;

use anyhow::Result;

use crate::support::process::{Measurement, measure};

pub fn check(options: &[&str], input: &Path) -> Result<Measurement> {
    let words = [&["check"], options, &["--format", "tsv"]].concat();
    let mut arguments: Vec<_> = words.into_iter().map(OsStr::new).collect();
    arguments.push(input.as_os_str());
    // Status 1 means errors in the analysed code, which Polonius' rules find in most crates.
    measure(env!("CARGO_BIN_EXE_ownlog"), &arguments, &[0, 1])
}
