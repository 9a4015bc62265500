//! One mistake is one fault, which knows its definition, its later use and its path.

use super::{Definition, ErrorRelations, Fault, Meaning};
use crate::facts::schema::Point;
use crate::query::Results;
use crate::rules::RuleSet;

/// Each fault of the last function of `program`, in words.
fn faults(rules: &RuleSet, program: &str) -> Vec<String> {
    let body = rules.program("p.own", program).unwrap().pop().unwrap();
    let mut results = Results::new(rules, body).unwrap();
    let errors = ErrorRelations::of(rules).unwrap();
    let faults = errors.faults(&mut results, |_| None).unwrap();
    let describe = |fault| describe(&results, fault, &faults.path(&results, fault));
    faults.list.iter().map(describe).collect()
}

/// Such as `Assigned x B[2], defined B[0], used B[4] by B[2] B[4]`.
fn describe(results: &Results<'_>, fault: &Fault, path: &[Point]) -> String {
    let statement = |point| {
        let name = results.name_of(point).strip_prefix("Mid(")?;
        name.strip_suffix(')')
    };
    let kind = match fault.row.meaning {
        Meaning::MoveOnly(_, kind) => format!("{kind:?}"),
        Meaning::Loan(_, kind) => format!("{kind:?}"),
        Meaning::NoValue(_) => "NoValue".to_owned(),
        Meaning::UnknownVariant(_) => "UnknownVariant".to_owned(),
        Meaning::OverlappingInout(_) => "OverlappingInout".to_owned(),
        Meaning::Other => fault.row.wording.relation.clone(),
    };
    let place = results.facts().symbols.name(fault.row.place.unwrap().0);
    let mut text = format!(
        "{kind} {place} {}",
        statement(fault.row.point.unwrap()).unwrap()
    );
    match fault.definition {
        Some(Definition::At(point)) => text += &format!(", defined {}", statement(point).unwrap()),
        Some(Definition::Parameter) => text += ", a parameter",
        None => {}
    }
    if let Some(point) = fault.later_use {
        text += &format!(", used {}", statement(point).unwrap());
    }
    let path: Vec<&str> = path.iter().filter_map(|&point| statement(point)).collect();
    if !path.is_empty() {
        text += &format!(" by {}", path.join(" "));
    }
    text
}

#[track_caller]
fn check(program: &str, expected: &[&str]) {
    for name in ["default", "ownership-naive"] {
        let rules = RuleSet::builtin(name).unwrap();
        assert_eq!(faults(&rules, program), expected, "under {name}");
    }
}

#[test]
fn a_use_after_a_consume_is_one_fault_however_many_leaves_it_has() {
    check(
        "move_only { x } fields { x.a, x.b, x.c, x.d, x.e }
        block B { def(x); consume(x); goto L, R; } block L { } block R { use(x); }",
        &["UsedAfterConsume x B[1], defined B[0], used R[0] by B[1] R[0]"],
    );
    check(
        "fields { x.a, x.b, x.c, x.d, x.e } block B { use(x); }",
        &["NoValue x.a B[0], used B[0]"],
    );
}

#[test]
fn a_consume_that_two_paths_object_to_is_one_fault() {
    check(
        "move_only { x } owned { x }
        block B { consume(x); goto L, R; } block L { consume(x); } block R { use(x); }",
        &["ConsumedTwice x B[0], a parameter, used L[0] by B[0] L[0]"],
    );
}

#[test]
fn two_mistakes_in_one_statement_are_two_faults() {
    check(
        "move_only { p.a, p.b } owned { p } block B { consume(p.a, p.b); use(p.a); use(p.b); }",
        &[
            "UsedAfterConsume p.a B[0], a parameter, used B[1] by B[0] B[1]",
            "UsedAfterConsume p.b B[0], a parameter, used B[2] by B[0] B[2]",
        ],
    );
}

#[test]
fn a_consume_under_an_exclusive_loan_is_a_fault_of_the_loan() {
    check(
        "move_only { x } block B { def(x); borrow_mut(r, x); consume(x); use(r); }",
        &["ExclusiveConflict x B[2], defined B[0], used B[3] by B[2] B[3]"],
    );
}

#[test]
fn each_way_to_break_a_loan_has_its_kind() {
    check(
        "block B { def(x); borrow(r, x); def(x); use(r); }",
        &["Assigned x B[2], defined B[0], used B[3] by B[2] B[3]"],
    );
    check(
        "block B { def(x); borrow(r, x), borrow(s, x); end(x); use(r, s); }",
        &["EndedWhileBorrowed x B[2], defined B[0], used B[3] by B[2] B[3]"],
    );
    check(
        "inout { g } block B { def(m); borrow(r, m); def(g), holds(g, r); use(m); }",
        &["Escapes m B[3], defined B[0], used B[3]"],
    );
    check(
        "block B { def(a, b); goto L, R; }
        block L { borrow(r, b); def(a), holds(a, r); goto J; }
        block R { borrow(s, a); def(b), holds(b, s); goto J; }
        block J { use(a, b); }",
        &["NoDestroyOrder b J[0], defined R[1]"],
    );
}

#[test]
fn enums_scopes_and_calls_have_their_faults() {
    check(
        "enum { e } fields { e.B } block B { def(e); use(e.A.x, e.A.y); }",
        &["UnknownVariant e.A.x B[1], defined B[0], used B[1]"],
    );
    check(
        "block B { def(x); end(x); use(x); }",
        &["NoValue x B[2], defined B[0], used B[2]"],
    );
    check(
        "fn put { params { to, item } inout { to } owned { item } }
        fn main { move_only { p.a } block B { def(p); call(put, p, p.a); } }",
        &["OverlappingInout p B[1], defined B[0], used B[1]"],
    );
}

#[test]
fn a_users_error_is_kept_even_where_no_line_words_it() {
    let rules = r#".include "default"
        .decl used(point: Point, place: Place)
        used(point, place) :- use_at(place, point).
        //@ error used(point, place), owned(place) "a parameter is used""#;
    let rules = RuleSet::parse("rules.dl", rules).unwrap();
    assert_eq!(
        faults(&rules, "owned { a } block B { def(b); use(a); use(b); }"),
        ["used a B[1], a parameter", "used b B[2], defined B[0]"]
    );
}
