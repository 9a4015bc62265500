//! Runs rustc or cargo for facts and MIR, in a scratch directory.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use itertools::Itertools;
use serde::Deserialize;
use tempfile::TempDir;

use super::sources::Files;
use crate::text::{Error, Result};

/// The errors that rustc gives while borrow checking, by their codes and, if they have none, by their
/// words. It writes the facts all the same, and the verdict on them is the rules'.
const BORROW_CODES: [&str; 33] = [
    "E0161", "E0309", "E0310", "E0311", "E0373", "E0381", "E0382", "E0383", "E0384", "E0499", "E0500",
    "E0501", "E0502", "E0503", "E0505", "E0506", "E0507", "E0508", "E0509", "E0510", "E0515", "E0521",
    "E0524", "E0594", "E0596", "E0597", "E0621", "E0626", "E0700", "E0712", "E0713", "E0716", "E0792",
];
const BORROW_WORDS: [&str; 5] = [
    "may not live long enough",
    "does not live long enough",
    "captured variable cannot escape",
    "higher-ranked",
    "is not general enough",
];

/// The lines of a compiler's own output that an error repeats.
const QUOTED_LINES: usize = 30;

/// What the compiler wrote. The files go when this does.
pub struct Compiled {
    pub dumps: Vec<Dump>,
    /// For each target of a package that did not get as far as borrow checking.
    pub failures: Vec<Error>,
    pub(super) files: Files,
    scratch: TempDir,
}

/// The files of one body.
pub struct Dump {
    pub name: String,
    pub facts: PathBuf,
    pub(super) mir: PathBuf,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    code: Option<Code>,
    rendered: Option<String>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

/// A line of cargo's, which wraps one of rustc's.
#[derive(Deserialize)]
struct CargoMessage {
    manifest_path: PathBuf,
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

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

fn tool(variable: &str, name: &str) -> Command {
    let mut command = Command::new(std::env::var_os(variable).unwrap_or_else(|| name.into()));
    // The flags that write facts are unstable. A crash would leave its report in the user's directory.
    command
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTC_ICE", "0")
        .env("CARGO_INCREMENTAL", "0")
        .stdin(Stdio::null());
    command
}

fn run(command: &mut Command, input: &Path) -> Result<Output> {
    command.output().map_err(|error| {
        let error = Error::new(format!("cannot run `{}`: {error}", command.get_program().display()));
        error.in_file(input).help("checking Rust source needs the Rust toolchain on the PATH")
    })
}

fn quoted(heading: &str, output: &str, input: &Path) -> Error {
    Error::new(heading)
        .in_file(input)
        .quote(output.lines().filter(|line| !line.starts_with('{')).take(QUOTED_LINES).join("\n"))
}

/// Fails unless the compiler got through borrow checking, whatever it found there. With each
/// diagnostic comes whether it is about the crate itself.
fn judge(output: &Output, diagnostics: &[(Diagnostic, bool)], input: &Path) -> Result<()> {
    let stderr = String::from_utf8_lossy(&output.stderr);
    let crashes =
        diagnostics.iter().filter(|(diagnostic, _)| diagnostic.level.contains("internal compiler error"));
    if crashes.count() > 0
        || output.status.code().is_none()
        || ["the compiler unexpectedly panicked", "thread 'rustc'", "(signal: "]
            .iter()
            .any(|sign| stderr.contains(sign))
    {
        return Err(quoted(
            &format!("rustc crashed ({}), so its facts are not complete", output.status),
            &stderr,
            input,
        ));
    }
    let errors = diagnostics.iter().filter(|(diagnostic, _)| {
        diagnostic.level == "error" && !diagnostic.message.starts_with("aborting due to")
    });
    let (borrows, others): (Vec<_>, Vec<_>) = errors.partition(|(diagnostic, is_own)| {
        *is_own
            && diagnostic.code.as_ref().map_or_else(
                || BORROW_WORDS.iter().any(|words| diagnostic.message.contains(words)),
                |code| BORROW_CODES.contains(&code.code.as_str()),
            )
    });
    if let Some((_, is_own)) = others.first() {
        let heading = if *is_own {
            "this does not compile as far as borrow checking"
        } else {
            "a crate that this depends on does not compile"
        };
        return Err(quoted(
            heading,
            &others.iter().filter_map(|(diagnostic, _)| diagnostic.rendered.as_deref()).join(""),
            input,
        ));
    } else if !output.status.success() && borrows.is_empty() {
        return Err(quoted(
            &format!("the compiler failed ({}) before borrow checking", output.status),
            &stderr,
            input,
        ));
    }
    Ok(())
}

fn dump_flags(directory: &Path) -> [OsString; 6] {
    let with_path =
        |flag: &str, name: &str| [flag.as_ref(), directory.join(name).as_os_str()].into_iter().collect();
    // A lint that fires can crash rustc while it writes facts.
    [
        "--cap-lints=allow".into(),
        "-Znll-facts".into(),
        "-Zdump-mir=nll".into(),
        "-Zdump-mir-exclude-alloc-bytes".into(),
        with_path("-Znll-facts-dir=", "facts"),
        with_path("-Zdump-mir-dir=", "mir"),
    ]
}

impl Compiled {
    fn new(files: Files, scratch: TempDir) -> Self {
        Self { dumps: Vec::new(), failures: Vec::new(), files, scratch }
    }

