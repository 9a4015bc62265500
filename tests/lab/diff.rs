//! `ownlog diff`.

use serde_json::json;

use crate::support::{Run, Sandbox};

/// The two rule sets differ in `d/twice.own` only, where one forbids the copy that the other asks
/// for.
fn diff(arguments: &str) -> Run {
    let sandbox = Sandbox::with(&[
        (
            "strict.dl",
            ".include \"default\" noncopyable(x) :- place(x).",
        ),
        (
            "other.dl",
            ".include \"schema\" .decl place(x: Place) .output place place(x) :- def_at(x, _).",
        ),
        ("d/once.own", "block B0 { def(x); consume(x); }"),
        (
            "d/twice.own",
            "block B0 { def(x); consume(x); consume(x); }",
        ),
    ]);
    sandbox.run(&format!("diff --rules default {arguments}"))
}

#[test]
fn human_format_names_the_bodies_rows_and_times() {
    let run = diff("--rules strict.dl d")
        .exits(1)
        .complains("time in the rules: default ");
    assert!(!run.stdout.contains("once.own"));
    run.prints("differs: d/twice.own\n")
        .prints("only default:   copy_required(Mid(B0[1]), x, 0)  at d/twice.own:1:20")
        .prints("only strict.dl: move_only_errors(Mid(B0[1]), x, consumed_twice)")
        .prints("compared 2 bodies: differences in 1 body");
}

#[test]
fn tsv_names_the_rule_set_that_has_the_row() {
    let run = diff("--rules strict.dl --format tsv d")
        .exits(1)
        .prints("d/twice.own\tdefault\t");
    assert_eq!(
        run.rows(),
        [
            "default copy_required Mid(B0[1]) x 0",
            "strict.dl move_errors Mid(B0[2]) x",
            "strict.dl move_only_errors Mid(B0[1]) x consumed_twice",
        ]
    );
}

#[test]
fn json_has_both_sides_of_the_relation_asked_for() {
    let sides = json!({ "only_first": [], "only_second": [["x"]] });
    let run = diff("--rules strict.dl --format json --show noncopyable d/once.own").exits(1);
    assert_eq!(
        run.json(),
        [json!({ "body": "d/once.own", "relations": { "noncopyable": sides } })]
    );
}

#[test]
fn agreement_is_success() {
    diff("--rules ownership-naive d")
        .exits(0)
        .prints("compared 2 bodies: no difference");
    diff("--rules polonius d")
        .exits(0)
        .complains("not compared, as only default has them: copy_required");
}

#[test]
fn there_must_be_something_to_compare() {
    diff("--rules other.dl d")
        .exits(2)
        .complains("no output in common");
    diff("--rules other.dl --show place d").exits(0);
    diff("d").exits(2).complains("give `--rules` twice");
}

/// `near.dl` blames the first use, and `far.dl` those that meet the condition `far`.
fn diff_of_uses(wording: &str, far: &str) -> Run {
    let rules = |points: &str| {
        format!(
            ".include \"schema\" .decl bad(p: Point, x: Place) .output bad\n\
             bad(p, x) :- use_at(x, p), {points}.\n{wording}\n"
        )
    };
    Sandbox::with(&[
        ("near.dl", &rules(r#"p = "Mid(B[0])""#)),
        ("far.dl", &rules(far)),
        (
            "p.own",
            "owned { x, y }\nblock B { use(x); use(x); use(x); use(y); use(y); }",
        ),
    ])
    .run("diff --rules near.dl --rules far.dl p.own")
    .exits(1)
}

const PER_PLACE: &str = "//@ error bad(p, x) \"`{x}` is bad\"\n//@ per x";

#[test]
fn a_person_gets_one_line_for_each_diagnostic() {
    let run = diff_of_uses(PER_PLACE, r#"x = "y""#);
    assert_eq!(
        run.stdout,
        "differs: p.own
  bad
    only near.dl: bad(Mid(B[0]), x)  at p.own:2:11: use(x)  -- `x` is bad (1 row)
    only far.dl:  bad(Mid(B[3]), y)  at p.own:2:35: use(y)  -- `y` is bad (2 rows)
compared 1 body: differences in 1 body
"
    );
}

#[test]
fn one_fault_at_different_points_is_said_to_be_in_both() {
    diff_of_uses(PER_PLACE, r#"p != "Mid(B[0])""#)
        .prints("`x` is bad (1 row; far.dl reports this too, in other rows)\n")
        .prints(":2:19: use(x)  -- `x` is bad (2 rows; near.dl reports this too, in other rows)\n")
        .prints("`y` is bad (2 rows)\n");
}

#[test]
fn rows_with_no_wording_get_a_line_each() {
    diff_of_uses("", r#"x = "y""#)
        .prints("only far.dl:  bad(Mid(B[3]), y)  at p.own:2:35: use(y)\n")
        .prints("only far.dl:  bad(Mid(B[4]), y)  at p.own:2:43: use(y)\n");
}
