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

/// As [`check`], for the statements of a single block.
#[track_caller]
fn check_block(headers: &str, statements: &str, expected: &str) {
    let program = |statements| format!("{headers} block B {{ {statements} }}");
    check(&program(statements), &program(expected));
}

/// `g` holds a loan of `m`.
const GUARD: &str = "def(m); borrow(r, m); def(g), holds(g, r);";

#[track_caller]
fn check_guard(headers: &str, statements: &str, expected: &str) {
    let after_guard = |rest| format!("{GUARD} {rest}");
    check_block(headers, &after_guard(statements), &after_guard(expected));
}

#[test]
fn the_last_defined_is_destroyed_first() {
    check_block(
        "owned { a }",
        "def(b); def(c); use(b, a, c);",
        "def(b); def(c); use(b, a, c); destroy(c, b, a);",
    );
}

#[test]
fn the_destroys_of_an_end_go_before_it_in_its_order() {
    check_block(
        "",
        "def(a); def(b); end(a, b);",
        "def(a); def(b); destroy(a, b); end(a, b);",
    );
    check_block(
        "",
        "def(g); def(g); end(g);",
        "def(g); destroy(g); def(g); destroy(g); end(g);",
    );
}

#[test]
fn a_destroy_that_needs_a_flag_says_so() {
    let program = |join| {
        format!(
            "fields {{ g.b }}\nblock B {{ def(g); goto T, J; }}\n\
             block T {{ consume(g.a); goto J; }}\nblock J {{\n{join}    end(g);\n}}\n"
        )
    };
    check(
        &program(""),
        &program("    destroy(g.b);\n    destroy_if_held(g.a);\n"),
    );
}

#[test]
fn so_does_one_within_an_unknown_variant() {
    let program = |join| {
        format!(
            "owned {{ e }} enum {{ e }} block B {{ goto L, R; }}
            block L {{ case(e.L); consume(e.L); goto J; }}
            block R {{ case(e.R); goto J; }}
            block J {{ {join}end(e); }}"
        )
    };
    check(&program(""), &program("destroy_if_held(e.R); "));
}

#[test]
fn a_case_stays_with_the_operands() {
    check_block(
        "inout { e } enum { e } fields { e.B }",
        "def(e.A), case(e.A);",
        "case(e.A); destroy(e.A); def(e.A);",
    );
}

#[test]
fn a_holder_is_destroyed_in_a_statement_before_what_it_borrows() {
    check_guard("", "use(g);", "use(g); destroy(g); destroy(m);");
    check_guard("", "end(g, m);", "destroy(g); destroy(m); end(g, m);");
    check_guard("", "end(g);", "destroy(g); end(g); destroy(m);");
}

#[test]
fn a_copyable_holder_that_was_taken_is_ended_before_what_it_borrows_is_destroyed() {
    check_guard(
        "",
        "consume(g); end(g, m);",
        "consume(g); end(g); destroy(m); end(m);",
    );
    check_guard(
        "",
        "consume(g); end(g), end(m);",
        "consume(g); end(g); destroy(m); end(m);",
    );
    check_guard(
        "",
        "consume(g), def(g); end(g);",
        "consume(g); end(g); destroy(m); def(g); destroy(g); end(g);",
    );
    check_guard(
        "move_only { g }",
        "consume(g); end(g, m);",
        "consume(g); destroy(m); end(g, m);",
    );
}

#[test]
fn a_return_gets_the_ends_that_it_implies() {
    let program = |early, late| {
        format!(
            "block B {{ {GUARD} consume(g); goto Early, Late; }}
            block Early {{ {early}}} block Late {{ end(g); {late}}}"
        )
    };
    check(
        &program("", ""),
        &program("end(g); destroy(m); ", "destroy(m); "),
    );
}

#[test]
fn a_missing_block_is_written_out_if_something_dies_at_its_return() {
    let program = |late| format!("block B {{ def(g); goto E, Gone; }} block E {{ {late}end(g); }}");
    let expected = program("destroy(g); ") + " block Gone { destroy(g); }";
    check(&program(""), &expected);
}

#[test]
fn holds_stays_with_the_definitions_and_its_loan_outlasts_them() {
    check_block(
        "owned { d, m }",
        "borrow(r, m); def(g), holds(g, r), use(d);",
        "borrow(r, m); use(d); destroy(d); def(g), holds(g, r); destroy(g); destroy(m);",
    );
}

