//! What is reported of a copy.

use std::ops::Range;

use ownlog_text::{Location, Span};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::diagnose::{Diagnostic, Label};

/// A needless or a required copy, or all the copies that one parameter costs.
#[derive(Clone, Debug, serde::Serialize)]
pub struct CopyFinding {
    /// Its kind is the reason. Each copy has a label with the role `copy`.
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    /// The edits that remove the copy, if the program cannot tell the difference. It takes all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Vec<Edit>>,
    /// The index of its body in the report.
    #[serde(skip)]
    pub(super) body: usize,
}

/// A change to a source file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edit {
    /// What is replaced, in the text that was analysed.
    pub location: Location,
    /// The same as bytes of the file, which may start with a byte order mark.
    pub bytes: Range<usize>,
    /// What takes its place.
    pub replacement: String,
}

impl Edit {
    pub(super) fn new(location: Location, replacement: String) -> Self {
        Self {
            bytes: location.span.range(),
            location,
            replacement,
        }
    }

    /// Whether both do the same, if they are in one file.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.location.span == other.location.span && self.replacement == other.replacement
    }
}

/// What puts labels in the order of the source.
pub fn position_of(label: &Label) -> Option<(String, (usize, usize))> {
    let location = label.location.as_ref()?;
    Some((location.file().to_owned(), location.line_and_column()))
}

/// The line and the column just after a location.
pub fn end_of(location: &Location) -> (usize, usize) {
    let end = location.span.end;
    let span = Span { start: end, end };
    location.source.at(span).line_and_column()
}

impl Serialize for Edit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (line, column) = self.location.line_and_column();
        let (end_line, end_column) = end_of(&self.location);
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("file", self.location.file())?;
        map.serialize_entry("line", &line)?;
        map.serialize_entry("column", &column)?;
        map.serialize_entry("end_line", &end_line)?;
        map.serialize_entry("end_column", &end_column)?;
        map.serialize_entry("byte_start", &self.bytes.start)?;
        map.serialize_entry("byte_end", &self.bytes.end)?;
        map.serialize_entry("replacement", &self.replacement)?;
        map.end()
    }
}
