//! Runs `swiftc` for the SIL of a file, as it stands just before the compiler's own ownership checks.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use itertools::Itertools;

use super::split::DUMP_HEADING;
use crate::files::scratch::Scratch;
use crate::files::shutdown::output_of;
use crate::text::{Error, Problem, Result, Source};

/// The name of the copy that is compiled.
pub const FILE_NAME: &str = "input.swift";
/// The variable that holds further arguments for `swiftc`.
const FLAGS: &str = "OWNLOG_SWIFTFLAGS";
/// The lines of the compiler's output that a message quotes.
const QUOTED_LINES: usize = 10;

const BEFORE_CHECKER: &str = "-sil-print-before=sil-move-only-checker";
/// With the checkers off, the next pass over the whole module still sees each function as they would.
const WITHOUT_CHECKERS: [&str; 2] = [
    "-sil-print-before=mandatory-inlining",
    "-sil-disable-pass=sil-move-only-checker,sil-consume-operator-copyable-addresses-checker,\
     sil-consume-operator-copyable-values-checker,lifetime-dependence-diagnostics,sil-move-only-type-eliminator",
];

/// The command that gives the SIL to analyse.
pub const COMMAND: &str = "swiftc -emit-sil -parse-as-library -Xllvm -sil-print-before=sil-move-only-checker \
                           -Xllvm -sil-print-debuginfo f.swift -o /dev/null 2> f.sil";

pub struct Compiled {
    /// Raw SILGen, for its declarations.
    pub silgen: String,
    pub sil: String,
    /// The errors that the compiler found before the checker. The SIL may be wrong near them.
    pub rejection: Option<Error>,
    pub warnings: Vec<Problem>,
}

struct Compiler<'a> {
    path: &'a Path,
    scratch: &'a Path,
    is_library: bool,
    verifies: bool,
}

pub fn compile(path: &Path, source: &Source) -> Result<Compiled> {
    let failed =
        |error| Error::new(format!("cannot write to a scratch directory: {error}")).in_file(path);
    let scratch = Scratch::new()?;
    std::fs::write(scratch.path().join(FILE_NAME), source.text()).map_err(failed)?;
    let mut compiler = Compiler {
        path,
        scratch: scratch.path(),
        is_library: true,
        verifies: true,
    };

    let mut silgen = compiler.run("-emit-silgen", &[])?;
    if !silgen.status.success() && text(&silgen.stderr).contains("at the top level") {
        compiler.is_library = false;
        silgen = compiler.run("-emit-silgen", &[])?;
    }
    let mut warnings = Vec::new();
    let mut warn = |how: &str| {
        let warning = Error::new(format!(
            "swiftc crashed on this file, so its SIL was taken with {how}"
        ));
        warnings.extend_from_slice(warning.in_file(path).problems());
    };
    if has_crashed(&silgen) {
        compiler.verifies = false;
        silgen = compiler.run("-emit-silgen", &[])?;
        warn("swiftc's verifier off");
    }
    if !silgen.status.success() {
        return Err(compiler.failure(&silgen, &text(&silgen.stderr)));
    }

    let mut dump = compiler.run("-emit-sil", &[BEFORE_CHECKER])?;
    if has_crashed(&dump) {
        let crash = compiler.failure(&dump, &text(&dump.stderr));
        dump = compiler.run("-emit-sil", &WITHOUT_CHECKERS)?;
        // Later passes cannot cope with unchecked code, so only the dump counts, and not how the run ends.
        let sil = text(&dump.stderr);
        if !sil.contains("*** SIL module before") {
            return Err(crash);
        }
        warn("swiftc's checkers off");
    }
    let mut sil = text(&dump.stderr);
    let start = sil.find(DUMP_HEADING);
    let before = &sil[..start.unwrap_or(sil.len())];
    let is_rejected = before.lines().any(is_error) || (start.is_none() && !dump.status.success());
    let rejection = is_rejected.then(|| compiler.failure(&dump, before));
    // A crash prints the function that it was in once more.
    let crash = [
        "SIL verification failed",
        "Please submit a bug report",
        "Stack dump:",
    ];
    let end = crash
        .iter()
        .filter_map(|mark| sil.find(&format!("\n{mark}")))
        .min();
    sil.truncate(end.unwrap_or(sil.len()));
    Ok(Compiled {
        silgen: text(&silgen.stdout),
        sil,
        rejection,
        warnings,
    })
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn is_error(line: &str) -> bool {
    line.starts_with("error: ") || (!line.starts_with(' ') && line.contains(": error: "))
}

fn has_crashed(output: &Output) -> bool {
    let says = |mark: &str| memchr::memmem::find(&output.stderr, mark.as_bytes()).is_some();
    !output.status.success()
        && (output.status.code() != Some(1) || says("\nStack dump:") || says("due to signal"))
}

impl Compiler<'_> {
    fn run(&self, mode: &str, llvm_options: &[&str]) -> Result<Output> {
        let mut command = Command::new("swiftc");
        command.current_dir(self.scratch).stdin(Stdio::null());
        // If swiftc is killed, its own temporary files go with the scratch directory.
        command.env("TMPDIR", self.scratch);
        // This style prints each diagnostic at once, so their place in the dump tells which pass found them.
        command.args([
            mode,
            "-module-name",
            "m",
            "-suppress-warnings",
            "-diagnostic-style",
            "llvm",
        ]);
        command.args(self.is_library.then_some("-parse-as-library"));
        if !self.verifies {
            command.args(["-Xfrontend", "-sil-verify-none"]);
        }
        if !llvm_options.is_empty() {
            command.args(
                llvm_options
                    .iter()
                    .chain(&["-sil-print-debuginfo"])
                    .flat_map(|option| ["-Xllvm", option]),
            );
            command.args(["-o", "output.sil"]);
        }
        command
            .args(std::env::var(FLAGS).unwrap_or_default().split_whitespace())
            .arg(FILE_NAME);
        output_of(&mut command).map_err(|error| {
            Error::new(format!("cannot run `swiftc`: {error}"))
                .in_file(self.path)
                .help(
                    "put a Swift 6 compiler on the PATH, or check a `.sil` file, which needs none",
                )
        })
    }

    fn failure(&self, output: &Output, said: &str) -> Error {
        let mut lines: Vec<&str> = said
            .lines()
            .filter(|line| is_error(line) || line.contains("While "))
            .collect();
        let what =
            match has_crashed(output) && !lines.iter().any(|line| line.starts_with(FILE_NAME)) {
                true => format!("swiftc crashed ({})", output.status),
                false => "swiftc rejects this file before it checks ownership".to_owned(),
            };
        if lines.is_empty() {
            lines.extend(said.lines().filter(|line| !line.trim().is_empty()));
        }
        let quote = |line: &&str| {
            Error::new(
                line.replace(": error: ", ": ")
                    .replace(FILE_NAME, &self.path.to_string_lossy()),
            )
        };
        let whole = Error::new(what).in_file(self.path);
        Error::join(
            [whole.clone()]
                .into_iter()
                .chain(lines.iter().unique().take(QUOTED_LINES).map(quote)),
        )
        .unwrap_or(whole)
    }
}
