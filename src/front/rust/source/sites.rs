//! Turns rustc's spans into sites of a source map.

use std::sync::Arc;

use ownlog_datalog::data::Database;
use ownlog_text::Span;
use rustc_hash::FxHashMap;

use crate::facts::schema::{Place, Point};
use crate::front::rust::files::Files;
use crate::front::rust::mir::SourceSpan;
use crate::front::rust::tokens::{Passage, SourceFile};
use crate::front::source_map::{Mention, Role, Site, SourceMap};

/// The source map of one body, while it is being filled.
pub struct Sites<'f> {
    files: &'f Files,
    /// The index in the map of each file that rustc has named, if it is the user's.
    numbers: FxHashMap<String, Option<usize>>,
    /// The files of the map, with their tokens.
    read: Vec<Arc<SourceFile>>,
    pub(super) map: SourceMap,
}

impl<'f> Sites<'f> {
    pub fn new(files: &'f Files) -> Self {
        Self {
            files,
            numbers: FxHashMap::default(),
            read: Vec::new(),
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
        if let Some(file) = self.files.get(name) {
            number = Some(self.map.files.len());
            self.map.files.push(file.source.clone());
            self.read.push(file);
        }
        self.numbers.insert(name.to_owned(), number);
        number
    }

    pub fn passage(&self, site: Site) -> Passage<'_> {
        self.read[site.file].passage(site.span)
    }

    pub fn file(&self, number: usize) -> &SourceFile {
        &self.read[number]
    }

    /// The site of the statement at a point, once that has been located.
    pub fn of_point(&self, point: Point) -> Option<Site> {
        *self.map.points.get(point.0 as usize)?
    }

    /// A name by which a label can mark the site: at the point, or with none as a declaration.
    pub fn spot(&mut self, point: Option<Point>, site: Site, facts: &mut Database) -> Place {
        let Site { file, span } = site;
        let name = format!("spot{file}.{}.{}", span.start, span.end);
        let place = Place(facts.symbols.intern(&name));
        self.add_spot(point, place, site);
        place
    }

    /// Lets a label that has this point and this place mark the site.
    pub fn add_spot(&mut self, point: Option<Point>, place: Place, site: Site) {
        self.map.mentions.push(Mention {
            point,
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
