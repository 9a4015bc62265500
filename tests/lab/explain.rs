//! `ownlog explain`.

use crate::support::{Run, Sandbox};

/// The longer way to `marked` comes first.
const RULES: &str = r#".include "schema"
.decl reach, detour, marked, quiet(p: Point)
reach(p) :- entry(p).
reach(q) :- reach(p), cfg_edge(p, q).
detour(p) :- reach(p), use_at(_, p).
marked(p) :- detour(p).
marked(p) :- use_at(_, p).
quiet(p) :- reach(p), (!use_at(_, p) ; def_at(_, p)).
.decl uses(p: Point, n: number)
uses(p, n + 1) :- entry(p), n = count : use_at(_, _).
"#;

/// A line from `a` to `j`, a short cut from `a` to `i`, and an edge that nothing reaches.
fn explain(row: &str) -> Run {
    let edges = "a\tb\nb\tc\nc\td\nd\te\ne\tf\nf\tg\ng\th\nh\ti\ni\tj\na\ti\ny\tz\n";
    let files = [
        ("r.dl", RULES),
        ("f/cfg_edge.facts", edges),
        ("f/entry.facts", "a\n"),
        ("f/use_at.facts", "x\tb\n"),
    ];
    Sandbox::with(&files).run_arguments(&["explain", "--rules", "r.dl", "f", row])
}

#[track_caller]
fn check(row: &str, lines: &[&str]) {
    assert_eq!(
        explain(row)
            .exits(0)
            .stdout
            .lines()
            .skip(1)
            .collect::<Vec<_>>(),
        lines
    );
}

#[test]
fn the_proof_has_the_smallest_depth() {
    check(
        "marked(b)",
        &["marked(b)  [r.dl:7]", "└─ use_at(x, b)  [given]"],
    );
    check(
        "reach(i)",
        &[
            "reach(i)  [r.dl:4]",
            "├─ reach(a)  [r.dl:3]",
            "│  └─ entry(a)  [given]",
            "└─ cfg_edge(a, i)  [given]",
        ],
    );
}

#[test]
fn a_run_of_edges_is_one_path() {
    check(
        "reach(h)",
        &[
            "reach(h)  [7 steps of r.dl:4]",
            "├─ derived along a -> b -> c -> … 2 more … -> f -> g -> h",
            "└─ reach(a)  [r.dl:3]",
            "   └─ entry(a)  [given]",
        ],
    );
}

#[test]
fn negations_and_aggregates_are_leaves() {
    explain("quiet(a)").exits(0).prints("└─ !use_at(_, a)\n");
    explain("uses(a, 2)")
        .exits(0)
        .prints("1 = count : { use_at(_, _) }");
}

#[test]
fn an_absent_row_shows_where_each_rule_fails() {
    check(
        "marked(c)",
        &[
            "marked(c) is not derived",
            "  r.dl:6  marked(p) :- detour(p).",
            "    fails at: detour(c)  (no row matches)",
            "  r.dl:7  marked(p) :- use_at(_, p).",
            "    fails at: use_at(_, c)  (no row matches)",
        ],
    );
    explain("uses(a, 5)")
        .exits(0)
        .prints("the head has another value");
    explain("entry(b)")
        .exits(0)
        .prints("not among the given facts");
    explain("reach(nowhere)")
        .exits(0)
        .prints("`nowhere` occurs nowhere in the input");
}

#[test]
fn a_disjunction_is_one_rule_with_each_way_to_fail() {
    let rule = "  r.dl:8  quiet(p) :- reach(p), (!use_at(_, p) ; def_at(_, p)).";
    check(
        "quiet(z)",
        &[
            "quiet(z) is not derived",
            rule,
            "    fails at: reach(z)  (no row matches)",
        ],
    );
    check(
        "quiet(b)",
        &[
            "quiet(b) is not derived",
            rule,
            "    holds:    reach(b)",
            "    fails at: !use_at(_, b)  (that row is there)",
            "   or:",
            "    holds:    reach(b)",
            "    fails at: def_at(_, b)  (no row matches)",
        ],
    );
}

