//! `source.json`: a body's source map with the lines that it points into, so that an export shows its
//! source wherever it is taken.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::facts::{Symbols, Value};
use crate::front::source_map::{Mention, Site, SourceMap};
use crate::limits;
use crate::text::{Error, Result, Source, Span};

pub const NAME: &str = "source.json";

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

/// What is about a value that the facts no longer have is left out.
pub fn read(path: &Path, symbols: &Symbols) -> Result<SourceMap> {
    let stored: Stored = serde_json::from_str(crate::files::read::read_source(path)?.text())
        .map_err(|error| {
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
