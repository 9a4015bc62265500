//! A finding in words, what it is about, and its JSON form.

use ownlog_datalog::data::Value;
use ownlog_datalog::language::Severity;
use ownlog_text::{Location, Problem};
use serde::ser::{Serialize, SerializeMap, Serializer};
use smallvec::SmallVec;

use super::search::Route;
use crate::facts::schema::{CfgEdge, Point};

/// One fault, or one result, as the rule set words it.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// Such as `consumed_twice`. Unless the rules say otherwise, it is the name of the relation.
    pub kind: String,
    /// What is the matter.
    pub message: String,
    /// The places to look at. The first is the main one.
    pub labels: Vec<Label>,
    /// A shortest way from the row's point to the later one that matters, where it passes a branch
    /// or a join. For Rust source it has lines instead of points, and may also start at a move. A
    /// long way is cut short with `…`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<String>,
    /// What would fix it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub help: Vec<String>,
    /// How many rows it stands for. Only the first few get labels.
    pub rows: usize,
    /// What the rules would say once for all of its kind, if a person need not see each.
    #[serde(skip)]
    pub summary: Option<String>,
    #[serde(skip)]
    pub(crate) about: About,
}

/// What a diagnostic is about, in the values of its body. Other reports read this, not its words.
#[derive(Clone, Debug, Default)]
pub(crate) struct About {
    /// The first point of its row.
    pub anchor: Option<Point>,
    /// The places, variables, loans and origins that its message names, the main one first.
    pub subjects: SmallVec<[Value; 2]>,
    /// The first two points of its row, if the main label marks the second.
    pub edge: Option<CfgEdge>,
    /// The path that explains it: from the consume or the move to what needs the value.
    pub route: Option<Route>,
    /// For a listed destroy, its position among all those of its body.
    pub turn: Option<usize>,
    /// Whether its rows are about statements that a compiler made up, so that their count says
    /// nothing to a reader of the source.
    pub has_opaque_rows: bool,
}

impl Diagnostic {
    /// A warning about the input itself.
    pub fn from_warning(problem: &Problem) -> Self {
        Self {
            severity: Severity::Warning,
            kind: "input".to_owned(),
            message: problem.title(),
            labels: vec![Label::wordless("input", problem.location().cloned())],
            path: Vec::new(),
            help: problem.help().into_iter().map(str::to_owned).collect(),
            rows: 0,
            summary: None,
            about: About::default(),
        }
    }
}

/// What a person calls a diagnostic of this severity.
pub fn severity_word(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
        Severity::Listing => "result",
    }
}

/// A place to look at.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// Such as `definition`, `consume`, `use`, `loan`, `invalidation` or `copy`.
    pub role: String,
    /// The name of the point. For a declaration it is `Entry`.
    pub point: Option<String>,
    /// What happens there.
    pub text: String,
    /// The source, where it is known.
    pub location: Option<Location>,
    /// The point itself. A declaration has none.
    pub(crate) at: Option<Point>,
    /// Whether the rule that words it quotes some code, so that it can be read with no message.
    pub(crate) stands_alone: bool,
}

impl Label {
    pub(crate) fn wordless(role: &str, location: Option<Location>) -> Self {
        Self {
            role: role.to_owned(),
            point: None,
            text: String::new(),
            location,
            at: None,
            stands_alone: false,
        }
    }
}

impl Serialize for Label {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("role", &self.role)?;
        map.serialize_entry("point", &self.point)?;
        map.serialize_entry("text", &self.text)?;
        if let Some(location) = &self.location {
            let (line, column) = location.line_and_column();
            map.serialize_entry("file", location.file())?;
            map.serialize_entry("line", &line)?;
            map.serialize_entry("column", &column)?;
        }
        map.end()
    }
}
