//! The lines that the comment `// ownlog: keep` speaks of.

use std::sync::Arc;

use ownlog_text::{Source, Span};

use super::lexer::tokens;

const MARK: &str = "ownlog: keep";

/// Such a comment on a line of its own keeps the next line of code. After code, it keeps that line.
pub struct KeptLines(Vec<Span>);

impl KeptLines {
    pub fn of(source: &Arc<Source>) -> Self {
        let text = source.text();
        let mut lines = Vec::new();
        if memchr::memmem::find(text.as_bytes(), MARK.as_bytes()).is_none() {
            return Self(lines);
        }
        let line_at = |offset: usize| source.line(source.at(Span::new(offset, offset)).line());
        let starts_and_ends = tokens(text).flatten().map(|(start, _, end)| (start, end));
        let mut previous_end = 0;
        for (start, end) in starts_and_ends.chain([(text.len(), text.len())]) {
            for (index, piece) in text[previous_end..start].split(['\n', '\r']).enumerate() {
                if is_mark(piece) {
                    let follows_code = index == 0 && previous_end > 0;
                    lines.extend(line_at(if follows_code { previous_end } else { start }));
                }
            }
            previous_end = end;
        }
        Self(lines)
    }

    /// Whether some of `span` is on such a line.
    pub fn touches(&self, span: Span) -> bool {
        let first = self.0.partition_point(|line| line.end <= span.start);
        self.0.get(first).is_some_and(|line| line.start < span.end)
    }
}

/// A reason may follow the mark.
fn is_mark(line: &str) -> bool {
    let Some((_, comment)) = line.split_once("//") else {
        return false;
    };
    let rest = comment.trim_start().strip_prefix(MARK);
    rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}
