//! The rules of scopes, enums, exclusive loans, holders and calls, broken on purpose.

use super::judge::{self, is_accepted};
use super::{SAMPLES, Sample, is_a_full_run};
use crate::engine::Edited;

enum Edit {
    /// The rule that starts so derives nothing.
    Disable(&'static str),
    Replace(&'static str, &'static str),
}

use Edit::{Disable, Replace};

/// An edit of the default rules, a profile, and the verdict that one of its modules must then get.
/// Those that start with "wrong" are the reference's. The others come from a run alone.
#[rustfmt::skip]
const MUTATIONS: &[(Edit, &str, &str)] = &[
    // Scopes.
    (Replace(r#":- due(moment, point, leaf, "held"), !maybe_gone(leaf, point)."#, r#":- due(moment, point, leaf, "held")."#), "scopes", "unsafe"),
    (Disable("dies_if_held(moment, point, leaf) :-"), "scopes", "unsafe"),
    (Replace("left(leaf, point, _), maybe_blank(\"value\", leaf, point),", "left(leaf, point, _),"), "scopes", "needless"),
    (Replace("left(leaf, point, state), defines(leaf, point),", "left(leaf, point, state), false,"), "scopes", "unsafe"),
    (Replace("left(leaf, point, state), returns(point), !ends", "left(leaf, point, state), false, !ends"), "scopes", "unsafe"),
    (Disable(r#"dies("def", point, point, leaf) :-"#), "scopes", "unsafe"),
    (Disable("apart(place) :-"), "scopes", "unsafe"),
    // Enums.
    (Disable("variant_errors(point, place) :-"), "enums", "unsafe"),
    (Disable("may_switch(enum, point) :-"), "everything", "wrong"),
    (Replace("!scoped(leaf), !absent(moment, from, to, leaf).", "!scoped(leaf)."), "enums", "needless"),
    (Disable(r#"shown(leaf, point, "absent") :-"#), "enums", "needless"),
    (Disable(r#"vanishes("use", point, point, leaf) :-"#), "enums", "wrong placements"),
    (Disable("destroy_in_unknown_variant(moment, from, to, place) :-"), "enums", "annotated unsafe"),
    // Exclusive loans.
    (Disable(r#"forbids(loan, "operand") :-"#), "loans", "unsafe"),
    (Disable(r#"forbids(loan, "mutation") :-"#), "loans", "unsafe"),
    (Replace(" ; lent_and_reached(point, loan, _).", "."), "loans", "wrong errors"),
    (Disable("loan_killed_at(loan, point) :- reference(place),"), "loans", "wrong errors"),
    (Disable("exclusivity_errors(point, place) :-"), "calls", "unsafe"),
    // Holders.
    (Replace("(overwrites(holder, point) ; returns(point))", "overwrites(holder, point)"), "loans", "unsafe"),
    (Disable("exclusive_origin(origin) :-"), "loans", "unsafe"),
    (Disable("surely_taken(holder, leaf, point) :-"), "loans", "wrong errors"),
    (Replace("assigns(leaf, point) ; lingers(leaf, point).", "assigns(leaf, point)."), "loans", "unsafe"),
    (Disable("overwritten_for(holder, point, loan, leaf) :-"), "loans", "wrong errors"),
    (Disable("ended_before(holder, point, loan, leaf) :-"), "loans", "wrong errors"),
    (Disable("handed_back(holder, point, loan) :-"), "loans", "unsafe"),
    (Disable("dies_before(moment, from, to, holder, root) :-"), "loans", "annotated unsafe"),
    // Calls.
    (Replace("mode != \"borrowed\".", "mode = \"inout\"."), "loans", "unsafe"),
    (Disable("callee_stores(function, callee, index) :-"), "loans", "wrong errors"),
    (Disable("takes(function, index) :- every_change"), "calls", "unsafe"),
    (Disable("met(function, point, operand, step + 1) :-"), "calls", "wrong modes"),
    (Replace("callee, index), takes(callee, index).", "callee, index)."), "calls", "wrong modes"),
];

impl Edit {
    fn rules(&self) -> Edited {
        match *self {
            Disable(start) => Edited::new(start, &start.replacen(":-", ":- false,", 1)),
            Replace(old, new) => Edited::new(old, new),
        }
    }

    fn old(&self) -> &'static str {
        let (Disable(old) | Replace(old, _)) = self;
        old
    }
}

fn gets(verdict: &str, rules: &Edited, sample: &Sample) -> bool {
    let (module, text) = (&sample.module, sample.module.to_string());
    let rows = rules.rows(&text).unwrap();
    let (outcome, verdict) = match verdict.strip_prefix("annotated ") {
        Some(_) if !is_accepted(&rows) => return false,
        Some(verdict) => (
            judge::run_annotated(module, &rows, &rules.annotate(&text)),
            verdict,
        ),
        None if Ok(&rows) == sample.rows.as_ref() => return false,
        None if verdict.starts_with("wrong") => {
            (judge::compare_with_reference(module, &rows), verdict)
        }
        None => (judge::run(module, &rows).map(drop), verdict),
    };
    outcome.is_err_and(|failure| failure.starts_with(verdict))
}

#[test]
fn judges_fail_when_a_rule_is_broken() {
    // It asks for some module that fails, so no one seed can stand for it.
    if !is_a_full_run() {
        return;
    }
    let mut missed = Vec::new();
    for (edit, profile, verdict) in MUTATIONS {
        let rules = edit.rules();
        let mut samples = SAMPLES.iter().filter(|sample| sample.profile == *profile);
        match samples.position(|sample| gets(verdict, &rules, sample)) {
            Some(index) => println!("module {index} is \"{verdict}\" without `{}`", edit.old()),
            None => missed.push(edit.old()),
        }
    }
    assert!(missed.is_empty(), "not caught: {missed:#?}");
}
