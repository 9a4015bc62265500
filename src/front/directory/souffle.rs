//! Soufflé's files: cells between delimiters, with no quoting.

use std::path::Path;

use super::lines::each_line;
use crate::facts::{Kind, Signature, Symbols, Table, Value};
use crate::text::{Error, Result, counted};

#[derive(Clone, Copy)]
pub struct Format<'a> {
    pub delimiter: &'a str,
    pub headers: bool,
}

pub fn read(
    path: &Path,
    format: Format<'_>,
    signature: &Signature,
    symbols: &mut Symbols,
    table: &mut Table,
) -> Result<()> {
    let (arity, mut row) = (signature.columns.len(), Vec::<Value>::new());
    each_line(path, |bytes, line| {
        let text = str::from_utf8(bytes).map_err(|_| Error::not_utf8())?;
        let is_row_of_empty_symbols = || {
            arity > 1
                && signature
                    .columns
                    .iter()
                    .all(|column| column.kind == Kind::Symbol)
                && text.split(format.delimiter).count() == arity
        };
        if (text.trim_ascii().is_empty() && !is_row_of_empty_symbols())
            || (format.headers && line == 1)
        {
            return Ok(());
        }
        row.clear();
        let mut rest = (arity > 0 || text.trim_ascii() != "()").then_some(text);
        for column in &signature.columns {
            let Some(cells) = rest else { break };
            let split = match format.delimiter.as_bytes() {
                &[delimiter] => cells
                    .bytes()
                    .position(|byte| byte == delimiter)
                    .map(|at| (&cells[..at], &cells[at + 1..])),
                _ => cells.split_once(format.delimiter),
            };
            rest = split.map(|(_, rest)| rest);
            let cell = split.map_or(cells, |(cell, _)| cell);
            if rest.is_some() || row.len() + 1 == arity {
                row.push(symbols.parse(
                    column.kind,
                    if column.kind == Kind::Number {
                        cell.trim_ascii()
                    } else {
                        cell
                    },
                )?);
            }
        }
        if row.len() != arity || rest.is_some_and(|extra| !extra.trim_ascii().is_empty()) {
            let found = text.split(format.delimiter).count();
            let error = Error::new(format!(
                "wrong number of columns: expected {}, found {found}",
                counted(arity, "column")
            ));
            return Err(error.help(format!(
                "the relation is `{signature}`, and its delimiter is {:?}",
                format.delimiter
            )));
        }
        table.push(&row);
        Ok(())
    })
}
