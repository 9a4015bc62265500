//! Reads the rows of one fact file. Most of the time of a batch from rustc is spent here.
//!
//! A line is read in the first of three ways that fits it:
//!
//! 1. *Repeated.* Nine tenths of what rustc writes is constraints that hold everywhere, repeated
//!    for each point in the same order. Such a line is only compared with the previous one and the
//!    expected point.
//! 2. *Plain.* It is just as rustc writes it, and nothing in it is doubtful.
//! 3. *Carefully,* with all that is tolerated and all that is refused. So is the first of a file.

use std::path::Path;

use memchr::{memchr, memchr3};
use ownlog_datalog::data::{Column, Kind, Signature, Symbols, Table, Value};
use ownlog_text::{Error, Result};
use smallvec::{SmallVec, smallvec};

use super::cells::cells;
use super::titles::{are_titles, header_row};
use super::values::{Line, Points, Row};
use crate::facts::schema::Type;
use crate::files::lines::{each_line, each_piece};
use crate::front::rustc_names::{may_be_move_path, may_be_origin};

/// What reading the files of one body has in common.
#[derive(Default)]
pub struct RowReader {
    /// Known once the edges are read.
    pub(super) points: Option<Points>,
    /// Whether a first row in quotes is a row, whatever its words.
    pub(super) trusts_quotes: bool,
    /// For each point, the one that last followed it in the last column of a file.
    follows: Vec<Option<Value>>,
}

impl RowReader {
    /// Adds the rows to `table`, and says whether the first of them reads like a header.
    pub fn read(
        &mut self,
        path: &Path,
        signature: &Signature,
        symbols: &mut Symbols,
        table: &mut Table,
    ) -> Result<bool> {
        let mut expected = SmallVec::new();
        for column in &signature.columns {
            expected.push(Expected::of(column, self.points));
        }
        if let Some(Expected::Point(points)) = expected.last() {
            self.follows.resize(points.count as usize, None);
        }
        let mut file = FileReader {
            signature,
            expected,
            points: self.points,
            trusts_quotes: self.trusts_quotes,
            follows: &mut self.follows,
            symbols,
            table,
            row: Row::new(),
            has_rows: false,
            starts_with_titles: false,
        };
        each_piece(path, |piece, line| file.read_piece(piece, line))?;
        Ok(file.starts_with_titles)
    }
}

struct FileReader<'a> {
    signature: &'a Signature,
    expected: SmallVec<[Expected; 4]>,
    points: Option<Points>,
    trusts_quotes: bool,
    follows: &'a mut [Option<Value>],
    symbols: &'a mut Symbols,
    table: &'a mut Table,
    /// The last row that was read.
    row: Row,
    has_rows: bool,
    starts_with_titles: bool,
}

