//! `child_path` must be a forest, the right way up, and not too deep.

use ownlog_datalog::data::Database;
use rustc_hash::FxHashSet;

use crate::facts::Nesting;
use crate::facts::schema::{ChildPath, PathIsVar, Place};
use crate::front::body::finding::{Finding, RowId};
use crate::limits::FIELD_DEPTH;

const SWAPPED: &str = "are the columns swapped? In `child_path`, the child comes first";

pub fn validate(
    facts: &Database,
    nesting: &Nesting,
    name: &dyn Fn(Place) -> String,
) -> Result<(), Finding> {
    if !facts.has::<ChildPath>() {
        return Ok(());
    }
    let finding = |index, cause| Finding::new(RowId::of::<ChildPath>(index), cause);
    for (index, ChildPath { child, parent }) in facts.rows().enumerate() {
        if nesting.outwards(parent).any(|outer| outer == child) {
            let cause = format!(
                "a cycle in `child_path`: {} is a field of one of its own fields, or of itself",
                name(child)
            );
            return Err(finding(index, cause));
        }
    }
    let variables: FxHashSet<Place> = facts.rows().map(|PathIsVar { path, .. }| path).collect();
    for (index, row @ ChildPath { child, parent }) in facts.rows().enumerate() {
        if let Some(first) = nesting.parent(child).filter(|&first| first != parent) {
            let [child, first, parent] = [child, first, parent].map(name);
            let cause = format!("{child} is a field of two places, {first} and {parent}");
            return Err(finding(index, cause).help(SWAPPED));
        }
        if is_upside_down(facts, row, &variables) {
            let cause = format!("{} cannot be a field of {}", name(child), name(parent));
            return Err(finding(index, cause).help(SWAPPED));
        }
        if nesting.outwards(parent).count() > FIELD_DEPTH {
            let cause = format!(
                "{} lies in a cycle, or is nested over the limit of {FIELD_DEPTH} fields",
                name(child)
            );
            return Err(finding(index, cause));
        }
    }
    Ok(())
}

/// Names such as `p` and `p.a` show which is the field. Failing that, a variable is none.
fn is_upside_down(facts: &Database, row: ChildPath, variables: &FxHashSet<Place>) -> bool {
    let is_named_within = |inner: Place, outer: Place| {
        let rest = facts.symbols.name(inner.0);
        let rest = rest.strip_prefix(facts.symbols.name(outer.0));
        rest.is_some_and(|rest| rest.starts_with('.'))
    };
    if is_named_within(row.child, row.parent) {
        return false;
    }
    is_named_within(row.parent, row.child)
        || (variables.contains(&row.child) && !variables.contains(&row.parent))
}
