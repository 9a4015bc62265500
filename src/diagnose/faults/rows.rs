//! Every row that is an error, with its diagnostic.

use itertools::Itertools;
use ownlog_datalog::data::Value;
use ownlog_datalog::language::{RelationId, Severity};
use ownlog_text::Result;
use rustc_hash::FxHashSet;

use super::meaning::TypedRelations;
use crate::diagnose::Diagnostic;
use crate::diagnose::apply::Applier;
use crate::diagnose::word::plain;
use crate::query::Results;

pub struct ErrorRow {
    pub relation: RelationId,
    pub values: Vec<Value>,
    /// Whether it is the first row of its diagnostic.
    pub is_a_fault: bool,
    pub diagnostic: Diagnostic,
}

/// The rows of `violated`, relation by relation.
pub fn error_rows(
    results: &mut Results<'_>,
    applier: &mut Applier,
    typed: &TypedRelations,
    violated: &[RelationId],
) -> Result<Vec<ErrorRow>> {
    let mut rows = worded_rows(results, applier, violated)?;
    add_unworded_rows(results, applier, typed, violated, &mut rows)?;
    let rank = |row: &ErrorRow| violated.iter().position(|&it| it == row.relation);
    rows.sort_by(|one, other| (rank(one), &one.values).cmp(&(rank(other), &other.values)));
    Ok(rows)
}

fn worded_rows(
    results: &mut Results<'_>,
    applier: &mut Applier,
    violated: &[RelationId],
) -> Result<Vec<ErrorRow>> {
    let mut rows = Vec::new();
    for template in &results.program().templates {
        if template.severity != Severity::Error || !violated.contains(&template.subject) {
            continue;
        }
        let mut keys = FxHashSet::default();
        applier.apply(results, template, |worded| {
            rows.push(ErrorRow {
                relation: template.subject,
                values: worded.row.to_vec(),
                is_a_fault: worded.key.is_none_or(|key| keys.insert(key)),
                diagnostic: worded.diagnostic,
            });
            Ok(())
        })?;
    }
    Ok(rows)
}

/// The default rules leave a row unworded only where the diagnostic of another shows it.
fn add_unworded_rows(
    results: &mut Results<'_>,
    applier: &Applier,
    typed: &TypedRelations,
    violated: &[RelationId],
    rows: &mut Vec<ErrorRow>,
) -> Result<()> {
    let is_typed = |relation| typed.all().contains(&relation);
    let has_a_diagnostic = rows.iter().any(|row| is_typed(row.relation));
    for &relation in violated {
        let is_marked = results.rules().marked(Severity::Error).contains(&relation);
        let is_shown = has_a_diagnostic && is_typed(relation) && is_marked;
        for row in results.table(relation)?.rows() {
            if !applier.has_worded(relation, row) {
                let mut diagnostic = plain(results, relation, row, Severity::Error);
                diagnostic.message = in_the_callers_words(results, relation, row);
                rows.push(ErrorRow {
                    relation,
                    values: row.to_vec(),
                    is_a_fault: !is_shown,
                    diagnostic,
                });
            }
        }
    }
    Ok(())
}

fn in_the_callers_words(results: &Results<'_>, relation: RelationId, row: &[Value]) -> String {
    let signature = &results.program()[relation].signature;
    let cells = signature.columns.iter().zip(row);
    let cells = cells.map(|(column, &value)| results.display(column.kind, value));
    format!("{}({})", signature.name, cells.format(", "))
}
