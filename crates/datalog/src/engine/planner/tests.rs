//! The plans of small rules, each written as a line of text.
//!
//! A line has the source and then the stages, with `|` between them. A stage has its guards, its
//! proposers in brackets, and its checks. A test is a relation, `!` and one, or a comparison.

use itertools::Itertools;

use super::plan_rule;
use crate::engine::plan::{Bound, Code, Plan, Run, Stage, Target, Test};
use crate::engine::tests::compile;
use crate::language::{Comparison, Program};

const RELATIONS: &str = "
    .decl u, v, out(x: number)
    .decl a, b, c, path(x: number, y: number)
    .decl t(x: number, y: number, z: number)
    .input u .input v .input a .input b .input c .input t
";

fn compile_plans(rule: &str) -> (Program, Vec<Plan>) {
    let program = compile(&format!("{RELATIONS} {rule}"));
    let plans = plan_rule(&program, program.rules.iter().next().unwrap());
    (program, plans)
}

fn first_plan(rule: &str) -> Plan {
    compile_plans(rule).1.remove(0)
}

fn lines(rule: &str) -> Vec<String> {
    let (program, plans) = compile_plans(rule);
    let line = |plan: &Plan| {
        let source = plan.source.map_or("", |id| program[id].name());
        let mut stages = plan.stages.iter().map(|stage| show_stage(&program, stage));
        format!("{source}: {}", stages.join(" | "))
            .trim_end()
            .to_owned()
    };
    plans.iter().map(line).collect()
}

fn show_stage(program: &Program, stage: &Stage) -> String {
    let name = |lookup: usize| match &stage.lookups[lookup].target {
        Target::Relation { search, old_only } => {
            let age = if *old_only { "old " } else { "" };
            format!("{age}{}", program[search.relation].name())
        }
        Target::Aggregation => "aggregate".to_owned(),
    };
    let show_test = |test: &Test| match *test {
        Test::Lookup {
            lookup,
            present: true,
        } => name(lookup),
        Test::Lookup { lookup, .. } => format!("!{}", name(lookup)),
        Test::Compare { comparison, .. } => comparison.symbol().to_owned(),
    };
    let mut words: Vec<String> = stage.guards.iter().map(show_test).collect();
    if !stage.proposers.is_empty() {
        let mut names = stage.proposers.iter().map(|proposer| name(proposer.lookup));
        words.push(format!("[{}]", names.join(", ")));
    }
    words.extend(stage.checks.iter().map(show_test));
    words.join(" ")
}

#[track_caller]
fn assert_plan(rule: &str, expected: &str) {
    assert_eq!(lines(rule), [expected]);
}

#[test]
fn a_connected_atom_comes_before_a_cross_product() {
    assert_plan("path(x, w) :- a(x, y), c(z, w), b(y, z).", "a: [b] | [c]");
}

#[test]
fn the_atom_with_most_bound_variables_comes_next_and_else_the_first() {
    assert_plan(
        "path(p, q) :- a(x, y), b(x, p), t(x, y, q).",
        "a: [t] | [b]",
    );
    assert_plan(
        "path(p, q) :- a(x, y), c(x, p), b(y, q), x != y.",
        "a: != [c] | [b]",
    );
}

#[test]
fn a_range_breaks_a_tie() {
    assert_plan(
        "path(y, z) :- out(x), u(y), v(z), z < x.",
        "out: [v] < | [u]",
    );
}

#[test]
fn atoms_that_give_the_same_variables_share_a_stage() {
    assert_plan("out(z) :- a(x, y), b(y, z), c(z, x), u(z).", "a: [b, c, u]");
}

#[test]
fn an_atom_that_gives_nothing_needed_is_a_test() {
    assert_plan("out(x) :- a(x, y), b(y, _), u(x).", "a: b u");
}

#[test]
fn a_negation_comes_as_soon_as_its_variables_are_bound() {
    assert_plan(
        "out(w) :- a(x, y), b(y, z), c(z, w), !a(x, w), !v(z), !u(x).",
        "a: !u [b] !v | [c] !a",
    );
}

