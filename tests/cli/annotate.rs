//! `ownlog annotate`.

use crate::support::{Sandbox, on_program};

/// Also checks that the result needs nothing more, and is left as it is.
#[track_caller]
fn check(program: &str, expected: &str) {
    assert_eq!(on_program("annotate", program).exits(0).stdout, expected);
    assert_eq!(
        on_program("check --format tsv", expected).exits(0).stdout,
        ""
    );
    assert_eq!(on_program("annotate", expected).stdout, expected);
}

#[test]
fn comments_and_line_endings_are_kept() {
    let program = "// top\nblock B {\n    def(x); /* é */\n    consume(x); // first\n    use(x); // last\n}\n";
    let expected = "// top\nblock B {\n    def(x); /* é */\n    consume(copy(x)); // first\n    use(x); // last\n    destroy(x);\n}\n";
    check(program, expected);
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    check(&windows(program), &windows(expected));
}

#[test]
fn an_edge_is_split_only_if_its_target_has_another_way_in() {
    check(
        "owned { x }\nblock A { goto B, C; }\nblock B { consume(x); }\nblock C { }\n",
        "owned { x }\nblock A { goto B, C; }\nblock B { consume(x); }\nblock C { destroy(x); }\n",
    );
    check(
        "owned { x }\nblock A { goto B, C; }\nblock B { consume(x); goto C; }\nblock C { }\n",
        "owned { x }\nblock A { goto B, A_to_C; }\nblock A_to_C { destroy(x); goto C; }\n\
         block B { consume(x); goto C; }\nblock C { }\n",
    );
}

#[test]
fn a_loop_to_the_entry_gets_a_new_entry_with_a_free_name() {
    check(
        "owned { x }\nblock entry { goto entry; }\n",
        "owned { x }\nblock entry_2 { destroy(x); goto entry; }\nblock entry { goto entry; }\n",
    );
}

#[test]
fn a_destroy_goes_between_the_operands_and_the_definitions() {
    check(
        "inout { x } block B { def(x), use(x); }",
        "inout { x } block B { use(x); destroy(x); def(x); }",
    );
}

#[test]
fn each_body_of_a_file_is_annotated() {
    check(
        "fn f { block B { def(x); } }\nfn g { borrowed { y } block B { consume(y); } }\n",
        "fn f { block B { def(x); destroy(x); } }\nfn g { borrowed { y } block B { consume(copy(y)); } }\n",
    );
}

#[test]
fn errors_go_to_standard_error() {
    let run = Sandbox::new().pipe(
        "move_only { x } borrowed { x } block B { consume(x); }",
        "annotate -",
    );
    run.exits(1)
        .prints("block B { consume(x); }")
        .complains("error[borrowed_consumed]");
}

#[test]
fn what_cannot_be_written_in_is_refused() {
    Sandbox::with_examples()
        .run("annotate facts/retry")
        .exits(2)
        .complains("takes one `.own`");
    let run = on_program(
        "annotate",
        "owned { x } block B { consume_at(x, 0); use(x); }",
    );
    run.exits(2).complains("`consume_at` as a bare fact");
    let moves = "owned { y } block B {
        path_assigned_at_base(m);
        path_moved_at_base(m), path_accessed_at_base(m), consume(y);
        path_accessed_at_base(m);
    }";
    on_program("annotate --assume-copyable", moves)
        .exits(2)
        .complains("`m` needs a copy");
}
