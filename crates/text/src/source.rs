//! A named text, and the lines and columns of its bytes.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A range of bytes in a source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The offset of the first byte.
    pub start: u32,
    /// The offset after the last byte.
    pub end: u32,
}

impl Span {
    /// The bytes from `start` up to `end`. Offsets must fit in 32 bits.
    #[inline]
    pub fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end,
        }
    }

    /// The span as an index into the text.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A text, with the name under which messages show it.
#[derive(Debug)]
pub struct Source {
    name: String,
    text: String,
    /// If the text is not to be had, the one line and column that this stands for.
    only_position: Option<(usize, usize)>,
    line_starts: OnceLock<Vec<u32>>,
    /// Where the bytes that continue a character are. A generated program may be one long line.
    continuations: OnceLock<Vec<u32>>,
}

impl Source {
    /// Wraps a text that is already in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            only_position: None,
            line_starts: OnceLock::new(),
            continuations: OnceLock::new(),
        })
    }

    /// The name under which messages show the text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is a text, and not only the file of a [`Location::without_text`].
    pub fn has_text(&self) -> bool {
        self.only_position.is_none()
    }

    /// A span of this text.
    pub fn at(self: &Arc<Self>, span: Span) -> Location {
        Location {
            source: Arc::clone(self),
            span,
        }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let first = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
            let bytes = self.text.as_bytes();
            // A lone CR ends no line for rustc or for most editors, unless the text has no LF.
            let line_end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
            let mut starts = vec![first as u32];
            starts.extend(memchr::memchr_iter(line_end, bytes).map(|at| at as u32 + 1));
            starts
        })
    }

    fn continuations(&self) -> &[u32] {
        self.continuations.get_or_init(|| {
            (0..self.text.len() as u32)
                .filter(|&at| !self.text.is_char_boundary(at as usize))
                .collect()
        })
    }

    fn chars_before(&self, offset: u32) -> usize {
        offset as usize - self.continuations().partition_point(|&at| at < offset)
    }

    /// The byte at a line and a column in characters, both from 1. A column past its line is the
    /// end of that line.
    pub fn offset(&self, (line, column): (usize, usize)) -> Option<u32> {
        let line = self.line(line)?;
        let continuations = self.continuations();
        let mut offset = (line.start as usize).saturating_add(column.saturating_sub(1));
        for &at in &continuations[continuations.partition_point(|&at| at < line.start)..] {
            if at as usize > offset || at >= line.end {
                break;
            }
            offset = offset.saturating_add(1);
        }
        Some(offset.min(line.end as usize) as u32)
    }

    /// The number, from 1, of the line that holds `offset`.
    pub(crate) fn line_of(&self, offset: u32) -> usize {
        self.line_starts()
            .partition_point(|&start| start <= offset)
            .max(1)
    }

    /// The bytes of line `number`, without its line ending.
    pub fn line(&self, number: usize) -> Option<Span> {
        if !self.has_text() {
            return None;
        }
        let starts = self.line_starts();
        let start = *starts.get(number.checked_sub(1)?)? as usize;
        let end = starts
            .get(number)
            .map_or(self.text.len(), |&next| next as usize);
        let line = self.text[start..end].trim_end_matches(['\n', '\r']);
        Some(Span::new(start, start + line.len()))
    }
}

/// A span of a particular source text.
#[derive(Clone, Debug)]
pub struct Location {
    /// The text.
    pub source: Arc<Source>,
    /// The bytes of it.
    pub span: Span,
}

impl Location {
    /// A line and a column, both from 1, of a file whose text is not to be had.
    pub fn without_text(file: impl Into<String>, line: usize, column: usize) -> Self {
        let source = Arc::new(Source {
            name: file.into(),
            text: String::new(),
            only_position: Some((line, column)),
            line_starts: OnceLock::new(),
            continuations: OnceLock::new(),
        });
        source.at(Span::default())
    }

    /// Whether there is a text to show.
    pub fn has_text(&self) -> bool {
        self.source.has_text()
    }

    /// The name of the file.
    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        match self.source.only_position {
            Some((line, _)) => line,
            None => self.source.line_of(self.span.start),
        }
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.line_and_column().1
    }

    /// The [line](Self::line) and the [column](Self::column).
    pub fn line_and_column(&self) -> (usize, usize) {
        let source = &self.source;
        if let Some(position) = source.only_position {
            return position;
        }
        let line = self.line();
        let start = source.line_starts()[line - 1].min(self.span.start);
        let column = 1 + source.chars_before(self.span.start) - source.chars_before(start);
        (line, column)
    }

    /// The text of the span.
    pub fn text(&self) -> &str {
        &self.source.text[self.span.range()]
    }

    /// The text of the span, or if that is empty, the rest of its line.
    pub fn quotation(&self) -> &str {
        match self.source.line(self.line()) {
            Some(line) if self.span.start == self.span.end && self.span.start < line.end => {
                &self.source.text[self.span.to(line).range()]
            }
            _ => self.text(),
        }
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.span == other.span && Arc::ptr_eq(&self.source, &other.source)
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (line, column) = self.line_and_column();
        write!(f, "{}:{line}:{column}", self.file())
    }
}