#[test]
fn a_division_waits_for_every_atom_and_test() {
    let rule = |test: &str| format!("out(z) :- a(x, y), {test}, b(x, z), y != z, !u(z).");
    assert_plan(&rule("x * y > 1"), "a: > [b] != !u");
    assert_plan(&rule("x / y > 1"), "a: [b] != !u >");
    assert_plan(&rule("x % y > 1"), "a: [b] != !u >");
}

#[test]
fn a_comparison_bounds_the_proposal_from_either_side() {
    let plan = first_plan("out(z) :- a(x, y), u(z), x < z, z <= y, z != x.");
    let expected = [
        Bound {
            comparison: Comparison::Greater,
            limit: Code::Binding(0),
        },
        Bound {
            comparison: Comparison::AtMost,
            limit: Code::Binding(1),
        },
    ];
    assert_eq!(plan.stages[0].bounds, expected);
}

#[test]
fn a_division_is_no_bound() {
    let plan = first_plan("out(z) :- a(x, y), u(z), z < x / y.");
    assert!(plan.stages.iter().all(|stage| stage.bounds.is_empty()));
}

#[test]
fn an_index_has_the_key_and_then_the_bounded_column() {
    let plan = first_plan("path(x, z) :- u(y), t(x, y, z), z < y.");
    assert_eq!(plan.searches[0].order[..], [1, 2, 0]);
}

#[test]
fn each_recursive_atom_starts_a_plan_and_those_before_it_are_old() {
    let expected = ["path: [path]", "path: [old path]"];
    assert_eq!(lines("path(x, z) :- path(x, y), path(y, z)."), expected);
}

#[test]
fn a_growing_proposer_looks_ahead_to_a_finished_atom() {
    let lines = lines("path(x, w) :- path(x, y), path(y, z), a(z, w).");
    assert_eq!(lines[0], "path: [path] a | [a]");
}

#[test]
fn a_column_that_is_not_needed_is_dropped_before_a_join() {
    let plan = first_plan("out(z) :- a(_, y), b(y, z).");
    assert_eq!(plan.stages.len(), 2);
    assert!(plan.stages[0].projects && plan.stages[0].proposers.is_empty());
    assert_eq!(
        plan.stages[0].output.from_binding[..],
        [Run {
            from: 1,
            to: 0,
            len: 1
        }]
    );
}

#[test]
fn the_next_key_comes_first_in_a_binding() {
    let plan = first_plan("path(x, w) :- a(x, y), b(y, z), c(z, w).");
    let output = &plan.stages[0].output;
    assert_eq!(
        output.from_proposal[..],
        [Run {
            from: 0,
            to: 0,
            len: 1
        }]
    );
    assert_eq!(
        output.from_binding[..],
        [Run {
            from: 0,
            to: 1,
            len: 1
        }]
    );
}

#[test]
fn one_proposal_is_enough_if_the_head_ignores_it() {
    assert!(first_plan("out(x) :- u(x), a(x, y), !v(y).").stages[0].one_is_enough);
    assert!(!first_plan("out(y) :- u(x), a(x, y), !v(y).").stages[0].one_is_enough);
}

#[test]
fn proposals_repeat_only_if_no_check_reads_the_binding() {
    assert!(first_plan("path(x, z) :- a(x, y), b(y, z), !u(z).").stages[0].repeats);
    assert!(!first_plan("path(x, z) :- a(x, y), b(y, z), !c(x, z).").stages[0].repeats);
}

#[test]
fn an_aggregate_comes_after_joins_and_before_a_cross_product() {
    assert_plan(
        "t(y, z, n) :- u(x), v(z), n = count : { b(x, _) }, a(x, y).",
        "u: [a] | [aggregate] | [v]",
    );
}

#[test]
fn the_width_is_that_of_the_widest_row() {
    assert_eq!(first_plan("out(x) :- u(x), !t(x, _, _).").width, 3);
    assert_eq!(first_plan("out(x) :- a(x, _).").width, 2);
}
