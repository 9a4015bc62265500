//! The cells of one line of a fact file, as rustc, Polonius and people write them.

use std::borrow::Cow;

use ownlog_datalog::data::Signature;
use ownlog_text::syntax::unquote;
use ownlog_text::{Error, Result, counted};
use smallvec::SmallVec;

use crate::files::lines::lone_carriage_return;
use crate::front::rustc_names::unescape_origin;

pub type Cells<'a> = SmallVec<[Cow<'a, str>; 4]>;

/// What ends a value that has no quotes.
#[derive(Clone, Copy, PartialEq)]
enum Separator {
    Tab,
    TabOrSpace,
}

/// The cells of a line that is not blank: one for each column of `signature`.
pub fn cells<'a>(line: &'a str, signature: &Signature) -> Result<Cells<'a>> {
    let arity = signature.columns.len();
    if arity == 0 && line == "()" {
        return Ok(Cells::new());
    }
    // A value with no quotes may hold a space only where tabs show that spaces do not separate.
    let separator = if line.contains('\t') {
        Separator::Tab
    } else {
        Separator::TabOrSpace
    };
    let found = match split(line, separator) {
        Ok(cells) if cells.len() == arity => return Ok(cells),
        _ if line.contains('\r') => return Err(lone_carriage_return()),
        Ok(cells) => cells.len(),
        Err(error) => return Err(error),
    };
    match split(line, Separator::TabOrSpace) {
        Ok(cells) if cells.len() == arity => Ok(cells),
        _ => Err(wrong_count(found, signature)),
    }
}

fn wrong_count(found: usize, signature: &Signature) -> Error {
    let expected = counted(signature.columns.len(), "column");
    let message = format!("wrong number of columns: expected {expected}, found {found}");
    Error::new(message).help(format!(
        "the relation is `{signature}`; separate its columns with tabs, \
         and quote a value that has a space"
    ))
}

fn split(line: &str, separator: Separator) -> Result<Cells<'_>> {
    let mut cells = Cells::new();
    let mut rest = line;
    while !rest.is_empty() {
        let Cell { value, length } = if rest.starts_with('"') {
            quoted(rest)?
        } else {
            bare(rest, separator)?
        };
        cells.push(value);
        rest = rest[length..].trim_start();
    }
    Ok(cells)
}

/// The value at the start of a text, and the bytes that it takes there.
struct Cell<'a> {
    value: Cow<'a, str>,
    length: usize,
}

fn quoted(text: &str) -> Result<Cell<'_>> {
    let bytes = text.as_bytes();
    let mut end = 1;
    let mut has_escapes = false;
    loop {
        match bytes.get(end) {
            None => return Err(Error::new("a value has no closing quote")),
            Some(b'"') => break,
            Some(b'\\') => {
                has_escapes = true;
                end += 2;
            }
            Some(_) => end += 1,
        }
    }
    let token = &text[..=end];
    if !matches!(bytes.get(token.len()), None | Some(b'\t' | b' ')) {
        let message = format!("expected a tab after the value {token}");
        return Err(Error::new(message));
    }
    let value = if has_escapes {
        Cow::Owned(unquote(token))
    } else {
        Cow::Borrowed(&text[1..end])
    };
    let length = token.len();
    Ok(Cell { value, length })
}

fn bare(text: &str, separator: Separator) -> Result<Cell<'_>> {
    let ends_value = |byte| byte == b'\t' || (byte == b' ' && separator == Separator::TabOrSpace);
    let length = text.bytes().position(ends_value).unwrap_or(text.len());
    let value = text[..length].trim_end();
    if value.contains(['"', '“', '”', '\u{feff}']) || value.contains(char::is_control) {
        let shown = value.escape_debug();
        let message = format!("a stray quote or control character in `{shown}`");
        return Err(Error::new(message));
    }
    let value = Cow::Borrowed(unescape_origin(value));
    Ok(Cell { value, length })
}
