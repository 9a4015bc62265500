//! The inputs that are made from MIR's statements. Each expectation follows from the source.

use std::process::Command;

use crate::support::{Run, Sandbox};

/// A rule file whose only output is `row(text)`, with these rules for it.
fn rules(text: &str) -> String {
    format!(".include \"schema.dl\"\n.decl row(text: symbol)\n.output row\n{text}\n")
}

/// Each row as `body: text`, sorted. A body that is alone goes by the name of its file.
fn rows_in(sandbox: &Sandbox, input: &str) -> Vec<String> {
    let mut command = sandbox.command(&["check", input, "--rules=rules.dl", "--format=tsv"]);
    let run = Run::of(command.env_remove("CARGO_TARGET_DIR")).exits(0);
    let mut rows = Vec::new();
    for line in run.stdout.lines() {
        let (label, text) = line.split_once("\trow\t").unwrap();
        rows.push(format!(
            "{}: {text}",
            label.rsplit([':', '/']).next().unwrap()
        ));
    }
    rows.sort();
    rows
}

fn rows(source: &str, rule: &str) -> Vec<String> {
    let sandbox = Sandbox::with(&[("lib.rs", source), ("rules.dl", &rules(rule))]);
    rows_in(&sandbox, "lib.rs")
}

const PARAMETER_HEADS: &str = "row(cat(to_string(index), \" \", head)) :-
    mir_parameter(root, index), place_type(root, type), type_head(type, head).";

const TARGETS: &str = "row(cat(callee, \"\")) :- mir_target(_, callee).";

