//! The cells of one line of a fact file, as rustc, Polonius and people write them.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::facts::Signature;
use crate::text::syntax::unquote;
use crate::text::{Error, Result, counted};

pub type Cells<'a> = SmallVec<[Cow<'a, str>; 4]>;

/// The cells of a line that is not blank: one for each column of `signature`.
pub fn cells<'a>(line: &'a str, signature: &Signature) -> Result<Cells<'a>> {
    let arity = signature.columns.len();
    if arity == 0 && line == "()" {
        return Ok(Cells::new());
    }
    // A value with no quotes may hold a space only where tabs show that spaces do not separate.
    let by_tabs = split(line, !line.contains('\t'))?;
    if by_tabs.len() == arity {
        return Ok(by_tabs);
    }
    split(line, true).ok().filter(|by_blanks| by_blanks.len() == arity).ok_or_else(|| {
        let error = Error::new(format!("wrong number of columns: expected {}, found {}", counted(arity, "column"), by_tabs.len()));
        error.help(format!("the relation is `{signature}`; separate its columns with tabs, and quote a value that has a space"))
    })
}

fn split(mut rest: &str, at_spaces: bool) -> Result<Cells<'_>> {
    let is_blank = |byte: u8| byte == b'\t' || byte == b' ';
    let mut cells = Cells::new();
    while !rest.is_empty() {
        let bytes = rest.as_bytes();
        let end = if bytes[0] == b'"' {
            let (mut end, mut has_escapes) = (1, false);
            while *bytes
                .get(end)
                .ok_or_else(|| Error::new("a value has no closing quote"))?
                != b'"'
            {
                has_escapes |= bytes[end] == b'\\';
                end += 1 + usize::from(bytes[end] == b'\\');
            }
            if bytes.get(end + 1).is_some_and(|&next| !is_blank(next)) {
                return Err(Error::new(format!(
                    "expected a tab after the value {}",
                    &rest[..=end]
                )));
            }
            cells.push(if has_escapes {
                Cow::Owned(unquote(&rest[..=end]))
            } else {
                Cow::Borrowed(&rest[1..end])
            });
            end + 1
        } else {
            let end = bytes
                .iter()
                .position(|&byte| byte == b'\t' || (at_spaces && byte == b' '))
                .unwrap_or(bytes.len());
            let value = rest[..end].trim_end();
            if value.contains(['"', '“', '”', '\u{feff}']) || value.contains(char::is_control) {
                return Err(Error::new(format!(
                    "a stray quote or control character in `{}`",
                    value.escape_debug()
                )));
            }
            // Older compilers escaped the quote that starts an origin.
            cells.push(Cow::Borrowed(
                value
                    .strip_prefix('\\')
                    .filter(|origin| origin.starts_with('\''))
                    .unwrap_or(value),
            ));
            end
        };
        rest = rest[end..].trim_start();
    }
    Ok(cells)
}

/// Whether the cells read like the titles of columns.
pub fn are_titles(cells: &Cells<'_>, signature: &Signature) -> bool {
    const TITLES: [&str; 26] = [
        "from",
        "to",
        "src",
        "dst",
        "dest",
        "source",
        "target",
        "pred",
        "succ",
        "predecessor",
        "successor",
        "node",
        "point",
        "location",
        "origin",
        "region",
        "loan",
        "var",
        "variable",
        "path",
        "place",
        "field",
        "parent",
        "child",
        "col",
        "column",
    ];
    let is_title = |word: &str| {
        TITLES
            .iter()
            .copied()
            .chain(signature.columns.iter().map(|column| column.name.as_str()))
            .any(|title| title.len() > 1 && title.eq_ignore_ascii_case(word))
    };
    let is_made_of_titles = |cell: &str| {
        cell.split(|c: char| !c.is_alphabetic())
            .filter(|word| !word.is_empty())
            .map(is_title)
            .reduce(|a, b| a && b)
    };
    !cells.is_empty()
        && cells
            .iter()
            .all(|cell| !cell.starts_with('\'') && is_made_of_titles(cell) == Some(true))
}

/// Two columns whose cells each look like a value of the other's type.
pub fn swapped(cells: &Cells<'_>, signature: &Signature) -> Option<(usize, usize)> {
    let numbered = |cell: &str, prefix: &str| {
        cell.strip_prefix(prefix)
            .is_some_and(|digits| digits.parse::<u32>().is_ok())
    };
    let type_of = |column: usize| signature.columns[column].type_name.as_str();
    let first = (0..cells.len()).find(|&column| match type_of(column) {
        "Origin" => !cells[column].starts_with('\''),
        "Variable" => numbered(&cells[column], "mp"),
        _ => false,
    })?;
    let second = (0..cells.len()).find(|&column| match (type_of(first), type_of(column)) {
        ("Origin", "Loan" | "Variable") => cells[column].starts_with('\''),
        ("Variable", "Path") => numbered(&cells[column], "_"),
        _ => false,
    })?;
    Some((first.min(second), first.max(second)))
}
