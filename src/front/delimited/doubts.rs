//! Rows that are valid, and are read as Soufflé reads them, but were probably meant otherwise.

use ownlog_datalog::data::Signature;
use ownlog_text::Error;

use super::header;
use crate::rules::io::Format;

#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    HeaderAsRow,
    SecondHeader,
    LiteralQuotes,
    BlankAfterDelimiter,
    OnlyDelimiters,
}

impl Doubt {
    /// What is doubtful in a row that has a cell for each column, and is written as `text`.
    pub fn of(
        text: &str,
        cells: &[&str],
        is_first: bool,
        format: &Format,
        signature: &Signature,
    ) -> Option<Self> {
        if is_first && is_undeclared_header(cells, format, signature) {
            return Some(Self::HeaderAsRow);
        }
        // Programs write the default format, and mean each character. People write the others.
        if format.is_default() {
            return None;
        }
        if format.has_headers() && header::are_names(cells, signature) {
            return Some(Self::SecondHeader);
        }
        if !format.mentions_rfc4180() && cells.iter().any(|cell| cell.starts_with('"')) {
            return Some(Self::LiteralQuotes);
        }
        if cells.len() < 2 {
            return None;
        }
        if cells.iter().all(|cell| cell.is_empty()) {
            return Some(Self::OnlyDelimiters);
        }
        // Under `rfc4180=true` the blank may be within quotes, and then it is meant.
        let starts_with_blank = |cell: &str| cell.starts_with(' ');
        let mut as_read = cells[1..].iter().copied();
        let mut as_written = text.split(format.delimiter()).skip(1);
        if as_read.any(starts_with_blank) && as_written.any(starts_with_blank) {
            return Some(Self::BlankAfterDelimiter);
        }
        None
    }

    pub fn cause(self) -> &'static str {
        match self {
            Self::HeaderAsRow => "this looks like a header, and is read as a row",
            Self::SecondHeader => "this looks like a header, but an earlier line was taken for it",
            Self::LiteralQuotes => "quotes are read as part of the value",
            Self::BlankAfterDelimiter => "the blank after a delimiter is read as part of the value",
            Self::OnlyDelimiters => "this line is read as a row of empty symbols",
        }
    }

    pub fn cure(self) -> &'static str {
        match self {
            Self::HeaderAsRow => {
                "add `headers=true` to the `.input` to skip a header, or `headers=false` for a row"
            }
            Self::SecondHeader => "keep one header, with nothing but blank lines above it",
            Self::LiteralQuotes => {
                "add `rfc4180=true` to the `.input` to read quoted values, \
                 or `rfc4180=false` to keep the quotes"
            }
            Self::BlankAfterDelimiter => "remove the blanks, or make one part of the `delimiter`",
            Self::OnlyDelimiters => "remove the line if it is no row",
        }
    }

    pub fn to_error(self) -> Error {
        Error::new(self.cause()).help(self.cure())
    }
}

fn is_undeclared_header(cells: &[&str], format: &Format, signature: &Signature) -> bool {
    // In a small example, `a` and `b` are as likely to be values as to be columns.
    let has_telling_names = signature.columns.iter().any(|column| column.name.len() > 1);
    !format.mentions_headers()
        && (has_telling_names || !format.is_default())
        && header::has_all_names(cells, signature)
}
