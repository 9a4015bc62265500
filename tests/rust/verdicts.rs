//! Whole crates on which the facts and rustc differ, and what becomes of rustc's own errors.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Run, Sandbox};

const OUT_OF_SCOPE: &str = "pub fn f(x: &String) -> String { *x }";
const RETURNED_ON_ONE_PATH: &str = "\
pub fn f(v: &mut Vec<String>) -> &String {
    if let Some(first) = v.first() { return first; }
    v.push(String::new());
    &v[0]
}";

fn check(source: &str, options: &str) -> Run {
    let rules = ".include \"default\"";
    let own_rules = ".include \"schema\" .decl n(p: Point) .output n n(p) :- entry(p).";
    Sandbox::with(&[("a.rs", source), ("more.dl", rules), ("own.dl", own_rules)])
        .run(&format!("check a.rs {options}"))
}

/// The severity and the kind of each diagnostic.
fn kinds(run: &Run) -> Vec<String> {
    let bodies = run.json();
    let diagnostics = bodies
        .iter()
        .flat_map(|body| body["diagnostics"].as_array().unwrap());
    let kind = |it: &Value| {
        format!(
            "{} {}",
            it["severity"].as_str().unwrap(),
            it["kind"].as_str().unwrap()
        )
    };
    diagnostics.map(kind).collect()
}

/// The programs in `crates/` are model-written. The first line of each gives rustc's verdict.
#[test]
fn each_crate_gets_the_verdict_of_rustc_and_one_error_from_the_rules() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rust/crates");
    for entry in directory.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let source = fs::read_to_string(&path).unwrap();
        let verdict = source.lines().next().unwrap();
        let run = check(&source, "--format json");
        let found = kinds(&run);
        if verdict.contains("accepts") {
            assert!(run.status == 0 && found.is_empty(), "{path:?}: {run:?}");
        } else {
            assert!(run.status == 1 && found.len() == 1, "{path:?}: {run:?}");
            assert_eq!(
                found[0] == "error rustc",
                verdict.contains("E0712"),
                "{path:?}"
            );
        }
    }
}

#[test]
fn an_error_that_no_rule_is_about_is_shown_as_that_of_rustc() {
    check(OUT_OF_SCOPE, "")
        .exits(1)
        .prints("error[rustc]: rustc: cannot move out of `*x` which is behind a shared reference [E0507]")
        .prints("a.rs:1:34")
        .prints("has type `String`");
    let rows = check("pub fn f(x: u8) { let _r = &mut x; }", "--format tsv")
        .exits(1)
        .rows();
    assert!(rows.len() == 1 && rows[0].contains(" E0596 "), "{rows:?}");
}

#[test]
fn under_other_rules_it_is_only_a_note() {
    for rules in [
        "polonius",
        "polonius-insensitive",
        "nll",
        "polonius-alpha",
        "ownership-naive",
        "more.dl",
    ] {
        let run = check(OUT_OF_SCOPE, &format!("--format json --rules {rules}")).exits(0);
        assert_eq!(kinds(&run), ["note rustc"], "{rules}");
    }
    check(OUT_OF_SCOPE, "--rules own.dl")
        .exits(0)
        .complains("rustc rejects `f`");
}

#[test]
fn what_only_nll_rejects_is_safe_with_a_note() {
    let run = check(RETURNED_ON_ONE_PATH, "--format json").exits(0);
    assert_eq!(kinds(&run), ["note proved_safe"]);
    let run = check(RETURNED_ON_ONE_PATH, "--format json --rules nll").exits(1);
    assert_eq!(kinds(&run), ["error errors"]);
}

#[test]
fn the_exception_does_not_cover_another_error_in_the_body() {
    let source = RETURNED_ON_ONE_PATH.replace("&v[0]", "let _taken = v[0];\n&v[0]");
    let run = check(&source, "--format json").exits(1).prints("E0507");
    assert_eq!(kinds(&run), ["error rustc", "note proved_safe"]);
}

#[test]
fn a_loan_in_a_type_with_several_bounds_is_not_called_safe() {
    let source = "
        fn hide<'a: 'b, 'b>(text: &'a str) -> impl Send + Copy + 'a + 'b { text }
        pub fn f() -> Box<dyn Send> {
            let mut hidden = hide::<'static, 'static>(\"\");
            let local = String::new();
            hidden = hide(&local);
            Box::new(hidden)
        }";
    let run = check(source, "--format json").exits(1);
    assert_eq!(kinds(&run), ["error rustc"]);
}

