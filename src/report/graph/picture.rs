//! What a picture holds, in any format.

use std::collections::BTreeSet;

use index_vec::{IndexVec, define_index_type};
use itertools::Itertools;
use ownlog_datalog::language::Severity;
use ownlog_text::Location;

/// The live places that a row names before it counts the rest.
const NAMED_PLACES: usize = 5;

define_index_type! {
    /// A box of a picture.
    pub struct NodeId = u32;
    DISPLAY_FORMAT = "{}";
}

define_index_type! {
    /// An arrow of a picture.
    pub struct EdgeId = u32;
    DISPLAY_FORMAT = "{}";
}

define_index_type! {
    /// A place or a variable that has a live range in a picture.
    pub struct RangeId = u32;
    DISPLAY_FORMAT = "{}";
}

define_index_type! {
    /// A diagnostic that a picture lists.
    pub struct FindingId = u32;
    DISPLAY_FORMAT = "{}";
}

/// A picture of one body. In a large body it has only the part around the first findings.
#[derive(Clone, Debug)]
pub struct Graph {
    pub(super) title: String,
    pub(super) nodes: IndexVec<NodeId, Node>,
    pub(super) edges: IndexVec<EdgeId, Edge>,
    /// The name of what has each live range.
    pub(super) ranges: IndexVec<RangeId, String>,
    pub(super) findings: IndexVec<FindingId, Finding>,
    /// What is left out, if anything.
    pub(super) remarks: Vec<String>,
}

/// A straight run of statements.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub rows: Vec<Row>,
}

/// A statement, or several that are folded into one line.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub point: String,
    pub text: String,
    pub marks: Vec<Mark>,
    pub lights: Lights,
    pub location: Option<Location>,
}

/// What lights a part of a page up when it is chosen.
#[derive(Clone, Debug, Default)]
pub struct Lights {
    /// What is live on entry to it.
    pub live: BTreeSet<RangeId>,
    /// The findings whose paths go through it.
    pub on_path: BTreeSet<FindingId>,
}

/// A line below a statement.
#[derive(Clone, Debug)]
pub struct Mark {
    pub severity: Severity,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub from: NodeId,
    pub to: NodeId,
    pub labels: Vec<String>,
    pub lights: Lights,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub severity: Severity,
    pub message: String,
    pub point: String,
    /// The live ranges that explain it.
    pub ranges: BTreeSet<RangeId>,
}

impl Row {
    /// A row that stands for what is not shown.
    pub fn ellipsis(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }
}

impl Lights {
    /// The attributes by which the script of a page finds them.
    pub fn attributes(&self) -> String {
        let live = self.live.iter().format(" ");
        let on_path = self.on_path.iter().format(" ");
        format!(r#"data-live="{live}" data-path="{on_path}""#)
    }
}

impl Graph {
    pub(super) fn new(title: String, remarks: Vec<String>) -> Self {
        Self {
            title,
            nodes: IndexVec::new(),
            edges: IndexVec::new(),
            ranges: IndexVec::new(),
            findings: IndexVec::new(),
            remarks,
        }
    }

    /// The title, and then the remarks.
    pub(super) fn heading(&self) -> Vec<String> {
        let mut lines = vec![self.title.clone()];
        lines.extend_from_slice(&self.remarks);
        lines
    }

    /// Such as `live: x, y`.
    pub(super) fn live_text(&self, row: &Row) -> String {
        let live = &row.lights.live;
        let named = live.iter().take(NAMED_PLACES);
        let names = named.map(|&range| &self.ranges[range]).join(", ");
        match live.len() {
            0 => String::new(),
            1..=NAMED_PLACES => format!("live: {names}"),
            count => format!("live: {names} and {} more", count - NAMED_PLACES),
        }
    }
}
