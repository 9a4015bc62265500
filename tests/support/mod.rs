//! Running the library, for all the test programs.

#![allow(dead_code, reason = "each test program uses a part")]

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use ownlog::{Body, Facts, RuleSet};

pub fn builtin(name: &str) -> &'static RuleSet {
    static RULE_SETS: LazyLock<HashMap<&str, RuleSet>> = LazyLock::new(|| {
        RuleSet::BUILTIN
            .iter()
            .map(|&(name, _)| (name, RuleSet::builtin(name).unwrap_or_else(|error| panic!("{error}"))))
            .collect()
    });
    &RULE_SETS[name]
}

pub fn facts_for(rules: &RuleSet, rows: &[(&str, Vec<String>)]) -> Facts {
    let mut facts = rules.facts();
    for (relation, columns) in rows {
        facts.insert(relation, columns).unwrap();
    }
    facts
}

/// Each row as its relation and then its columns.
pub fn labelled_rows(rules: &RuleSet, body: impl Into<Body>, relations: &[&str]) -> BTreeSet<Vec<String>> {
    let mut analysis = rules.analyse(body).unwrap();
    let mut rows = BTreeSet::new();
    for &relation in relations {
        let derived = analysis.rows(relation).unwrap_or_else(|error| panic!("{error}")).to_vec();
        rows.extend(derived.into_iter().map(|row| [vec![relation.to_owned()], row].concat()));
    }
    rows
}
