//! Sorts some of the rows of a relation by the diagnostics that stand for them.

use ownlog_datalog::data::{Table, Value};
use ownlog_datalog::language::RelationId;
use ownlog_datalog::language::wording::Template;
use ownlog_text::{Location, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::slots::Slots;
use super::word::Wording;
use crate::query::Results;

/// The rows of one diagnostic that another rule set lacks, or one such row that has no wording.
#[derive(Clone, Debug)]
pub struct Group {
    /// The first, as `relation(a, b)`.
    pub first_row: String,
    /// The source of the first.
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
    messages: Vec<String>,
    /// The fault of each row that a template fits.
    of_row: FxHashMap<Vec<Value>, usize>,
    /// For each `per` that names only columns, the fault that has these values in them.
    by_columns: Vec<(Vec<usize>, FxHashMap<Vec<Value>, usize>)>,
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
    let mut wording = Wording::default();
    for template in &results.program().templates {
        if template.subject == relation {
            faults.add(results, template, &mut wording)?;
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
        Group {
            first_row: results.show_row(relation, first),
            location: results.locate_row(relation, first),
            message: fault.map(|fault| faults.messages[fault].clone()),
            rows: rows.len(),
            is_shared: fault.is_some_and(|fault| shared.contains(&fault)),
        }
    };
    Ok(members.into_iter().map(group).collect())
}

impl Faults {
    /// Adds those of the rows that no earlier template fits.
    fn add(
        &mut self,
        results: &mut Results<'_>,
        template: &Template,
        wording: &mut Wording,
    ) -> Result<()> {
        let arity = results.program()[template.subject].arity();
        let mut by_slots: FxHashMap<Vec<Option<Value>>, usize> = FxHashMap::default();
        for hidden_row in results.table(template.rows)?.rows() {
            let row = &hidden_row[..arity];
            if self.of_row.contains_key(row) {
                continue;
            }
            results.check_time()?;
            let mut slots = Slots::new(template, hidden_row);
            let diagnostic = wording.word(results, template, row, &mut slots)?;
            let mut fault = self.messages.len();
            if let Some(per) = &template.per {
                let values = per.iter().map(|&slot| slots.get(slot)).collect();
                fault = *by_slots.entry(values).or_insert(fault);
            }
            if fault == self.messages.len() {
                self.messages.push(diagnostic.message);
            }
            self.of_row.insert(row.to_vec(), fault);
        }
        if let Some(per) = &template.per
            && per.iter().all(|&slot| slot < arity)
        {
            let in_columns = |(values, fault): (Vec<Option<Value>>, usize)| {
                (values.into_iter().flatten().collect(), fault)
            };
            let faults = by_slots.into_iter().map(in_columns).collect();
            self.by_columns.push((per.clone(), faults));
        }
        Ok(())
    }

    /// A row that no template fits, or that these rules do not derive, may still be of a fault: one
    /// whose `per` variables it agrees on.
    fn of(&self, row: &[Value]) -> Option<usize> {
        if let Some(&fault) = self.of_row.get(row) {
            return Some(fault);
        }
        self.by_columns.iter().find_map(|(columns, faults)| {
            let values: Vec<Value> = columns.iter().map(|&column| row[column]).collect();
            faults.get(&values).copied()
        })
    }
}
