//! Small programs for the corners that the generator does not reach.

use crate::engine;

/// Runs `rules` over `a` = 1, 2, 3 and `b` = (1, 10), (1, 20), (2, 10), and compares `out`.
#[track_caller]
fn check(rules: &str, expected: &[[i32; 2]]) {
    let program = format!(
        ".decl a(x: number)\n\
         .decl b(x: number, y: number)\n\
         .decl out(x: number, y: number)\n\
         .output out\n\
         a(1). a(2). a(3).\n\
         b(1, 10). b(1, 20). b(2, 10).\n\
         {rules}\n"
    );
    let row = |[x, y]: &[i32; 2]| vec!["out".to_owned(), x.to_string(), y.to_string()];
    let actual = engine::rows(&program, &[], &["out"]);
    assert_eq!(actual, expected.iter().map(row).collect(), "\n{program}");
}

#[test]
fn a_variable_of_an_aggregates_target_shadows_an_outer_one() {
    check(
        "out(y, n) :- a(y), n = max y : { b(_, y) }.",
        &[[1, 20], [2, 20], [3, 20]],
    );
}

#[test]
fn two_aggregates_may_use_the_same_local_names() {
    check(
        "out(m, n) :- m = min y : { b(x, y) }, n = sum y : { b(y, x) }.",
        &[[10, 4]],
    );
}

#[test]
fn atoms_may_compute_with_each_others_variables() {
    check(
        "out(x, y) :- b(x, y * 10), b(y, x * 10).",
        &[[1, 1], [1, 2], [2, 1]],
    );
}

#[test]
fn recursion_may_take_thousands_of_rounds() {
    check(
        ".decl counted(x: number)\n\
         counted(0).\n\
         counted(x + 1) :- counted(x), x < 5000.\n\
         out(n, m) :- n = count : { counted(_) }, m = max x : { counted(x) }.",
        &[[5001, 5000]],
    );
}
