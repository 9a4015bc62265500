//! Runs the compiler as the user would, with its lints and with no dumps.
//!
//! The runs that write facts cap all lints, so they accept what a `#![deny(…)]` does not.

use std::path::Path;
use std::process::{Command, Output};

use cargo_metadata::Message;
use ownlog_text::Result;

use super::folder::Folder;
use super::message::Rejection;
use super::options::CargoOptions;
use super::package::{cargo_check, metadata_of, working_directory_of};
use super::{file, toolchain};
use crate::files::scratch::Scratch;

/// What rustc says against a file, if it rejects it.
pub fn errors_in_file(path: &Path, edition: &str, target: Option<&str>) -> Result<Option<String>> {
    let scratch = Scratch::new()?;
    let mut command = Command::new(toolchain::rustc());
    command.args(file::arguments(path, edition, target, scratch.path())?);
    let output = toolchain::run(&mut command, path)?;
    let errors = Rejection::read_all(&String::from_utf8_lossy(&output.stderr));
    Ok(verdict(&output, errors.iter().map(Rejection::rendered)))
}

/// The same for a package. Its dependencies are those that the runs with dumps have built.
pub fn errors_in_package(input: &Path, options: &CargoOptions) -> Result<Option<String>> {
    let folder = Folder::lock(metadata_of(input)?.target_directory.as_std_path())?;
    let directory = working_directory_of(input);
    let mut command = cargo_check(&directory, &options.arguments(), &folder.build());
    let output = toolchain::run(&mut command, input)?;
    let mut errors = Vec::new();
    for message in Message::parse_stream(output.stdout.as_slice()).flatten() {
        if let Message::CompilerMessage(said) = message
            && super::message::is_error(&said.message)
        {
            errors.extend(said.message.rendered);
        }
    }
    Ok(verdict(&output, errors))
}

fn verdict(output: &Output, errors: impl IntoIterator<Item = String>) -> Option<String> {
    if output.status.success() {
        return None;
    }
    let mut said: String = errors.into_iter().collect();
    if said.is_empty() {
        said = String::from_utf8_lossy(&output.stderr).into_owned();
    }
    Some(said)
}
