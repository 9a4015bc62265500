//! The laboratory for rules, as a researcher uses it: the dialect, and `run`, `explain`, `diff`,
//! `reduce` and `--profile`.

#![cfg(feature = "cli")]

#[allow(dead_code, reason = "this test program uses a part")]
#[path = "../cli/support.rs"]
mod support;

mod csv;
mod dialect;
mod diff;
mod experiments;
mod explain;
mod extend;
mod files;
mod inputs;
mod mistakes;
mod names;
mod outputs;
mod profile;
mod proofs;
mod reduce;
mod rule_sets;
mod rule_text;
mod whole;
mod whole_trees;
mod wording;

use support::{Run, Sandbox};

/// Runs `program`, as `t.dl`, with its outputs on standard output.
fn run(program: &str) -> Run {
    Sandbox::with(&[("t.dl", program)]).run("run t.dl -D -")
}

/// The lines of `text`, sorted, with spaces for tabs.
fn sorted_lines(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = text.lines().map(|line| line.replace('\t', " ")).collect();
    lines.sort();
    lines
}

/// The sorted rows that `program` derives for its relation `out`.
#[track_caller]
fn derive(program: &str) -> Vec<String> {
    let sandbox = Sandbox::with(&[("t.dl", &format!("{program}\n.output out"))]);
    sandbox.run("run t.dl").exits(0);
    sorted_lines(&sandbox.read("out.csv"))
}
