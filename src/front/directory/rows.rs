//! Reads the rows of one fact file.

use std::path::Path;

use smallvec::SmallVec;

use super::cells::{Cells, are_titles, cells, swapped};
use super::lines::read_lines;
use crate::facts::{Column, Kind, Signature, Symbols, Table, Value};
use crate::text::{Error, Result};

/// What reading the files of one body has in common.
#[derive(Default)]
pub struct RowReader {
    /// Once the edges are read: the symbols below this are the points, and no other may be used as one.
    pub points: Option<Value>,
    /// For each point, the one that last followed it in the last column of a file.
    follows: Vec<Option<Value>>,
}

pub fn header_row() -> Error {
    Error::new("this looks like a header row").help("a fact file has no header: remove the line")
}

impl RowReader {
    /// Adds the rows to `table`, and says whether the first of them reads like a header.
    ///
    /// Nine tenths of what rustc writes is constraints that hold everywhere, repeated for each point
    /// in the same order. So a line is first compared with the previous one and the expected point.
    pub fn read(
        &mut self,
        path: &Path,
        signature: &Signature,
        symbols: &mut Symbols,
        table: &mut Table,
    ) -> Result<bool> {
        let points = self
            .points
            .filter(|_| {
                signature
                    .columns
                    .last()
                    .is_some_and(|column| crate::facts::schema::is_point(column))
            })
            .unwrap_or(0);
        self.follows
            .resize(self.follows.len().max(points as usize), None);
        let (first_row, mut starts_with_titles) = (table.len(), false);
        let mut row: SmallVec<[Value; 4]> = SmallVec::new();
        let expected: SmallVec<[Expected; 4]> = signature
            .columns
            .iter()
            .map(|column| Expected::of(column, self.points))
            .collect();
        read_lines(path, |mut rest, line| {
            // The previous line up to its last value, if that is a point in plain quotes.
            let mut prefix: &[u8] = &[];
            while !rest.is_empty() {
                *line += 1;
                let previous = row.last().copied().filter(|_| !prefix.is_empty());
                if let Some(next) = previous.and_then(|point| self.follows[point as usize])
                    && let Some(after) = rest.strip_prefix(prefix).and_then(|rest| {
                        rest.strip_prefix(symbols.bytes(next))?
                            .strip_prefix(b"\"\n")
                    })
                {
                    row[table.arity() - 1] = next;
                    table.push(&row);
                    rest = after;
                    continue;
                }
                let plain = (table.len() > first_row)
                    .then(|| read_plain(rest, &expected, symbols, &mut row))
                    .flatten();
                if let Some((last_cell, end)) = plain {
                    table.push(&row);
                    prefix = if points > 0 { &rest[..last_cell] } else { &[] };
                    previous
                        .into_iter()
                        .for_each(|previous| self.follows[previous as usize] = row.last().copied());
                    rest = &rest[end..];
                    continue;
                }
                let bytes = rest
                    .split_off(..=memchr::memchr(b'\n', rest).unwrap_or(0))
                    .unwrap_or_default();
                let text = str::from_utf8(bytes).map_err(|_| Error::not_utf8())?.trim();
                prefix = &[];
                if text.is_empty() {
                    continue;
                }
                let is_known_name = table.arity() == 1
                    && text.contains(' ')
                    && symbols.find(text.as_bytes()).is_some();
                let cells = if is_known_name {
                    Cells::from_iter([text.into()])
                } else {
                    cells(text, signature)?
                };
                // A lone word is too often a real name, such as that of a parameter which is never used.
                let may_be_titles = table.len() == first_row
                    && (cells.len() > 1
                        || signature
                            .columns
                            .iter()
                            .any(|column| column.name.eq_ignore_ascii_case(text)));
                let is_titles = may_be_titles && are_titles(&cells, signature);
                starts_with_titles |= is_titles;
                self.parse(&cells, signature, symbols, &mut row)
                    .map_err(|error| if is_titles { header_row() } else { error })?;
                table.push(&row);
            }
            Ok(())
        })?;
        Ok(starts_with_titles)
    }

