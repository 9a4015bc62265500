//! `ownlog copies`.

#[cfg(unix)]
mod fixing;
mod formats;
#[cfg(unix)]
mod guards;
mod refusals;
#[cfg(unix)]
mod rust;
mod verdicts;

use serde_json::Value;

use crate::support::Run;

/// One copy that is required, and one that is a last use.
const TWICE: &str = "block B { def(x); consume(copy(x)); consume(copy(x)); }\n";
const TWICE_FIXED: &str = "block B { def(x); consume(copy(x)); consume(x); }\n";

/// Functions for a program to call.
const CALLEES: &str = "\
fn take { params { a } owned { a } }
fn look { params { a } borrowed { a } }
";

/// The diagnostics of all the bodies in a run with `--format json`.
fn diagnostics(run: &Run) -> Vec<Value> {
    let of_body = |line: Value| line["diagnostics"].as_array().unwrap().clone();
    run.json().into_iter().flat_map(of_body).collect()
}

/// Each copy that such a run marks, as `KIND LINE:COLUMN`, with ` fix` if it has one.
fn findings(run: &Run) -> Vec<String> {
    let mut findings = Vec::new();
    for diagnostic in diagnostics(run) {
        let kind = diagnostic["kind"].as_str().unwrap();
        let fix = diagnostic.get("fix").map_or("", |_| " fix");
        for label in diagnostic["labels"].as_array().unwrap() {
            if label["role"] == "copy" {
                findings.push(format!("{kind} {}:{}{fix}", label["line"], label["column"]));
            }
        }
    }
    findings
}