    /// Adds the bodies that one run of rustc left in `directory`.
    fn collect(&mut self, directory: &Path, crate_name: &str, prefix: &str) -> Result<()> {
        let facts = directory.join("facts");
        let listing =
            if facts.exists() { facts.read_dir().and_then(Iterator::collect) } else { Ok(Vec::new()) };
        for entry in listing
            .map_err(|error| Error::io(&facts, &error))?
            .into_iter()
            .sorted_by_key(std::fs::DirEntry::file_name)
        {
            let name = entry.file_name().to_string_lossy().into_owned();
            let mir = directory.join("mir").join(format!("{crate_name}.{name}.-------.nll.0.mir"));
            self.dumps.push(Dump { name: format!("{prefix}{name}"), facts: entry.path(), mir });
        }
        Ok(())
    }

    fn finish(self, input: &Path) -> Result<Self> {
        if self.dumps.is_empty() && self.failures.is_empty() {
            return Err(Error::new("no body here: it has no function, constant or static").in_file(input));
        }
        Ok(self)
    }
}

fn scratch() -> Result<TempDir> {
    tempfile::Builder::new()
        .prefix("ownlog-")
        .tempdir()
        .map_err(|error| Error::io(&std::env::temp_dir(), &error))
}

/// Compiles one file as a library crate.
pub fn compile_file(path: &Path, edition: &str) -> Result<Compiled> {
    const CRATE: &str = "checked";
    let mut compiled = Compiled::new(Files::new(PathBuf::new(), PathBuf::new(), path.parent()), scratch()?);
    let directory = compiled.scratch.path().to_owned();
    let mut rustc = tool("RUSTC", "rustc");
    rustc.args([
        "--crate-type=lib",
        "--emit=metadata",
        "--error-format=json",
        "--crate-name",
        CRATE,
        "--edition",
        edition,
    ]);
    let output =
        run(rustc.args(dump_flags(&directory)).arg("--out-dir").arg(&directory).arg("--").arg(path), path)?;
    let diagnostics = output
        .stderr
        .split(|&byte| byte == b'\n')
        .filter_map(|line| Some((serde_json::from_slice(line).ok()?, true)));
    judge(&output, &diagnostics.collect_vec(), path)?;
    compiled.collect(&directory, CRATE, "")?;
    compiled.finish(path)
}

/// Compiles the libraries and binaries that `cargo check` would in the directory of `manifest`.
/// `input` is that directory or the manifest, as the user named it.
pub fn compile_package(input: &Path) -> Result<Compiled> {
    let directory = if input.is_dir() { input } else { input.parent().unwrap_or(input) };
    let cargo = |subcommand: &str| {
        let mut cargo = tool("CARGO", "cargo");
        cargo.current_dir(Path::new(".").join(directory)).args([subcommand, "--quiet", "--color=never"]);
        cargo
    };
    let listed = run(cargo("metadata").args(["--no-deps", "--format-version=1"]), input)?;
    let metadata: Metadata = serde_json::from_slice(&listed.stdout).map_err(|_| {
        quoted("cargo cannot read this package", &String::from_utf8_lossy(&listed.stderr), input)
    })?;
    let root = metadata.workspace_root;
    let shown_root = if Path::new(".").join(directory).canonicalize().ok() == root.canonicalize().ok() {
        directory
    } else {
        &root
    };
    let mut compiled =
        Compiled::new(Files::new(root.clone(), shown_root.to_owned(), Some(&root)), scratch()?);

    // Cargo gets a copy of the lock file, since it would otherwise create or update the user's.
    let lock = compiled.scratch.path().join("Cargo.lock");
    if root.join("Cargo.lock").exists() {
        std::fs::read(root.join("Cargo.lock"))
            .and_then(|locked| std::fs::write(&lock, locked))
            .map_err(|error| Error::io(&root.join("Cargo.lock"), &error))?;
    }
    let build = compiled.scratch.path().join("target");
    let members =
        metadata.packages.iter().filter(|package| metadata.workspace_default_members.contains(&package.id));
    let is_checked =
        |target: &&Target| !["test", "bench", "example", "custom-build"].contains(&target.kind[0].as_str());
    let targets = members
        .flat_map(|package| package.targets.iter().filter(is_checked).map(move |target| (package, target)))
        .collect_vec();
    for (index, &(package, target)) in targets.iter().enumerate() {
        let (is_binary, dumps) = (target.kind[0] == "bin", compiled.scratch.path().join(index.to_string()));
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
                .arg(if is_binary { format!("--bin={}", target.name) } else { "--lib".to_owned() })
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
        // With no facts, the errors are those of the package's library, which a binary waits for.
        let diagnostics = messages
            .map(|line| {
                (line.message, line.manifest_path == package.manifest_path && (dumps.exists() || !is_binary))
            })
            .collect_vec();
        let prefix = if targets.len() == 1 {
            String::new()
        } else {
            format!("{}{}.", target.name, if is_binary { ".bin" } else { "" })
        };
        match judge(&output, &diagnostics, input) {
            Ok(()) => compiled.collect(&dumps, &target.name.replace('-', "_"), &prefix)?,
            Err(error) => compiled.failures.push(error.in_body(&format!(
                "the {} `{}`",
                if is_binary { "binary" } else { "library" },
                target.name
            ))),
        }
    }
    compiled.finish(input)
}
