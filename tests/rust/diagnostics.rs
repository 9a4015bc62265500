//! What a diagnostic says, and the source that its labels point at.

use crate::support::Sandbox;

const PRELUDE: &str = "\
pub struct P { a: String, n: u8 }
pub struct W { p: P }
fn take<T>(_: T) {}
";

/// The signature and body of a function with one fault, how its message begins, and the role of
/// each label with the text that it starts at.
type Case = (
    &'static str,
    &'static str,
    &'static [(&'static str, &'static str)],
);

const CASES: [Case; 18] = [
    (
        "(s: String) { let f = move || { take(s);\n drop(s) }; }",
        "`s` is used",
        &[("use", "s) }"), ("consume", "s);")],
    ),
    (
        "(x: P) { let f = async move { take(x.a);\n drop(x) }; }",
        "`x.a` is used",
        &[("use", "x) }"), ("consume", "x.a);")],
    ),
    (
        "(s: String) { let f = async move || { take(s);\n drop(s) }; }",
        "`s` is used",
        &[("use", "s) }"), ("consume", "s);")],
    ),
    (
        "(x: P) { take(x.a);\n take(x); }",
        "`x.a` is used",
        &[("use", "x);"), ("consume", "x.a);")],
    ),
    (
        "(x: P) { let P { a: b, .. } = x;\n take(x); }",
        "`x.a` is used",
        &[("use", "x);"), ("consume", "b, ..")],
    ),
    (
        "(w: W) { let f = || take(w.p.a);\n take(w.p); }",
        "`w.p.a` is used",
        &[
            ("use", "w.p);"),
            ("consume", "|| take"),
            ("capture", "w.p.a)"),
        ],
    ),
    (
        "(o: Option<P>) { if let Some(p) = o {}\n take(o); }",
        "`(o as Some).0` is used",
        &[("use", "o);"), ("consume", "p) = o")],
    ),
    (
        "(a: [P; 2]) { let [_, z] = a;\n take(a); }",
        "`a[1]` is used",
        &[("use", "a);"), ("consume", "z]")],
    ),
    (
        "(größe: String) { let v = vec![größe];\n assert_eq!(größe, \"é\");\n take(v); }",
        "`größe` is used",
        &[("use", "größe, "), ("consume", "größe]")],
    ),
    (
        "(s: String) { assert_ne!(s, \"\"); take(s);\n assert_eq!(\"é\", s, \"no\"); }",
        "`s` is used",
        &[("use", "s, \"no"), ("consume", "s);")],
    ),
    (
        "(s: String) { take(s);\n println!(\"é {}\", s ); }",
        "`s` is used",
        &[("use", "s );"), ("consume", "s);")],
    ),
    (
        "(mut s: String) { let r = &s;\n s = String::new();\n take(r); }",
        "`s` is assigned to while",
        &[
            ("invalidation", "s = String"),
            ("loan", "&s;"),
            ("use", "r);"),
        ],
    ),
    (
        "() { let r; { let x = 1; r = &x;\n }\n take(r); }",
        "`x` is dropped while",
        &[("loan", "&x;"), ("invalidation", "}"), ("use", "r);")],
    ),
    (
        "(v: &mut Vec<u8>) { let r = &mut *v;\n v.push(1);\n take(r); }",
        "`*v` is borrowed as mutable while",
        &[
            ("invalidation", "v.push"),
            ("loan", "&mut *v"),
            ("use", "r);"),
        ],
    ),
    (
        "(mut p: P) { take(async move { let r = &p.n; async {}.await;\n p.n = 1;\n take(r); }) }",
        "`p.n` is assigned to while",
        &[
            ("invalidation", "p.n = 1"),
            ("loan", "&p.n"),
            ("use", "r);"),
        ],
    ),
    (
        "(s: String) { std::thread::spawn(|| s.len());\n }",
        "`s` is dropped, but a borrow of it must outlive the function",
        &[
            ("loan", "|| s"),
            ("capture", "s.len"),
            ("invalidation", "}"),
            ("use", "std::thread"),
        ],
    ),
    (
        "<'a, 'b>(x: &'a u8, o: &mut &'b u8) {\n *o = x; }",
        "`'a` must outlive `'b`",
        &[("subset", "*o = x")],
    ),
    (
        "(x: &u8) -> &'static u8 {\n x }",
        "`'_ in x` must outlive `'static`",
        &[("subset", "x }")],
    ),
];

fn check_cases(encode: impl Fn(&str) -> String) {
    let functions = CASES
        .iter()
        .enumerate()
        .map(|(index, (text, ..))| format!("pub fn f{index}_{text}\n"));
    let source = PRELUDE.to_owned() + &functions.collect::<String>();
    let bodies = Sandbox::with(&[("a.rs", &encode(&source))])
        .run("check --format json a.rs")
        .exits(1)
        .json();
    for (index, (text, message, expected)) in CASES.into_iter().enumerate() {
        let own = bodies.iter().filter(|body| {
            body["body"]
                .as_str()
                .unwrap()
                .contains(&format!("::f{index}_"))
        });
        let found: Vec<_> = own
            .flat_map(|body| body["diagnostics"].as_array().unwrap())
            .collect();
        let [diagnostic] = found[..] else {
            panic!("{text}\n{found:#?}")
        };
        assert!(
            diagnostic["message"].as_str().unwrap().starts_with(message),
            "{text}\n{diagnostic}"
        );
        let labels = diagnostic["labels"].as_array().unwrap().iter();
        let labels: Vec<_> = labels
            .filter(|label| label["role"] != "definition")
            .collect();
        assert_eq!(labels.len(), expected.len(), "{text}\n{diagnostic}");
        for (label, (role, start)) in labels.into_iter().zip(expected) {
            let [line, column] =
                ["line", "column"].map(|key| label[key].as_u64().unwrap() as usize - 1);
            let marked: String = source
                .lines()
                .nth(line)
                .unwrap()
                .chars()
                .skip(column)
                .collect();
            assert!(
                label["role"] == *role && marked.starts_with(start),
                "{text}\n{label} is at {marked}"
            );
        }
    }
}

#[test]
fn each_fault_has_one_diagnostic_with_the_names_and_spots_of_the_source() {
    check_cases(str::to_owned);
}

#[test]
fn crlf_and_a_byte_order_mark_change_nothing() {
    check_cases(|source| format!("\u{feff}{}", source.replace('\n', "\r\n")));
}

#[test]
fn each_captured_variable_has_its_own_diagnostic() {
    let source = "pub fn f(a: String, b: String) { move || { (a, b); (a, b) }; }";
    let run = Sandbox::with(&[("a.rs", source)]).run("check a.rs");
    run.exits(1)
        .prints("`a` has the type `String`")
        .prints("`b` has the type `String`")
        .prints("2 errors");
}