impl FileReader<'_> {
    /// Each line of `piece` has its newline.
    fn read_piece(&mut self, piece: &[u8], line: &mut usize) -> Result<()> {
        let ends_with_point = matches!(self.expected.last(), Some(Expected::Point(_)));
        let mut rest = piece;
        let mut last_point: Option<Value> = None;
        while !rest.is_empty() {
            *line += 1;
            let Some(plain) = self.read_plain(rest) else {
                let end = memchr(b'\n', rest).map_or(rest.len(), |newline| newline + 1);
                self.read_carefully(&rest[..end])?;
                rest = &rest[end..];
                last_point = None;
                continue;
            };
            rest = plain.rest;
            if ends_with_point {
                if let Some(point) = last_point {
                    self.follows[point as usize] = self.row.last().copied();
                }
                rest = self.read_repeated(plain.prefix, rest, line);
                last_point = self.row.last().copied();
            }
        }
        Ok(())
    }

    /// Reads lines as long as each is `prefix` and the expected point, and gives what is left.
    #[inline]
    fn read_repeated<'t>(&mut self, prefix: &[u8], text: &'t [u8], line: &mut usize) -> &'t [u8] {
        let row = self.row.as_mut_slice();
        let last = row.len() - 1;
        let mut rest = text;
        while let Some(next) = self.follows[row[last] as usize]
            && let Some(at_point) = rest.strip_prefix(prefix)
            && let Some(after_point) = at_point.strip_prefix(self.symbols.bytes(next))
            && let Some(after_line) = after_point.strip_prefix(b"\"\n")
        {
            row[last] = next;
            self.table.push(row);
            rest = after_line;
            *line += 1;
        }
        rest
    }

    /// Reads the first line of `text`, if it is plain.
    #[inline]
    fn read_plain<'t>(&mut self, text: &'t [u8]) -> Option<PlainLine<'t>> {
        if !self.has_rows {
            return None;
        }
        let row = self.row.as_mut_slice();
        let last = row.len().checked_sub(1)?;
        let mut rest = text;
        let mut last_value = 0;
        for (index, (expected, value)) in self.expected.iter().zip(&mut *row).enumerate() {
            let quoted = rest.strip_prefix(b"\"")?;
            last_value = text.len() - quoted.len();
            let (name, after) = quoted.split_at(memchr3(b'"', b'\\', b'\n', quoted)?);
            rest = after.strip_prefix(if index == last { b"\"\n" } else { b"\"\t" })?;
            *value = expected.value(name, self.symbols)?;
        }
        self.table.push(row);
        let prefix = &text[..last_value];
        Some(PlainLine { prefix, rest })
    }

    fn read_carefully(&mut self, line: &[u8]) -> Result<()> {
        let text = str::from_utf8(line).map_err(|_| Error::not_utf8())?.trim();
        if text.is_empty() {
            return Ok(());
        }
        let signature = self.signature;
        let is_known_name = signature.columns.len() == 1
            && text.contains(' ')
            && self.symbols.find(text.as_bytes()).is_some();
        let cells = if is_known_name {
            smallvec![text.into()]
        } else {
            cells(text, signature)?
        };
        let is_titles = !self.has_rows && are_titles(text, &cells, signature);
        let cells = cells.as_slice();
        match (Line { cells, signature }).parse(self.points, self.symbols, &mut self.row) {
            Ok(()) => self.table.push(&self.row),
            Err(_) if is_titles => return Err(header_row()),
            Err(error) => return Err(error),
        }
        self.has_rows = true;
        self.starts_with_titles |= is_titles && !(self.trusts_quotes && text.starts_with('"'));
        Ok(())
    }
}

struct PlainLine<'a> {
    /// The line up to its last value.
    prefix: &'a [u8],
    /// The text after the line.
    rest: &'a [u8],
}

/// What a cell must be like for its line to need no closer look.
#[derive(Clone, Copy)]
enum Expected {
    Point(Points),
    Origin,
    Variable,
    Number,
    Any,
}

impl Expected {
    fn of(column: &Column, points: Option<Points>) -> Self {
        match (Type::of(column), points) {
            _ if column.kind == Kind::Number => Self::Number,
            (Some(Type::Point), Some(points)) => Self::Point(points),
            (Some(Type::Origin), _) => Self::Origin,
            (Some(Type::Variable), _) => Self::Variable,
            _ => Self::Any,
        }
    }

    /// The value of `name`, if it is as expected.
    #[inline]
    fn value(self, name: &[u8], symbols: &mut Symbols) -> Option<Value> {
        match self {
            Self::Point(points) => symbols.find(name).filter(|&point| points.contains(point)),
            Self::Origin if !may_be_origin(name) => None,
            Self::Variable if may_be_move_path(name) => None,
            Self::Number => Some(str::from_utf8(name).ok()?.parse::<i32>().ok()? as Value),
            Self::Origin | Self::Variable | Self::Any => match symbols.find(name) {
                Some(value) => Some(value),
                None if !symbols.has_room_for(name.len()) => None,
                None => Some(symbols.add(str::from_utf8(name).ok()?)),
            },
        }
    }
}

/// The error for a file whose first row is the titles of its columns.
pub fn header_row_in(path: &Path) -> Error {
    match lines_of_rows(path) {
        Ok(lines) => header_row().on_line(path, lines.first().copied().unwrap_or(1)),
        Err(error) => error,
    }
}

/// The number of each line of a fact file that has a row.
pub fn lines_of_rows(path: &Path) -> Result<Vec<usize>> {
    let mut lines = Vec::new();
    each_line(path, |text, line| {
        if !text.trim().is_empty() {
            lines.push(line);
        }
        Ok(())
    })?;
    Ok(lines)
}
