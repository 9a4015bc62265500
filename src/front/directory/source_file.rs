//! `source.json`: a body's source map with the lines that it points into, so that an export shows
//! its source wherever it is taken.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use ownlog_datalog::data::{Symbols, Value};
use ownlog_text::{Error, Location, Result, Source, Span};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::facts::schema::{Place, Point};
use crate::files::read::read_source;
use crate::front::source_map::{Mention, Role, Site, SourceMap};
use crate::limits::SOURCE_BYTES;

pub const NAME: &str = "source.json";

/// How [`to_bytes`] starts every source map.
const OPENING: &[u8] = br#"{"files":[{"name":"#;

/// The lines between two that are pointed into are kept if those are at most this far apart.
const CONTEXT_LINES: usize = 4;

/// Each line up to a stored one takes memory when it is read back, so none may be further down.
const LAST_LINE: u64 = SOURCE_BYTES / 16;

/// A file by its index, and the line and column of a start and of an end.
type Extent = [usize; 5];

#[derive(Serialize, Deserialize)]
struct Stored {
    files: Vec<StoredFile>,
    points: BTreeMap<String, Extent>,
    mentions: Vec<StoredMention>,
    names: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct StoredFile {
    name: String,
    lines: BTreeMap<usize, String>,
}

#[derive(Serialize, Deserialize)]
struct StoredMention {
    point: Option<String>,
    place: String,
    role: String,
    operand: Option<Value>,
    at: Extent,
}

pub fn to_bytes(map: &SourceMap, symbols: &Symbols) -> Vec<u8> {
    let name = |value: Value| symbols.name(value).to_owned();
    let (files, numbers) = distinct_files(&map.files);
    let extent_of = |site: Site| extent_of(numbers[site.file], &map.location(site));
    let mut points = BTreeMap::new();
    for (point, site) in (0..).zip(&map.points) {
        if let Some(site) = site {
            points.insert(name(point), extent_of(*site));
        }
    }
    let mut mentions = Vec::new();
    for mention in &map.mentions {
        mentions.push(StoredMention {
            point: mention.point.map(|point| name(point.0)),
            place: name(mention.place.0),
            role: mention.role.name().to_owned(),
            operand: mention.operand,
            at: extent_of(mention.site),
        });
    }
    let mut names = BTreeMap::new();
    for (&value, shown) in &map.names {
        names.insert(name(value), shown.clone());
    }
    let extents = points
        .values()
        .chain(mentions.iter().map(|mention| &mention.at));
    let stored = Stored {
        files: stored_files(&files, extents),
        points,
        mentions,
        names,
    };
    serde_json::to_vec(&stored).expect("every key is a string or a number")
}

/// The files to store, and which of them each of `files` is. A map has one for each position whose
/// text is missing, and those of one name are stored as one with no lines.
fn distinct_files(files: &[Arc<Source>]) -> (Vec<Arc<Source>>, Vec<usize>) {
    let mut distinct = Vec::new();
    let mut numbers = Vec::with_capacity(files.len());
    let mut textless = FxHashMap::default();
    for source in files {
        let mut number = distinct.len();
        if source.text().is_empty() {
            number = *textless.entry(source.name()).or_insert(number);
        }
        if number == distinct.len() {
            distinct.push(Arc::clone(source));
        }
        numbers.push(number);
    }
    (distinct, numbers)
}

fn extent_of(file: usize, Location { source, span }: &Location) -> Extent {
    let position = |offset| {
        let empty = Span {
            start: offset,
            end: offset,
        };
        source.at(empty).line_and_column()
    };
    let (line, column) = position(span.start);
    let (end_line, end_column) = position(span.end);
    [file, line, column, end_line, end_column]
}

/// Of each file, the lines on which an extent starts or ends, and those in short gaps between them.
fn stored_files<'a>(
    files: &[Arc<Source>],
    extents: impl Iterator<Item = &'a Extent>,
) -> Vec<StoredFile> {
    let mut pointed_into = vec![BTreeSet::new(); files.len()];
    for &[file, line, _, end_line, _] in extents {
        pointed_into[file].extend([line, end_line]);
    }
    let mut stored = Vec::new();
    for (source, numbers) in files.iter().zip(pointed_into) {
        let mut context = Vec::new();
        for (&line, &next) in numbers.iter().tuple_windows() {
            if next - line <= CONTEXT_LINES {
                context.extend(line + 1..next);
            }
        }
        let mut lines = BTreeMap::new();
        for number in numbers.into_iter().chain(context) {
            if let Some(span) = source.line(number)
                && !source.text().is_empty()
            {
                lines.insert(number, source.text()[span.range()].to_owned());
            }
        }
        let name = source.name().to_owned();
        stored.push(StoredFile { name, lines });
    }
    stored
}

