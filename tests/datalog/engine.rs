//! The only contact of these tests with ownlog.

use std::collections::BTreeSet;

use crate::support::{STRATEGIES, facts_for, labelled_rows, on_threads};

pub fn rows(
    program: &str,
    facts: &[(&str, Vec<String>)],
    relations: &[&str],
) -> BTreeSet<Vec<String>> {
    let rules =
        ownlog::RuleSet::parse("test.dl", program).unwrap_or_else(|error| panic!("{error}"));
    let rules = rules.with_strategy(program.len() % STRATEGIES);
    on_threads(program.len(), || {
        labelled_rows(&rules, facts_for(&rules, facts), relations)
    })
}
