//! Lines in which a quote is a character like any other.

use std::path::Path;

use ownlog_text::Result;
use smallvec::SmallVec;

use crate::files::lines::{each_line, lone_carriage_return};

/// No relation has more columns, so a row needs no allocation.
pub type Cells<'a> = SmallVec<[&'a str; 32]>;

/// What may be one row of a file.
pub struct Record<'a> {
    /// As it is written, without its line ending.
    pub text: &'a str,
    pub cells: &'a [&'a str],
    /// The line on which it starts.
    pub line: usize,
}

pub fn each_record(
    path: &Path,
    delimiter: &str,
    arity: usize,
    mut visit: impl FnMut(Record<'_>) -> Result<()>,
) -> Result<()> {
    each_line(path, |text, line| {
        // A file whose lines end in CR is one line, which could pass for a header or for one value.
        if line == 1 && text.contains('\r') {
            return Err(lone_carriage_return());
        }
        let mut cells = Cells::new();
        split(text, delimiter, arity, &mut cells);
        let cells = &cells;
        visit(Record { text, cells, line })
    })
}

/// Whether a line of these values, with `delimiter` between them, is read as these values.
pub fn reads_back(values: &[&str], delimiter: &str) -> bool {
    let text = values.join(delimiter);
    let mut cells = Cells::new();
    split(&text, delimiter, values.len(), &mut cells);
    *cells == *values && !text.contains(['\n', '\r'])
}

fn split<'a>(text: &'a str, delimiter: &str, arity: usize, cells: &mut Cells<'a>) {
    match delimiter.as_bytes() {
        &[byte] => split_at_byte(text, byte, cells),
        _ => cells.extend(text.split(delimiter)),
    }
    if cells.len() > arity
        && delimiter.contains(',')
        && let Some(grouped) = split_outside_brackets(text, delimiter)
    {
        *cells = grouped;
    }
}

/// Values are short, so a plain loop beats a search.
fn split_at_byte<'a>(text: &'a str, delimiter: u8, cells: &mut Cells<'a>) {
    let mut start = 0;
    for (at, byte) in text.bytes().enumerate() {
        if byte == delimiter {
            cells.push(&text[start..at]);
            start = at + 1;
        }
    }
    cells.push(&text[start..]);
}

/// Soufflé writes a record as `[a, b]`, and so takes no comma in square brackets for a delimiter,
/// whatever the column holds. Nothing if the brackets do not match.
fn split_outside_brackets<'a>(text: &'a str, delimiter: &str) -> Option<Cells<'a>> {
    let mut cells = Cells::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for (at, character) in text.char_indices() {
        if at < start {
            continue;
        }
        if depth == 0 && text[at..].starts_with(delimiter) {
            cells.push(&text[start..at]);
            start = at + delimiter.len();
        } else if character == '[' {
            depth += 1;
        } else if character == ']' {
            depth = depth.checked_sub(1)?;
        }
    }
    cells.push(&text[start..]);
    (depth == 0).then_some(cells)
}
