//! What the `.own` language accepts, and how it refuses the rest.

use crate::support::{Sandbox, on_program};

#[test]
fn faults_have_a_position_and_a_cause() {
    for (program, position, cause) in [
        (
            "block B { def(x) }",
            "1:18",
            "expected `,`, `;` or `/`, found `}`",
        ),
        ("block B {\n  def(x);", "2:10", "found the end of the file"),
        (
            "block B { goto B; use(x); }",
            "1:19",
            "expected `}`, found `use`",
        ),
        (
            "block B { }\nowned { x }",
            "2:1",
            "headers come before the first block",
        ),
        (
            "// café\nblock Ä { def(é) @ }",
            "2:18",
            "unexpected character `@`",
        ),
        ("block B { } /* open", "1:13", "no closing `*/`"),
        ("// nothing", "1:1", "expected at least one block"),
        (
            "block B { } block B { }",
            "1:19",
            "the block `B` is defined twice",
        ),
        (
            "fn f { block B { } } fn f { block B { } }",
            "1:25",
            "the function `f` is defined twice",
        ),
        (
            "moveonly { x } block B { }",
            "1:1",
            "did you mean `move_only`?",
        ),
        ("block B { consum(x); }", "1:11", "did you mean `consume`?"),
        (
            "block B { def(x) / use(x); }",
            "1:11",
            "cannot stand before a `/`",
        ),
        ("block B { def(p, p.a); }", "1:18", "`p.a` overlaps"),
        ("block B { def(x, x); }", "1:18", "`x` is defined twice"),
        ("block B { def('a); }", "1:15", "expected a place"),
        (
            "block B { use(copy(x)); }",
            "1:20",
            "can only be an argument of `consume`",
        ),
        (
            "borrowed { p } block B { def(p.a); }",
            "1:30",
            "`borrowed` parameter",
        ),
        (
            "owned { p.a } block B { }",
            "1:9",
            "must be a whole variable",
        ),
        (
            "owned { x } inout { x } block B { }",
            "1:21",
            "two kinds of parameter",
        ),
        (
            "block B { borrow(r, x); consume(r); }",
            "1:33",
            "`r` is a reference",
        ),
        (
            "block B { borrow(r, x); def(r); }",
            "1:29",
            "`r` is a reference",
        ),
        (
            "block B { borrow(r, x); use(r.a); }",
            "1:29",
            "a field of a reference",
        ),
        (
            "block B { borrow(r); }",
            "1:11",
            "takes a reference and a place",
        ),
        (
            "block B { loan_killed_at(L, M); }",
            "1:11",
            "expected 1 argument, found 2",
        ),
        (
            "block B { loan_issued_at(L, 'a); }",
            "1:26",
            "expected an origin",
        ),
        (
            "block B { universal_region('a); }",
            "1:11",
            "write it as a header",
        ),
        (
            "borrowed { x } block B { def_at(x); }",
            "1:33",
            "`x` cannot be defined",
        ),
        (
            "block B { def(p), def_at(p.a); }",
            "1:26",
            "`p.a` overlaps `p`",
        ),
        (
            "owned { a } child_path { (a, b) } block B { }",
            "1:9",
            "must be a whole variable",
        ),
        (
            "fields { p.a } child_path { (p.a, q) } block B { }",
            "1:16",
            "`p.a` is a field of two places, `p` and `q`",
        ),
        (
            "loan_of { (x, L) } block B { def(x), loan_issued_at('a, L); }",
            "1:1",
            "`L` is a loan, not a place",
        ),
        (
            "path_is_var { (_1, mp0) } block B { }",
            "1:1",
            "are the columns swapped?",
        ),
        (
            "child_path { (a, b), (b, a) } block B { }",
            "1:1",
            "a cycle in `child_path`",
        ),
    ] {
        let run = on_program("check", program).exits(2);
        assert_eq!(
            run.complains(&format!("p.own:{position}\n"))
                .complains(cause)
                .stdout,
            ""
        );
    }
}

#[test]
fn each_syntax_error_of_a_file_is_reported() {
    let run = on_program(
        "check",
        "block A { goto B }\nblock B { use(x; use(x) y; }\nblock C { def(y) }",
    );
    let positions: Vec<&str> = run
        .stderr
        .lines()
        .filter_map(|line| line.strip_prefix(" --> p.own:"))
        .collect();
    assert_eq!(positions, ["1:18", "2:16", "2:25", "3:18"]);
}

#[test]
fn invalid_utf8_is_reported_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("p.own", b"block B { }\n// caf\xe9\n");
    sandbox
        .run("check p.own")
        .exits(2)
        .complains("p.own:2: the text is not valid UTF-8");
}

#[test]
fn spelling_does_not_change_the_rows() {
    for program in [
        "\u{feff}block B {\r\n\tdef(x); // é\r\n\tconsume(x, x);\r\n}",
        "block B{def(x,);consume(x),/* and */consume(x),;}",
        "fn only { fields { } owned { } block B { def(x); / consume(x, x); } }",
    ] {
        assert_eq!(
            on_program("check --format tsv", program).exits(0).rows(),
            ["copy_required Mid(B[1]) x 0"]
        );
    }
}

#[test]
fn keywords_and_any_script_can_be_names() {
    let program = "block goto { def(block, größe.copy.0); use(block); goto fn; }
        block fn { consume(größe); }";
    assert_eq!(
        on_program("check --format tsv", program).rows(),
        ["destroy_after_use Mid(goto[1]) block"]
    );
}

#[test]
fn an_undefined_block_is_a_warning_and_returns() {
    let run = on_program(
        "check --format tsv",
        "owned { x } block A { goto B, C; } block B { consume(x); }",
    );
    let run = run
        .exits(0)
        .complains("warning: the block `C` is not defined");
    assert_eq!(run.rows(), ["destroy_on_edge Mid(A[0]) Start(C[0]) x"]);
}

#[test]
fn polonius_effects_decide_whether_a_loan_is_live() {
    let errors = |headers: &str, last: &str| {
        let issue = "loan_issued_at('a, L), var_defined_at(v)";
        let program = format!("{headers} block B {{ {issue}; loan_invalidated_at(L) / {last} }}");
        on_program("check --format tsv", &program).rows()
    };
    let error = ["errors Start(B[1]) L"];
    assert_eq!(errors("", "; use('a);"), error);
    assert_eq!(errors("", "origin_live_on_entry('a);"), error);
    assert_eq!(
        errors(
            "drop_of_var_derefs_origin { (v, 'a) }",
            "; var_dropped_at(v);"
        ),
        error
    );
    assert!(errors("", "; origin_live_on_entry('a);").is_empty());
    assert!(
        errors(
            "use_of_var_derefs_origin { (v, 'a) }",
            "; var_dropped_at(v);"
        )
        .is_empty()
    );
}

#[test]
fn a_misspelt_keyword_is_named() {
    for (program, keyword) in [
        ("blok A { }", "`block`"),
        ("block A { got B; } block B { }", "`goto`"),
    ] {
        crate::support::on_program("check", program)
            .exits(2)
            .complains(&format!("meant to be {keyword}"));
    }
}
