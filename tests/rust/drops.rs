//! The destroys that the rules derive from MIR, against rustc's own drop elaboration.

use std::process::Command;

use crate::elaboration::{self, Fate};
use crate::support::{Run, Sandbox};

const SOURCE: &str = "
pub struct Pair { pub left: String, pub right: String }
pub enum Shape { Named(String), Both(String, Vec<u8>), Bare }
fn keep<T>(_: T) {}

pub fn kept(s: String) -> usize { s.len() }
pub fn given(s: String) { keep(s) }
pub fn perhaps(s: String, c: bool) { if c { keep(s) } }
pub fn refilled(mut s: String, c: bool) { if c { keep(s); s = String::new(); } s.len(); }
pub fn field(p: Pair, c: bool) { keep(p.left); if c { keep(p.right) } }
pub fn boxed(b: Box<String>, c: bool) { if c { keep(*b) } }
pub fn unwrapped(o: Option<String>) { if let Some(s) = o { keep(s) } }
pub fn guarded(o: Option<String>, c: bool) { match o { Some(s) if c => keep(s), _ => {} } }
pub fn matched(shape: Shape) {
    match shape { Shape::Named(s) => keep(s), Shape::Both(_, v) => keep(v), Shape::Bare => {} }
}
pub fn other(shape: Shape) { if let Shape::Named(s) = shape { keep(s) } }
pub fn after_a_guard(r: Result<String, String>, c: bool) {
    match r { Ok(s) if c => keep(s), Ok(_) => return, Err(s) => keep(s) }
}
pub fn in_a_loop(all: Vec<String>) { for s in all { if s.is_empty() { break; } keep(s); } }
pub fn captured(s: String, c: bool) { if c { keep(move || s) } }
";

#[test]
fn each_drop_has_the_fate_that_rustc_gives_it() {
    let sandbox = Sandbox::with(&[("lib.rs", SOURCE)]);
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.current_dir(sandbox.path(""));
    rustc.args([
        "lib.rs",
        "--crate-type=lib",
        "--emit=metadata",
        "--edition=2021",
    ]);
    elaboration::add_flags(&mut rustc, &sandbox.path(""));
    Run::of(&mut rustc).exits(0);

    let verdicts = elaboration::compare(&sandbox.path("")).unwrap();
    for verdict in &verdicts {
        assert_eq!(Some(verdict.ownlog), verdict.rustc, "{verdict:?}");
    }
    let expected = [
        ("kept", "_1", Fate::Certain),
        ("given", "_1", Fate::Removed),
        ("perhaps", "_1", Fate::Flagged),
        ("refilled", "_1", Fate::Certain),
        ("field", "_1.0", Fate::Removed),
        ("field", "_1.1", Fate::Flagged),
        ("boxed", "(*_1)", Fate::Flagged),
        ("unwrapped", "(_1 as Some).0", Fate::Removed),
        ("guarded", "(_1 as Some).0", Fate::Flagged),
        ("matched", "(_1 as Both).1", Fate::Removed),
        ("captured", "_1", Fate::Flagged),
    ];
    for (body, part, fate) in expected {
        let mut of_part = verdicts
            .iter()
            .filter(|it| it.site.body == body && it.site.part == part);
        assert!(
            of_part.any(|it| it.ownlog == fate),
            "{part} in {body} is not {fate:?}"
        );
    }
}
