//! Where in the source rustc says that something is.

/// A line and a column in characters, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceSpan<'t> {
    pub file: &'t str,
    pub start: Position,
    pub end: Position,
}

impl Position {
    fn parse(line: &str, column: &str) -> Option<Self> {
        Some(Self {
            line: line.parse().ok()?,
            column: column.parse().ok()?,
        })
    }
}

impl<'t> SourceSpan<'t> {
    /// From `src/lib.rs:3:16: 3:17`.
    pub fn parse(text: &'t str) -> Option<Self> {
        let (rest, end_column) = text.rsplit_once(':')?;
        let (rest, end_line) = rest.rsplit_once(':')?;
        let (rest, column) = rest.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some(Self {
            file,
            start: Position::parse(line, column)?,
            end: Position::parse(end_line.strip_prefix(' ')?, end_column)?,
        })
    }

    pub fn contains(&self, other: &SourceSpan<'_>) -> bool {
        self.start <= other.start && other.end <= self.end && self.file == other.file
    }

    pub fn overlaps(&self, other: &SourceSpan<'_>) -> bool {
        self.start < other.end && other.start < self.end && self.file == other.file
    }

    /// The last character.
    pub fn last(self) -> Self {
        let start = Position {
            column: self.end.column.saturating_sub(1),
            ..self.end
        };
        Self { start, ..self }
    }
}
