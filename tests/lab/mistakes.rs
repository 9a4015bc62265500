//! What is said of a program that is wrong, or outside the dialect.

use crate::run;
use crate::support::{Run, Sandbox};

const DECLARATIONS: &str = ".type Point <: symbol .type Loan <: symbol .decl live(l: Loan, p: Point) .decl a, b, c(x: number) .output a";

/// Runs `line` as the second line of a program.
fn with(line: &str) -> Run {
    run(&format!("{DECLARATIONS}\n{line}\n"))
}

#[track_caller]
fn refused(line: &str, message: &str) -> Run {
    with(line).exits(2).complains(message).complains("t.dl:2:")
}

#[test]
fn features_outside_the_dialect_are_named() {
    let cases = [
        (".type Pair = [x: number, y: number]", "records"),
        ("a(x) :- b([x, 1]).", "records"),
        (".type Unit = []", "records"),
        ("a(nil).", "records"),
        (
            ".type Tree = Leaf {} | Node { x: number }",
            "algebraic data types",
        ),
        ("a($Leaf()).", "algebraic data types"),
        (".comp Graph { }", "components"),
        (".init g = Graph", "components"),
        (".decl f(x: float)", "floats"),
        ("a(1.5).", "floats"),
        ("a(m) :- m = mean x : b(x).", "floats"),
        (".decl u(x: unsigned)", "unsigned"),
        ("a(1u).", "unsigned"),
        ("a(0x1u).", "unsigned"),
        (".decl d(x: number, y: number) choice-domain x", "choice"),
        ("a(x) <= a(y) :- x < y.", "subsumption"),
        (".functor f(x: number): number", "user-defined functors"),
        ("a(@f(1)).", "user-defined functors"),
        (".decl same(x: number, y: number) eqrel", "`eqrel`"),
        ("a(autoinc()).", "`autoinc`"),
        ("a(x) :- x = range(1, 5).", "`range`"),
        ("a(recursive_iteration_cnt()).", "iteration counters"),
        (".limitsize a(n=3)", "`.limitsize`"),
        ("#define N 3", "preprocessor"),
        (".input a(IO=sqlite)", "`IO=sqlite`"),
    ];
    for (line, feature) in cases {
        refused(line, feature).complains("not supported");
    }
}

#[test]
fn unknown_names_get_a_suggestion() {
    refused("a(1) :- lives(_, _).", "unknown relation `lives`").complains("did you mean `live`?");
    refused(".decl d(p: Piont)", "unknown type `Piont`").complains("did you mean `Point`?");
    refused(".include \"defualt\"", "no built-in rule set").complains("did you mean `default`?");
    refused(".override lives", "unknown relation `lives`");
    refused("//@ error a(first) \"{frist}\"", "unknown variable `frist`");
}

#[test]
fn arity_and_types() {
    refused("a(1) :- live(_).", "expected 2 columns, found 1").complains("live(l: Loan, p: Point)");
    refused("live(l, p) :- live(p, l).", "type mismatch").complains("swapped");
    refused("a(\"one\").", "expected `number`, found a symbol");
    refused("a(x) :- b(x), live(l, _), x = l.", "type mismatch");
    refused("a(2147483648).", "does not fit in 32 bits");
    refused(".decl a(x: number)", "declared twice");
    refused(".successor a(live)", "columns that the operator needs");
}

#[test]
fn a_variable_is_bound_or_not_whatever_the_order() {
    for body in [
        "b(x), !c(y)",
        "!c(y), b(x)",
        "x < y, b(x)",
        "b(x), x = y + 1",
        "b(x), y = y",
    ] {
        refused(&format!("a(x) :- {body}."), "the variable `y` is unbound");
    }
    refused("a(y) :- b(y) ; c(1).", "the variable `y` is unbound");
    refused("a(_) :- b(1).", "unbound");
    for body in [
        "b(x), y = x + 1, !c(y)",
        "!c(y), y = x + 1, b(x)",
        "x + 1 = y, !c(y), b(x)",
    ] {
        with(&format!("b(1). b(2). c(2). a(y) :- {body}."))
            .exits(0)
            .prints("=\n3\n=");
    }
}

#[test]
fn a_cycle_through_negation_is_shown() {
    refused(
        "a(1) :- !b(1).\nb(x) :- c(x).\nc(x) :- a(x).",
        "the cycle is a -> b -> c -> a",
    );
    refused("a(n) :- n = count : a(_).", "the cycle is a -> a");
}

#[test]
fn a_variable_used_once_is_a_warning() {
    with("a(1) :- b(lone).")
        .exits(0)
        .complains("`lone` is used only once")
        .complains("t.dl:2:11");
    assert_eq!(with("a(1) :- b(_lone).").exits(0).stderr, "");
    let sandbox = Sandbox::with(&[("t.dl", ".decl a() a() :- 1 = lone.")]);
    assert_eq!(sandbox.run("run -w t.dl").exits(0).stderr, "");
}

#[test]
fn names_that_souffle_refuses_are_warnings() {
    let cases = [
        (".decl d(x: number, x: number)", "`x` names two columns"),
        (".decl d(count: number)", "`count` is a reserved word"),
        (".decl output(x: number)", "`output` is a reserved word"),
        ("a(input) :- b(input).", "`input` is a reserved word"),
    ];
    for (line, message) in cases {
        with(line).exits(0).complains(message).complains("t.dl:2:");
    }
}

#[test]
fn a_functor_that_fails_names_its_rule() {
    refused("a(1 / x) :- b(x).\nb(0).", "division by zero");
    refused("a(1 % x) :- b(x).\nb(0).", "division by zero");
    refused("a(to_number(\"ten\")).", "`ten` is not a 32-bit number");
    refused("a(1) :- match(\"(\", \"x\").", "bad pattern");
    refused("a(1) :- match(\"a)|(b\", \"ax\").", "bad pattern");
}

#[test]
fn a_rule_that_never_stops_meets_the_budget() {
    let sandbox = Sandbox::with(&[
        (
            "slow.dl",
            ".decl n(x: number) .output n n(0). n(x + 1) :- n(x).",
        ),
        (
            "wide.dl",
            ".decl n(x: number) .output n n(1). n(2 * x), n(2 * x + 1) :- n(x).",
        ),
    ]);
    sandbox
        .run("run slow.dl --time-limit 0.1")
        .exits(2)
        .complains("over the time budget of 0.1 s");
    sandbox
        .run("run wide.dl --memory-limit 1")
        .exits(2)
        .complains("over the memory budget of 1 MB");
    assert_eq!(sandbox.files(".").len(), 2, "no output is written");
}
