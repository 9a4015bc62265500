//! Checks a package in one run of cargo, with ownlog as the wrapper of the workspace's own crates.
//!
//! So cargo unifies features and reuses its build just as it does for `cargo check`.

use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::Metadata;
use ownlog_text::Result;

use super::build::Build;
use super::folder::Folder;
use super::members::members;
use super::options::CargoOptions;
use super::outcome::quoted;
use super::report::Report;
use super::{toolchain, wrapper};
use crate::front::rust::files::Files;

/// `input` is the manifest or its directory. Cargo calls `wrapper` for rustc, or else one that is
/// compiled for the purpose.
pub fn compile_package(
    input: &Path,
    options: &CargoOptions,
    wrapper: Option<&Path>,
) -> Result<Build> {
    let directory = directory_of(input);
    let working_directory = working_directory_of(input);
    let metadata = read_metadata(&working_directory, input)?;
    toolchain::require_version(&working_directory, input)?;
    let members = members(&metadata, options, input)?;
    let folder = Folder::lock(metadata.target_directory.as_std_path())?;
    let check = Check {
        input: input.to_owned(),
        working_directory,
        options: options.arguments(),
        wrapper: match wrapper {
            Some(wrapper) => wrapper.to_owned(),
            None => folder.compiled_wrapper(input)?,
        },
        build: folder.build(),
        failures: folder.failures(),
    };
    let output = toolchain::run(&mut check.command(), input)?;
    let report = Report::read(&output, &folder, &members)?;
    let mut build = Build {
        input: input.to_owned(),
        units: Vec::new(),
        failures: Vec::new(),
        blocked: Vec::new(),
        files: Files::of_package(
            metadata.workspace_root.as_std_path(),
            directory,
            folder.build(),
        )
        .into(),
        rerun: Box::new(move |flags| check.again(flags)),
        _guard: Box::new(folder),
    };
    report.add_units(&members, &mut build);
    if !output.status.success() {
        report.add_cause(&members, &output, &mut build);
    }
    Ok(build)
}

fn directory_of(input: &Path) -> &Path {
    if input.is_dir() {
        input
    } else {
        input.parent().unwrap_or(input)
    }
}

pub fn working_directory_of(input: &Path) -> PathBuf {
    Path::new(".").join(directory_of(input))
}

/// What cargo says of the workspace of a package. `input` is the manifest or its directory.
pub fn metadata_of(input: &Path) -> Result<Metadata> {
    read_metadata(&working_directory_of(input), input)
}

fn read_metadata(directory: &Path, input: &Path) -> Result<Metadata> {
    let mut command = Command::new(toolchain::cargo());
    command.current_dir(directory);
    command.args([
        "metadata",
        "--no-deps",
        "--format-version=1",
        "--color=never",
    ]);
    let output = toolchain::run(&mut command, input)?;
    serde_json::from_slice(&output.stdout).map_err(|_| {
        let stderr = String::from_utf8_lossy(&output.stderr);
        quoted("cargo cannot read this package", &stderr, input)
    })
}

/// A call of `cargo check`.
struct Check {
    input: PathBuf,
    working_directory: PathBuf,
    options: Vec<String>,
    wrapper: PathBuf,
    build: PathBuf,
    failures: PathBuf,
}

/// `cargo check` in `directory`, with these options, and with `build` as its target directory.
pub fn cargo_check(directory: &Path, options: &[String], build: &Path) -> Command {
    let mut command = Command::new(toolchain::cargo());
    command
        .current_dir(directory)
        .args([
            "check",
            "--quiet",
            "--color=never",
            "--keep-going",
            "--message-format=json",
        ])
        .args(options)
        .env("CARGO_TARGET_DIR", build)
        .env("CARGO_BUILD_BUILD_DIR", build)
        // Neither an incremental build nor a cache of compilations would write the dumps.
        .env("CARGO_INCREMENTAL", "0")
        .env("RUSTC_WRAPPER", "");
    command
}

impl Check {
    fn command(&self) -> Command {
        let mut command = cargo_check(&self.working_directory, &self.options, &self.build);
        command
            .env("RUSTC_WORKSPACE_WRAPPER", &self.wrapper)
            .env(wrapper::IS_WRAPPER, &self.failures)
            .env_remove(wrapper::AGAIN);
        command
    }

    /// Cargo compiles again just the crates that failed.
    fn again(&self, flags: &[String]) -> Result<()> {
        toolchain::run(
            self.command().env(wrapper::AGAIN, flags.join("\n")),
            &self.input,
        )?;
        Ok(())
    }
}
