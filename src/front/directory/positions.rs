//! The form of `source.json` that people write: a list of files, lines and columns.

use std::collections::BTreeMap;
use std::path::Path;

use ownlog_datalog::data::{Symbols, Value};
use ownlog_text::{Error, Problem};
use serde::Deserialize;
use serde_json::Value as Json;

use super::values::Points;
use crate::facts::schema::{Place, Point};
use crate::files::read::read_quotable;
use crate::front::positions::{Position, SourceFiles};
use crate::front::source_map::{Mention, Role, SourceMap};
use crate::limits::WARNINGS_OF_A_KIND;

/// The key by which this form is told from a file of another program's.
const KEY: &str = "positions";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    positions: Vec<Entry>,
    #[serde(default)]
    names: BTreeMap<String, String>,
}

/// Of a statement if it has only a point, of a declaration if it has only a place, and else of what
/// the statement does to the place.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    point: Option<String>,
    place: Option<String>,
    operand: Option<Value>,
    file: String,
    line: usize,
    column: usize,
    end_line: Option<usize>,
    end_column: Option<usize>,
}

/// Whether `text` is meant to have this form, even if it is no valid JSON.
fn is_meant(text: &str) -> bool {
    let Some(inside) = text.trim_start().strip_prefix('{') else {
        return false;
    };
    inside.trim_start().starts_with(&format!("\"{KEY}\""))
        || serde_json::from_str::<Json>(text).is_ok_and(|json| json.get(KEY).is_some())
}

/// Reads a list into a source map. No verdict depends on that, so its faults are only warnings.
pub struct ListReader<'a> {
    pub path: &'a Path,
    pub symbols: &'a Symbols,
    pub points: Points,
}

impl ListReader<'_> {
    /// A file that is no such list gives an empty map.
    pub fn read(&self, warnings: &mut Vec<Problem>) -> SourceMap {
        let mut map = SourceMap::default();
        let source = read_quotable(self.path);
        let text = source.as_ref().map_or("", |source| source.text());
        let text = text.trim_start_matches('\u{feff}');
        if !is_meant(text) {
            return map;
        }
        let list: List = match serde_json::from_str(text) {
            Ok(list) => list,
            Err(error) => {
                let warning = Error::new(format!("these positions are not used: {error}"));
                warnings.extend_from_slice(warning.on_line(self.path, error.line()).problems());
                return map;
            }
        };
        let files = SourceFiles::new(self.path.parent().unwrap_or(Path::new("")));
        let mut faults = Vec::new();
        for (number, entry) in (1..).zip(&list.positions) {
            if let Err(cause) = self.add(entry, &files, &mut map) {
                faults.push(format!("position {number} is not used: {cause}"));
            }
        }
        for (name, shown) in list.names {
            match self.symbol(&name) {
                Ok(value) => drop(map.names.insert(value, shown)),
                Err(cause) => faults.push(format!("a name is not used: {cause}")),
            }
        }
        for fault in faults.into_iter().take(WARNINGS_OF_A_KIND) {
            warnings.extend_from_slice(Error::new(fault).in_file(self.path).problems());
        }
        map
    }

    fn add(&self, entry: &Entry, files: &SourceFiles, map: &mut SourceMap) -> Result<(), String> {
        if entry.end_line.is_some() && entry.end_column.is_none() {
            return Err("it has an `end_line` and no `end_column`".to_owned());
        }
        let end_line = entry.end_line.unwrap_or(entry.line);
        let position = Position {
            file: &entry.file,
            line: entry.line,
            column: entry.column,
            end: entry.end_column.map(|column| (end_line, column)),
        };
        position.check()?;
        let point = match &entry.point {
            Some(name) => Some(self.point(name)?),
            None => None,
        };
        let site = map.site_of(files.locate(&position));
        match (point, &entry.place) {
            (_, Some(place)) => map.mentions.push(Mention {
                point,
                place: Place(self.symbol(place)?),
                role: Role::Other,
                operand: entry.operand,
                site,
            }),
            (Some(point), None) => map.set_point(point, site),
            (None, None) => return Err("it has neither a `point` nor a `place`".to_owned()),
        }
        Ok(())
    }

    fn symbol(&self, name: &str) -> Result<Value, String> {
        let symbol = self.symbols.find(name.as_bytes());
        symbol.ok_or_else(|| format!("no row has `{name}`"))
    }

    fn point(&self, name: &str) -> Result<Point, String> {
        match self.symbols.find(name.as_bytes()) {
            Some(value) if self.points.contains(value) => Ok(Point(value)),
            _ => Err(format!("the point `{name}` is in no edge")),
        }
    }
}
