//! The rows that have been read from a directory, and the files that they came from.

use std::cell::OnceCell;
use std::sync::Arc;

use ownlog_datalog::data::{Database, Schema, Value};
use ownlog_text::{Error, Problem, Result};

use super::listing::{FactFile, Listing};
use super::rows::{RowReader, header_row_in, lines_of_rows};
use super::titles;
use super::values::{Line, Points, Row};
use crate::front::body::{Finding, RowId};
use crate::front::delimited;

pub struct Contents<'a> {
    pub facts: Database,
    pub warnings: Vec<Problem>,
    rows: RowReader,
    parts: Vec<Part<'a>>,
}

/// The rows that one file added to its table.
struct Part<'a> {
    file: &'a FactFile<'a>,
    first_row: usize,
    starts_with_titles: bool,
    /// The line of each row. Only a fault is worth reading the file again for them.
    lines: OnceCell<Result<Vec<usize>>>,
}

impl<'a> Contents<'a> {
    pub fn new(schema: &Arc<Schema>, listing: &Listing<'_>) -> Self {
        Self {
            facts: Database::new(schema),
            warnings: listing.warnings.clone(),
            rows: RowReader::default(),
            parts: Vec::with_capacity(listing.files.len()),
        }
    }

    pub fn add(&mut self, file: &'a FactFile<'a>) -> Result<()> {
        let signature = &self.facts.schema[file.table];
        let symbols = &mut self.facts.symbols;
        let table = &mut self.facts.tables[file.table];
        let first_row = table.len();
        let mut starts_with_titles = false;
        if let Some(format) = file.format {
            let mut row = Row::new();
            let warnings = delimited::each_row(&file.path, format, signature, |cells, _| {
                Line { cells, signature }.parse(self.rows.points, symbols, &mut row)?;
                table.push(&row);
                Ok(())
            })?;
            self.warnings.extend(warnings);
        } else {
            starts_with_titles = self.rows.read(&file.path, signature, symbols, table)?;
        }
        self.parts.push(Part {
            file,
            first_row,
            starts_with_titles,
            lines: OnceCell::new(),
        });
        Ok(())
    }

    /// From now on, only the symbols that were read so far are points.
    pub fn end_edges(&mut self) {
        let count = self.facts.symbols.len() as Value;
        self.rows.points = Some(Points { count });
    }

    /// The points of the edges, once those have been read.
    pub fn points(&self) -> Points {
        self.rows.points.unwrap_or(Points { count: 0 })
    }

    /// From now on, a first row in quotes is no header, whatever its words.
    pub fn trust_quotes(&mut self) {
        self.rows.trusts_quotes = true;
    }

    pub fn refuse_header_rows(&self) -> Result<()> {
        for part in &self.parts {
            if part.starts_with_titles
                && titles::stands_apart(&self.facts, part.file.table, part.first_row)
            {
                return Err(header_row_in(&part.file.path));
            }
        }
        Ok(())
    }

    /// An error at the file and line that the row came from.
    pub fn blame(&self, finding: Finding) -> Error {
        let RowId { table, index } = finding.row;
        let error = finding.into_error(None);
        let may_hold_row = |part: &&Part<'_>| part.file.table == table && part.first_row <= index;
        let Some(part) = self.parts.iter().rfind(may_hold_row) else {
            return error.in_file(&self.parts[0].file.path);
        };
        match part.lines.get_or_init(|| self.lines_of_rows(part.file)) {
            Ok(lines) => {
                let line = lines.get(index - part.first_row).copied().unwrap_or(1);
                error.on_line(&part.file.path, line)
            }
            Err(unreadable) => unreadable.clone(),
        }
    }

    fn lines_of_rows(&self, file: &FactFile<'_>) -> Result<Vec<usize>> {
        let Some(format) = file.format else {
            return lines_of_rows(&file.path);
        };
        let mut lines = Vec::new();
        let signature = &self.facts.schema[file.table];
        delimited::each_row(&file.path, format, signature, |_, line| {
            lines.push(line);
            Ok(())
        })?;
        Ok(lines)
    }
}
