//! Runs ownlog, and reads its verdicts and swiftc's into one form.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command) -> Run {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Run {
        status: output.status.code(),
        stdout,
        stderr,
    }
}

pub fn ownlog(directory: &Path, arguments: &[&str]) -> Run {
    run(Command::new(env!("CARGO_BIN_EXE_ownlog"))
        .args(arguments)
        .current_dir(directory)
        .env("NO_COLOR", "1"))
}

pub fn programs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/swift/programs")
}

/// The names of the files in a directory that have this extension, without it.
pub fn stems(directory: &Path, extension: &str) -> Vec<String> {
    let paths = directory
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let stem = |path: PathBuf| path.file_stem().unwrap().to_string_lossy().into_owned();
    let stems: BTreeSet<_> = paths
        .filter(|path| path.extension().is_some_and(|it| it == extension))
        .map(stem)
        .collect();
    assert!(
        !stems.is_empty(),
        "no .{extension} file in {}",
        directory.display()
    );
    stems.into_iter().collect()
}

/// Lines of a Swift file, counted from 1.
#[derive(Debug, Default)]
pub struct Verdict {
    pub errors: BTreeSet<usize>,
    /// The consumes that the errors blame.
    pub consumes: BTreeSet<usize>,
}

impl Verdict {
    /// From lines such as `f.swift:3:5: note: consumed here`.
    pub fn of_swiftc(diagnostics: &str) -> Self {
        let mut verdict = Self::default();
        for (position, message) in diagnostics
            .lines()
            .filter_map(|line| line.split_once(".swift:")?.1.split_once(": "))
        {
            let Ok(line) = position.split(':').next().unwrap().parse() else {
                continue;
            };
            if message.starts_with("error: ") {
                verdict.errors.insert(line);
            }
            let blames = [
                "note: consumed here",
                "note: consumed in loop",
                "error: cannot consume",
                "error: cannot partially consume",
            ];
            if blames.iter().any(|words| message.starts_with(words)) {
                verdict.consumes.insert(line);
            }
        }
        verdict
    }

    pub fn of_ownlog(bodies: &[Value]) -> Self {
        let mut verdict = Self::default();
        for error in diagnostics(bodies, "error") {
            verdict.errors.insert(line(&error["labels"][0]));
            let labels = error["labels"].as_array().unwrap();
            verdict.consumes.extend(
                labels
                    .iter()
                    .filter(|label| label["role"] == "consume")
                    .map(line),
            );
        }
        verdict
    }

    /// How ownlog's verdict on the function in `lines` differs from this one of swiftc's.
    pub fn difference(&self, ours: &Self, lines: &std::ops::Range<usize>) -> Option<String> {
        let rejects = |verdict: &Self| verdict.errors.range(lines.clone()).next().is_some();
        let missed = self
            .consumes
            .range(lines.clone())
            .find(|line| !ours.consumes.contains(line));
        match (rejects(self), rejects(ours)) {
            (true, false) => Some("only swiftc rejects it".to_owned()),
            (false, true) => Some("only ownlog rejects it".to_owned()),
            _ => missed.map(|line| format!("only swiftc blames the consume on line {line}")),
        }
    }
}

pub fn line(label: &Value) -> usize {
    label["line"].as_u64().unwrap() as usize
}

pub fn bodies(run: &Run) -> Vec<Value> {
    run.stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub fn diagnostics<'a>(bodies: &'a [Value], severity: &'a str) -> impl Iterator<Item = &'a Value> {
    bodies
        .iter()
        .flat_map(|body| body["diagnostics"].as_array().unwrap())
        .filter(move |it| it["severity"] == severity)
}
