//! Runs cargo for the facts and MIR of a package, and writes nothing in the user's tree.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;

use super::compile::{Compiled, dump_flags, run, tool};
use super::outcome::{Diagnostic, Outcome, quoted};
use super::sources::Files;
use crate::files::scratch::Scratch;
use crate::text::{Error, Result};

/// A line of cargo's, which wraps one of rustc's.
#[derive(Deserialize)]
struct CargoMessage {
    manifest_path: PathBuf,
    target: Target,
    message: Diagnostic,
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_default_members: Vec<String>,
    workspace_root: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize, PartialEq)]
struct Target {
    name: String,
    kind: Vec<String>,
}

/// Compiles the libraries and binaries that `cargo check` would in the directory of a manifest.
/// `input` is that directory or the manifest, as the user named it.
pub fn compile_package(input: &Path) -> Result<Compiled> {
    let directory = if input.is_dir() {
        input
    } else {
        input.parent().unwrap_or(input)
    };
    let cargo = |subcommand: &str| {
        let mut cargo = tool("CARGO", "cargo");
        cargo.current_dir(Path::new(".").join(directory)).args([
            subcommand,
            "--quiet",
            "--color=never",
        ]);
        cargo
    };
    let listed = run(
        cargo("metadata").args(["--no-deps", "--format-version=1"]),
        input,
    )?;
    let metadata: Metadata = serde_json::from_slice(&listed.stdout).map_err(|_| {
        quoted(
            "cargo cannot read this package",
            &String::from_utf8_lossy(&listed.stderr),
            input,
        )
    })?;
    let root = metadata.workspace_root;
    let shown_root =
        if Path::new(".").join(directory).canonicalize().ok() == root.canonicalize().ok() {
            directory
        } else {
            &root
        };
    let mut compiled = Compiled::new(
        Files::new(root.clone(), shown_root.to_owned(), Some(&root)),
        Scratch::new()?,
    );

    // Cargo gets a copy of the lock file, since it would otherwise create or update the user's.
    let lock = compiled.scratch.path().join("Cargo.lock");
    if root.join("Cargo.lock").exists() {
        std::fs::read(root.join("Cargo.lock"))
            .and_then(|locked| std::fs::write(&lock, locked))
            .map_err(|error| Error::io(&root.join("Cargo.lock"), &error))?;
    }
    let build = compiled.scratch.path().join("target");
    compiled.files.build = Some(build.clone());
    let members = metadata
        .packages
        .iter()
        .filter(|package| metadata.workspace_default_members.contains(&package.id));
    let is_checked = |target: &&Target| {
        !["test", "bench", "example", "custom-build"].contains(&target.kind[0].as_str())
    };
    let targets = members
        .flat_map(|package| {
            package
                .targets
                .iter()
                .filter(is_checked)
                .map(move |target| (package, target))
        })
        .collect_vec();
    for (index, &(package, target)) in targets.iter().enumerate() {
        let (is_binary, dumps) = (
            target.kind[0] == "bin",
            compiled.scratch.path().join(index.to_string()),
        );
        let mut command = cargo("rustc");
        command
            .env("CARGO_RESOLVER_LOCKFILE_PATH", &lock)
            .env("CARGO_TARGET_DIR", &build)
            .env("CARGO_BUILD_BUILD_DIR", &build);
        command.args([
            "-Zlockfile-path",
            "--profile=check",
            "--message-format=json",
            "--package",
            &package.id,
        ]);
        let output = run(
            command
                .arg(if is_binary {
                    format!("--bin={}", target.name)
                } else {
                    "--lib".to_owned()
                })
                .arg("--")
                .args(dump_flags(&dumps)),
            input,
        )?;
        if String::from_utf8_lossy(&output.stderr).contains("requires the features") {
            continue;
        }
        let messages = output
            .stdout
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice::<CargoMessage>(line).ok());
        let (own, others): (Vec<_>, Vec<_>) = messages.partition(|line| {
            line.manifest_path == package.manifest_path && line.target == *target
        });
        let subject = format!(
            "the {} `{}`",
            if is_binary { "binary" } else { "library" },
            target.name
        );

        // Such errors are for the rules to report, in the turn of the library that has them.
        let is_reported = |line: &CargoMessage| {
            line.message.is_about_flow()
                && targets.iter().any(|&(package, target)| {
                    package.manifest_path == line.manifest_path && *target == line.target
                })
        };
        let blocking = others
            .iter()
            .filter(|line| line.message.is_error())
            .collect_vec();
        if let Some(first) = blocking
            .first()
            .filter(|_| blocking.iter().all(|line| is_reported(line)))
        {
            let message = format!(
                "{subject} is not checked, as rustc rejects the borrows of `{}`, which it needs",
                first.target.name
            );
            compiled.warnings.push(Error::new(message).in_file(input));
            continue;
        }

        let [own, of_dependencies] =
            [own, others].map(|lines| lines.into_iter().map(|line| line.message).collect());
        let prefix = match (targets.len(), is_binary) {
            (1, _) => String::new(),
            (_, true) => format!("{}.bin.", target.name),
            (_, false) => format!("{}.", target.name),
        };
        match (Outcome {
            input,
            subject: &subject,
            output: &output,
            own,
            of_dependencies,
        })
        .judge()
        {
            Ok(warning) => {
                compiled.warnings.extend(warning);
                compiled.collect(&dumps, &target.name.replace('-', "_"), &prefix)?;
            }
            Err(error) => compiled.failures.push(error),
        }
    }
    compiled.finish(input)
}
