//! The targets of a workspace, and which of them the user has asked for.

use std::path::Path;

use cargo_metadata::{Metadata, Package, Target};
use ownlog_text::{Error, Result};

use super::options::CargoOptions;

/// A library, a binary, a test, an example or a benchmark of the workspace.
pub struct Member<'m> {
    pub target: &'m Target,
    /// Whether it is to be checked. The others are only built.
    pub is_selected: bool,
}

/// In the order of the packages, and of the targets within each.
pub fn members<'m>(
    metadata: &'m Metadata,
    options: &CargoOptions,
    input: &Path,
) -> Result<Vec<Member<'m>>> {
    let packages = &metadata.packages;
    for spec in &options.packages {
        if !packages.iter().any(|package| is_named_by(package, spec)) {
            let names = packages.iter().map(|package| package.name.as_str());
            let error = Error::new(format!("`{spec}` is not a member of this workspace"));
            return Err(error.in_file(input).suggest(spec, names));
        }
    }
    let mut members = Vec::new();
    for package in packages {
        let is_wanted = is_wanted(package, metadata, options);
        for target in &package.targets {
            if target.is_custom_build() {
                continue;
            }
            let is_extra = target.is_test() || target.is_bench() || target.is_example();
            members.push(Member {
                target,
                is_selected: is_wanted && (options.all_targets || !is_extra),
            });
        }
    }
    Ok(members)
}

fn is_wanted(package: &Package, metadata: &Metadata, options: &CargoOptions) -> bool {
    if options.workspace {
        return true;
    }
    if options.packages.is_empty() {
        return metadata.workspace_default_members.contains(&package.id);
    }
    let mut specs = options.packages.iter();
    specs.any(|spec| is_named_by(package, spec))
}

/// Whether `spec` is the name of the package, with or without `@VERSION`.
fn is_named_by(package: &Package, spec: &str) -> bool {
    spec.split('@').next() == Some(package.name.as_str())
}

/// How a kind of target is spoken of, and how its bodies are told from the library's.
struct Kind {
    noun: &'static str,
    infix: &'static str,
}

impl Member<'_> {
    fn kind(&self) -> Kind {
        let (noun, infix) = match self.target {
            target if target.is_bin() => ("binary", "bin."),
            target if target.is_test() => ("test", "test."),
            target if target.is_example() => ("example", "example."),
            target if target.is_bench() => ("benchmark", "bench."),
            _ => ("library", ""),
        };
        Kind { noun, infix }
    }

    pub fn is_library(&self) -> bool {
        self.kind().infix.is_empty()
    }

    /// Such as "the binary `tool`".
    pub fn subject(&self) -> String {
        format!("the {} `{}`", self.kind().noun, self.target.name)
    }

    /// Such as `tool.bin.`.
    pub fn prefix(&self) -> String {
        format!("{}.{}", self.target.name, self.kind().infix)
    }
}
