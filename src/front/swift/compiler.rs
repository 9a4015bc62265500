//! Runs `swiftc` for the SIL of a file, as it stands just before the compiler's ownership checks.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use itertools::Itertools;
use ownlog_text::{Error, Problem, Result, Source};

use super::parse::DUMP_HEADING;
use crate::files::scratch::Scratch;
use crate::files::shutdown::output_of;

/// The name of the copy that is compiled.
pub const FILE_NAME: &str = "input.swift";
/// The variable that holds further arguments for `swiftc`.
const FLAGS: &str = "OWNLOG_SWIFTFLAGS";
/// The lines of the compiler's output that a message quotes.
const QUOTED_LINES: usize = 10;

const BEFORE_CHECKER: &str = "-sil-print-before=sil-move-only-checker";
/// With the checkers off, the next pass over the whole module sees each function as they would.
const WITHOUT_CHECKERS: [&str; 2] = [
    "-sil-print-before=mandatory-inlining",
    "-sil-disable-pass=sil-move-only-checker,sil-consume-operator-copyable-addresses-checker,\
     sil-consume-operator-copyable-values-checker,lifetime-dependence-diagnostics,\
     sil-move-only-type-eliminator",
];
/// How the report of a crash starts. It prints the function that it was in once more.
const CRASH_MARKS: [&str; 3] = [
    "\nSIL verification failed",
    "\nPlease submit a bug report",
    "\nStack dump:",
];

/// The command that gives the SIL to analyse.
pub const COMMAND: &str = "swiftc -emit-sil -parse-as-library \
                           -Xllvm -sil-print-before=sil-move-only-checker \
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
    warnings: Vec<Problem>,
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
        warnings: Vec::new(),
    };
    let silgen = compiler.silgen()?;
    let dump = compiler.dump()?;

    let mut sil = text(&dump.stderr);
    let rejection = compiler.rejection(&dump, &sil);
    if let Some(crash) = CRASH_MARKS.iter().filter_map(|mark| sil.find(mark)).min() {
        sil.truncate(crash);
    }
    Ok(Compiled {
        silgen,
        sil,
        rejection,
        warnings: compiler.warnings,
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
    /// Gives raw SILGen, and finds the settings under which the file compiles.
    fn silgen(&mut self) -> Result<String> {
        let mut output = self.run("-emit-silgen", &[])?;
        if !output.status.success() && text(&output.stderr).contains("at the top level") {
            self.is_library = false;
            output = self.run("-emit-silgen", &[])?;
        }
        if has_crashed(&output) {
            self.verifies = false;
            output = self.run("-emit-silgen", &[])?;
            self.warn_of_crash("swiftc's verifier off");
        }
        if !output.status.success() {
            return Err(self.failure(&output, &text(&output.stderr)));
        }
        Ok(text(&output.stdout))
    }

    /// A run that has printed the SIL to its standard error.
    fn dump(&mut self) -> Result<Output> {
        let checked = self.run("-emit-sil", &[BEFORE_CHECKER])?;
        if !has_crashed(&checked) {
            return Ok(checked);
        }
        let unchecked = self.run("-emit-sil", &WITHOUT_CHECKERS)?;
        // Later passes cannot cope with unchecked code, so it does not count how the run ends.
        if !text(&unchecked.stderr).contains("*** SIL module before") {
            return Err(self.failure(&checked, &text(&checked.stderr)));
        }
        self.warn_of_crash("swiftc's checkers off");
        Ok(unchecked)
    }

    /// The errors that come before the SIL in what the run `dump` has `said`.
    fn rejection(&self, dump: &Output, said: &str) -> Option<Error> {
        let start = said.find(DUMP_HEADING);
        let before = &said[..start.unwrap_or(said.len())];
        let failed_early = start.is_none() && !dump.status.success();
        if failed_early || before.lines().any(is_error) {
            return Some(self.failure(dump, before));
        }
        None
    }

    fn warn_of_crash(&mut self, remedy: &str) {
        let message = format!("swiftc crashed on this file, so its SIL was taken with {remedy}");
        let warning = Error::new(message).in_file(self.path);
        self.warnings.extend_from_slice(warning.problems());
    }

    fn run(&self, mode: &str, llvm_options: &[&str]) -> Result<Output> {
        let mut command = Command::new("swiftc");
        command.current_dir(self.scratch).stdin(Stdio::null());
        // If swiftc is killed, its own temporary files go with the scratch directory.
        command.env("TMPDIR", self.scratch);
        command.args([mode, "-module-name", "m", "-suppress-warnings"]);
        // This style prints each diagnostic at once, so its place in the dump tells its pass.
        command.args(["-diagnostic-style", "llvm"]);
        if self.is_library {
            command.arg("-parse-as-library");
        }
        if !self.verifies {
            command.args(["-Xfrontend", "-sil-verify-none"]);
        }
        for option in llvm_options {
            command.args(["-Xllvm", option]);
        }
        if !llvm_options.is_empty() {
            command.args(["-Xllvm", "-sil-print-debuginfo"]);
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
        let blames_the_file = lines.iter().any(|line| line.starts_with(FILE_NAME));
        let what = if has_crashed(output) && !blames_the_file {
            format!("swiftc crashed ({})", output.status)
        } else {
            "swiftc rejects this file before it checks ownership".to_owned()
        };
        if lines.is_empty() {
            lines.extend(said.lines().filter(|line| !line.trim().is_empty()));
        }
        let whole = Error::new(what).in_file(self.path);
        let mut errors = vec![whole.clone()];
        for line in lines.iter().unique().take(QUOTED_LINES) {
            let quoted = line.replace(": error: ", ": ");
            errors.push(Error::new(
                quoted.replace(FILE_NAME, &self.path.to_string_lossy()),
            ));
        }
        Error::join(errors).unwrap_or(whole)
    }
}
