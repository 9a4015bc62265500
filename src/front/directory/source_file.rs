//! `source.json`: a body's source map with the lines that it points into, so that an export shows its
//! source wherever it is taken.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::facts::{Symbols, Value};
use crate::files::read::read_source;
use crate::front::source_map::{Mention, Site, SourceMap};
use crate::limits;
use crate::text::{Error, Result, Source, Span};

pub const NAME: &str = "source.json";

/// How [`to_bytes`] starts every source map.
const OPENING: &[u8] = br#"{"files":[{"name":"#;

/// Lines between two that are pointed into are kept, as context, if there are at most this many.
const CONTEXT_LINES: usize = 4;

/// The roles that a mention can have. Any other is read as none.
const ROLES: [&str; 7] = [
    "definition",
    "use",
    "consume",
    "copy",
    "loan",
    "deinit",
    "move_only",
];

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
    let mut wanted: Vec<Vec<usize>> = vec![Vec::new(); map.files.len()];
    let mut extent = |Site { file, span }: Site| {
        let [start, end] = [span.start, span.end].map(|offset| {
            map.files[file]
                .at(Span {
                    start: offset,
                    end: offset,
                })
                .line_and_column()
        });
        wanted[file].extend([start.0, end.0]);
        [file, start.0, start.1, end.0, end.1]
    };
    let name = |value: Value| symbols.name(value).to_owned();
    let points = (0..)
        .zip(&map.points)
        .filter_map(|(point, site)| Some((name(point), extent((*site)?))))
        .collect();
    let stored = |mention: &Mention| StoredMention {
        point: mention.point.map(name),
        place: name(mention.place),
        role: mention.role.to_owned(),
        operand: mention.operand,
        at: extent(mention.site),
    };
    let mentions = map.mentions.iter().map(stored).collect();
    let files = map.files.iter().zip(wanted).map(|(source, lines)| {
        let with_context = lines
            .into_iter()
            .sorted()
            .dedup()
            .chain([usize::MAX])
            .tuple_windows()
            .flat_map(|(line, next)| {
                line..if next - line <= CONTEXT_LINES {
                    next
                } else {
                    line + 1
                }
            });
        let lines = with_context
            .filter_map(|line| Some((line, source.text()[source.line(line)?.range()].to_owned())));
        StoredFile {
            name: source.name().to_owned(),
            lines: lines.collect(),
        }
    });
    let names = map
        .names
        .iter()
        .map(|(&value, shown)| (name(value), shown.clone()))
        .collect();
    serde_json::to_vec(&Stored {
        files: files.collect(),
        points,
        mentions,
        names,
    })
    .unwrap_or_default()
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
    let parses = |source: Arc<Source>| serde_json::from_str::<Stored>(source.text()).is_ok();
    Some(if path.is_file() && read_source(path).is_ok_and(parses) {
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

/// What is about a value that the facts no longer have is left out, and so is another's file.
pub fn read(path: &Path, symbols: &Symbols) -> Result<SourceMap> {
    if !starts_as_source_map(path) && matches!(author(path), Some(Author::Another)) {
        return Ok(SourceMap::default());
    }
    let stored: Stored = serde_json::from_str(read_source(path)?.text()).map_err(|error| {
        Error::new(format!("this is not a source map: {error}")).on_line(path, error.line())
    })?;
    let mut map = SourceMap::default();
    for StoredFile { name, lines } in stored.files {
        let (mut text, mut reached) = (String::new(), 1);
        for (number, line) in lines {
            if number as u64 > limits::SOURCE_BYTES / 16 {
                return Err(Error::new(format!(
                    "line {number} of `{name}` is past the end of any file that ownlog reads"
                ))
                .in_file(path));
            }
            text.extend(
                std::iter::repeat_n(
                    "\n",
                    number.saturating_sub(std::mem::replace(&mut reached, number)),
                )
                .chain([line.as_str()]),
            );
        }
        map.files.push(Source::new(name, text));
    }
    let files = map.files.clone();
    let site = |[file, line, column, end_line, end_column]: Extent| {
        let (start, end) = (
            files.get(file)?.offset((line, column))?,
            files[file].offset((end_line, end_column))?,
        );
        Some(Site {
            file,
            span: Span {
                start,
                end: end.max(start),
            },
        })
    };
    let value = |name: &str| symbols.find(name.as_bytes());
    stored
        .points
        .into_iter()
        .filter_map(|(point, at)| value(&point).zip(site(at)))
        .for_each(|(point, site)| map.set_point(point, site));
    map.mentions
        .extend(stored.mentions.into_iter().filter_map(|mention| {
            let point = mention
                .point
                .map_or(Some(None), |point| value(&point).map(Some))?;
            let role = ROLES
                .into_iter()
                .find(|&role| role == mention.role)
                .unwrap_or_default();
            Some(Mention {
                point,
                place: value(&mention.place)?,
                role,
                operand: mention.operand,
                site: site(mention.at)?,
            })
        }));
    map.names.extend(
        stored
            .names
            .into_iter()
            .filter_map(|(name, shown)| Some((value(&name)?, shown))),
    );
    Ok(map)
}
