//! Turns rustc's spans into sites of a source map.

use ownlog_text::Span;
use rustc_hash::FxHashMap;

use super::files::Files;
use crate::facts::schema::{Place, Point};
use crate::front::rust::mir::SourceSpan;
use crate::front::source_map::{Mention, Role, Site, SourceMap};

/// The source map of one body, while it is being filled.
pub struct Sites<'f> {
    files: &'f Files,
    /// The index in the map of each file that rustc has named, if it is the user's.
    numbers: FxHashMap<String, Option<usize>>,
    pub(super) map: SourceMap,
}

/// The text around a site.
pub struct Excerpt<'s> {
    pub before: &'s str,
    pub text: &'s str,
    pub after: &'s str,
}

impl<'f> Sites<'f> {
    pub fn new(files: &'f Files) -> Self {
        Self {
            files,
            numbers: FxHashMap::default(),
            map: SourceMap::default(),
        }
    }

    /// Nothing for a span that is not in one of the user's files.
    pub fn site(&mut self, span: SourceSpan<'_>) -> Option<Site> {
        let file = self.number(span.file)?;
        let source = &self.map.files[file];
        let start = source.offset((span.start.line, span.start.column))?;
        let end = source.offset((span.end.line, span.end.column))?.max(start);
        Some(Site {
            file,
            span: Span { start, end },
        })
    }

    fn number(&mut self, name: &str) -> Option<usize> {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let mut number = None;
        if let Some(source) = self.files.get(name) {
            number = Some(self.map.files.len());
            self.map.files.push(source);
        }
        self.numbers.insert(name.to_owned(), number);
        number
    }

    pub fn excerpt(&self, site: Site) -> Excerpt<'_> {
        let text = self.map.files[site.file].text();
        let range = site.span.range();
        Excerpt {
            before: &text[..range.start],
            after: &text[range.end..],
            text: &text[range],
        }
    }

    /// Lets a label that has this point and this place mark the site.
    pub fn add_spot(&mut self, point: Point, place: Place, site: Site) {
        self.map.mentions.push(Mention {
            point: Some(point),
            place,
            role: Role::Other,
            operand: None,
            site,
        });
    }

    pub fn into_map(self) -> SourceMap {
        self.map
    }
}
