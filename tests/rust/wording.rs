//! The words of diagnostics, and their order.

use serde_json::Value;

use crate::support::{Run, Sandbox};

const PRELUDE: &str = "fn take<T>(_: T) {}\n";

/// A function with one fault, and what its diagnostic says.
const CASES: [(&str, &[&str]); 18] = [
    (
        "(p: (Vec<&str>, u8)) { take(p.0); take(&p); }",
        &[
            "`p.0` has the type `Vec<&str>`",
            "borrowed here, after the move",
        ],
    ),
    (
        "(s: String) { loop { take(s); } }",
        &["moved here, in an earlier iteration of the loop"],
    ),
    (
        "() { loop { let s = String::new(); take(s); take(s); } }",
        &["\"moved here\""],
    ),
    (
        "(c: bool) { let s: String; if c { s = String::new(); } take(s); }",
        &["declared here with no value"],
    ),
    (
        "(r: std::ops::Range<String>) { take(|| take(r.end)); take(r); }",
        &["moved into the closure here", "takes `r.end` for this use"],
    ),
    (
        "(r: std::ops::Range<String>) { take(std::ops::Range { start: \"\".into(), ..r }); r; }",
        &["`r.end` is used"],
    ),
    (
        "(t: String) { let c = move || take(t); c(); c(); }",
        &["the type `{closure}`"],
    ),
    (
        "(v: &mut Vec<u8>) { let (a, b) = (&v[0], &v[1]); v.clear(); take((a, b)); }",
        &["`*v` is borrowed as mutable while it is borrowed as shared"],
    ),
    (
        "(mut n: u8) { let mut v = vec![]; loop { v.push(&mut n); } }",
        &["as mutable here, in an earlier iteration of the loop"],
    ),
    (
        "(v: &mut Vec<u8>) { for n in v.iter() { v.push(*n); } }",
        &["used later here, in a later iteration of the loop"],
    ),
    (
        "() -> &'static dyn Fn() -> u8 { let n = 1; &move || n }",
        &["a temporary value is dropped, but"],
    ),
    (
        "(each: fn(&mut dyn FnMut(&u8))) { let mut keep = vec![]; each(&mut |r| keep.push(r)); }",
        &[
            "`'_ in r` must outlive `'_ in keep`",
            "no bound can be declared",
        ],
    ),
    (
        "(x: &u8, o: &mut &u8) { *o = x; }",
        &["give both lifetimes one name"],
    ),
    (
        "(o: Box<bool>) -> u8 { match *o { true => 0, _ if { drop(o); false } => 1, false => 2 } }",
        &["`o` is used"],
    ),
    (
        "(mut o: Option<u8>) { match o { Some(_) if { o = None; false } => {} _ => {} } }",
        &["`o` is assigned to while it is borrowed by a `match`"],
    ),
    (
        "(a: [String; 2]) { let [first, _] = a; take(a); }",
        &["`a[0]` has the type `String`"],
    ),
    (
        "(b: &mut Box<u8>) { let r = &**b; *b = Box::new(1); take(r); }",
        &["the shared borrow is used later here"],
    ),
    (
        "() { async fn inner(x: &u8, o: &mut &u8) { *o = x; } }",
        &["`'_ in x` must outlive `'_ in o`"],
    ),
];

fn diagnostics(sandbox: &Sandbox, input: &str) -> Vec<Value> {
    let run = sandbox.run(&format!("check --format json {input}"));
    let bodies = run.exits(1).json();
    let lists = bodies
        .iter()
        .map(|it| it["diagnostics"].as_array().unwrap());
    lists.flatten().cloned().collect()
}

fn line(diagnostic: &Value) -> u64 {
    diagnostic["labels"][0]["line"].as_u64().unwrap()
}

#[test]
fn each_fault_is_worded_once_and_in_order_and_an_export_says_the_same() {
    let mut source = PRELUDE.to_owned();
    for (index, (text, _)) in CASES.iter().enumerate() {
        source += &format!("pub fn f{}{text}\n", CASES.len() - index);
    }
    let sandbox = Sandbox::with(&[("a.rs", &source)]);
    let found = diagnostics(&sandbox, "a.rs");
    assert_eq!(found.len(), CASES.len(), "{found:#?}");
    for ((text, phrases), diagnostic) in CASES.into_iter().zip(&found) {
        for phrase in phrases {
            let said = diagnostic.to_string();
            assert!(said.contains(phrase), "{text}\n{phrase}\n{said}");
        }
    }
    sandbox.run("facts a.rs -o out").exits(0);
    let mut exported = diagnostics(&sandbox, "out");
    exported.sort_by_key(line);
    assert_eq!(exported, found);
}

#[test]
fn the_diagnostics_of_a_body_are_in_the_order_of_its_lines() {
    let source = "pub fn f(mut n: u8, s: String, c: bool) {
        drop(s);
        if c { let r = &n; n = 1; drop(r); }
        else { drop(s); }
        let r = &n; n = 2; drop(r);
    }";
    let found = diagnostics(&Sandbox::with(&[("a.rs", source)]), "a.rs");
    assert_eq!(found.iter().map(line).collect::<Vec<_>>(), [3, 4, 5]);
}

fn check(source: &str) -> Run {
    Sandbox::with(&[("a.rs", source)])
        .run("check a.rs")
        .exits(1)
}

#[test]
fn the_path_from_a_move_goes_around_the_assignment() {
    check(include_str!("crates/path_avoids_assignment.rs"))
        .prints("by the path line 5 -> line 6 -> line 9 -> line 13 -> line 15");
}

#[test]
fn a_move_in_a_macro_is_shown_at_its_argument() {
    check(include_str!("crates/moved_in_macro.rs"))
        .prints("3 |     dbg!(s);\n  |          - moved here");
}

#[test]
fn each_call_of_a_macro_has_its_own_argument() {
    let source = "macro_rules! eat { ($name:ident) => { drop($name) }; }
pub fn f(s: String) {
    assert_eq!(s, s);
    eat!(s);
    eat!(s);
}";
    check(source)
        .prints("4 |     eat!(s);\n  |          - moved here")
        .prints("5 |     eat!(s);\n  |          ^ used here");
    let source = "pub fn f(a: String, mut b: u8) {
    assert_eq!(a.len() as u8, b);
    let r = &mut b;
    assert_eq!(*r, 1);
    assert_ne!(*r, b);
    assert_eq!(b, *r);
}";
    check(source)
        .prints("a.rs:5:20")
        .prints("6 |     assert_eq!(b, *r);\n  |                - borrowed as shared here");
}
