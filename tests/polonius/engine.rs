//! The only contact of these tests with ownlog.

use std::collections::BTreeSet;

use crate::support::{builtin_for, facts_for, labelled_rows, on_threads};

pub fn rows(
    rule_set: &str,
    facts: &[(&str, Vec<String>)],
    relations: &[&str],
) -> BTreeSet<Vec<String>> {
    let rules = builtin_for(rule_set, facts.len());
    on_threads(facts.len(), || {
        labelled_rows(rules, facts_for(rules, facts), relations)
    })
}