/// Who wrote a file that has the name of a source map.
pub enum Author {
    Ownlog,
    Another,
    /// It starts as a source map does, and is not one. It may be a damaged one.
    Unknown,
}

/// Nothing if there is no such file.
pub fn author(path: &Path) -> Option<Author> {
    path.symlink_metadata().ok()?;
    Some(if path.is_file() && parse(path).is_ok() {
        Author::Ownlog
    } else if starts_as_source_map(path) {
        Author::Unknown
    } else {
        Author::Another
    })
}

fn starts_as_source_map(path: &Path) -> bool {
    let mut start = [0; OPENING.len()];
    let read = |mut file: File| file.read_exact(&mut start);
    path.is_file() && File::open(path).and_then(read).is_ok() && start == OPENING
}

fn parse(path: &Path) -> Result<Stored> {
    serde_json::from_str(read_source(path)?.text()).map_err(|error| {
        Error::new(format!("this is not a source map: {error}")).on_line(path, error.line())
    })
}

/// What is about a value that the facts no longer have is left out. Nothing if ownlog did not write it.
pub fn read(path: &Path, symbols: &Symbols) -> Result<Option<SourceMap>> {
    let mut map = SourceMap::default();
    if !starts_as_source_map(path) && matches!(author(path), Some(Author::Another)) {
        return Ok(None);
    }
    let stored = parse(path)?;
    for file in stored.files {
        let source = source_of(file).map_err(|error| error.in_file(path))?;
        map.files.push(source);
    }
    for (name, extent) in stored.points {
        if let Some(point) = symbols.find(name.as_bytes())
            && let Some(site) = site_of(extent, &mut map)
        {
            map.set_point(Point(point), site);
        }
    }
    for written in &stored.mentions {
        if let Some(mention) = mention_of(written, &mut map, symbols) {
            map.mentions.push(mention);
        }
    }
    for (name, shown) in stored.names {
        if let Some(value) = symbols.find(name.as_bytes()) {
            map.names.insert(value, shown);
        }
    }
    Ok(Some(map))
}

/// The text with each stored line in its place, and the others empty.
fn source_of(StoredFile { name, lines }: StoredFile) -> Result<Arc<Source>> {
    let mut text = String::new();
    let mut reached = 1;
    for (number, line) in lines {
        if number as u64 > LAST_LINE {
            return Err(Error::new(format!(
                "line {number} of `{name}` is past the end of any file that ownlog reads"
            )));
        }
        while reached < number {
            text.push('\n');
            reached += 1;
        }
        text.push_str(&line);
    }
    Ok(Source::new(name, text))
}

fn site_of(extent: Extent, map: &mut SourceMap) -> Option<Site> {
    let [file, line, column, end_line, end_column] = extent;
    let source = map.files.get(file)?;
    if source.text().is_empty() {
        return Some(map.site_of(Location::without_text(source.name(), line, column)));
    }
    let start = source.offset((line, column))?;
    let end = source.offset((end_line, end_column))?.max(start);
    let span = Span { start, end };
    Some(Site { file, span })
}

fn mention_of(stored: &StoredMention, map: &mut SourceMap, symbols: &Symbols) -> Option<Mention> {
    let point = match &stored.point {
        Some(name) => Some(Point(symbols.find(name.as_bytes())?)),
        None => None,
    };
    Some(Mention {
        point,
        place: Place(symbols.find(stored.place.as_bytes())?),
        role: Role::named(&stored.role),
        operand: stored.operand,
        site: site_of(stored.at, map)?,
    })
}