#[test]
fn holds_reads_the_old_reference_even_across_a_split() {
    check_block(
        "owned { a, b }",
        "borrow(r, a); borrow(r, b), def(g), holds(g, r);",
        "borrow(r, a); borrow(r, b), borrow(r_old, r); destroy(b); def(g), holds(g, r_old); \
         destroy(g); destroy(a);",
    );
}

#[test]
fn each_piece_of_a_split_statement_keeps_its_position() {
    const AT: &str = r#"at("main.toy", 3, 1)"#;
    check_block(
        "inout { x }",
        &format!("{AT}, use(x), def(x);"),
        &format!("use(x), {AT}; destroy(x); def(x), {AT};"),
    );
    check_block(
        "inout { x }",
        &format!("def(x), {AT};"),
        &format!("destroy(x); def(x), {AT};"),
    );
    check_guard(
        "",
        &format!("consume(g); end(g, m), {AT};"),
        &format!("consume(g); end(g), {AT}; destroy(m); end(m), {AT};"),
    );
    check_guard(
        "",
        &format!("consume(g); {AT}, end(g, m);"),
        &format!("consume(g); {AT}, end(g); destroy(m); end(m), {AT};"),
    );
}

#[test]
fn arguments_are_copied_modes_are_written_and_declarations_stay() {
    check(
        "fn store { params { x } owned { x } }
fn log {
    params { x, y }
    block B { use(y), call(store, x); use(x); call(store, y); }
}
",
        "fn store { params { x } owned { x } }
fn log {
    params { x, y }
    owned { y }
    borrowed { x }
    block B { use(y), call(store, copy(x)); use(x); call(store, y); }
}
",
    );
}

#[test]
fn a_call_is_split_from_its_result() {
    let program = |statements| {
        format!(
            "fn len {{ params {{ xs }} borrowed {{ xs }} }}
            fn main {{ inout {{ x }} block B {{ {statements} }} }}"
        )
    };
    check(
        &program("def(x), call(len, x);"),
        &program("call(len, x); destroy(x); def(x);"),
    );
}

#[test]
fn a_holder_that_a_conditional_destroy_makes_scoped_is_ended_where_the_last_of_it_goes() {
    // `s` keeps `e.A` past the join, where its variant is not known, and holds the loan of `m`.
    let program = |right, join| {
        format!(
            "borrowed {{ z }} owned {{ m }} enum {{ e }} fields {{ e.B }}
            block B {{ borrow(r, m); def(e), holds(e, r); goto L, R; }}
            block L {{ case(e.A), borrow(s, e.A); goto J; }}
            block R {{ {right}borrow(s, z); goto J; }}
            block J {{ use(s); {join}}}"
        )
    };
    check(
        &program("", ""),
        &program(
            "destroy_if_held(e.B); ",
            "destroy_if_held(e.A); end(e); destroy(m); ",
        ),
    );
}

#[test]
fn a_result_holds_what_its_source_gains_from_the_call() {
    // `h` keeps `v`, in which the call has stored `g`. So `m` must outlast both.
    let program = |rest| {
        format!(
            "fn put {{ params {{ to, item }} inout {{ to }} owned {{ item }} }}
            fn main {{ owned {{ v, d }} block B {{ {GUARD} borrow_mut(s, v); {rest} }} }}"
        )
    };
    check(
        &program("call(put, s, g), use(d), def(h), holds(h, s); use(h);"),
        &program(
            "call(put, s, g), use(d); destroy(d); def(h), holds(h, s); use(h); \
             destroy(h); destroy(v); destroy(m);",
        ),
    );
}

#[test]
fn an_effect_that_an_input_of_the_users_hides_is_not_written() {
    let rules = r#".include "default"
        .decl destroy_if_held(place: Place, point: Point)
        .input destroy_if_held"#;
    let program =
        "block B { def(g); goto T, J; } block T { consume(g); goto J; } block J { end(g); }";
    Sandbox::with(&[("r.dl", rules), ("p.own", program)])
        .run("annotate --rules r.dl p.own")
        .exits(2)
        .complains("`destroy_if_held` cannot be written in");
}
