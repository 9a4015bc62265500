//! A finding in words, and its JSON form.

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::datalog::Severity;
use crate::facts::Value;
use crate::text::{Location, Problem};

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
    /// A shortest way from the row's point to the later one that matters, where it passes a branch or
    /// a join. A long way is cut short with `…`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<String>,
    /// What would fix it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub help: Vec<String>,
    /// How many rows it stands for. Only the first few get labels.
    pub rows: usize,
    /// The row's own point, and whether the label that explains it comes before that.
    #[serde(skip)]
    pub(crate) anchor: Option<Value>,
    #[serde(skip)]
    pub(crate) looks_back: bool,
}

impl Diagnostic {
    /// A warning about the input itself.
    pub fn from_warning(problem: &Problem) -> Self {
        let label = Label {
            role: "input".to_owned(),
            point: None,
            text: String::new(),
            location: problem.location().cloned(),
        };
        let (kind, message) = ("input".to_owned(), problem.message().to_owned());
        Self {
            severity: Severity::Warning,
            kind,
            message,
            labels: vec![label],
            path: Vec::new(),
            help: Vec::new(),
            rows: 0,
            anchor: None,
            looks_back: false,
        }
    }
}

/// A place to look at.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// Such as `definition`, `consume`, `use`, `loan`, `invalidation` or `copy`.
    pub role: String,
    /// The point. A parameter's is `Entry`.
    pub point: Option<String>,
    /// What happens there.
    pub text: String,
    /// The source, where it is known.
    pub location: Option<Location>,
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
