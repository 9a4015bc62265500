//! Rules that extend the default ones.

use ownlog::RuleSet;
use ownlog::compiler::Effect::{Consume, Def, Use};
use ownlog::compiler::{Analyser, Block, Fault, Ownership, Place, Statement};

use crate::straight;

/// An analyser with the default rules and `more`.
fn extended(more: &str) -> Analyser {
    let text = format!(".include \"default\"\n{more}");
    Analyser::with_rules(RuleSet::parse("more.dl", &text).unwrap()).unwrap()
}

/// A [`Fault::Other`], with its relation and its message.
type Described = (Option<Statement>, Option<Place>, String, String);

fn described(ownership: &Ownership) -> Vec<Described> {
    let mut described = Vec::new();
    for &fault in &ownership.errors {
        let Fault::Other { at, place, wording } = fault else {
            panic!("{fault:?} has a typed form");
        };
        let wording = ownership.wording(wording).clone();
        described.push((at, place, wording.relation, wording.message));
    }
    described
}

#[test]
fn a_row_of_a_users_error_relation_is_a_fault() {
    let rules = RuleSet::load("examples/linear/linear.dl".as_ref()).unwrap();
    let mut analyser = Analyser::with_rules(rules).unwrap();
    let file = Place(7);
    let mut closed = straight(&[&[Def(file)], &[Consume(file)]]);
    closed.mark(file, "linear");
    assert_eq!(analyser.analyse(&closed).unwrap().errors, []);

    let mut leaked = straight(&[&[Def(file)], &[Use(file)]]);
    leaked.mark(file, "linear");
    let last_use = Statement {
        block: Block(0),
        index: 1,
    };
    let message = "`Place(7)` is linear, and is not consumed";
    assert_eq!(
        described(&analyser.analyse(&leaked).unwrap()),
        [(Some(last_use), Some(file), "leaked".into(), message.into())]
    );
}

#[test]
fn every_error_row_is_a_fault_whatever_its_columns() {
    let x = Place(7);
    let body = straight(&[&[Def(x)], &[Consume(x)]]);
    let first = Some(Statement {
        block: Block(0),
        index: 0,
    });
    for (rules, at, place, relation, message) in [
        (
            ".decl banned() banned() :- def_at(_, _).\n//@ error banned() \"no definitions\"",
            None,
            None,
            "banned",
            "no definitions",
        ),
        (
            "subset_errors(p, \"'a\", \"'b\") :- def_at(_, p).",
            first,
            None,
            "subset_errors",
            "`'a` must outlive `'b`, but that is not declared",
        ),
        // No line words this kind.
        (
            "move_only_errors(p, x, \"mine\") :- def_at(x, p).",
            first,
            Some(x),
            "move_only_errors",
            "move_only_errors(Block(0)[0], Place(7), mine)",
        ),
        (
            "errors(p, \"L\") :- def_at(_, p).",
            first,
            None,
            "errors",
            "the loan `L` is invalidated while it is live",
        ),
        // The number 0 must not be taken for the first symbol, which is a point.
        (
            ".decl sized(x: Place, n: number) sized(x, 0) :- def_at(x, _).\n\
             //@ error sized(x, n) \"{x} has size {n}\"",
            None,
            Some(x),
            "sized",
            "Place(7) has size 0",
        ),
    ] {
        let ownership = extended(rules).analyse(&body).unwrap();
        let expected = (at, place, relation.to_owned(), message.to_owned());
        assert_eq!(described(&ownership), [expected], "{rules}");
    }
}

#[test]
fn a_warning_of_the_rules_is_no_fault() {
    let mut analyser = extended("//@ warning def_at(x, p) \"`{x}` is defined at {p}\"");
    let body = straight(&[&[Def(Place(0))]]);
    assert_eq!(analyser.analyse(&body).unwrap().errors, []);
}

#[test]
fn a_mark_needs_an_input_of_one_place() {
    for (relation, message) in [
        ("linear", "no input relation is called `linear`"),
        ("def_at", "its only column must be a `Place`"),
    ] {
        let mut body = straight(&[]);
        body.mark(Place(0), relation);
        let error = Analyser::new().analyse(&body).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
