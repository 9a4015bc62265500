//! Which calls count as copies that the user wrote, and where they are.

use super::{Finding, findings};
use crate::support::Sandbox;

const MANIFEST: &str = "[package]\nname = \"p\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";

/// The lines with the mark, each after its file.
fn marked(files: &[(&str, &str)], mark: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, text) in files {
        let numbered = (1..).zip(text.lines());
        let marked = numbered.filter(|(_, line)| line.contains(mark));
        lines.extend(marked.map(|(number, _)| format!("{name}:{number}")));
    }
    lines.sort();
    lines
}

fn lines<'f>(found: impl IntoIterator<Item = &'f Finding>) -> Vec<String> {
    let line = |it: &Finding| format!("{}:{}", it.file.trim_start_matches("./"), it.line);
    let mut lines: Vec<_> = found.into_iter().map(line).collect();
    lines.sort();
    lines
}

#[test]
fn a_label_has_the_column_of_the_name() {
    let text = "\u{feff}pub fn f(é: String) { drop(é.clone()) }\r\n\
                pub fn g(s: String) {\tlet _ = '🦀'; drop((String::clone(&s))) }\r\n\
                pub fn h(s: String) -> Vec<String> { vec![(s)\r\n\t.to_owned()] }\r\n";
    let found = findings(&Sandbox::with(&[("a.rs", text)]), "a.rs");
    let positions: Vec<_> = found.iter().map(|it| (it.line, it.column)).collect();
    assert_eq!(positions, [(1, 30), (2, 50), (4, 3)]);
}

