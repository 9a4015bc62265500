//! Reads from cargo's messages which crates have been dumped, and why the others have not.

use std::path::Path;
use std::process::Output;

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Message, Target};
use itertools::Itertools;
use ownlog_text::{Error, Result};

use super::build::{Build, Unit};
use super::folder::Folder;
use super::members::Member;
use super::outcome::{self, quoted};
use super::wrapper::Layout;

/// A crate that the wrapper has dumped, in this run or for a build that cargo has kept.
struct Dumped {
    /// Its index among the members.
    member: usize,
    has_tests: bool,
    has_failed: bool,
    layout: Layout,
}

/// What one run of cargo came to.
pub struct Report {
    dumped: Vec<Dumped>,
    /// The errors of the crates that were not dumped.
    other_errors: String,
}

impl Report {
    pub fn read(output: &Output, folder: &Folder, members: &[Member<'_>]) -> Result<Self> {
        let mut dumped = Vec::new();
        for layout in folder.failed_crates()? {
            dumped.extend(Dumped::read(layout, true, members));
        }
        let mut other_errors = String::new();
        for message in Message::parse_stream(output.stdout.as_slice()).flatten() {
            match message {
                Message::CompilerArtifact(artifact) => {
                    for file in &artifact.filenames {
                        if let Some(layout) = layout_of(file.as_ref()) {
                            dumped.extend(Dumped::read(layout, false, members));
                        }
                    }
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
    pub fn add_units(&self, members: &[Member<'_>], build: &mut Build) {
        let is_alone = members.iter().filter(|member| member.is_selected).count() == 1;
        for dumped in &self.dumped {
            let member = &members[dumped.member];
            if !member.is_selected && !dumped.has_failed {
                continue;
            }
            let subject = member.subject();
            let twin = self.without_tests(dumped);
            let mut prefix = if is_alone && member.is_selected {
                String::new()
            } else {
                member.prefix()
            };
            if twin.is_some() {
                prefix += "test.";
            }
            // Two packages may each have a target of one name, and no two bodies may.
            let plain = prefix.clone();
            let mut number = 1;
            while build.units.iter().any(|unit| unit.prefix == prefix) {
                number += 1;
                prefix = format!("{plain}{number}.");
            }
            match outcome::rejections(&dumped.layout, &subject, &build.input) {
                Ok(rejections) => build.units.push(Unit {
                    subject,
                    prefix,
                    crate_name: member.target.name.replace('-', "_"),
                    is_library: member.is_library(),
                    root: build.files.name_of(member.target.src_path.as_std_path()),
                    layout: dumped.layout.clone(),
                    rejections,
                    without_tests: twin.map(|twin| twin.layout.clone()),
                }),
                Err(error) => build.failures.push(error),
            }
        }
    }

    /// The same crate without its tests, if `dumped` has them.
    fn without_tests(&self, dumped: &Dumped) -> Option<&Dumped> {
        if !dumped.has_tests {
            return None;
        }
        let mut all = self.dumped.iter();
        all.find(|other| other.member == dumped.member && !other.has_tests)
    }

    /// Says why cargo failed, and which targets it did not get to.
    pub fn add_cause(&self, members: &[Member<'_>], output: &Output, build: &mut Build) {
        let input = &build.input;
        if !self.other_errors.is_empty() {
            let heading = "this package depends on a crate that does not compile";
            let failure = quoted(heading, &self.other_errors, input);
            build.failures.push(failure);
            return;
        }
        let failed = self.dumped.iter().filter(|it| it.has_failed);
        let culprits = failed
            .map(|it| members[it.member].subject())
            .dedup()
            .join(" and ");
        if culprits.is_empty() {
            let heading = format!("cargo failed ({}) before borrow checking", output.status);
            let stderr = String::from_utf8_lossy(&output.stderr);
            build.failures.push(quoted(&heading, &stderr, input));
            return;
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
    let file = output.file_name()?.to_str()?;
    let name = file.strip_prefix("lib")?.strip_suffix(".rmeta")?;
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
            let Target { name, src_path, .. } = member.target;
            directory.starts_with(&format!("{}-", name.replace('-', "_")))
                && src_path.canonicalize().is_ok_and(|path| path == source)
        };
        Some(Self {
            member: members.iter().position(is_it)?,
            has_tests: !mode.is_empty(),
            has_failed,
            layout,
        })
    }
}
