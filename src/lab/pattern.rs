//! Rows as a person asks for them: `errors(Mid(bb0[1]), _)`.

use std::str::FromStr;

use super::positions::numbering;
use crate::datalog::{Program, RelationId};
use crate::facts::{Kind, Table, Value};
use crate::query::Results;
use crate::text::syntax::unquote;
use crate::text::{Error, Result, counted};

/// Positions count from 0, so this is none of them.
const NO_POSITION: Value = Value::MAX;

/// A relation with a value or `_` for each column. Values need quotes only if they hold a comma or an
/// unmatched bracket. The name of a relation alone matches all its rows.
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
        let malformed = || {
            Error::new(format!(
                "expected a row such as `errors(Mid(B0[1]), _)`, found `{text}`"
            ))
        };
        let (mut cells, mut start, mut depth, mut in_quotes, mut is_escaped) =
            (Vec::new(), 0, 1, false, false);
        for (at, c) in rest.char_indices() {
            match c {
                _ if depth == 0 => return Err(malformed()),
                _ if std::mem::take(&mut is_escaped) => continue,
                '\\' => is_escaped = true,
                '"' => in_quotes = !in_quotes,
                '(' | '[' if !in_quotes => depth += 1,
                ')' | ']' if !in_quotes => depth -= 1,
                _ => {}
            }
            if depth == 0 || (c == ',' && depth == 1 && !in_quotes) {
                cells.push(rest[std::mem::replace(&mut start, at + 1)..at].trim());
            }
        }
        cells.pop_if(|last| last.is_empty());
        if depth != 0 || cells.contains(&"") {
            return Err(malformed());
        }
        let is_quoted = |cell: &str| cell.len() > 1 && cell.starts_with('"') && cell.ends_with('"');
        let value = |cell: &str| {
            (cell != "_").then(|| {
                if is_quoted(cell) {
                    unquote(cell)
                } else {
                    cell.to_owned()
                }
            })
        };
        Ok(Self {
            relation: relation.trim().to_owned(),
            cells: Some(cells.into_iter().map(value).collect()),
        })
    }
}

/// A pattern in the values of one body.
pub struct Goal {
    pub relation: RelationId,
    pub values: Vec<Option<Value>>,
    /// The names in it that the body does not have, by their columns.
    pub unknown: Vec<(usize, String)>,
}

impl Goal {
    pub fn matches(&self, row: &[Value]) -> bool {
        self.values
            .iter()
            .zip(row)
            .all(|(wanted, value)| wanted.is_none_or(|wanted| wanted == *value))
    }

    pub fn select(&self, rows: &Table) -> Table {
        let mut selected = Table::new(rows.arity());
        rows.rows()
            .filter(|row| self.matches(row))
            .for_each(|row| selected.push(row));
        selected
    }
}

impl RowPattern {
    /// The name of the relation.
    pub fn relation(&self) -> &str {
        &self.relation
    }

    /// The relation, if the rules declare it with as many columns.
    pub(crate) fn check(&self, program: &Program) -> Result<RelationId> {
        let relation = program.require(&self.relation)?;
        let signature = &program[relation].signature;
        match self
            .cells
            .as_ref()
            .filter(|cells| cells.len() != signature.columns.len())
        {
            Some(cells) => Err(Error::new(format!(
                "expected {} for `{signature}`, found {}",
                counted(signature.columns.len(), "column"),
                cells.len()
            ))),
            None => Ok(relation),
        }
    }

    pub(crate) fn resolve(&self, analysis: &mut Results<'_>) -> Result<Goal> {
        let program = analysis.program();
        let mut goal = Goal {
            relation: self.check(program)?,
            values: Vec::new(),
            unknown: Vec::new(),
        };
        for (index, column) in program[goal.relation].signature.columns.iter().enumerate() {
            let Some(text) = self
                .cells
                .as_ref()
                .and_then(|cells| cells[index].as_deref())
            else {
                goal.values.push(None);
                continue;
            };
            // A position is asked for as it is shown: by its point.
            if let Some(numbering) = numbering(program, column) {
                let kind = program[numbering].signature.columns[0].kind;
                let point = analysis.symbols_mut().parse(kind, text)?;
                let positions = analysis.table(numbering)?;
                let position = positions
                    .rows()
                    .find(|row| row[0] == point)
                    .map(|row| row[2]);
                goal.unknown
                    .extend(position.is_none().then(|| (index, text.to_owned())));
                goal.values.push(position.or(Some(NO_POSITION)));
                continue;
            }
            let is_new = column.kind == Kind::Symbol
                && analysis.facts().symbols.find(text.as_bytes()).is_none();
            let by_source_name = value_named(analysis, text, &column.type_name).filter(|_| is_new);
            goal.unknown
                .extend((is_new && by_source_name.is_none()).then(|| (index, text.to_owned())));
            goal.values.push(Some(
                by_source_name
                    .map_or_else(|| analysis.symbols_mut().parse(column.kind, text), Ok)?,
            ));
        }
        Ok(goal)
    }
}

/// The value of this type that the source calls `name`.
fn value_named(results: &Results<'_>, name: &str, type_name: &str) -> Option<Value> {
    let facts = results.facts();
    let is_of_type = |other: &str| {
        other == type_name
            || [other, type_name]
                .iter()
                .all(|name| matches!(*name, "Place" | "Path"))
    };
    let cells = facts.schema.iter().flat_map(|(id, signature)| {
        facts
            .table(id)
            .rows()
            .flat_map(|row| row.iter().zip(&signature.columns))
    });
    let mut values = cells
        .filter(|(_, column)| is_of_type(&column.type_name))
        .map(|(&value, _)| value);
    values.find(|value| {
        results
            .map()
            .names
            .get(value)
            .is_some_and(|known| known == name)
    })
}

/// Whether a row matches `pattern`.
pub fn has_row(results: &mut Results<'_>, pattern: &RowPattern) -> Result<bool> {
    let goal = pattern.resolve(results)?;
    Ok(results
        .table(goal.relation)?
        .rows()
        .any(|row| goal.matches(row)))
}
