//! The only contact of these tests with ownlog.

use std::collections::BTreeSet;

use ownlog::{Loader, Result};

use crate::rows::Rows;
use crate::support::{builtin, builtin_for, labelled_rows, on_threads};

pub fn rows(rule_set: &str, program: &str, relations: &[&str]) -> BTreeSet<Vec<String>> {
    let rules = builtin_for(rule_set, program.len());
    on_threads(program.len(), || {
        labelled_rows(
            rules,
            rules.program("test.own", program).unwrap().remove(0),
            relations,
        )
    })
}

/// The default rules with their only `old` replaced by `new`, as a function from programs to rows.
pub fn edited(old: &str, new: &str) -> impl Fn(&str, &[&str]) -> BTreeSet<Vec<String>> + use<> {
    let text = ownlog::RuleSet::builtin_text("default").unwrap();
    assert_eq!(text.matches(old).count(), 1, "occurrences of `{old}`");
    let rules = ownlog::RuleSet::parse("edited.dl", &text.replace(old, new)).unwrap();
    move |program, relations| {
        labelled_rows(
            &rules,
            rules.program("test.own", program).unwrap().remove(0),
            relations,
        )
    }
}

/// None if the program is refused. Otherwise its rows, and what becomes of its export.
pub fn rows_and_rows_of_export(program: &str, relations: &[&str]) -> Option<(Rows, Result<Rows>)> {
    let rules = builtin("default");
    let body = rules.program("test.own", program).ok()?.remove(0);
    let scratch = tempfile::tempdir().unwrap();
    let directory = scratch.path().join("export");
    let read_back = || {
        body.facts.export(&directory)?;
        let loader = Loader::new(rules);
        let mut bodies = loader.bodies(&loader.discover(&directory).remove(0)?)?;
        Ok(labelled_rows(rules, bodies.remove(0), relations))
    };
    let of_export = read_back();
    Some((labelled_rows(rules, body, relations), of_export))
}

pub fn annotate(program: &str) -> String {
    let rules = builtin("default");
    let body = rules.program("test.own", program).unwrap().remove(0);
    ownlog::annotate(&mut [rules.analyse(body).unwrap()]).unwrap()
}