#[test]
fn wildcards_and_quotes() {
    explain("reach(_)")
        .exits(0)
        .prints("… and 7 rows more that match");
    assert_eq!(explain("reach"), explain("reach(_)"));
    assert_eq!(explain("marked(\"b\")."), explain("marked(_)"));
}

#[test]
fn a_bad_question_is_refused() {
    explain("raech(a)")
        .exits(2)
        .complains("did you mean `reach`?");
    explain("reach(a, b)")
        .exits(2)
        .complains("expected 1 column");
    explain("reach(a").exits(2).complains("expected a row");
    explain("uses(a, many)").exits(2).complains("`many`");
}

#[test]
fn a_position_is_asked_for_as_it_is_shown() {
    let rules = ".include \"schema\" .type At <: number .decl at(p: Point, c: At, i: At) .chains at(cfg_edge)
        .decl step(i: At, j: At) step(i, j) :- cfg_edge(p, q), at(p, _, i), at(q, _, j).";
    let sandbox = Sandbox::with(&[("r.dl", rules), ("f/cfg_edge.facts", "b\tc\na\tb\n")]);
    let explain = |row: &str| {
        sandbox
            .run(&format!("explain --rules r.dl f {row}"))
            .exits(0)
    };
    explain("step(b,_)").prints("step(b, c)  [r.dl:2]\n└─ cfg_edge(b, c)  [given]\n");
    explain("step(a,c)").prints("step(a, c) is not derived");
    explain("step(z,_)").prints("step(z, _) is not derived\n  `z` occurs nowhere");
}

#[test]
fn of_several_bodies_the_first_that_fits_is_taken() {
    let twice = "block B0 { def(x); consume(x); consume(x); }";
    let sandbox = Sandbox::with(&[
        ("d/a.own", "block B0 { def(x); }"),
        ("d/b.own", twice),
        ("d/c.own", twice),
    ]);
    let run = sandbox
        .run("explain d copy_required")
        .exits(0)
        .complains("as well to d/c.own");
    run.prints("in d/b.own:\ncopy_required(Mid(B0[1]), x, 0)")
        .prints("[given, at d/b.own:1:20]");
    sandbox
        .run("explain d errors")
        .exits(2)
        .complains("name one of them: d/a.own, d/b.own, d/c.own");
}

#[test]
fn a_body_is_chosen_by_its_name() {
    let program =
        "fn one { block B0 { def(x); } } fn two { block B0 { def(x); consume(x); use(x); } }";
    let sandbox = Sandbox::with(&[("p.own", program)]);
    sandbox
        .run("explain p.own copy_required")
        .exits(0)
        .prints("in p.own::two:");
    sandbox
        .run("explain p.own::one copy_required")
        .exits(0)
        .prints("is not derived");
    sandbox
        .run("explain p.own::three copy_required")
        .exits(2)
        .complains("`one`, `two`");
}

/// A search that went through all of `holds` at each step would take minutes.
#[test]
fn a_long_proof_costs_no_more_than_its_length() {
    let rules = ".include \"schema\" .decl holds(x: Place, p: Point)
        holds(x, p) :- def_at(x, p). holds(x, q) :- holds(x, p), cfg_edge(p, q).";
    let edges: String = (0..50_000)
        .map(|point| format!("p{point}\tp{}\n", point + 1))
        .collect();
    let sandbox = Sandbox::with(&[
        ("r.dl", rules),
        ("f/cfg_edge.facts", &edges),
        ("f/def_at.facts", "x\tp0\n"),
    ]);
    sandbox
        .run("explain --rules r.dl --time-limit 20 f holds(x,p50000)")
        .exits(0)
        .prints("[50000 steps of r.dl:2]");
}
