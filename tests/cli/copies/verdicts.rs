//! Which copies of a program are needless, and why the others are not.

use super::{CALLEES, TWICE, diagnostics, findings};
use crate::support::{Sandbox, on_program};

/// The kind of each diagnostic for a body that may call `take` and `look`.
fn kinds(body: &str) -> Vec<String> {
    let program = format!("{CALLEES}fn f {{ {body} }}");
    let run = on_program("copies --required --format json", &program);
    assert_ne!(run.status, 2, "{body}\n{}", run.stderr);
    let kind = |finding: &String| finding.split(' ').next().unwrap().to_owned();
    findings(&run).iter().map(kind).collect()
}

#[test]
fn the_status_and_the_closing_line_tell_the_counts() {
    let run = on_program("copies", TWICE).exits(1);
    assert!(run.stdout.ends_with("\n2 copies, 1 needless, 1 fixable\n"));
    let run = on_program("copies", "block B { def(x); consume(copy(x)); use(x); }");
    assert_eq!(run.exits(0).stdout, "1 copy, 0 needless, 0 fixable\n");
}

#[test]
fn each_reason_and_each_need_is_told() {
    for (statements, expected) in [
        ("consume(copy(x));", &["last_use"][..]),
        ("consume(copy(x)); def(x); use(x);", &["last_use"]),
        ("consume(copy(x.a)); use(x.b);", &["last_use"]),
        ("consume(copy(x.a)); use(x);", &["used_later"]),
        ("borrow(r, x); consume(copy(x)); use(r);", &["borrowed"]),
        ("consume(copy(x)), use(x);", &["same_statement"]),
        (
            "consume(copy(x), copy(x));",
            &["same_statement", "last_use"],
        ),
        ("call(look, copy(x)); use(x);", &["only_read"]),
        ("call(take, copy(x)); use(x);", &["used_later"]),
        ("copy(x), def(y); use(y); use(x);", &["only_read"]),
        ("copy(x), def(y); consume(y); use(x);", &["used_later"]),
        ("copy(x), def(y); consume(x); use(y);", &["used_later"]),
        // This gives its copy away, and `y` is some other value.
        ("consume(copy(x)), def(y); use(y, x);", &["used_later"]),
        (
            "call(look, copy(x)), call(take, copy(x)); use(x);",
            &["used_later", "used_later"],
        ),
        // Either copy can go, but not both.
        (
            "copy(x), def(y); call(take, copy(x)); use(y);",
            &["used_later", "last_use"],
        ),
    ] {
        let body = format!("block B {{ def(x); {statements} }}");
        assert_eq!(kinds(&body), expected, "{statements}");
    }
    let lent = "borrowed { x } params { x } block B { consume(copy(x)); }";
    assert_eq!(kinds(lent), ["behind_reference"]);
    let repeating = "block A { def(x); goto B; } block B { consume(copy(x)); goto B; }";
    assert_eq!(kinds(repeating), ["loop"]);
}

#[test]
fn a_copy_for_a_parameter_whose_mode_is_inferred_is_judged_by_that() {
    let program = "\
fn reads { params { a } block B { use(a); } }
fn keeps { params { a } block B { consume(a); } }
fn f { block B { def(x); call(reads, copy(x)); call(keeps, copy(x)); use(x); } }";
    let run = on_program("copies --format json", program).exits(1);
    assert_eq!(findings(&run), ["only_read 3:38 fix"]);
}

#[test]
fn a_needless_copy_in_a_loop_says_so() {
    let program = "block B { def(x); consume(copy(x)); goto B; }";
    on_program("copies", program)
        .exits(1)
        .prints("each time around a loop");
}

#[test]
fn a_parameter_has_one_diagnostic_with_all_its_copies() {
    let program = "\
fn f { block B { def(x); call(len, copy(x)); use(x); } }
fn len { params { text } owned { text } block B { use(text); } }
fn g { block B { def(y); call(len, copy(y)); use(y); } }";
    let run = on_program("copies --format json", program).exits(1);
    assert_eq!(findings(&run), ["parameter 1:36", "parameter 3:36"]);
    let [diagnostic] = &diagnostics(&run)[..] else {
        panic!("{}", run.stdout);
    };
    let main = &diagnostic["labels"][0];
    assert_eq!((&main["line"], &main["column"]), (&2.into(), &19.into()));
    assert_eq!(run.json()[1]["diagnostics"][0], *diagnostic);
    assert_eq!(run.stderr, "2 copies, 2 needless, 0 fixable\n");
}

#[test]
fn findings_come_in_the_order_of_the_source() {
    let program = "\
block A { def(x, y, z); goto C; }
block B { copy(z), def(w); use(w, z); consume(copy(x)); }
block C { consume(copy(y)); goto B; }";
    let run = on_program("copies --format json", program);
    let expected = ["only_read 2:11", "last_use 2:47", "last_use 3:19"];
    assert_eq!(findings(&run), expected.map(|it| format!("{it} fix")));
}

#[test]
fn a_comment_keeps_its_own_line_or_the_next() {
    let program = "\
block B {
    def(a, b, c, d, e);
    // ownlog: keep, as it is a snapshot
    consume(copy(a));
    consume(copy(b));
    consume(copy(c)); // ownlog: keep
    consume(copy(d));
    // ownlog: keeping count
    consume(copy(e));
}";
    let run = on_program("copies --format json", program).complains("3 copies, 3 needless");
    let expected = [5, 7, 9].map(|line| format!("last_use {line}:13 fix"));
    assert_eq!(findings(&run), expected);
}

#[test]
fn a_copy_with_a_position_is_reported_there_and_fixed_in_the_program() {
    let program = r#"block B { def(x); consume(copy(x)), at("main.toy", 7, 3); }"#;
    let run = on_program("copies --format json", program).exits(1);
    let diagnostic = &diagnostics(&run)[0];
    assert_eq!(diagnostic["labels"][0]["file"], "main.toy");
    assert_eq!(findings(&run), ["last_use 7:3 fix"]);
    assert_eq!(diagnostic["fix"][0]["file"], "p.own");
}

#[test]
fn an_export_has_the_same_verdicts_and_nothing_to_edit() {
    let sandbox = Sandbox::with(&[("p.own", include_str!("../../../examples/copies/report.own"))]);
    sandbox.run("facts p.own -o out").exits(0);
    let rows = sandbox.run("copies p.own --format tsv").rows();
    assert_eq!(rows.len(), 3);
    let run = sandbox.run("copies out --format tsv --fix").exits(1);
    assert_eq!(run.rows(), rows);
    run.complains("4 copies, 3 needless, 0 fixable");
}

#[test]
fn standard_input_and_one_body_can_be_named() {
    let sandbox = Sandbox::with(&[("p.own", &format!("fn f {{ {TWICE} }} fn g {{ {TWICE} }}"))]);
    let run = sandbox.pipe(TWICE, "copies -").exits(1);
    run.prints("2 copies, 1 needless, 0 fixable");
    let run = sandbox.run("copies p.own::g --format json").exits(1);
    assert_eq!(findings(&run), ["last_use 2:55 fix"]);
}

#[test]
fn the_other_commands_take_its_rules() {
    let run = on_program("check --rules copies --format tsv", TWICE).exits(0);
    assert_eq!(run.rows(), ["needless_copy Mid(B[2]) x last_use"]);
    Sandbox::with(&[("p.own", TWICE)])
        .run("explain --rules copies p.own needless_copy(_,_,_)")
        .exits(0)
        .prints("written_copy");
}
