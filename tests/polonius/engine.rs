//! The only contact of these tests with ownlog.

use std::collections::BTreeSet;

use crate::support::{builtin, facts_for, labelled_rows};

pub fn rows(rule_set: &str, facts: &[(&str, Vec<String>)], relations: &[&str]) -> BTreeSet<Vec<String>> {
    let rules = builtin(rule_set);
    labelled_rows(rules, facts_for(rules, facts), relations)
}
