//! Checks a package in one run of cargo, with ownlog as the wrapper of the workspace's own crates.
//!
//! So cargo unifies features and reuses its build just as it does for `cargo check`.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Message, Metadata};
use itertools::Itertools;
use ownlog_text::{Error, Result};

use super::build::{Build, Unit};
use super::folder::Folder;
use super::members::{Member, members};
use super::options::CargoOptions;
use super::outcome::{self, quoted};
use super::toolchain;
use super::wrapper::{self, Layout};
use crate::front::rust::source::Files;

/// `input` is the manifest or its directory. Cargo calls `wrapper` for rustc, or else one that is
/// compiled for the purpose.
pub fn compile_package(
    input: &Path,
    options: &CargoOptions,
    wrapper: Option<&Path>,
) -> Result<Build> {
    let directory = if input.is_dir() {
        input
    } else {
        input.parent().unwrap_or(input)
    };
    let working_directory = Path::new(".").join(directory);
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
        ),
        rerun: Box::new(move |flags| check.again(flags)),
        _guard: Box::new(folder),
    };
    report.add_units(&members, &mut build);
    if !output.status.success() {
        report.add_cause(&members, &output, &mut build);
    }
    Ok(build)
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

impl Check {
    fn command(&self) -> Command {
        let mut command = Command::new(toolchain::cargo());
        command
            .current_dir(&self.working_directory)
            .args([
                "check",
                "--quiet",
                "--color=never",
                "--keep-going",
                "--message-format=json",
            ])
            .args(&self.options)
            .env("CARGO_TARGET_DIR", &self.build)
            .env("CARGO_BUILD_BUILD_DIR", &self.build)
            .env("RUSTC_WORKSPACE_WRAPPER", &self.wrapper)
            .env(wrapper::IS_WRAPPER, &self.failures)
            .env_remove(wrapper::AGAIN)
            // Neither an incremental build nor a cache of compilations would write the dumps.
            .env("CARGO_INCREMENTAL", "0")
            .env("RUSTC_WRAPPER", "");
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

/// A crate that the wrapper has dumped, in this run or for a build that cargo has kept.
struct Dumped {
    /// Its index among the members.
    member: usize,
    has_tests: bool,
    has_failed: bool,
    layout: Layout,
}

/// What one run of cargo came to.
struct Report {
    dumped: Vec<Dumped>,
    /// The errors of the crates that were not dumped.
    other_errors: String,
}

impl Report {
    fn read(output: &Output, folder: &Folder, members: &[Member<'_>]) -> Result<Self> {
        let mut dumped = Vec::new();
        for layout in folder.failed_crates()? {
            dumped.extend(Dumped::read(layout, true, members));
        }
        let mut other_errors = String::new();
        for message in Message::parse_stream(output.stdout.as_slice()).flatten() {
            match message {
                Message::CompilerArtifact(artifact) => {
                    let layouts = artifact
                        .filenames
                        .iter()
                        .filter_map(|file| layout_of(file.as_ref()));
                    dumped
                        .extend(layouts.filter_map(|layout| Dumped::read(layout, false, members)));
                }
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                    let is_its =
                        |it: &Dumped| it.has_failed && *members[it.member].target == said.target;
                    if !dumped.iter().any(is_its) {
                        other_errors += &said.message.rendered.unwrap_or_default();
                    }
                }
                _ => {}
            }
        }
        dumped.sort_by_key(|it| (it.member, it.has_tests, !it.has_failed));
        dumped.dedup_by_key(|it| (it.member, it.has_tests));
        Ok(Self {
            dumped,
            other_errors,
        })
    }

    /// A member that is not selected counts too if it has errors, as those hold up the others.
    fn add_units(&self, members: &[Member<'_>], build: &mut Build) {
        let is_alone = members.iter().filter(|member| member.is_selected).count() == 1;
        for dumped in &self.dumped {
            let member = &members[dumped.member];
            if !member.is_selected && !dumped.has_failed {
                continue;
            }
            let subject = member.subject();
            let is_twin = |other: &&Dumped| other.member == dumped.member && !other.has_tests;
            let twin = self
                .dumped
                .iter()
                .find(is_twin)
                .filter(|_| dumped.has_tests);
            let mut prefix = if is_alone && member.is_selected {
                String::new()
            } else {
                member.prefix()
            };
            if twin.is_some() {
                prefix += "test.";
            }
            match outcome::rejections(&dumped.layout, &subject, &build.input) {
                Ok(rejections) => build.units.push(Unit {
                    subject,
                    prefix,
                    layout: dumped.layout.clone(),
                    rejections,
                    without_tests: twin.map(|twin| twin.layout.clone()),
                }),
                Err(error) => build.failures.push(error),
            }
        }
    }

    /// Says why cargo failed, and which targets it did not get to.
    fn add_cause(&self, members: &[Member<'_>], output: &Output, build: &mut Build) {
        let input = &build.input;
        if !self.other_errors.is_empty() {
            let heading = "this package depends on a crate that does not compile";
            return build
                .failures
                .push(quoted(heading, &self.other_errors, input));
        }
        let failed = self.dumped.iter().filter(|it| it.has_failed);
        let culprits = failed
            .map(|it| members[it.member].subject())
            .dedup()
            .join(" and ");
        if culprits.is_empty() {
            let heading = format!("cargo failed ({}) before borrow checking", output.status);
            let stderr = String::from_utf8_lossy(&output.stderr);
            return build.failures.push(quoted(&heading, &stderr, input));
        }
        for (index, member) in members.iter().enumerate() {
            if member.is_selected && self.dumped.iter().all(|it| it.member != index) {
                let message = format!(
                    "{} is not checked, as rustc rejects {culprits}",
                    member.subject()
                );
                build.blocked.push(Error::new(message).in_file(input));
            }
        }
    }
}

/// Where the wrapper dumps the crate whose output is `libNAME-HASH.rmeta`.
fn layout_of(output: &Path) -> Option<Layout> {
    let name = output
        .file_name()?
        .to_str()?
        .strip_prefix("lib")?
        .strip_suffix(".rmeta")?;
    Some(Layout::beside(output.parent()?, name))
}

impl Dumped {
    /// Nothing for a dependency, which has no dump.
    fn read(layout: Layout, has_failed: bool, members: &[Member<'_>]) -> Option<Self> {
        let target = std::fs::read_to_string(layout.target()).ok()?;
        let (source, mode) = target.rsplit_once('\n')?;
        let source = Path::new(source).canonicalize().ok()?;
        let directory = layout.0.file_name()?.to_string_lossy();
        let is_it = |member: &Member<'_>| {
            directory.starts_with(&format!("{}-", member.target.name.replace('-', "_")))
                && member
                    .target
                    .src_path
                    .canonicalize()
                    .is_ok_and(|path| path == source)
        };
        Some(Self {
            member: members.iter().position(is_it)?,
            has_tests: !mode.is_empty(),
            has_failed,
            layout,
        })
    }
}
