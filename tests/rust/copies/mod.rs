//! `ownlog copies` and its `--fix`. rustc says what compiles, and a run what a program does.

mod forms;
mod generated;
mod marked;
mod text;

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::support::{Run, Sandbox};

#[derive(Debug)]
struct Finding {
    kind: String,
    file: String,
    line: usize,
    column: usize,
    has_fix: bool,
}

/// One for each copy that is reported.
fn findings(sandbox: &Sandbox, arguments: &str) -> Vec<Finding> {
    let run = sandbox.run(&format!("copies --format json {arguments}"));
    assert!(matches!(run.status, 0 | 1), "{}", run.stderr);
    let mut found = Vec::new();
    for body in run.json() {
        for diagnostic in body["diagnostics"].as_array().unwrap() {
            let labels = diagnostic["labels"].as_array().unwrap();
            for label in labels.iter().filter(|it| it["role"] == "copy") {
                found.push(Finding {
                    kind: diagnostic["kind"].as_str().unwrap().to_owned(),
                    file: label["file"].as_str().unwrap().to_owned(),
                    line: label["line"].as_u64().unwrap() as usize,
                    column: label["column"].as_u64().unwrap() as usize,
                    has_fix: diagnostic.get("fix").is_some(),
                });
            }
        }
    }
    found
}

/// An edit that is taken back gives status 2, and so fails this.
fn fix(sandbox: &Sandbox, input: &str) {
    let run = sandbox.run(&format!("copies --fix --allow-no-vcs {input}"));
    assert!(matches!(run.status, 0 | 1), "{}", run.stderr);
}

/// A lint, and the line that it is about.
type Warning = (String, u64);

/// The warnings about a file, which must compile.
fn compile(sandbox: &Sandbox, file: &str, flags: &[&str]) -> BTreeSet<Warning> {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.current_dir(sandbox.path(""));
    rustc.args(["--edition=2021", "--error-format=json", file]);
    let run = Run::of(rustc.args(flags));
    let mut warnings = BTreeSet::new();
    for line in run.stderr.lines() {
        let message: Value = serde_json::from_str(line).expect(line);
        let text = message["rendered"].as_str().unwrap_or_default();
        assert_ne!(message["level"], "error", "{text}");
        if let Some(lint) = message["code"]["code"].as_str() {
            let line = message["spans"][0]["line_start"].as_u64();
            warnings.insert((lint.to_owned(), line.unwrap_or(0)));
        }
    }
    run.exits(0);
    warnings
}

fn check(sandbox: &Sandbox, file: &str) -> BTreeSet<Warning> {
    compile(sandbox, file, &["--crate-type=lib", "--emit=metadata"])
}

struct Behaviour {
    warnings: BTreeSet<Warning>,
    output: String,
}

fn behaviour(sandbox: &Sandbox, file: &str) -> Behaviour {
    let warnings = compile(sandbox, file, &["-o", "program"]);
    let run = Run::of(&mut Command::new(sandbox.path("program")));
    Behaviour {
        warnings,
        output: run.exits(0).stdout,
    }
}
