//! What the command adds for Rust: sites that are compiled twice, cargo's paths, and the compiler
//! as the judge of each edit.

use std::fs::File;
use std::sync::mpsc;
use std::time::Duration;

use cargo_metadata::diagnostic::DiagnosticLevel;

use super::findings;
use super::fixing::FIX;
use super::formats::{cargo_messages, with_suggestions};
use crate::support::{Run, Sandbox};

const TWICE: &str = "\
pub fn twice(name: String) {
    drop(name.clone());
    drop(name.clone());
}
";
const TWICE_FIXED: &str = "\
pub fn twice(name: String) {
    drop(name.clone());
    drop(name);
}
";

fn manifest(name: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n")
}

/// Runs `line` with a target directory of the sandbox's own.
fn run_cargo(sandbox: &Sandbox, line: &str) -> Run {
    let mut command = sandbox.command(&line.split(' ').collect::<Vec<_>>());
    Run::of(command.env("CARGO_TARGET_DIR", sandbox.path("target")))
}

#[test]
fn edits_keep_the_byte_order_mark_and_the_line_endings() {
    let dress = |text: &str| format!("\u{feff}// é\n{text}").replace('\n', "\r\n");
    let sandbox = Sandbox::with(&[("a.rs", &dress(TWICE))]);
    let run = sandbox.run("copies a.rs --format json").exits(1);
    assert_eq!(findings(&run), ["last_use 4:15 fix"]);
    let run = sandbox.run("copies a.rs --format cargo-json");
    assert_eq!(with_suggestions(&run, &dress(TWICE)), dress(TWICE_FIXED));
    let run = sandbox.run(&format!("{FIX} a.rs")).exits(0);
    assert_eq!(run.stdout, "1 copy, 0 needless, 0 fixable\n");
    assert_eq!(sandbox.read("a.rs"), dress(TWICE_FIXED));
}

#[test]
fn a_site_in_several_targets_is_one_copy_and_needless_only_if_it_is_in_all() {
    let shared = "\
pub fn both(name: String) { drop(name.clone()) }
pub fn one(held: crate::Held) { drop(held.name.clone()) }
";
    let root = "mod shared;\npub struct Held { name: String }\n";
    let main = format!("{root}impl Drop for Held {{ fn drop(&mut self) {{}} }}\nfn main() {{}}");
    let sandbox = Sandbox::with(&[
        ("Cargo.toml", &manifest("p")),
        ("src/lib.rs", root),
        ("src/main.rs", &main),
        ("src/shared.rs", shared),
    ]);
    let run = run_cargo(&sandbox, "copies . --all-targets --format json").exits(1);
    assert_eq!(findings(&run), ["last_use 1:39 fix"]);
    run.complains("2 copies, 1 needless, 1 fixable");
    run_cargo(&sandbox, &format!("{FIX} .")).exits(0);
    let fixed = shared.replacen("name.clone()", "name", 1);
    assert_eq!(sandbox.read("src/shared.rs"), fixed);
}

#[test]
fn a_parameter_is_reported_where_it_is_declared() {
    let source = "\
fn len(text: String) -> usize { text.len() }
pub fn f(a: &String, b: &String) -> usize { len(a.clone()) + len(b.clone()) }
";
    let run = Sandbox::with(&[("a.rs", source)]).run("copies a.rs");
    let run = run.exits(1).prints("--> a.rs:1:8").prints("`text`");
    assert_eq!(run.stdout.matches("warning[").count(), 1);
    run.prints("2 copies, 2 needless, 0 fixable");
}

#[test]
fn cargo_json_names_the_package_and_has_paths_from_the_workspace() {
    let sandbox = Sandbox::with(&[
        ("Cargo.toml", "[workspace]\nmembers = [\"a\", \"b\"]\n"),
        ("a/Cargo.toml", &manifest("a")),
        ("a/src/lib.rs", ""),
        ("b/Cargo.toml", &manifest("b")),
        ("b/src/lib.rs", TWICE),
    ]);
    for input in [". --workspace", "b", "b/Cargo.toml"] {
        let run = run_cargo(&sandbox, &format!("copies {input} --format cargo-json"));
        let (messages, _) = cargo_messages(&run.exits(1));
        assert_eq!(messages.len(), 1);
        assert_eq!(messages[0].target.name, "b");
        assert!(messages[0].package_id.repr.ends_with("/b#0.1.0"));
        assert_eq!(messages[0].message.spans[0].file_name, "b/src/lib.rs");
    }
}

#[test]
fn whatever_rustc_rejects_is_shown_also_to_an_editor() {
    for (body, shown) in [
        ("drop(s); drop(s);", "drop(s)"),
        ("let _: u8 = s;", "E0308"),
    ] {
        let source = format!("{TWICE}pub fn bad(s: String) {{ {body} }}\n");
        let sandbox = Sandbox::with(&[("a.rs", &source)]);
        for options in ["", "--assume-copyable"] {
            let run = sandbox.run(&format!("{FIX} a.rs {options}")).exits(2);
            assert_eq!(run.stdout, "");
            assert_eq!(sandbox.read("a.rs"), source);
        }
        let run = sandbox.run("copies a.rs --format cargo-json").exits(2);
        let (messages, success) = cargo_messages(&run.complains(shown));
        assert!(!success);
        assert_eq!(messages.len(), 1);
        assert_eq!(messages[0].message.level, DiagnosticLevel::Error);
        assert_eq!(messages[0].message.spans[0].line_start, 5);
    }
}

#[test]
fn an_edit_that_a_denied_lint_rejects_is_taken_back() {
    let strict = "\
#![no_std]
#![deny(unused_imports)]
extern crate alloc;
use alloc::{borrow::ToOwned, string::String};
pub fn same(text: String) -> String { text.to_owned() }
";
    let source = format!("{strict}{TWICE}");
    let sandbox = Sandbox::with(&[("Cargo.toml", &manifest("p")), ("src/lib.rs", &source)]);
    for input in [".", "src/lib.rs"] {
        sandbox.write("src/lib.rs", &source);
        run_cargo(&sandbox, &format!("{FIX} {input}"))
            .exits(2)
            .complains("was taken back")
            .complains("unused import");
        assert_eq!(sandbox.read("src/lib.rs"), format!("{strict}{TWICE_FIXED}"));
    }
}

#[test]
fn a_signal_takes_back_what_has_not_compiled_yet() {
    let sandbox = Sandbox::with(&[("a.rs", TWICE)]);
    let hangs_on_the_edit = "grep -q 'drop(name);' a.rs && sleep 20 > alive\nexec rustc \"$@\"";
    sandbox.script("compiler", hangs_on_the_edit);
    sandbox.fifo("alive");
    let mut command = sandbox.command(&["copies", "--fix", "--allow-no-vcs", "a.rs"]);
    let mut child = command
        .env("RUSTC", sandbox.path("compiler"))
        .spawn()
        .unwrap();
    let (opened, wait_for_open) = mpsc::channel();
    let pipe = sandbox.path("alive");
    std::thread::spawn(move || opened.send(File::open(pipe).unwrap()));
    let _alive = wait_for_open.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!(sandbox.read("a.rs"), TWICE_FIXED);

    // SAFETY: the child has not been reaped, so the id is still its own.
    let sent = unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) };
    assert_eq!(sent, 0);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(sandbox.read("a.rs"), TWICE);
}
