//! The control-flow graph with the results on it.
//!
//! `build` chooses what to show of a body's `shape`, and `dot`, `svg` and `html` only write that out.

mod build;
mod dot;
mod drawing;
mod html;
mod shape;
mod svg;

use std::collections::BTreeSet;

pub use build::{GraphOptions, graph};

use crate::datalog::Severity;
use crate::text::Location;

/// A picture of one body. In a large body it has only the part around the first findings.
#[derive(Clone, Debug)]
pub struct Graph {
    title: String,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The names that have live ranges.
    places: Vec<String>,
    findings: Vec<Finding>,
    /// What is left out, if anything.
    remarks: Vec<String>,
}

/// A straight run of statements.
#[derive(Clone, Debug, Default)]
struct Node {
    rows: Vec<Row>,
}

/// A statement, or several that are folded into one line.
#[derive(Clone, Debug, Default)]
struct Row {
    point: String,
    text: String,
    marks: Vec<Mark>,
    /// The places that are live on entry to it, and the findings whose path goes through it.
    live: BTreeSet<usize>,
    on_path: BTreeSet<usize>,
    location: Option<Location>,
}

#[derive(Clone, Debug)]
struct Mark {
    severity: Severity,
    text: String,
}

#[derive(Clone, Debug)]
struct Edge {
    from: usize,
    to: usize,
    labels: Vec<String>,
    on_path: BTreeSet<usize>,
}

#[derive(Clone, Debug)]
struct Finding {
    severity: Severity,
    message: String,
    point: String,
    /// Those whose live ranges explain it.
    places: BTreeSet<usize>,
}

/// The live places that a row names before it counts the rest.
const NAMED_PLACES: usize = 5;

impl Graph {
    /// Such as `live: x, y`.
    fn live_text(&self, row: &Row) -> String {
        let names: Vec<&str> = row
            .live
            .iter()
            .take(NAMED_PLACES)
            .map(|&place| self.places[place].as_str())
            .collect();
        match row.live.len() {
            0 => String::new(),
            count if count > NAMED_PLACES => {
                format!(
                    "live: {} and {} more",
                    names.join(", "),
                    count - NAMED_PLACES
                )
            }
            _ => format!("live: {}", names.join(", ")),
        }
    }
}

/// The word for a severity, and its colour.
fn style(severity: Severity) -> (&'static str, &'static str) {
    match severity {
        Severity::Error => ("error", "#c62828"),
        Severity::Warning => ("warning", "#a15c00"),
        Severity::Note => ("note", "#1565c0"),
        Severity::Listing => ("result", "#2e7d32"),
    }
}

/// Text that is only text in HTML, in SVG, and in the HTML-like labels of DOT.
fn escape(text: &str) -> String {
    // Graphviz reads a backslash even there, and XML has no place for two of the code points.
    html_escape::encode_quoted_attribute(&crate::text::printable(text))
        .replace('\\', "&#92;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