    fn parse(
        &self,
        cells: &Cells<'_>,
        signature: &Signature,
        symbols: &mut Symbols,
        row: &mut SmallVec<[Value; 4]>,
    ) -> Result<()> {
        let swap = |(a, b): (usize, usize)| {
            Error::new(format!(
                "columns {} and {} are swapped: `{}` and `{}`",
                a + 1,
                b + 1,
                cells[a],
                cells[b]
            ))
            .help(format!("the relation is `{signature}`"))
        };
        let is_point = |symbols: &Symbols, cell: &str| {
            symbols
                .find(cell.as_bytes())
                .zip(self.points)
                .is_some_and(|(value, points)| value < points)
        };
        row.clear();
        for (index, (column, cell)) in signature.columns.iter().zip(cells).enumerate() {
            let value = symbols.parse(column.kind, cell);
            let is_stray = crate::facts::schema::is_point(column)
                && self
                    .points
                    .zip(value.as_ref().ok())
                    .is_some_and(|(points, &value)| value >= points);
            if is_stray || value.is_err() {
                let misplaced = (0..cells.len()).find(|&other| {
                    !crate::facts::schema::is_point(&signature.columns[other])
                        && is_point(symbols, &cells[other])
                });
                let home = signature
                    .columns
                    .iter()
                    .position(|column| crate::facts::schema::is_point(column))
                    .filter(|&home| !is_point(symbols, &cells[home]));
                if let Some((a, b)) = misplaced.zip(home) {
                    return Err(swap((a.min(b), a.max(b))));
                }
            }
            if is_stray {
                let points = (0..self.points.unwrap_or(0)).map(|point| symbols.name(point));
                return Err(Error::new(format!(
                    "the point `{cell}` in column {} is in no edge of `cfg_edge.facts`",
                    index + 1
                ))
                .suggest(cell, points));
            }
            row.push(value?);
        }
        swapped(cells, signature).map_or(Ok(()), |columns| Err(swap(columns)))
    }
}

/// What a cell must be like for its line to need no closer look.
#[derive(Clone, Copy)]
enum Expected {
    PointBelow(Value),
    Origin,
    /// Not named as rustc names a move path.
    Variable,
    Number,
    Any,
}

impl Expected {
    fn of(column: &Column, points: Option<Value>) -> Self {
        match (column.type_name.as_str(), points) {
            _ if column.kind == Kind::Number => Self::Number,
            ("Point", Some(points)) => Self::PointBelow(points),
            ("Origin", _) => Self::Origin,
            ("Variable", _) => Self::Variable,
            _ => Self::Any,
        }
    }
}

/// Reads the first line of `text` into `row` if it is just as rustc writes it, and nothing in it is
/// doubtful. Gives where its last value starts, and where the line ends.
#[inline]
fn read_plain(
    text: &[u8],
    expected: &[Expected],
    symbols: &mut Symbols,
    row: &mut [Value],
) -> Option<(usize, usize)> {
    let (mut start, mut at) = (None, 0);
    for (left, (expected, value)) in (0..expected.len()).rev().zip(expected.iter().zip(row)) {
        let rest = text[at..].strip_prefix(b"\"")?;
        let (name, after) = rest.split_at(memchr::memchr3(b'"', b'\\', b'\n', rest)?);
        after.strip_prefix(if left == 0 { b"\"\n" } else { b"\"\t" })?;
        let mut symbol = || {
            symbols
                .find(name)
                .or_else(|| Some(symbols.add(str::from_utf8(name).ok()?)))
        };
        *value = match *expected {
            Expected::PointBelow(points) => symbol().filter(|&point| point < points)?,
            Expected::Origin if !name.starts_with(b"'") => return None,
            Expected::Variable if name.starts_with(b"mp") => return None,
            Expected::Number => str::from_utf8(name).ok()?.parse::<i32>().ok()? as Value,
            _ => symbol()?,
        };
        (start, at) = (Some(at + 1), at + name.len() + 3);
    }
    Some((start?, at))
}
