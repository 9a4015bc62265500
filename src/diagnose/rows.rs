//! A diagnostic for each row of one relation, for a caller that does its own grouping.

use ownlog_datalog::data::Value;
use ownlog_datalog::language::{RelationId, Severity};
use ownlog_text::Result;
use rustc_hash::FxHashMap;

use super::apply::Applier;
use super::diagnostic::Diagnostic;
use super::word::plain;
use crate::query::Results;

/// The rows in the order of their values. One that no template fits is shown as it is, with the
/// severity `otherwise`.
pub fn word_each_row(
    results: &mut Results<'_>,
    relation: RelationId,
    otherwise: Severity,
) -> Result<Vec<(Vec<Value>, Diagnostic)>> {
    let table = results.table(relation)?;
    if table.is_empty() {
        return Ok(Vec::new());
    }
    let mut worded = FxHashMap::default();
    let mut applier = Applier::default();
    for template in &results.program().templates {
        if template.subject == relation {
            applier.apply(results, template, |it| {
                worded.insert(it.row.to_vec(), it.diagnostic);
                Ok(())
            })?;
        }
    }
    let mut rows = Vec::with_capacity(table.len());
    for row in table.rows() {
        let as_it_is = || plain(results, relation, row, otherwise);
        rows.push((row.to_vec(), worded.remove(row).unwrap_or_else(as_it_is)));
    }
    Ok(rows)
}
