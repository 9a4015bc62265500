//! The text that `--fix` writes. In `forms.txt`, `«a ¦ b»` is `a` before it and `b` after it.

use std::collections::BTreeSet;

use regex_lite::Regex;

use super::{check, fix};
use crate::support::Sandbox;

const FORMS: &str = include_str!("forms.txt");

fn holds_for(convert: impl Fn(&str) -> String) {
    let choice = Regex::new("«([^¦]*) ¦ ([^»]*)»").unwrap();
    let before = convert(&choice.replace_all(FORMS, "$1"));
    let expected = convert(&choice.replace_all(FORMS, "$2"));
    let sandbox = Sandbox::with(&[("a.rs", &before), ("expected.rs", &expected)]);
    assert_eq!(check(&sandbox, "expected.rs"), BTreeSet::new());
    fix(&sandbox, "a.rs");
    let fixed = sandbox.read("a.rs");
    let pairs = fixed.lines().zip(expected.lines());
    let wrong = pairs.filter(|(line, right)| line != right);
    let wrong: Vec<_> = wrong
        .map(|(line, right)| format!("- {right}\n+ {line}"))
        .collect();
    assert!(fixed == expected, "{}", wrong.join("\n"));
}

#[test]
fn each_form_becomes_what_a_person_would_write() {
    holds_for(str::to_owned);
}

#[test]
fn line_endings_tabs_and_a_byte_order_mark_stay() {
    holds_for(|text| {
        format!(
            "\u{feff}{}",
            text.replace('\n', "\r\n").replace("    ", "\t")
        )
    });
}
