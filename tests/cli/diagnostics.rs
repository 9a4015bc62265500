//! Each fault is one diagnostic, with its own words and its labels in the right places.

use serde_json::Value;

use crate::support::{Run, Sandbox, on_program};

#[track_caller]
fn only_diagnostic(run: &Run) -> Value {
    let [diagnostic] = &run.json()[0]["diagnostics"].as_array().unwrap().clone()[..] else {
        panic!("not one diagnostic: {}", run.stdout)
    };
    diagnostic.clone()
}

/// Each label as its role and its line, the main one first.
fn labels(diagnostic: &Value) -> String {
    let label = |label: &Value| format!("{}@{}", label["role"].as_str().unwrap(), label["line"]);
    diagnostic["labels"]
        .as_array()
        .unwrap()
        .iter()
        .map(label)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn each_kind_of_error_is_one_diagnostic() {
    let sandbox = Sandbox::with_examples();
    for (example, words, marks) in [
        (
            "diamond/move-only",
            "consumed more than once",
            "consume@14 consume@13 definition@4",
        ),
        (
            "errors/assigned-while-borrowed",
            "assigned to while it is borrowed",
            "definition@5 loan@4 use@6",
        ),
        (
            "errors/borrowed-consumed",
            "the caller keeps it",
            "consume@5 definition@3",
        ),
        (
            "errors/consumed-and-used",
            "consumed and used in one",
            "consume@5 use@5 definition@4",
        ),
        (
            "errors/consumed-in-loop",
            "consumed in a loop",
            "consume@5 use@5 definition@3",
        ),
        (
            "errors/consumed-twice",
            "twice in one statement",
            "consume@5 consume@5 definition@4",
        ),
        (
            "errors/consumed-while-borrowed",
            "while it is borrowed",
            "consume@6 loan@5 use@7 definition@4",
        ),
        ("errors/copied", "it is move-only", "copy@5"),
        (
            "errors/destroyed-twice",
            "again after it was destroyed",
            "consume@5 destroy@4 definition@3",
        ),
        (
            "errors/inout-not-reinitialized",
            "no value when the body returns",
            "consume@5 use@5 definition@3",
        ),
        (
            "errors/partial-consume-of-deinit",
            "has a deinit",
            "consume@6 definition@5 deinit@3",
        ),
        (
            "errors/uninitialized",
            "may have no value",
            "use@7 definition@4",
        ),
        (
            "errors/used-after-consume",
            "used after it was consumed",
            "use@6 consume@5 definition@4",
        ),
        (
            "errors/used-after-destroy",
            "used after it was destroyed",
            "use@5 destroy@4 definition@3",
        ),
        (
            "polonius/bounds",
            "`'short` must outlive `'long`",
            "subset@6",
        ),
        (
            "polonius/loans",
            "`Kept` is invalidated",
            "invalidation@6 loan@4 use@7",
        ),
    ] {
        let diagnostic =
            only_diagnostic(&sandbox.run(&format!("check --format json facts/{example}.own")));
        assert_eq!(diagnostic["severity"], "error", "{example}");
        assert!(
            diagnostic["message"].as_str().unwrap().contains(words),
            "{diagnostic}"
        );
        assert_eq!(labels(&diagnostic), marks, "{example}");
        assert!(diagnostic["help"][0].is_string(), "{example}");
    }
}

#[test]
fn a_required_copy_says_why() {
    for (program, reason) in [
        (
            "owned { x } block B { consume(x); use(x); }",
            "it is used later",
        ),
        (
            "owned { x } block B { consume(x); consume(x); }",
            "it is consumed again later",
        ),
        (
            "owned { x } block B { consume(x, x); }",
            "this statement consumes it twice",
        ),
        (
            "owned { x } block B { consume(x), use(x); }",
            "this statement also uses it",
        ),
        (
            "owned { x } block B { consume(x); goto B; }",
            "it is consumed in a loop",
        ),
        (
            "owned { x } block B { borrow(r, x); consume(x); use(r); }",
            "it is still borrowed",
        ),
        (
            "borrowed { x } block B { consume(x); }",
            "the caller keeps it",
        ),
        (
            "inout { x } block B { consume(x); }",
            "the caller needs it back",
        ),
        (
            "owned { p } has_deinit { p } block B { consume(p.x); }",
            "`p` has a deinit",
        ),
    ] {
        on_program("check", program)
            .exits(0)
            .prints(&format!("x` must be copied, because {reason}\n"));
    }
}

#[test]
fn human_form_marks_the_source() {
    let program = "move_only { x }\nblock B {\n    def(x);\n    consume(x);\n    consume(x);\n}\n";
    let expected = "\
error[consumed_twice]: `x` is consumed more than once
 --> p.own:5:5
  |
3 |     def(x);
  |     ------ defined here
4 |     consume(x);
  |     ---------- first consumed here
5 |     consume(x);
  |     ^^^^^^^^^^ consumed again here
  |
  = help: no copy is allowed here: consume it once on each path, or give it a new value in between

checked 1 body: 1 error
";
    assert_eq!(on_program("check", program).stdout, expected);
}

#[test]
fn the_path_to_the_later_use_is_a_shortest_one() {
    let program = "owned { x } move_only { x }
        block A { consume(x); goto Long, Short; }
        block Long { ; ; ; goto End; } block Short { goto End; } block End { use(x); }";
    on_program("check", program)
        .prints("by the path Mid(A[0]) -> Start(Short[0]) -> Start(End[0]) -> Mid(End[0])\n");
}

#[test]
fn a_destroy_and_an_unset_reference_are_called_what_they_are() {
    let run = on_program("check", "borrowed { x } block B { destroy(x); }")
        .exits(1)
        .prints("destroyed here");
    assert!(!run.stdout.contains("consumed here"), "{}", run.stdout);
    let run = on_program("check", "owned { x } block B { use(r); borrow(r, x); }");
    run.exits(1)
        .prints("the reference `r` is used where it may not be set");
}

#[test]
fn without_source_the_labels_name_points() {
    let run = Sandbox::with_examples().run("check facts/retry");
    let run = run
        .prints("because it is consumed in a loop")
        .prints("= send: copied here\n");
    assert!(
        !run.prints("= build: defined here\n")
            .stdout
            .contains("by the path send\n")
    );
}
