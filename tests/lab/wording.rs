//! `//@` lines: what counts as one, and the slips that would switch a check off.

use crate::support::{Run, Sandbox};

const RULES: &str = r#".include "default"
.decl log(x: Place, p: Point)
.input log
.decl logged(p: Point, x: Place)
logged(p, x) :- log(x, p).
"#;

const PROGRAM: &str = "owned { key }\nblock B0 {\n    log(key);\n}\n";

fn check_with(rules: &str, options: &str) -> Run {
    Sandbox::with(&[("mine.dl", rules), ("p.own", PROGRAM)])
        .run(&format!("check --rules mine.dl {options} p.own"))
}

/// Checks a program that logs `key`, with `wording` from the sixth line of the rules on.
fn check(wording: &str) -> Run {
    check_with(&format!("{RULES}{wording}\n"), "")
}

#[test]
fn a_slip_in_the_mark_is_read_as_wording_and_named() {
    let marks = [
        "//@error",
        "// @error",
        "// @ error",
        "///@ error",
        "/// @error",
        "//!@ error",
        "//@@ error",
        "//@ Error",
        "//@ERROR",
        "//@\u{a0}error",
        "//@ \u{a0}Error",
        "//\u{200b}@ error",
    ];
    for mark in marks {
        check(&format!("{mark} logged(_, x) \"`{{x}}` is logged\""))
            .exits(1)
            .prints("`key` is logged")
            .complains("this is read as `//@ error`")
            .complains("mine.dl:6:1");
    }
}

#[test]
fn the_lines_after_a_slip_belong_to_it() {
    let wording = "//@error logged(p, x),\n//@   owned(x) \"logged\"\n\
        // @label use(p) \"right here\"\n//@help \"do not\"";
    check(wording)
        .exits(1)
        .prints("right here")
        .prints("help: do not");
}

#[test]
fn what_only_resembles_an_error_is_named() {
    for line in [
        "//@error logged(p, x)",
        "//@errors logged(_, _) \"logged\"",
        "// @eror logged(_, _) \"logged\"",
        "//@error: logged(_, _) \"logged\"",
        "//@error[kind] logged(_, _) 'logged'",
    ] {
        check(line)
            .exits(0)
            .complains("marks no error")
            .complains("mine.dl:6:1");
    }
    check("//@ eror logged(_, _) \"logged\"")
        .exits(2)
        .complains("expected `error`");
}

#[test]
fn ordinary_comments_stay_comments() {
    for line in [
        "//@author Ada",
        "//@todo logged(p, x) \"later\"",
        "//@",
        "// @param x the place",
        "/// @return logged(p, x)",
        "/// @note logged(p, x) means \"x is logged\"",
        "// @warning this is slow",
        "// @error handling is elsewhere",
        "// @per item",
        "// @help \"none\"",
        "// //@ error logged(_, _) \"off\"",
        "////@ error logged(_, _) \"off\"",
        "/* //@ error logged(_, _) \"off\" */",
        "// write to ada@error.example",
    ] {
        assert_eq!(check(line).exits(0).stderr, "", "{line}");
    }
}

#[test]
fn any_line_end_ends_a_line_of_wording() {
    let wording = "// a comment\n//@ error logged(p, _) \"one \"\n//@   \"text\"\n\
        //@ label use(p) \"here\"\n.output logged\n";
    for end in ["\n", "\r\n", "\r"] {
        let rules = format!("{RULES}{wording}").replace('\n', end);
        check_with(&rules, "")
            .exits(1)
            .prints("one text")
            .prints("here");
        let unfinished =
            format!("{RULES}//@ error logged(_, _)\n.output logged").replace('\n', end);
        check_with(&unfinished, "")
            .exits(2)
            .complains("mine.dl:6:")
            .complains("found the end of the line");
    }
}

#[test]
fn a_line_goes_on_where_the_next_is_indented() {
    let wording = "//@ error logged(p, x),\n//@   owned(x)\n//@   \"`{x}` is \" \"logged \" // why\n\
        //@   \"in the open\"\n//@   label use(p) \"here\"\n//@     if owned(x)";
    let run = check(wording)
        .exits(1)
        .prints("`key` is logged in the open")
        .prints("here");
    assert_eq!(run.stderr, "");
    for broken in [
        "//@ error logged(_, _) \"a\"\n//@ \"b\"",
        "//@ error logged(_, _) \"a\"\n\n//@   \"b\"",
    ] {
        check(broken).exits(2).complains("expected `error`");
    }
}

#[test]
fn a_line_that_adds_to_a_built_in_heading_is_named() {
    check("//@ help \"do not\"")
        .exits(0)
        .complains("is a heading missing")
        .complains("mine.dl:6:1");
}

#[test]
fn an_error_that_nothing_can_bring_about_is_named() {
    let with = |rest: &str| {
        check(&format!(
            ".decl secret, public(x: Place) .decl spill(x: Place)\n\
             spill(x) :- !public(x), logged(_, x), secret(x).\n//@ error spill(_) \"spill\"\n{rest}"
        ))
    };
    with("")
        .exits(0)
        .complains("nothing gives `secret` a row, so the error `spill` is never found")
        .complains("mine.dl:6:7");
    with("secret(x) :- secret(x).")
        .exits(0)
        .complains("nothing gives `secret` a row");
    for meant in [".input secret", ".override secret"] {
        assert_eq!(with(meant).exits(0).stderr, "");
    }
    assert_eq!(with("secret(x) :- owned(x).").exits(1).stderr, "");
}

#[test]
fn a_label_marks_a_declaration() {
    for point in ["_", "\"Entry\""] {
        let wording = format!("//@ error logged(_, x) \"\"\n//@ label definition({point}, x) \"\"");
        let body = check_with(&format!("{RULES}{wording}"), "--format json")
            .exits(1)
            .json()
            .remove(0);
        assert_eq!(body["diagnostics"][0]["labels"][0]["line"], 1);
    }
    for target in ["_", "p, _", "q", "p, x, 0, 0"] {
        check(&format!(
            "//@ error logged(p, x) \"\"\n//@ label use({target}) \"\""
        ))
        .exits(2)
        .complains("each must have a value");
    }
}

#[test]
fn a_summary_stands_for_the_diagnostics_of_several_bodies() {
    let wording = "//@ error logged(p, x) \"`{x}` is logged\"\n//@ summary \"a value is logged\"\n";
    let sandbox = Sandbox::with(&[
        ("mine.dl", &format!("{RULES}{wording}")),
        ("d/one.own", PROGRAM),
        ("d/two.own", "owned { key } block B { log(key); log(key); }"),
    ]);
    let run = sandbox.run("check --rules mine.dl d").exits(1);
    assert!(!run.stdout.contains("`key` is logged"), "{}", run.stdout);
    run.prints("error[logged]: 3 in 2 bodies: a value is logged\n")
        .prints("checked 2 bodies: 3 errors");
    for arguments in ["--details d", "d/one.own"] {
        let run = sandbox.run(&format!("check --rules mine.dl {arguments}"));
        run.exits(1).prints("`key` is logged");
    }
}

#[test]
fn a_summary_is_of_no_one_row() {
    check("//@ error logged(p, x) \"logged\"\n//@ summary \"`{x}` is logged\"")
        .exits(2)
        .complains("unknown variable `x`");
}
