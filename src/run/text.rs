//! The rows of one output as text, in pieces that are made on all cores.

use std::ops::Range;

use itertools::Itertools;
use ownlog_datalog::data::{Kind, Symbols, Value};
use rayon::prelude::*;

use super::plan::Output;
use crate::facts::{Layout, Rows};
use crate::front::delimited::reads_back;
use crate::query::Results;

/// An output is formatted in pieces of this many rows, this many at a time.
const PIECE_ROWS: usize = 1 << 13;
const PIECES_AT_ONCE: usize = 16;

const TABLE_START: &str = "---------------\n";
const TABLE_RULE: &str = "===============\n";

/// An output whose rows have been derived.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub output: &'a Output<'a>,
    pub results: &'a Results<'a>,
    pub count: usize,
}

impl<'a> Text<'a> {
    /// The whole text. Only a few pieces are in memory at a time.
    pub fn pieces(self) -> impl Iterator<Item = Vec<u8>> {
        let batches = ranges(0..self.count, PIECE_ROWS * PIECES_AT_ONCE);
        let rows = batches.flat_map(move |batch| {
            let pieces = ranges(batch, PIECE_ROWS).collect_vec().into_par_iter();
            pieces.map(|rows| self.piece(rows)).collect::<Vec<_>>()
        });
        let closing = if self.output.is_table { TABLE_RULE } else { "" };
        itertools::chain!([self.opening().into_bytes()], rows, [closing.into()])
    }

    fn opening(self) -> String {
        let Output { relation, file, .. } = self.output;
        let mut names = relation.signature.columns.iter().map(|column| &column.name);
        let titles = names.join(file.format.delimiter());
        if self.output.is_table {
            format!("{TABLE_START}{}\n{titles}\n{TABLE_RULE}", relation.name())
        } else if file.format.has_headers() {
            titles + "\n"
        } else {
            String::new()
        }
    }

    fn piece(self, rows: Range<usize>) -> Vec<u8> {
        let Output { relation, file, .. } = self.output;
        let mut layout = Layout::between(file.format.delimiter());
        if relation.signature.columns.is_empty() {
            layout.before = "()";
        }
        if file.format.is_rfc4180() {
            layout.around_symbols = "\"";
            layout.escape = Some(|byte| (byte == b'"').then_some("\"\""));
        }
        let table = self.results.piece(self.output.id, rows);
        let mut text = Vec::new();
        Rows::new(&relation.signature, table, self.symbols()).write(&mut text, &layout);
        text
    }

    fn symbols(self) -> &'a Symbols {
        &self.results.facts().symbols
    }

    /// The first value that, without quotes, would be read back as something else.
    pub fn ambiguous_value(self) -> Option<String> {
        let first = self.output.file.format.delimiter().as_bytes()[0];
        let is_special = |byte: u8| byte == first || byte == b'\n' || byte == b'\r';
        let may_be_in_number = first == b'-' || first.is_ascii_digit();
        // With many rows, one look at all the names saves a look at each cell.
        let has_many_rows = self.count >= self.symbols().len() / 4;
        if has_many_rows && !may_be_in_number && !self.symbols().any_byte(is_special) {
            return None;
        }
        let columns = &self.output.relation.signature.columns;
        let is_doubtful = |kind: Kind, value: Value| match kind {
            Kind::Number => may_be_in_number,
            Kind::Symbol => self.symbols().name(value).bytes().any(is_special),
        };
        let pieces = ranges(0..self.count, PIECE_ROWS).collect_vec();
        pieces.into_par_iter().find_map_first(|rows| {
            for row in self.results.piece(self.output.id, rows).rows() {
                let mut cells = columns.iter().zip(row);
                if let Some((column, &value)) =
                    cells.find(|&(it, &value)| is_doubtful(it.kind, value))
                    && !self.reads_back(row)
                {
                    return Some(self.symbols().show(column.kind, value).into_owned());
                }
            }
            None
        })
    }

    fn reads_back(self, row: &[Value]) -> bool {
        let mut values = Vec::new();
        for (column, &value) in self.output.relation.signature.columns.iter().zip(row) {
            values.push(self.symbols().show(column.kind, value));
        }
        let values: Vec<&str> = values.iter().map(AsRef::as_ref).collect();
        reads_back(&values, self.output.file.format.delimiter())
    }
}

/// `whole`, cut into ranges of at most `length`.
fn ranges(whole: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    let end = whole.end;
    whole
        .step_by(length)
        .map(move |start| start..end.min(start + length))
}
