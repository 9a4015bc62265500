//! What the randomised tests share: seeds, comparing rows, and reporting a small failing input.
//!
//! `OWNLOG_SEED=N` runs one case of each test. `OWNLOG_SCALE=N` runs N times as many as usual.

mod shrink;

use std::collections::BTreeSet;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use shrink::shrink;

/// A relation's name and its columns.
pub type Fact = (&'static str, Vec<String>);

/// Each row is a relation's name followed by its columns.
pub type Rows = BTreeSet<Vec<String>>;

/// An error says what is wrong with one case.
pub type Verdict = Result<(), String>;

/// The seeds of a test that usually runs `count` cases.
pub fn seeds(count: u64) -> Range<u64> {
    match setting("OWNLOG_SEED") {
        Some(seed) => seed..seed + 1,
        None => 0..count * setting("OWNLOG_SCALE").unwrap_or(1),
    }
}

fn setting(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    let number = text.parse();
    Some(number.unwrap_or_else(|_| panic!("{name} is not a number: {text}")))
}

/// Compares two sets of rows, listing the first few differences.
pub fn same_rows(expected: &Rows, actual: &Rows) -> Verdict {
    if expected == actual {
        return Ok(());
    }
    let mut report = String::new();
    for (label, these, those) in [("missing", expected, actual), ("extra", actual, expected)] {
        report += &format!("{} {label}\n", these.difference(those).count());
        for row in these.difference(those).take(20) {
            report += &format!("  {}\n", row.join("\t"));
        }
    }
    Err(report)
}

/// Turns a panic into a verdict, so that it too is reported with its seed and input.
pub fn catching(check: impl FnOnce() -> Verdict) -> Verdict {
    catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or(payload.downcast_ref::<&str>().copied());
        Err(format!("panicked: {}", message.unwrap_or("no message")))
    })
}

/// Facts as text, one a line.
pub fn listing(facts: &[Fact]) -> String {
    let line = |(relation, columns): &Fact| format!("{relation}({})\n", columns.join(", "));
    facts.iter().map(line).collect()
}
