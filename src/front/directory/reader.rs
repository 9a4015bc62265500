//! Reads a fact directory as one body.

use std::path::Path;
use std::sync::Arc;

use ownlog_datalog::data::{Database, InputRow, Schema, TableId, Value};
use ownlog_text::{Error, Problem, Result};

use super::listing::{FactFile, Listing};
use super::rows::{RowReader, header_row_in, line_of_row};
use super::values::{Line, Points, Row};
use super::{complete, source_file, titles};
use crate::facts::schema::{
    CfgEdge, ChildPath, IsClosure, LoanIssuedAt, PathIsVar, UniversalRegion, WRITTEN_BY_RUSTC,
};
use crate::front::body::{Finding, RowId, validate, validate_edges};
use crate::front::rustc_names::is_directory_of_closure;
use crate::front::source_map::SourceMap;
use crate::front::{Body, delimited};
use crate::rules::UsersInput;

/// Those of rustc's relations that say something about the rows of others: whether they are valid,
/// or who wrote them.
const CONSULTED: [TableId; 5] = [
    CfgEdge::TABLE,
    ChildPath::TABLE,
    PathIsVar::TABLE,
    LoanIssuedAt::TABLE,
    UniversalRegion::TABLE,
];

/// What to read from a directory, and what to expect in it.
pub struct Reader<'a> {
    pub schema: &'a Arc<Schema>,
    /// The `.input`s whose options say where and how their relations are read.
    pub inputs: &'a [UsersInput],
    /// For each relation of the schema, whether anything reads it.
    pub needed: &'a [bool],
    /// Whether a rule set derives a relation of this name, so that its file is a result.
    pub is_result: &'a dyn Fn(&str) -> bool,
}

impl Reader<'_> {
    pub fn read(&self, directory: &Path) -> Result<Body> {
        let listing = Listing::of(directory, self.schema, self.inputs, self.is_result)?;
        if !listing.has(CfgEdge::TABLE) {
            let message = "`cfg_edge.facts` is missing: every fact directory needs it";
            return Err(Error::new(message).in_file(directory));
        }
        let is_skipped = |table| self.is_skipped(table);
        let mut read = self.read_files(directory, &listing, &is_skipped);
        // A skipped file may mention a name, and so show that it is no title or no pair of values.
        if read.is_err() && listing.files.iter().any(|file| is_skipped(file.table)) {
            read = self.read_files(directory, &listing, &|_| false);
        }
        let Contents {
            mut facts,
            warnings,
            ..
        } = read?;
        if !listing.has(IsClosure::TABLE) && is_directory_of_closure(directory) {
            facts.add(IsClosure {});
        }
        let mut map = SourceMap::default();
        if listing.has_source_map {
            map = source_file::read(&directory.join(source_file::NAME), &facts.symbols)?;
        }
        Ok(Body {
            map,
            warnings,
            ..Body::unnamed(facts)
        })
    }

    /// Only what no rule and no check reads is skipped, so a row is valid under all rules or none.
    fn is_skipped(&self, table: TableId) -> bool {
        if self.needed[table.index()] || CONSULTED.contains(&table) {
            return false;
        }
        WRITTEN_BY_RUSTC.contains(&table) || !self.schema.is_fixed(table)
    }

    fn read_files<'l>(
        &self,
        directory: &Path,
        listing: &'l Listing<'l>,
        is_skipped: &dyn Fn(TableId) -> bool,
    ) -> Result<Contents<'l>> {
        let mut contents = Contents::new(self.schema, listing);
        let edge_files = listing
            .files
            .partition_point(|file| file.table == CfgEdge::TABLE);
        let (edges, others) = listing.files.split_at(edge_files);
        for file in edges {
            contents.add(file)?;
        }
        validate_edges(&contents.facts).map_err(|finding| contents.blame(finding))?;
        let count = contents.facts.symbols.len() as Value;
        contents.rows.points = Some(Points { count });

        let needs_all_names = complete::may_be_incomplete(listing, &contents.facts);
        for file in others {
            if needs_all_names || !is_skipped(file.table) {
                contents.add(file)?;
            }
        }
        complete::check(directory, listing, &contents.facts)?;
        contents.refuse_header_rows()?;
        validate(&contents.facts).map_err(|finding| contents.blame(finding))?;
        Ok(contents)
    }
}

/// The rows that have been read, and the files that they came from.
struct Contents<'a> {
    facts: Database,
    warnings: Vec<Problem>,
    rows: RowReader,
    parts: Vec<Part<'a>>,
}

/// The rows that one file added to its table.
struct Part<'a> {
    file: &'a FactFile<'a>,
    first_row: usize,
    starts_with_titles: bool,
}

impl<'a> Contents<'a> {
    fn new(schema: &Arc<Schema>, listing: &Listing<'_>) -> Self {
        Self {
            facts: Database::new(schema),
            warnings: listing.warnings.clone(),
            rows: RowReader::default(),
            parts: Vec::with_capacity(listing.files.len()),
        }
    }

    fn add(&mut self, file: &'a FactFile<'a>) -> Result<()> {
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
        });
        Ok(())
    }

    fn refuse_header_rows(&self) -> Result<()> {
        for part in &self.parts {
            if part.starts_with_titles
                && titles::stands_apart(&self.facts, part.file.table, part.first_row)
            {
                return Err(header_row_in(&part.file.path));
            }
        }
        Ok(())
    }

    /// An error at the file and line that a row came from.
    fn blame(&self, finding: Finding) -> Error {
        let RowId { table, index: row } = finding.row;
        let error = finding.into_error(None);
        let may_hold_row = |part: &&Part<'_>| part.file.table == table && part.first_row <= row;
        let Some(part) = self.parts.iter().rfind(may_hold_row) else {
            return error.in_file(&self.parts[0].file.path);
        };
        match self.line_of_row(part.file, row - part.first_row) {
            Ok(line) => error.on_line(&part.file.path, line),
            Err(error) => error,
        }
    }

    fn line_of_row(&self, file: &FactFile<'_>, row: usize) -> Result<usize> {
        let Some(format) = file.format else {
            return line_of_row(&file.path, row);
        };
        let mut lines = Vec::new();
        let signature = &self.facts.schema[file.table];
        delimited::each_row(&file.path, format, signature, |_, line| {
            lines.push(line);
            Ok(())
        })?;
        Ok(lines.get(row).copied().unwrap_or(1))
    }
}
