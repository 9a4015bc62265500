//! Rows as a person asks for them: `errors(Mid(bb0[1]), _)`.

use std::str::FromStr;

use ownlog_datalog::language::{Program, RelationId};
use ownlog_text::syntax::unquote;
use ownlog_text::{Error, Result, counted};

/// A relation with a value or `_` for each column. Values need quotes only if they hold a comma or
/// an unmatched bracket. The name of a relation alone matches all its rows.
#[derive(Clone, Debug)]
pub struct RowPattern {
    relation: String,
    cells: Option<Vec<Option<String>>>,
}

impl FromStr for RowPattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((relation, rest)) = text.trim().trim_end_matches('.').split_once('(') else {
            return Ok(Self {
                relation: text.trim().to_owned(),
                cells: None,
            });
        };
        let Some(cells) = split_cells(rest) else {
            return Err(Error::new(format!(
                "expected a row such as `errors(Mid(B0[1]), _)`, found `{text}`"
            )));
        };
        Ok(Self {
            relation: relation.trim().to_owned(),
            cells: Some(cells.into_iter().map(value).collect()),
        })
    }
}

/// The cells of what follows a row's `(`, if it ends with the bracket that closes that.
fn split_cells(text: &str) -> Option<Vec<&str>> {
    let mut cells = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    let mut in_quotes = false;
    let mut chars = text.char_indices();
    while let Some((at, char)) = chars.next() {
        match char {
            '\\' => {
                chars.next();
            }
            '"' => in_quotes = !in_quotes,
            _ if in_quotes => {}
            '(' | '[' => depth += 1,
            ')' | ']' if depth > 0 => depth -= 1,
            ',' if depth == 0 => {
                cells.push(text[start..at].trim());
                start = at + 1;
            }
            ')' | ']' => {
                let last = text[start..at].trim();
                if !last.is_empty() {
                    cells.push(last);
                }
                let is_well_formed = chars.next().is_none() && !cells.contains(&"");
                return is_well_formed.then_some(cells);
            }
            _ => {}
        }
    }
    None
}

/// Nothing for `_`.
fn value(cell: &str) -> Option<String> {
    match cell.as_bytes() {
        b"_" => None,
        [b'"', .., b'"'] => Some(unquote(cell)),
        _ => Some(cell.to_owned()),
    }
}

impl RowPattern {
    /// The name of the relation.
    pub fn relation(&self) -> &str {
        &self.relation
    }

    /// The value that it asks for in a column, unless any will do.
    pub(super) fn cell(&self, column: usize) -> Option<&str> {
        self.cells.as_ref()?.get(column)?.as_deref()
    }

    /// The relation, if the rules declare it with as many columns.
    pub(super) fn check(&self, program: &Program) -> Result<RelationId> {
        let relation = program.require(&self.relation)?;
        let signature = &program[relation].signature;
        match &self.cells {
            Some(cells) if cells.len() != signature.columns.len() => Err(Error::new(format!(
                "expected {} for `{signature}`, found {}",
                counted(signature.columns.len(), "column"),
                cells.len()
            ))),
            _ => Ok(relation),
        }
    }
}
