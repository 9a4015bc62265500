//! Positions in the source of a user's own language, of which ownlog may not have the text.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use ownlog_text::{Location, Source, Span};
use rustc_hash::FxHashMap;

use crate::files::read::read_quotable;

/// Lines and columns count from 1, and columns are in characters.
#[derive(Clone, Copy, Debug)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
    /// The line and the column just after the last character.
    pub end: Option<(usize, usize)>,
}

impl Position<'_> {
    /// Fails with the cause if no file can have this position.
    pub fn check(&self) -> Result<(), &'static str> {
        let start = (self.line, self.column);
        let end = self.end.unwrap_or(start);
        if self.file.is_empty() {
            Err("a position needs the name of a file")
        } else if [start.0, start.1, end.0, end.1].contains(&0) {
            Err("lines and columns are counted from 1")
        } else if end < start {
            Err("this position ends before it starts")
        } else {
            Ok(())
        }
    }

    /// Where it is in `source`, if that has such a line and column.
    fn span_in(&self, source: &Arc<Source>) -> Option<Span> {
        let wanted = (self.line, self.column);
        let start = source.offset(wanted)?;
        let empty = Span { start, end: start };
        if source.at(empty).line_and_column() != wanted {
            return None;
        }
        let end = self.end.and_then(|end| source.offset(end));
        Some(Span {
            start,
            end: end.unwrap_or(start).max(start),
        })
    }
}

/// The files that positions name. Each is read once, however many bodies and threads ask for it.
#[derive(Debug, Default)]
pub struct SourceFiles {
    /// What their names are relative to.
    base: PathBuf,
    by_path: Mutex<FxHashMap<PathBuf, Option<Arc<Source>>>>,
}

impl SourceFiles {
    pub fn new(base: impl Into<PathBuf>) -> Self {
        Self {
            base: base.into(),
            by_path: Mutex::default(),
        }
    }

    /// Supplies the text of the file at the path that is the name of `source`.
    pub fn add(&mut self, source: Arc<Source>) {
        let files = self.by_path.get_mut();
        let files = files.unwrap_or_else(PoisonError::into_inner);
        files.insert(source.name().into(), Some(source));
    }

    /// With no end, its span is empty. If the file cannot be read or is too short, it has no text.
    pub fn locate(&self, position: &Position<'_>) -> Location {
        let path = self.base.join(position.file);
        let name = path.display().to_string();
        let mut files = self.by_path.lock().unwrap_or_else(PoisonError::into_inner);
        let source = files.entry(path).or_insert_with_key(|it| read_quotable(it));
        if let Some(source) = source
            && let Some(span) = position.span_in(source)
        {
            return source.at(span);
        }
        Location::without_text(name, position.line, position.column)
    }
}
