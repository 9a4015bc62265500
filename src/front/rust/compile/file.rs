//! Compiles one file as a library crate, in a scratch directory.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use ownlog_text::{Error, Result};

use super::build::{Build, Unit};
use super::wrapper::{Layout, Rustc};
use super::{outcome, toolchain};
use crate::files::scratch::Scratch;
use crate::front::rust::files::Files;

const SUBJECT: &str = "this file";

pub fn compile_file(path: &Path, edition: &str, target: Option<&str>) -> Result<Build> {
    let scratch = Scratch::new()?;
    toolchain::require_version(Path::new("."), path)?;
    let layout = Layout(scratch.path().join("crate"));
    let rustc = Rustc {
        program: toolchain::rustc(),
        arguments: arguments(path, edition, target, scratch.path())?,
        run: toolchain::output,
    };
    rustc
        .dump(&layout)
        .map_err(|error| Error::io(&layout.0, &error))?;
    let unit = Unit {
        subject: SUBJECT.to_owned(),
        prefix: String::new(),
        crate_name: String::new(),
        is_library: true,
        root: as_argument(path),
        layout: layout.clone(),
        rejections: outcome::rejections(&layout, SUBJECT, path)?,
        without_tests: None,
    };
    let rerun = move |flags: &[String]| match rustc.dump_again(&layout, flags) {
        Ok(_) => Ok(()),
        Err(error) => Err(Error::io(&layout.0, &error)),
    };
    Ok(Build {
        input: path.to_owned(),
        units: vec![unit],
        failures: Vec::new(),
        blocked: Vec::new(),
        files: Files::of_file(path).into(),
        rerun: Box::new(rerun),
        _guard: Box::new(scratch),
    })
}

pub fn arguments(
    path: &Path,
    edition: &str,
    target: Option<&str>,
    scratch: &Path,
) -> Result<Vec<OsString>> {
    let source = as_argument(path);
    let mut arguments: Vec<OsString> = vec![
        source.clone().into(),
        "--crate-type=lib".into(),
        "--emit=metadata".into(),
        "--error-format=json".into(),
        format!("--edition={edition}").into(),
        "--out-dir".into(),
        scratch.into(),
    ];
    if let Some(target) = target {
        arguments.push(format!("--target={target}").into());
    }
    if !names_its_crate(&source, edition)? {
        arguments.push("--crate-name=checked".into());
    }
    Ok(arguments)
}

/// rustc would take a path that starts with `-` or `@` for something else.
fn as_argument(path: &Path) -> PathBuf {
    if path.to_string_lossy().starts_with(['-', '@']) {
        Path::new(".").join(path)
    } else {
        path.to_owned()
    }
}

/// Whether rustc finds a name for the crate, in `#![crate_name]` or in the name of the file.
fn names_its_crate(source: &Path, edition: &str) -> Result<bool> {
    let mut command = Command::new(toolchain::rustc());
    command
        .arg(source)
        .arg("--print=crate-name")
        .arg(format!("--edition={edition}"));
    let output = toolchain::run(&mut command, source)?;
    let name = String::from_utf8_lossy(&output.stdout);
    let is_valid = name
        .trim_end()
        .chars()
        .all(|c| c.is_alphanumeric() || c == '_');
    Ok(output.status.success() && is_valid)
}
