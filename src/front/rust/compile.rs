//! Runs the compiler for facts and MIR, in a scratch directory.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use itertools::Itertools;

use super::outcome::Outcome;
use super::sources::Files;
use crate::files::scratch::Scratch;
use crate::files::shutdown::output_of;
use crate::text::{Error, Result};

/// What the compiler wrote. The files go when this does.
pub struct Compiled {
    pub dumps: Vec<Dump>,
    /// For each target of a package that did not get as far as borrow checking.
    pub failures: Vec<Error>,
    pub(super) files: Files,
    /// They go with the first body.
    pub(super) warnings: Vec<Error>,
    pub(super) scratch: Scratch,
}

/// The files of one body.
pub struct Dump {
    pub name: String,
    pub facts: PathBuf,
    pub(super) mir: PathBuf,
}

pub(super) fn tool(variable: &str, name: &str) -> Command {
    let mut command = Command::new(std::env::var_os(variable).unwrap_or_else(|| name.into()));
    // The flags that write facts are unstable. A crash would leave its report in the user's directory.
    command
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTC_ICE", "0")
        .env("CARGO_INCREMENTAL", "0")
        .stdin(Stdio::null());
    command
}

pub(super) fn run(command: &mut Command, input: &Path) -> Result<Output> {
    output_of(command).map_err(|error| {
        let error = Error::new(format!(
            "cannot run `{}`: {error}",
            command.get_program().display()
        ));
        error
            .in_file(input)
            .help("checking Rust source needs the Rust toolchain on the PATH")
    })
}

pub(super) fn dump_flags(directory: &Path) -> [OsString; 6] {
    let with_path = |flag: &str, name: &str| {
        [flag.as_ref(), directory.join(name).as_os_str()]
            .into_iter()
            .collect()
    };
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
    pub(super) fn new(files: Files, scratch: Scratch) -> Self {
        Self {
            dumps: Vec::new(),
            failures: Vec::new(),
            warnings: Vec::new(),
            files,
            scratch,
        }
    }

    /// Adds the bodies that one run of rustc left in `directory`.
    pub(super) fn collect(
        &mut self,
        directory: &Path,
        crate_name: &str,
        prefix: &str,
    ) -> Result<()> {
        let facts = directory.join("facts");
        let listing = if facts.exists() {
            facts.read_dir().and_then(Iterator::collect)
        } else {
            Ok(Vec::new())
        };
        for entry in listing
            .map_err(|error| Error::io(&facts, &error))?
            .into_iter()
            .sorted_by_key(std::fs::DirEntry::file_name)
        {
            let name = entry.file_name().to_string_lossy().into_owned();
            let mir = directory
                .join("mir")
                .join(format!("{crate_name}.{name}.-------.nll.0.mir"));
            self.dumps.push(Dump {
                name: format!("{prefix}{name}"),
                facts: entry.path(),
                mir,
            });
        }
        Ok(())
    }

    pub(super) fn finish(self, input: &Path) -> Result<Self> {
        if self.dumps.is_empty() && self.failures.is_empty() {
            return Err(
                Error::new("no body here: it has no function, constant or static").in_file(input),
            );
        }
        Ok(self)
    }
}

/// Compiles one file as a library crate.
pub fn compile_file(path: &Path, edition: &str) -> Result<Compiled> {
    const CRATE: &str = "checked";
    let mut compiled = Compiled::new(
        Files::new(PathBuf::new(), PathBuf::new(), path.parent()),
        Scratch::new()?,
    );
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
    let output = run(
        rustc
            .args(dump_flags(&directory))
            .arg("--out-dir")
            .arg(&directory)
            .arg("--")
            .arg(path),
        path,
    )?;
    let lines = output.stderr.split(|&byte| byte == b'\n');
    let own = lines
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect();
    let outcome = Outcome {
        input: path,
        subject: "this file",
        output: &output,
        own,
        of_dependencies: Vec::new(),
    };
    compiled.warnings.extend(outcome.judge()?);
    compiled.collect(&directory, CRATE, "")?;
    compiled.finish(path)
}
