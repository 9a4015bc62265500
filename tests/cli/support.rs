//! Runs the command in a directory of its own.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A temporary working directory. Paths are relative to it.
pub struct Sandbox(TempDir);

/// What a run gave. The methods that assert give it back, so that they chain.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With these files, each as its path and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        files
            .iter()
            .for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    /// With a copy of the project's examples in `facts/`.
    pub fn with_examples() -> Self {
        let sandbox = Self::new();
        for (path, text) in files_below(&Path::new(env!("CARGO_MANIFEST_DIR")).join("facts")) {
            sandbox.write(&format!("facts/{path}"), text);
        }
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// The text of each file below `directory`, hidden ones included, by its path from there.
    pub fn files(&self, directory: &str) -> BTreeMap<String, String> {
        files_below(&self.path(directory))
    }

    /// The command, not yet started.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ownlog"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env("NO_COLOR", "1")
            .stdin(Stdio::null());
        command
    }

    /// Runs a command line whose arguments have no blanks in them.
    pub fn run(&self, line: &str) -> Run {
        self.run_arguments(&line.split_whitespace().collect::<Vec<_>>())
    }

    pub fn run_arguments(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// As [`Self::run`], with `input` on standard input.
    pub fn pipe(&self, input: &str, line: &str) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes())
            .and_then(|()| file.rewind())
            .unwrap();
        Run::of(
            self.command(&line.split_whitespace().collect::<Vec<_>>())
                .stdin(file),
        )
    }
}

/// Runs `line` on a file `p.own` that holds `program`.
pub fn on_program(line: &str, program: &str) -> Run {
    Sandbox::with(&[("p.own", program)]).run(&format!("{line} p.own"))
}

fn files_below(root: &Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(root).unwrap_or_else(|error| panic!("{}: {error}", root.display())) {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        if path.is_dir() {
            files.extend(
                files_below(&path)
                    .into_iter()
                    .map(|(inner, text)| (format!("{name}/{inner}"), text)),
            );
        } else {
            files.insert(name, fs::read_to_string(path).unwrap());
        }
    }
    files
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            status: output
                .status
                .code()
                .unwrap_or_else(|| panic!("killed: {stderr}")),
            stdout,
            stderr,
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Standard output contains `text`.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Standard error contains `text`.
    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in\n{}",
            self.stderr
        );
        self
    }

    /// The rows of `--format tsv`, sorted, without their body and with spaces for tabs.
    pub fn rows(&self) -> Vec<String> {
        let row = |line: &str| line.split_once('\t').unwrap().1.replace('\t', " ");
        let mut rows: Vec<String> = self.stdout.lines().map(row).collect();
        rows.sort();
        rows
    }

    /// The objects of `--format json`.
    pub fn json(&self) -> Vec<serde_json::Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}
