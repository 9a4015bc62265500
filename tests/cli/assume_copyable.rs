//! `--assume-copyable`.

use crate::support::{Sandbox, on_program};

#[test]
fn a_move_only_error_becomes_a_copy() {
    let program = "move_only { x } block B { def(x); consume(x); consume(x); }";
    let run = on_program("check --assume-copyable --format tsv", program).exits(0);
    assert_eq!(run.rows(), ["copy_required Mid(B[1]) x 0"]);
    on_program("annotate --assume-copyable", program)
        .exits(0)
        .prints("consume(copy(x)); consume(x);");
}

#[test]
fn no_copy_cures_a_missing_value_or_a_destroy() {
    on_program("check --assume-copyable", "block B { use(x); }")
        .exits(1)
        .prints("may have no value");
    let run = on_program(
        "check --assume-copyable",
        "owned { x } block B { destroy(x); use(x); }",
    );
    run.exits(1).prints("after it was destroyed");
}

/// As rustc gives them: `mp1` is moved and then read, and `mp2` is read with no value ever.
#[test]
fn a_use_after_a_move_in_rustcs_facts_asks_for_a_copy_at_the_move() {
    let sandbox = Sandbox::with(&[
        ("f/cfg_edge.facts", "a b\nb c\nc d\n"),
        ("f/path_is_var.facts", "mp1 _1\nmp2 _2\n"),
        ("f/path_assigned_at_base.facts", "mp1 a\n"),
        ("f/path_moved_at_base.facts", "mp2 a\nmp1 b\n"),
        ("f/path_accessed_at_base.facts", "mp1 b\nmp1 c\nmp2 d\n"),
    ]);
    assert_eq!(
        sandbox.run("check --format tsv f").rows(),
        ["move_errors c mp1", "move_errors d mp2"]
    );
    let cured = ["copy_required b mp1 0", "move_errors d mp2"];
    assert_eq!(
        sandbox.run("check --assume-copyable --format tsv f").rows(),
        cured
    );
    sandbox
        .run("check --assume-copyable f")
        .prints("= b: a copy here, such as a `.clone()`");
    sandbox.run("facts --assume-copyable f -o export").exits(0);
    assert_eq!(sandbox.run("check --format tsv export").rows(), cured);
}
