//! The diagnostics that a person is given only the count of, by a `//@ summary` line.

use std::collections::BTreeMap;

use ownlog::{Diagnostic, Severity};
use ownlog_text::{counted, printable};

/// The counts for one body, or for a whole run.
#[derive(Default)]
pub struct Tally {
    kinds: BTreeMap<Kind, Count>,
    /// The first body that has any.
    example: Option<String>,
}

/// What gets one line.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    severity: Severity,
    name: String,
    summary: String,
}

#[derive(Default)]
struct Count {
    diagnostics: usize,
    bodies: usize,
}

impl Tally {
    pub fn of_body(label: &str, diagnostics: &[Diagnostic]) -> Self {
        let mut tally = Self::default();
        for diagnostic in diagnostics {
            let Some(summary) = &diagnostic.summary else {
                continue;
            };
            let kind = Kind {
                severity: diagnostic.severity,
                name: diagnostic.kind.clone(),
                summary: summary.clone(),
            };
            let count = tally.kinds.entry(kind).or_default();
            count.diagnostics += 1;
            count.bodies = 1;
            tally.example.get_or_insert_with(|| label.to_owned());
        }
        tally
    }

    pub fn add(&mut self, other: Self) {
        for (kind, count) in other.kinds {
            let total = self.kinds.entry(kind).or_default();
            total.diagnostics += count.diagnostics;
            total.bodies += count.bodies;
        }
        if self.example.is_none() {
            self.example = other.example;
        }
    }

    /// A line for each kind, and one that leads to the details.
    pub fn render(&self) -> String {
        let Some(example) = &self.example else {
            return String::new();
        };
        let mut text = String::new();
        for (kind, count) in &self.kinds {
            let severity = match kind.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Note | Severity::Listing => "note",
            };
            let bodies = counted(count.bodies, "body");
            text += &printable(&format!(
                "{severity}[{}]: {} in {bodies}: {}",
                kind.name, count.diagnostics, kind.summary
            ));
            text.push('\n');
        }
        let example = printable(example);
        text + &format!("help: to see each, add `--details`, or name one body, such as {example}\n")
    }
}
