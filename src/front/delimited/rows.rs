//! Tells the rows of a file from its header and its blank lines, and words what does not fit.

use std::path::Path;

use ownlog_datalog::data::{Kind, Signature};
use ownlog_text::{Error, Problem, Result, counted};

use super::doubts::Doubt;
use super::plain::{self, Cells, Record};
use super::{header, rfc4180};
use crate::files::lines::lone_carriage_return;
use crate::rules::io::Format;

/// The delimiters that a message may suggest.
const USUAL_DELIMITERS: [&str; 4] = ["\t", ",", ";", "|"];

/// Calls `add` with each row, which has a cell for each column, and with the line on which it
/// starts. Gives a warning for each kind of thing that is doubtful in the file.
pub fn each_row(
    path: &Path,
    format: &Format,
    signature: &Signature,
    mut add: impl FnMut(&[&str], usize) -> Result<()>,
) -> Result<Vec<Problem>> {
    let mut reader = Reader {
        path,
        format,
        signature,
        awaits_header: format.has_headers(),
        has_rows: false,
        doubts: Vec::new(),
        warnings: Vec::new(),
    };
    let visit = |record: Record<'_>| reader.record(&record, &mut add);
    if format.is_rfc4180() {
        rfc4180::each_record(path, format.delimiter(), visit)?;
    } else {
        plain::each_record(path, format.delimiter(), signature.columns.len(), visit)?;
    }
    Ok(reader.warnings)
}

struct Reader<'a> {
    path: &'a Path,
    format: &'a Format,
    signature: &'a Signature,
    awaits_header: bool,
    has_rows: bool,
    /// Those that have their warning.
    doubts: Vec<Doubt>,
    warnings: Vec<Problem>,
}

impl Reader<'_> {
    fn record(
        &mut self,
        record: &Record<'_>,
        add: &mut impl FnMut(&[&str], usize) -> Result<()>,
    ) -> Result<()> {
        if self.is_blank(record) {
            return Ok(());
        }
        // The header of a relation with no columns is a blank line.
        if self.signature.columns.is_empty() && record.text.trim_ascii() == "()" {
            return add(&[], record.line);
        }
        if self.awaits_header {
            self.awaits_header = false;
            return self.header(record);
        }
        let cells = self.cells(record)?;
        let is_first = !self.has_rows;
        let doubt = Doubt::of(record.text, &cells, is_first, self.format, self.signature);
        self.has_rows = true;
        let Some(doubt) = doubt else {
            return add(&cells, record.line);
        };
        add(&cells, record.line).map_err(|error| error.help(doubt.cure()))?;
        if !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
            self.warn(doubt.to_error(), record.line);
        }
        Ok(())
    }

    /// Whether it has no values, and cannot be meant as a row of empty symbols.
    fn is_blank(&self, record: &Record<'_>) -> bool {
        if !record.cells.iter().all(|cell| is_blank(cell)) {
            return false;
        }
        let columns = &self.signature.columns;
        let is_row = record.cells.len() == columns.len()
            && columns.iter().all(|column| column.kind == Kind::Symbol)
            && (columns.len() > 1 || !is_blank(record.text));
        !is_row
    }

    fn header(&mut self, record: &Record<'_>) -> Result<()> {
        if let Some(cause) = header::misplaced(record.cells, self.signature) {
            let error = Error::new(cause)
                .help("columns are read by position: declare them in the order of the file");
            // Where only some names agree, the others show that the file has its own words.
            if header::has_all_names(record.cells, self.signature) {
                return Err(error);
            }
            self.warn(error, record.line);
        } else if header::are_data(record.cells, self.signature) {
            let error = Error::new("this looks like a row, and is skipped as the header")
                .help("if the file has no header, remove `headers=true` from the `.input`");
            self.warn(error, record.line);
        }
        Ok(())
    }

    /// One cell for each column. Blanks around a number, and blank cells at the end, are dropped.
    fn cells<'a>(&self, record: &Record<'a>) -> Result<Cells<'a>> {
        let columns = &self.signature.columns;
        let Some(extra) = record.cells.get(columns.len()..) else {
            return Err(self.wrong_count(record));
        };
        if !extra.is_empty() {
            let has_more_values = !extra.iter().all(|cell| is_blank(cell));
            if has_more_values || self.is_split_within_quotes(record) {
                return Err(self.wrong_count(record));
            }
        }
        let mut cells = Cells::new();
        for (cell, column) in record.cells.iter().zip(columns) {
            cells.push(match column.kind {
                Kind::Number => cell.trim_ascii(),
                Kind::Symbol => cell,
            });
        }
        Ok(cells)
    }

    fn is_split_within_quotes(&self, record: &Record<'_>) -> bool {
        let mut from_opening = record.cells.iter().skip_while(|cell| !opens_quote(cell));
        !self.format.mentions_rfc4180()
            && from_opening.next().is_some()
            && from_opening.any(|cell| cell.ends_with('"'))
    }

    fn wrong_count(&self, record: &Record<'_>) -> Error {
        let is_literal = !self.format.is_rfc4180();
        if is_literal && record.text.contains('\r') {
            return lone_carriage_return();
        }
        let signature = self.signature;
        let arity = signature.columns.len();
        let error = Error::new(format!(
            "wrong number of columns: expected {}, found {}",
            counted(arity, "column"),
            record.cells.len()
        ));
        let delimiter = self.format.delimiter();
        let fits = |other: &&str| *other != delimiter && record.text.split(other).count() == arity;
        if record.cells.len() < arity
            && let Some(other) = USUAL_DELIMITERS.into_iter().find(fits)
        {
            return error.help(format!(
                "the delimiter is {delimiter:?}: for this file, give the `.input` \
                 `delimiter={other:?}`"
            ));
        }
        if is_literal && record.cells.iter().any(|cell| opens_quote(cell)) {
            return error.help(
                "a delimiter or a line break within quotes ends the value, \
                 unless the `.input` has `rfc4180=true`",
            );
        }
        let mut help = format!("the relation is `{signature}`, and its delimiter is {delimiter:?}");
        if !self.has_rows {
            help += "; if this line is a title or a comment, remove it";
        }
        error.help(help)
    }

    fn warn(&mut self, doubt: Error, line: usize) {
        let located = doubt.on_line(self.path, line);
        self.warnings.extend_from_slice(located.problems());
    }
}

fn is_blank(text: &str) -> bool {
    text.trim_ascii_start().is_empty()
}

/// Whether it starts with a quote that it does not close.
fn opens_quote(cell: &str) -> bool {
    cell.starts_with('"') && cell.matches('"').count() % 2 == 1
}
