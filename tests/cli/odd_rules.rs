//! Users' rules may give reports what the built-in ones never do. That is no reason to crash.

use ownlog::{Loader, RuleSet};

use crate::support::Sandbox;

const PROGRAM: &str = "block B { def(x); goto B, C; } block C { consume(x); }";

fn with_rules(rules: &str) -> Sandbox {
    Sandbox::with(&[("r.dl", rules), ("p.own", PROGRAM)])
}

#[test]
fn a_number_is_no_point_whatever_its_type_is_called() {
    let sandbox = with_rules(".type Point <: number .decl r(p: Point) .output r r(1000).");
    let run = |line: &str| sandbox.run(line).exits(0);
    run("check --rules r.dl p.own").prints("p.own: r(1000)");
    run("explain --rules r.dl p.own r").prints("r(1000)  [r.dl:1]");
    run("graph --rules r.dl p.own").prints("C[0]");
}

#[test]
fn a_finding_on_the_edge_into_the_body_is_drawn() {
    let rules = r#".include "default"
        //@ error destroy_on_edge(p, q, x) "no"
        //@ label use(q) "here""#;
    Sandbox::with(&[("r.dl", rules), ("p.own", "owned { x } block B { }")])
        .run("graph --rules r.dl p.own")
        .exits(0)
        .prints("error: here");
}

#[test]
fn a_label_at_the_point_before_the_body_marks_the_declaration() {
    let rules = r#".include "default"
        //@ error destroy_on_edge(p, q, x) "`{x}` is not needed by {q}"
        //@ label definition(p, x) "a parameter""#;
    Sandbox::with(&[("r.dl", rules), ("p.own", "owned { x } block B { }")])
        .run("check --rules r.dl p.own")
        .exits(1)
        .prints("p.own:1:9");
}

#[test]
fn rules_without_the_schema_can_load_a_body() {
    let rules = RuleSet::parse("r.dl", ".decl r(n: number) .output r r(1).").unwrap();
    let loader = Loader::new(&rules);
    let sandbox = with_rules("");
    let input = loader.discover(&sandbox.path("p.own")).remove(0).unwrap();
    let body = loader.bodies(&input).unwrap().remove(0);
    assert_eq!(rules.analyse(body).unwrap().count("r").unwrap(), 1);
}

#[test]
fn a_point_that_a_functor_makes_is_named_but_neither_searched_from_nor_drawn() {
    let sandbox = with_rules(
        r#".include "schema"
        .decl odd(p: Point, x: Place) .output odd
        odd(as(cat("near ", p), Point), x) :- def_at(x, p).
        //@ error odd(p, x) "`{x}` is odd"
        //@ label use(p, x) "made up"
        //@ label consume(q, x) "ahead" after consume_at(x, q, _)
        //@ label consume(q, x) "behind" before odd(q, x)"#,
    );
    let check = sandbox.run("check --rules r.dl p.own").exits(1);
    let text = check.prints("near Mid(B[0]): made up").stdout;
    assert!(!text.contains("ahead") && !text.contains("behind"));
    let graph = sandbox.run("graph --rules r.dl p.own").exits(0);
    assert!(!graph.stdout.contains("made up"));
}

#[test]
fn results_with_other_columns_are_not_drawn_and_not_annotated() {
    let sandbox = with_rules(
        ".decl live_on_entry(a: number, b: number) live_on_entry(70000, -1).
        .decl var_live_on_entry(v: symbol) var_live_on_entry(\"v\").
        .decl copy_required(n: number) .output copy_required copy_required(70000).",
    );
    let graph = sandbox.run("graph --rules r.dl p.own").exits(0);
    assert!(!graph.stdout.contains("live:"));
    sandbox
        .run("annotate --rules r.dl p.own")
        .exits(2)
        .complains("`copy_required` must have the columns");
}

#[test]
fn a_head_that_differs_is_explained_in_names() {
    with_rules(".decl r(s: symbol) .decl t(s: symbol) .output r t(\"b\"). r(\"a\") :- t(_).")
        .run("explain --rules r.dl p.own r(b)")
        .prints("fails at: b = a  (the head has another value)");
}