#[test]
fn the_verdict_survives_an_export() {
    let sandbox = Sandbox::with(&[("a.rs", OUT_OF_SCOPE)]);
    sandbox.run("facts a.rs -o out").exits(0);
    sandbox
        .run("check out")
        .exits(1)
        .prints("E0507")
        .prints("a.rs:1:34");
}

#[test]
fn an_error_within_a_closure_is_reported_once() {
    let sources = [
        "pub fn f() { let c; { let x = 1; c = || x + 1; } c(); }",
        "pub fn f<'a, 'b>(x: &'a u8, o: &mut &'b u8) { (|| *o = x)(); }",
        "pub fn f(x: &String) -> impl Fn() -> String + '_ { || *x }",
        "pub fn f() { let _c = || { let r; { let x = 1; r = &x; } *r }; }",
        "macro_rules! m { ($n:ident, $e:expr) => { pub fn $n(s: String) { drop(s); $e; drop(s) } } }
         m!(f, ());",
    ];
    for source in sources {
        assert_eq!(
            kinds(&check(source, "--format json").exits(1)).len(),
            1,
            "{source}"
        );
    }
}

#[test]
fn a_body_whose_facts_cannot_be_written_gets_the_verdict_of_rustc() {
    let wrong = "(s: String) -> String { drop(s); s }";
    let noisy = "pub struct N; impl Drop for N { fn drop(&mut self) {} } impl N { fn n(&self) {} }
        #[warn(tail_expr_drop_order)] pub fn noisy(s: String) { let first = N; first.n(); BODY N.n() }";
    for length in [240, 300] {
        let name = "f".repeat(length);
        check(&format!("pub fn {name}() {{}}"), "")
            .exits(0)
            .complains("warning");
        check(&format!("pub fn {name}{wrong}"), "").exits(1);
        check(&format!("pub fn {name}() {{}} pub fn g{wrong}"), "")
            .exits(1)
            .prints("move_errors");
    }
    check(&noisy.replace("BODY", ""), "")
        .exits(0)
        .complains("only rustc has checked it");
    check(&noisy.replace("BODY", "drop(s); drop(s);"), "")
        .exits(1)
        .prints("E0382");
}

/// A function that returns a borrow of `x` on one path, and on the other runs `statements`.
fn lending(lifetime: &str, statements: &str) -> String {
    format!(
        "pub trait Lend {{ type Out<'x>: Send; fn lend(x: &String) -> Self::Out<'_>; }}
         fn keep<'k>(all: &mut Vec<Box<dyn Send + 'k>>, it: impl Send + 'k) {{}}
         fn keep_forever(it: impl Send + 'static) {{}}
         pub fn f<'a, T: Lend>(
             x: &{lifetime} mut String, all: &mut Vec<Box<dyn Send + 'a>>, is_done: bool,
         ) -> Option<T::Out<{lifetime}>> where for<'x> T::Out<'x>: 'x {{
             let lent = T::lend(x);
             if is_done {{ return Some(lent); }}
             {statements}
             None
         }}"
    )
}

/// Each of these keeps `lent` by its `where` clause, which adds no subset, and so dangles.
#[test]
fn a_loan_that_a_bound_carries_is_not_proved_safe() {
    for (lifetime, statements) in [
        (
            "'a",
            "let b: Box<dyn Send + '_> = Box::new(lent); x.clear(); drop(b);",
        ),
        (
            "'a",
            "let b: Box<dyn Send + '_> = Box::new(|| drop(lent)); x.clear(); drop(b);",
        ),
        ("'a", "keep(all, lent); x.clear();"),
        ("'static", "keep_forever(lent); x.clear();"),
    ] {
        let run = check(&lending(lifetime, statements), "--format json");
        assert_eq!(kinds(&run), ["error rustc"], "{statements}");
        assert!(run.stdout.contains("E0502"), "{run:?}");
    }
    let run = check(&lending("'a", "drop(lent); x.clear();"), "--format json");
    assert_eq!(kinds(&run), ["note proved_safe"]);
}
