//! What `test --bless` may change, and the expectations that `test` must not overlook.

use std::fs;

use crate::support::Sandbox;

const UNUSED: &str = "block B { def(x); }";
const ROW: &str = "\"Mid(B[0])\"\t\"x\"\n";

fn two_bodies(second: &str) -> String {
    format!("fn f {{ {UNUSED} }} fn {second} {{ {UNUSED} }}")
}

#[test]
fn each_file_that_is_removed_is_named() {
    let sandbox = Sandbox::with(&[("a.own", &two_bodies("g"))]);
    sandbox.run("test --bless a.own").exits(0);
    sandbox.write("a.expected/f/errors.facts", "");
    sandbox.write("a.own", two_bodies("h"));
    let run = sandbox.run("test --bless a.own").exits(0);
    run.prints("removed a.expected/f/errors.facts\n")
        .prints("removed a.expected/g/destroy_after_def.facts\n");
    sandbox.write("a.own", UNUSED);
    sandbox.run("test --bless a.own").exits(0);
    let files: Vec<String> = sandbox.files("a.expected").into_keys().collect();
    assert_eq!(files, ["destroy_after_def.facts"]);
}

#[test]
fn a_backup_is_neither_removed_nor_compared() {
    for program in [UNUSED.to_owned(), two_bodies("g")] {
        let sandbox = Sandbox::with(&[("a.own", &program)]);
        sandbox.write("a.expected/backup/destroy_after_def.facts", ROW);
        sandbox.write("a.expected/f.orig/destroy_after_def.facts", ROW);
        sandbox.run("test --bless a.own").exits(0);
        assert_eq!(sandbox.files("a.expected/backup").len(), 1);
        assert_eq!(sandbox.files("a.expected/f.orig").len(), 1);
        let run = sandbox.run("test a.own").exits(0);
        run.complains("not compared: a.expected/backup, a.expected/f.orig");
    }
}

#[test]
fn what_blessing_cannot_have_written_is_kept_and_named() {
    for (program, path, text) in [
        (UNUSED.to_owned(), "mine/destroy_after_def.facts", ROW),
        (UNUSED.to_owned(), "notes.facts", "to do\n"),
        (two_bodies("g"), "mine/destroy_after_def.facts", "p x\n"),
        (two_bodies("g"), "mine/notes.facts", ROW),
    ] {
        let sandbox = Sandbox::with(&[("a.own", &program)]);
        sandbox.run("test --bless a.own").exits(0);
        let path = format!("a.expected/{path}");
        sandbox.write(&path, text);
        let run = sandbox.run("test --bless a.own").exits(0);
        run.complains(&format!("kept {path}"));
        assert_eq!(sandbox.read(&path), text);
        assert_ne!(sandbox.run("test a.own").status, 0);
    }
}

#[cfg(unix)]
#[test]
fn no_link_is_followed_out_of_the_expected_files() {
    for (link, target, status) in [
        ("t/a.expected/gone", "../../outside", 0),
        (
            "t/a.expected/f/errors.facts",
            "../../../outside/errors.facts",
            0,
        ),
        ("t/a.expected/f", "../../outside", 2),
        ("t/a.expected", "../outside", 2),
        (
            "t/a.expected/f/destroy_after_def.facts",
            "../../../outside/errors.facts",
            2,
        ),
        (
            "t/a.expected/f/destroy_after_def.facts",
            "../../../outside/new",
            2,
        ),
        ("t/more", "../outside", 2),
    ] {
        let sandbox = Sandbox::with(&[
            ("t/a.own", &two_bodies("g")),
            ("outside/errors.facts", ""),
            ("outside/b.own", UNUSED),
        ]);
        sandbox.link(link, target);
        let before = sandbox.files("outside");
        sandbox.run("test --bless t").exits(status);
        assert_eq!(sandbox.files("outside"), before, "{link}");
    }
}

#[test]
fn inputs_with_one_stem_get_a_directory_each() {
    let sandbox = Sandbox::with(&[("a.own", UNUSED), ("a.rs", "pub fn f() {}")]);
    sandbox.run("test --bless a.own a.rs").exits(0);
    assert_eq!(sandbox.read("a.own.expected/destroy_after_def.facts"), ROW);
    sandbox.run("test .").exits(0).prints("tested 2 bodies");
    fs::remove_file(sandbox.path("a.rs")).unwrap();
    sandbox.run("test a.own").exits(0);
}

#[test]
fn a_directory_that_two_inputs_share_is_compared_but_not_blessed() {
    let sandbox = Sandbox::with(&[("a.own", UNUSED)]);
    sandbox.run("test --bless a.own").exits(0);
    let before = sandbox.files("a.expected");
    sandbox.write("a.rs", "pub fn f() {}");
    sandbox.run("test a.own").exits(0);
    let run = sandbox.run("test --bless a.rs").exits(2);
    run.complains("rename the directory to `a.rs.expected` or `a.own.expected`");
    assert_eq!(sandbox.files("a.expected"), before);
}

#[test]
fn the_expected_files_of_an_input_that_is_gone_fail_the_test() {
    for orphan in ["b.expected", "expected", "a.txt.expected"] {
        let sandbox = Sandbox::with(&[("t/a.own", UNUSED), ("t/c.expected/out.txt", "")]);
        sandbox.run("test --bless t").exits(0);
        sandbox.run("test t").exits(0);
        sandbox.write(&format!("t/{orphan}/f/errors.facts"), "");
        let run = sandbox.run("test t").exits(1);
        run.prints(&format!("mismatch: t/{orphan} belongs to no input"));
        let run = sandbox.run("test --bless t").exits(0);
        run.complains(&format!("kept t/{orphan}"));
        assert_eq!(sandbox.files(&format!("t/{orphan}")).len(), 1);
    }
}

#[test]
fn a_misnamed_expectation_fails_the_test() {
    for name in [
        "errors.facts.txt",
        "errors.txt",
        "errors.fact",
        "Errors.FACTS",
        "errors",
    ] {
        let sandbox = Sandbox::with(&[("a.own", UNUSED), ("a.expected/notes.txt", "")]);
        sandbox.run("test --bless a.own").exits(0);
        sandbox.write("a.expected/errors.facts.orig", "");
        sandbox.run("test a.own").exits(0);
        sandbox.write(&format!("a.expected/{name}"), "p L\n");
        let run = sandbox.run("test a.own").exits(2);
        run.complains("name it `errors.facts`");
    }
    let sandbox = Sandbox::with(&[("a.own", &two_bodies("g"))]);
    sandbox.run("test --bless a.own").exits(0);
    sandbox.write("a.expected/errors.facts.txt", "");
    let run = sandbox.run("test a.own").exits(1);
    run.prints("errors.facts.txt belongs to no body");
}
