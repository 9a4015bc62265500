//! CSV in which a value in quotes may hold the delimiter, a line break and, doubled, a quote.

use std::path::Path;

use csv::{ReaderBuilder, StringRecord};
use ownlog_text::{Error, Result};

use super::plain::{Cells, Record};
use crate::files::lines::BYTE_ORDER_MARK;
use crate::files::read::read_source;

const LINE_BREAKS: [char; 2] = ['\r', '\n'];

pub fn each_record(
    path: &Path,
    delimiter: &str,
    mut visit: impl FnMut(Record<'_>) -> Result<()>,
) -> Result<()> {
    let source = read_source(path)?;
    let all = source.text().trim_start_matches(BYTE_ORDER_MARK);
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter.as_bytes()[0])
        .has_headers(false)
        .flexible(true)
        .from_reader(all.as_bytes());
    let failed = |error: csv::Error| Error::new(error.to_string()).in_file(path);
    let mut record = StringRecord::new();
    let mut line = 1;
    let mut last_start = 0;
    let mut last_end = 0;
    while reader.read_record(&mut record).map_err(failed)? {
        let end = reader.position().byte() as usize;
        let start = end - all[last_end..end].trim_start_matches(LINE_BREAKS).len();
        line += count_line_breaks(&all[last_start..start]);
        let text = all[start..end].trim_end_matches(LINE_BREAKS);
        let cells: &Cells<'_> = &record.iter().collect();
        check_quotes(text, cells, delimiter)
            .and_then(|()| visit(Record { text, cells, line }))
            .map_err(|error| error.on_line(path, line))?;
        last_start = start;
        last_end = end;
    }
    Ok(())
}

fn count_line_breaks(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_start_of_crlf = |at: usize| bytes[at..].starts_with(b"\r\n");
    let breaks = memchr::memchr2_iter(b'\r', b'\n', bytes);
    breaks.filter(|&at| !is_start_of_crlf(at)).count()
}

/// The `csv` crate makes the best of any text, so a quote left open would swallow the later rows.
/// Each value that starts with a quote must therefore be written just as quoting it would.
fn check_quotes(text: &str, cells: &[&str], delimiter: &str) -> Result<()> {
    let mut rest = text;
    for (column, cell) in cells.iter().enumerate() {
        let after = match rest.strip_prefix('"') {
            Some(quoted) => strip_quoted(quoted, cell),
            None => rest.strip_prefix(cell),
        };
        let Some(after) = after else {
            let column = column + 1;
            let message = format!("the quote that opens column {column} is not closed at its end");
            return Err(Error::new(message).help("within quotes, write a quote as `\"\"`"));
        };
        rest = after.strip_prefix(delimiter).unwrap_or(after);
    }
    Ok(())
}

/// What follows `value` and its closing quote at the start of `text`.
fn strip_quoted<'a>(text: &'a str, value: &str) -> Option<&'a str> {
    let mut rest = text;
    for part in value.split_inclusive('"') {
        rest = rest.strip_prefix(part)?;
        if part.ends_with('"') {
            rest = rest.strip_prefix('"')?;
        }
    }
    rest.strip_prefix('"')
}