#[test]
fn attributes_and_comments_keep_copies() {
    let library = r#"
#[allow(clippy::redundant_clone)] mod quiet;
#[path = "elsewhere/named.rs"] mod loud;
mod inner_attribute;
#[cfg_attr(unix, allow(unused, clippy::redundant_clone))] pub fn function(s: String) { drop(|| drop(s.clone())) }
#[allow(clippy::clone_on_copy)] pub fn other_lint(s: String) { drop(s.clone()) } // found
pub struct S;
#[expect(clippy::redundant_clone, reason = "why")] impl S { pub fn method(s: String) { drop(s.clone()) } }
pub fn statements(a: String, b: String, c: String, d: String) {
    #[allow(clippy::redundant_clone)] let x = a.clone();
    #[allow(clippy::redundant_clone)] drop(b.clone());
    drop((x, #[allow(clippy::redundant_clone)] c.clone()));
    drop(d.clone()); // found
}
pub fn comments(a: String, b: String, c: String, d: String, e: String) {
    drop(a.clone()); // ownlog: keep
    drop(b.clone()); // found
    // ownlog: keep, for a reason
    drop(
        c.clone(),
    );
    drop(d.clone()); // found
    drop(("// ownlog: keep", e.clone())); // found
}
"#;
    let copy = "pub fn f(s: String) { drop(s.clone()) }";
    let found_copy = format!("{copy} // found");
    let turned_on =
        format!("{copy}\n#[warn(clippy::redundant_clone)] mod on {{ {copy} }} // found");
    let files = [
        ("Cargo.toml", MANIFEST),
        ("src/lib.rs", library),
        ("src/quiet.rs", &format!("{copy}\nmod a {{ mod deep; }}")),
        ("src/quiet/a/deep/mod.rs", &turned_on),
        ("src/elsewhere/named.rs", &found_copy),
        (
            "src/inner_attribute.rs",
            &format!("#![allow(clippy::redundant_clone)]\n{copy}"),
        ),
    ];
    let found = findings(&Sandbox::with(&files), "--required .");
    assert_eq!(lines(&found), marked(&files, "// found"));
}

#[test]
fn code_that_the_user_did_not_write_is_left_out() {
    let script = r#"fn main() {
    let file = std::env::var("OUT_DIR").unwrap() + "/made.rs";
    std::fs::write(file, "pub fn made(s: String) { drop(s.clone()) }").unwrap();
}"#;
    let library = r#"
include!(concat!(env!("OUT_DIR"), "/made.rs"));
#[derive(Clone)] pub struct S { pub name: String }
macro_rules! copy { ($value:expr) => { $value.clone() } }
macro_rules! pass { ($($all:tt)*) => { $($all)* } }
pub fn by_a_macro(s: String) { drop(copy!(s)) }
pub fn in_a_macro(s: String) { drop(pass!(s.clone())) } // found
pub fn formatted(s: String) -> String { format!("{}", s.clone()) } // found
pub fn repeated(s: String) -> Vec<String> { vec![s; 2] }
"#;
    let files = [
        ("Cargo.toml", MANIFEST),
        ("build.rs", script),
        ("src/lib.rs", library),
    ];
    let found = findings(&Sandbox::with(&files), "--required .");
    assert_eq!(lines(&found), marked(&files, "// found"));
}

/// Every clone in the text is needless.
#[track_caller]
fn assert_only_marked_are_fixable(text: &str) {
    let files = [("a.rs", text)];
    let found = findings(&Sandbox::with(&files), "a.rs");
    assert_eq!(lines(&found), marked(&files, ".clone()"));
    let fixed = found.iter().filter(|it| it.has_fix);
    assert_eq!(lines(fixed), marked(&files, "// fixed"));
}

#[test]
fn no_fix_is_offered_where_another_build_sees_other_code() {
    let text = r#"
#[cfg(any())] macro_rules! trace { ($value:expr) => { drop($value) } }
#[cfg(all())] macro_rules! trace { ($value:expr) => {} }
pub fn statement(s: String) { drop(s.clone()); #[cfg(any())] drop(s); }
pub fn in_a_macro(s: String) { drop(s.clone()); drop(vec![0, #[cfg(any())] s.len()]) }
pub fn closure() { drop(|s: String| drop(s.clone())); #[cfg(any())] return; }
pub fn traced(s: String) { drop(s.clone()); trace!(s); }
#[cfg(all())] pub fn whole(s: String) { drop(s.clone()) } // fixed
"#;
    assert_only_marked_are_fixable(text);
}

#[test]
fn no_fix_is_offered_where_a_hidden_pointer_may_be_followed() {
    let text = r#"
macro_rules! read { ($address:expr) => { unsafe { *($address as *const u8) } } }
fn address(bytes: &[u8]) -> usize { bytes.as_ptr() as usize }
pub fn by_a_macro(v: Vec<u8>) -> u8 { let at = address(&v); drop(v.clone()); read!(at) }
pub fn by_a_closure(v: Vec<u8>) -> u8 { let at = address(&v); drop(v.clone()); (|| unsafe { *(at as *const u8) })() }
pub fn transmuted(v: Vec<u8>) -> u8 { let all: &[u8] = unsafe { std::mem::transmute(&v[..]) }; drop(v.clone()); all[0] }
pub unsafe fn whole(v: Vec<u8>, read: unsafe fn(usize)) { let at = address(&v); drop(v.clone()); read(at) }
pub fn safe(v: Vec<u8>) { drop(v.clone()) } // fixed
"#;
    assert_only_marked_are_fixable(text);
}

#[test]
fn a_macro_that_only_has_a_standard_name_gets_no_edit() {
    let text = r#"
macro_rules! vec { ($value:expr) => { (stringify!($value), $value) } }
pub fn f(s: String) -> (&'static str, String) { vec![s.clone()] }
"#;
    let found = findings(&Sandbox::with(&[("a.rs", text)]), "a.rs");
    assert!(
        matches!(found[..], [Finding { has_fix: false, .. }]),
        "{found:?}"
    );
}

#[test]
fn a_file_that_only_rustc_can_parse_keeps_the_rest_of_its_fixes() {
    let text = "#!/usr/bin/env run\n\
                pub fn old() { let async = 1; drop(async) }\n\
                pub fn f(s: String) { drop(s.clone()) }\n";
    let found = findings(&Sandbox::with(&[("a.rs", text)]), "--edition 2015 a.rs");
    assert!(
        matches!(found[..], [Finding { has_fix: true, .. }]),
        "{found:?}"
    );
}
