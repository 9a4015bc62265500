//! A pattern in the values of one body.

use std::collections::BTreeMap;

use ownlog_datalog::data::{Column, Kind, Table, Value};
use ownlog_datalog::language::RelationId;
use ownlog_text::Result;

use super::pattern::RowPattern;
use super::positions::Numbering;
use crate::facts::schema::Type;
use crate::query::Results;

/// Positions count from 0, so this is none of them.
const NO_POSITION: Value = Value::MAX;

pub struct Goal {
    pub relation: RelationId,
    /// What each column must hold, if that matters.
    pub values: Vec<Option<Value>>,
    /// The names in the pattern that the body does not have, by their columns.
    pub unknown: BTreeMap<usize, String>,
}

/// What a name stands for.
enum Meaning {
    Known(Value),
    /// The body lacks the name, so it gets a value that no input has.
    Unknown(Value),
}

impl Goal {
    pub fn new(results: &mut Results<'_>, pattern: &RowPattern) -> Result<Self> {
        let program = results.program();
        let relation = pattern.check(program)?;
        let mut values = Vec::new();
        let mut unknown = BTreeMap::new();
        for (index, column) in program[relation].signature.columns.iter().enumerate() {
            let Some(text) = pattern.cell(index) else {
                values.push(None);
                continue;
            };
            match meaning(results, column, text)? {
                Meaning::Known(value) => values.push(Some(value)),
                Meaning::Unknown(value) => {
                    values.push(Some(value));
                    unknown.insert(index, text.to_owned());
                }
            }
        }
        Ok(Self {
            relation,
            values,
            unknown,
        })
    }

    fn matches(&self, row: &[Value]) -> bool {
        let mut cells = self.values.iter().zip(row);
        cells.all(|(wanted, &value)| wanted.is_none_or(|wanted| wanted == value))
    }

    /// The rows that match.
    pub fn select(&self, rows: &Table) -> Table {
        let mut selected = Table::new(rows.arity());
        for row in rows.rows() {
            if self.matches(row) {
                selected.push(row);
            }
        }
        selected
    }
}

/// Whether a row matches `pattern`.
pub fn has_row(results: &mut Results<'_>, pattern: &RowPattern) -> Result<bool> {
    let goal = Goal::new(results, pattern)?;
    let table = results.table(goal.relation)?;
    Ok(table.rows().any(|row| goal.matches(row)))
}

fn meaning(results: &mut Results<'_>, column: &Column, text: &str) -> Result<Meaning> {
    // A position is asked for as it is shown: by its point.
    if let Some(numbering) = Numbering::of(results.program(), column) {
        let node = results.symbols_mut().parse(numbering.node_kind, text)?;
        let rows = numbering.rows(results)?;
        return Ok(match rows.iter().find(|row| row.node == node) {
            Some(row) => Meaning::Known(row.position),
            None => Meaning::Unknown(NO_POSITION),
        });
    }
    if column.kind == Kind::Number {
        let number = results.symbols_mut().parse(Kind::Number, text)?;
        return Ok(Meaning::Known(number));
    }
    let in_facts = results.facts().symbols.find(text.as_bytes());
    match in_facts.or_else(|| named_in_source(results, column, text)) {
        Some(value) => Ok(Meaning::Known(value)),
        None => Ok(Meaning::Unknown(results.symbols_mut().intern(text))),
    }
}

/// The first value of the type of `column` that the source calls `name`.
fn named_in_source(results: &Results<'_>, column: &Column, name: &str) -> Option<Value> {
    let is_alike = |other: &Column| match Type::of(column) {
        Some(known) => Type::of(other) == Some(known),
        None => other.type_name == column.type_name,
    };
    let facts = results.facts();
    for (table, signature) in facts.schema.iter() {
        let alike: Vec<bool> = signature.columns.iter().map(is_alike).collect();
        for row in facts.table(table).rows() {
            for (&value, &is_alike) in row.iter().zip(&alike) {
                if is_alike && results.map().names.get(&value).is_some_and(|it| it == name) {
                    return Some(value);
                }
            }
        }
    }
    None
}
