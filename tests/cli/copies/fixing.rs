//! What `--fix` makes of a program.

use super::{CALLEES, TWICE, TWICE_FIXED};
use crate::support::Sandbox;

pub const FIX: &str = "copies --fix --allow-no-vcs";

/// The status, and the text afterwards.
fn fixed(program: &str) -> (i32, String) {
    let sandbox = Sandbox::with(&[("p.own", program)]);
    let run = sandbox.run(&format!("{FIX} p.own"));
    (run.status, sandbox.read("p.own"))
}

fn in_body(statements: &str) -> String {
    format!("{CALLEES}fn f {{ block B {{ def(x, w, z); {statements} }} }}")
}

#[test]
fn each_form_of_copy_has_its_cure() {
    for (before, after) in [
        ("consume(copy(x));", "consume(x);"),
        ("consume(copy( x ), w);", "consume(x, w);"),
        ("consume(copy(x), copy(x));", "consume(copy(x), x);"),
        ("call(take, copy(x));", "call(take, x);"),
        ("call(look, copy(x)); use(x);", "call(look, x); use(x);"),
        ("copy(x);", "consume(x);"),
        ("copy(x, w); use(w);", "consume(x), copy(w); use(w);"),
        ("copy(x, w, z);", "consume(x), consume(w), consume(z);"),
        (
            "copy(x, w, z); use(x, z);",
            "copy(x), consume(w), copy(z); use(x, z);",
        ),
        ("copy(x), def(y); use(y);", "consume(x), def(y); use(y);"),
        ("copy(x), def(y); use(y, x);", "borrow(y, x); use(y, x);"),
        (
            "def(y), copy(x.a); call(look, y); use(x);",
            "borrow(y, x.a); call(look, y); use(x);",
        ),
        (
            "consume(copy(/* a */ x /* b */)); // c\n",
            "consume(/* a */ x /* b */); // c\n",
        ),
        (
            "copy(x), // why\n def(y); use(y, x);",
            "borrow(y, x) // why\n ; use(y, x);",
        ),
    ] {
        assert_eq!(fixed(&in_body(before)), (0, in_body(after)), "{before}");
    }
}

#[test]
fn a_variable_that_cannot_be_a_reference_stays_a_copy() {
    for rest in ["end(y);", "destroy(y);", "use(y.a);", "destroy_if_held(y);"] {
        let program = in_body(&format!("copy(x), def(y); {rest} use(x);"));
        assert_eq!(fixed(&program), (1, program));
    }
}

#[test]
fn a_holder_is_not_moved_where_that_would_run_a_deinit_sooner() {
    let body =
        "block B { def(m); borrow(r, m); def(g), holds(g, r); consume(copy(g)); def(w); end(g); }";
    assert_eq!(fixed(body), (0, body.replace("copy(g)", "g")));
    let observed = format!("has_deinit {{ m }} {body}");
    assert_eq!(fixed(&observed), (1, observed));
}

#[test]
fn a_fix_that_another_uncovers_is_made_too() {
    let before = "copy(x), def(y); call(look, copy(y)); use(y, x);";
    let after = "borrow(y, x); call(look, y); use(y, x);";
    assert_eq!(fixed(&in_body(before)), (0, in_body(after)));
    let before = "copy(x), def(y); copy(y), def(v); use(v, y, x);";
    let after = "borrow(y, x); borrow(v, y); use(v, y, x);";
    assert_eq!(fixed(&in_body(before)), (0, in_body(after)));
}

#[test]
fn the_byte_order_mark_and_the_line_endings_stay() {
    let dress = |text: &str| format!("\u{feff}// é\r\n{}", text.replace("; ", ";\r\n\t"));
    assert_eq!(fixed(&dress(TWICE)), (0, dress(TWICE_FIXED)));
}

#[test]
fn the_run_reports_what_is_gone_and_what_is_left() {
    let left = format!("has_deinit {{ x }} {TWICE}");
    let sandbox = Sandbox::with(&[("a.own", TWICE), ("b.own", &left)]);
    let run = sandbox.run(&format!("{FIX} a.own b.own")).exits(1);
    assert_eq!(run.stderr, "removed 1 copy from a.own\n");
    assert!(!run.stdout.contains("a.own"));
    run.prints("b.own:1:")
        .prints("3 copies, 1 needless, 0 fixable");
    assert_eq!(sandbox.read("b.own"), left);
}

#[test]
fn just_the_edits_that_do_not_compile_are_taken_back() {
    let reckless = ".include \"copies\"\nfixable_copy(p, x, c) :- cure(p, x, c).";
    // The chain at the end takes a second round, in which the bad edits have moved.
    let program = |first: &str, second: &str, chain: &str| {
        in_body(&format!(
            "{first}\n copy(w), def(a); end(a);\n {second}\n copy(w), def(b); end(b);\n {chain} use(y, w);"
        ))
    };
    let chain = "copy(w), def(y); copy(y), def(v); use(v);";
    let before = program("consume(copy(x));", "consume(copy(z));", chain);
    let sandbox = Sandbox::with(&[("p.own", &before), ("r.dl", reckless)]);
    let run = sandbox.run(&format!("{FIX} --rules r.dl p.own")).exits(2);
    let after = program(
        "consume(x);",
        "consume(z);",
        "borrow(y, w); borrow(v, y); use(v);",
    );
    assert_eq!(sandbox.read("p.own"), after);
    assert_eq!(run.stderr.matches("was taken back").count(), 2);
    run.complains("p.own:4:2")
        .complains("p.own:6:2")
        .prints("2 copies, 2 needless, 0 fixable");
}
