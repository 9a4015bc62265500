//! Sorts some of the rows of a relation by the diagnostics that stand for them.

use itertools::Itertools;
use ownlog_datalog::data::{Table, Value};
use ownlog_datalog::language::RelationId;
use ownlog_datalog::language::wording::Template;
use ownlog_text::{Location, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::apply::{Applier, FaultKey};
use super::diagnostic::Diagnostic;
use crate::query::Results;

/// The rows of one diagnostic that another rule set lacks, or one such row that has no wording.
#[derive(Clone, Debug)]
pub struct Group {
    /// The first, as `relation(a, b)`.
    pub first_row: String,
    /// The source of the first, or that of the diagnostic if it blames another point.
    pub location: Option<Location>,
    /// The message of the diagnostic.
    pub message: Option<String>,
    /// How many they are.
    pub rows: usize,
    /// Whether the other rule set has the same fault, in other rows.
    pub is_shared: bool,
}

/// The diagnostics of one relation.
#[derive(Default)]
struct Faults {
    /// That of the first row of each.
    diagnostics: Vec<Diagnostic>,
    /// The fault of each row that a template fits.
    of_row: FxHashMap<Vec<Value>, usize>,
    by_columns: Vec<ByColumns>,
}

/// The faults of a template whose `per` names only columns, by their values in those.
struct ByColumns {
    columns: Vec<usize>,
    faults: FxHashMap<FaultKey, usize>,
}

/// The groups of `only`, which are rows of `relation` that are not among `others`.
pub fn group_rows(
    results: &mut Results<'_>,
    relation: RelationId,
    only: &Table,
    others: &Table,
) -> Result<Vec<Group>> {
    if only.is_empty() {
        return Ok(Vec::new());
    }
    let mut faults = Faults::default();
    let mut applier = Applier::default();
    for template in &results.program().templates {
        if template.subject == relation {
            faults.add(results, template, &mut applier)?;
        }
    }
    let shared: FxHashSet<usize> = others.rows().filter_map(|row| faults.of(row)).collect();

    // The rows of each group.
    let mut members: Vec<Vec<&[Value]>> = Vec::new();
    let mut group_of_fault = FxHashMap::default();
    for row in only.rows() {
        let group = match faults.of(row) {
            Some(fault) => *group_of_fault.entry(fault).or_insert(members.len()),
            None => members.len(),
        };
        match members.get_mut(group) {
            Some(rows) => rows.push(row),
            None => members.push(vec![row]),
        }
    }
    let group = |rows: Vec<&[Value]>| {
        let worded = rows.iter().find(|row| faults.of_row.contains_key(**row));
        let first = worded.unwrap_or(&rows[0]);
        let fault = faults.of(first);
        let diagnostic = fault.map(|fault| &faults.diagnostics[fault]);
        Group {
            first_row: results.show_row(relation, first),
            location: locate(results, relation, first, diagnostic),
            message: diagnostic.map(|diagnostic| diagnostic.message.clone()),
            rows: rows.len(),
            is_shared: fault.is_some_and(|fault| shared.contains(&fault)),
        }
    };
    Ok(members.into_iter().map(group).collect())
}

/// A missing bound has a row at each point that it reaches, and only its label knows the cause.
fn locate(
    results: &Results<'_>,
    relation: RelationId,
    row: &[Value],
    diagnostic: Option<&Diagnostic>,
) -> Option<Location> {
    if let Some(label) = diagnostic.and_then(|diagnostic| diagnostic.labels.first())
        && label.location.is_some()
        && label
            .at
            .is_some_and(|at| !results.points_of(relation, row).contains(&at))
    {
        return label.location.clone();
    }
    results.locate_row(relation, row)
}

impl Faults {
    /// Adds those of the rows that no earlier template fits.
    fn add(
        &mut self,
        results: &mut Results<'_>,
        template: &Template,
        applier: &mut Applier,
    ) -> Result<()> {
        let arity = results.program()[template.subject].arity();
        let mut faults: FxHashMap<FaultKey, usize> = FxHashMap::default();
        applier.apply(results, template, |worded| {
            let new = self.diagnostics.len();
            let fault = match worded.key {
                Some(key) => *faults.entry(key).or_insert(new),
                None => new,
            };
            if fault == new {
                self.diagnostics.push(worded.diagnostic);
            }
            self.of_row.insert(worded.row.to_vec(), fault);
            Ok(())
        })?;
        if let Some(per) = &template.per
            && per.iter().all(|&slot| slot < arity)
        {
            let columns = per.clone();
            self.by_columns.push(ByColumns { columns, faults });
        }
        Ok(())
    }

    /// A row that no template fits, or that these rules do not derive, may still be of a fault: one
    /// whose `per` variables it agrees on.
    fn of(&self, row: &[Value]) -> Option<usize> {
        if let Some(&fault) = self.of_row.get(row) {
            return Some(fault);
        }
        for ByColumns { columns, faults } in &self.by_columns {
            let key: FaultKey = columns.iter().map(|&column| Some(row[column])).collect();
            if let Some(&fault) = faults.get(&key) {
                return Some(fault);
            }
        }
        None
    }
}