#[test]
fn each_access_has_its_handling() {
    let source = "
        pub fn moved(s: String) -> String { s }
        pub fn lent(mut p: (u8, u8)) { let _a = &p.0; let _b = &mut p.1; let _c = &raw const p; }
        pub fn written(p: &mut (String, u8), i: usize, a: [u8; 2]) { p.0 = String::new(); p.1 = a[i]; }
        pub fn named(n: u8) { let _ = n; }
        pub fn tested(o: Option<u8>) -> u8 { match o { None => 0, _ => 1 } }
        pub fn captured(mut n: u8, m: u8) { let _f = || n += m; }";
    let rule = "
        .decl of_parameter(place: Place)
        of_parameter(place) :- mir_parameter(place, _) ; of_parameter(base), mir_part(place, base, _).
        row(cat(place, \" \", handling)) :-
            of_parameter(place), mir_access(place, _, handling), !mir_part(place, _, \"index\"),
            !closure_parent(_), place != \"_3\".";
    let expected = [
        "captured: _1 mutable",
        "captured: _2 shared",
        "lent: _1 raw",
        "lent: _1.0 shared",
        "lent: _1.1 mutable",
        "moved: _1 drop",
        "moved: _1 move",
        "tested: _1 read",
        "written: (*_1).0 drop",
        "written: (*_1).0 write",
        "written: (*_1).1 write",
        "written: _2 read",
    ];
    assert_eq!(rows(source, rule), expected);
}

#[test]
fn a_place_knows_what_it_lies_behind_and_within() {
    let source = "
        pub struct Loud(Box<(u8, u8)>, &'static (u8, u8));
        impl Drop for Loud { fn drop(&mut self) {} }
        pub fn f(loud: Loud, p: *const u8) -> u8 { loud.0.0 ^ loud.1.1 ^ unsafe { *p } }";
    let rule = "
        row(cat(place, \" is a \", step, \" of type \", type)) :-
            mir_part(place, _, step), step != \"field\", place_type(place, type).
        row(cat(place, \" behind\")) :- behind_reference(place), place_type(place, \"u8\").
        row(cat(place, \" within\")) :- within_drop_type(place), place_type(place, \"u8\").";
    let expected = [
        "f: (*_1.0) is a box of type (u8, u8)",
        "f: (*_1.0).0 within",
        "f: (*_1.1) is a reference of type (u8, u8)",
        "f: (*_1.1).1 behind",
        "f: (*_2) behind",
        "f: (*_2) is a pointer of type u8",
    ];
    assert_eq!(rows(source, rule), expected);
}

#[test]
fn a_users_name_is_never_taken_for_the_standard_librarys() {
    let source = "
        pub struct String;
        pub struct State;
        pub mod own { pub struct Vec; pub struct Only; }
        pub fn f<State, Rc>(
            _: String, _: std::string::String, _: own::Vec, _: Vec<u8>, _: own::Only, _: State, _: Rc,
            _: Option<u8>,
        ) {}";
    let expected = [
        "lib.rs: 0 crate::String",
        "lib.rs: 1 std::string::String",
        "lib.rs: 2 crate::own::Vec",
        "lib.rs: 3 std::vec::Vec",
        "lib.rs: 4 crate::own::Only",
        "lib.rs: 5 opaque",
        "lib.rs: 6 opaque",
        "lib.rs: 7 std::option::Option",
    ];
    assert_eq!(rows(source, PARAMETER_HEADS), expected);
}

#[test]
fn a_crate_without_std_has_the_same_heads() {
    let source = "#![no_std]
        extern crate alloc;
        use alloc::{collections::BTreeMap, string::String};
        pub fn f(map: BTreeMap<String, core::cell::Cell<u8>>) { let _moved = map; }";
    let rule =
        "row(cat(type, \"\")) :- (place = \"_1\" ; place = \"_2\"), place_type(place, type).";
    let expected = ["lib.rs: std::collections::BTreeMap<std::string::String, std::cell::Cell<u8>>"];
    assert_eq!(rows(source, rule), expected);
}

#[test]
fn only_the_standard_librarys_owners_are_bare() {
    let source = "
        pub trait Clone { fn clone(&self); }
        pub struct Vec;
        impl Vec { pub fn len(&self) {} }
        pub fn f(a: &impl Clone, b: &Vec, c: &std::vec::Vec<u8>, d: &[u8], e: &Option<impl Fn()>) {
            a.clone(); b.len(); c.len(); std::clone::Clone::clone(c); d.to_vec(); e.is_some();
        }";
    let rule = "row(cat(owner, \" \", method)) :- mir_callee(_, owner, method).";
    let expected = [
        "f: Clone clone",
        "f: Option is_some",
        "f: Vec len",
        "f: crate::Clone clone",
        "f: crate::Vec len",
        "f: slice to_vec",
    ];
    assert_eq!(rows(source, rule), expected);
}

#[test]
fn constants_count_among_the_arguments() {
    let source = "
        fn three<A, B, C>(_: A, _: B, _: C) {}
        pub fn f(s: String, n: u8) { three(Result::<u8, u8>::Ok, \"a, b\", s); three(n, 1, 'a'); }
        pub fn g(pointer: fn(u8, u16), n: u16) { pointer(0, n) }";
    let rule = "row(cat(to_string(index), \" \", type)) :-
        mir_argument(_, index, place), place_type(place, type), type != \"&str\".";
    let expected = ["f: 0 u8", "f: 2 std::string::String", "g: 1 u16"];
    assert_eq!(rows(source, rule), expected);
}

#[test]
fn a_call_has_its_own_target_or_none() {
    let source = "
        pub mod a { pub struct S; impl S { pub fn go() {} } pub fn help() {} }
        pub mod b { pub struct S; impl S { pub fn go() {} } pub fn help() {} }
        pub mod c { impl crate::a::S { pub fn far(&self) {} } pub fn swap() {} }
        pub trait T { fn go(&self); }
        impl T for a::S { fn go(&self) {} }
        pub fn of_a() { a::S::go(); a::help(); a::S.far() }
        pub fn of_b() { b::S::go(); b::help() }
        pub fn of_none() { T::go(&a::S); std::mem::swap(&mut 1, &mut 2) }";
    let expected = [
        "of_a: a-help",
        "of_a: a-{impl#0}-go",
        "of_a: c-{impl#0}-far",
        "of_b: b-help",
        "of_b: b-{impl#0}-go",
    ];
    assert_eq!(rows(source, TARGETS), expected);
}

#[test]
fn a_body_knows_what_it_implements_and_what_it_lies_in() {
    let source = "
        #[derive(std::clone::Clone)] pub struct Made<T>(T);
        pub struct Hand;
        impl Clone for Hand { fn clone(&self) -> Self { let f = || Hand; f() } }
        impl Hand { pub fn drop(&mut self) {} }
        impl<T> Drop for Made<T> { fn drop(&mut self) {} }";
    let rule = "
        row(cat(trait, \" \", method, \" \", type, \" \", origin)) :-
            implements(trait, method, type, origin).
        row(cat(\"in \", parent)) :- closure_parent(parent).
        row(cat(\"drops \", type)) :- drop_type(type), implements(\"Clone\", _, type, _).";
    let found = rows(source, rule);
    let mut texts = Vec::from_iter(found.iter().map(|row| row.split_once(": ").unwrap().1));
    texts.sort_unstable();
    let expected = [
        "Clone clone crate::Hand written",
        "Clone clone crate::Made<T> derived",
        "Drop drop crate::Made<T> written",
        "drops crate::Made<T>",
        "in {impl#0}-clone",
    ];
    assert_eq!(texts, expected);
}

#[test]
fn an_arm_knows_its_variant() {
    let source = "pub enum E { A(u8), B(u8), C }
        pub fn f(e: E) -> u8 { match e {
            E::B(n) => n,
            E::A(n) => n,
            _ => 0,
        } }
        pub fn g(e: E) -> u8 {
            if let E::A(n) = e { return n }
            if let E::B(n) = e { return n }
            0
        }";
    let rule = "row(cat(to_string(line), \" \", variant)) :-
        mir_case(variant, point), point_line(point, \"lib.rs\", line).";
    let expected = [
        "f: 3 (_1 as B)",
        "f: 4 (_1 as A)",
        "f: 5 _1.*",
        "g: 8 (_1 as A)",
        "g: 9 (_1 as B)",
    ];
    assert_eq!(rows(source, rule), expected);
}

#[test]
fn only_a_call_that_can_panic_has_an_unwind_edge() {
    let source = "pub fn f(g: fn()) { g() }\npub fn h(n: u8) -> u8 { n }";
    let rule = "row(\"call\") :- unwind_edge(from, to), cfg_edge(from, to), mir_call(from, _, _).
        row(\"other\") :- unwind_edge(from, _), !mir_call(from, _, _).";
    assert_eq!(rows(source, rule), ["f: call"]);
}

#[test]
fn a_binary_sees_its_librarys_types_and_functions() {
    let library = "
        mod inner { pub struct Config; impl Config { pub fn go(&self) {} } pub fn deep() {} }
        pub use inner::{Config as Settings, deep};
        pub struct Same;
        pub fn top() {}";
    let binary = "
        struct Same;
        fn take(a: tool::Settings, b: Same, c: tool::Same) { a.go(); let _moved = (b, c); }
        fn main() { tool::top(); tool::deep(); }";
    let manifest = "[package]\nname = \"tool\"\nedition = \"2021\"\n[workspace]\n";
    let sandbox = Sandbox::with(&[
        ("p/Cargo.toml", manifest),
        ("p/src/lib.rs", library),
        ("p/src/main.rs", binary),
        ("rules.dl", &rules(&format!("{PARAMETER_HEADS}\n{TARGETS}"))),
    ]);
    let expected = [
        "tool.bin.main: tool.inner-deep",
        "tool.bin.main: tool.top",
        "tool.bin.take: 0 tool::inner::Config",
        "tool.bin.take: 1 tool.bin::Same",
        "tool.bin.take: 2 tool::Same",
        "tool.bin.take: tool.inner-{impl#0}-go",
        "tool.inner-{impl#0}-go: 0 &",
    ];
    assert_eq!(rows_in(&sandbox, "p"), expected);
}

/// Its verdicts need the derive of one body, and the parameter of another.
const LINKED: &str = "
    #[derive(Clone)] pub struct Job { name: String }
    fn measure(job: Job) -> usize { job.name.len() }
    pub fn lend(job: &Job) -> usize { measure(job.clone()) }
    pub fn look(job: &Job) -> usize { let copy = job.clone(); copy.name.len() }
    pub fn idle(n: u8) -> u8 { n }";

/// The body, the relation and the last column of each verdict.
fn verdicts(sandbox: &Sandbox, input: &str) -> Vec<String> {
    let run = sandbox.run(&format!("check {input} --rules copies --format tsv"));
    let mut rows = Vec::new();
    for line in run.stdout.lines() {
        let cells = Vec::from_iter(line.split('\t'));
        let body = cells[0].rsplit([':', '/']).next().unwrap();
        rows.push(format!("{body} {} {}", cells[1], cells[cells.len() - 1]));
    }
    rows.sort();
    rows
}

#[test]
fn source_exports_and_dumps_have_the_same_copies() {
    let sandbox = Sandbox::with(&[("lib.rs", LINKED)]);
    sandbox.run("facts lib.rs -o exported").exits(0);
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc
        .current_dir(sandbox.path(""))
        .env("RUSTC_BOOTSTRAP", "1");
    rustc.args(["lib.rs", "--crate-type=lib", "--emit=metadata"]);
    Run::of(rustc.args(["-Znll-facts", "-Zdump-mir=nll"])).exits(0);

    let expected = [
        "lend needless_copy parameter",
        "look needless_copy only_read",
    ];
    for input in ["lib.rs", "exported", "nll-facts"] {
        assert_eq!(verdicts(&sandbox, input), expected, "{input}");
    }
}

#[test]
fn a_body_without_copies_is_read_when_something_of_it_is_asked_for() {
    let sandbox = Sandbox::with(&[("lib.rs", LINKED)]);
    let show = "check lib.rs::idle --rules copies --format tsv --show";
    sandbox.run(&format!("{show} mir_root")).prints("_1\t_1");
    sandbox
        .run(&format!("{show} cfg_edge"))
        .prints("Start(bb0[0])");
    let explain = [
        "explain",
        "lib.rs::idle",
        "mir_root(_1, _)",
        "--rules=copies",
    ];
    sandbox.run_arguments(&explain).exits(0).prints("mir_local");
}

#[test]
fn a_temporary_is_called_by_its_expression() {
    let source = "
        fn made() -> (String, u8) { (String::new(), 0) }
        pub fn field() -> String { made().0.clone() }
        pub fn formatted(n: u8) -> String { format!(\"{n}\").to_owned() }";
    let run = Sandbox::with(&[("lib.rs", source)]).run("copies lib.rs");
    run.exits(1)
        .prints("`made().0`")
        .prints("`format!(\"{n}\")`");
}
