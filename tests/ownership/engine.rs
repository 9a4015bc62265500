//! The only contact of these tests with ownlog.

use std::collections::BTreeSet;

use crate::support::{builtin, labelled_rows};

pub fn rows(rule_set: &str, program: &str, relations: &[&str]) -> BTreeSet<Vec<String>> {
    let rules = builtin(rule_set);
    labelled_rows(rules, rules.program("test.own", program).unwrap().remove(0), relations)
}

pub fn annotate(program: &str) -> String {
    let rules = builtin("default");
    let body = rules.program("test.own", program).unwrap().remove(0);
    ownlog::annotate(&mut [rules.analyse(body).unwrap()]).unwrap()
}
