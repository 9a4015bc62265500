//! The other commands, on Rust source.

use crate::support::{Run, Sandbox};

const SOURCE: &str = "\
pub fn twice(name: String) {
    drop(name);
    drop(name);
}
pub fn sibling(pair: (String, u8)) -> u8 {
    drop(pair.0);
    pair.1
}
";

fn sandbox() -> Sandbox {
    Sandbox::with(&[("a.rs", SOURCE)])
}

#[test]
fn an_export_gives_the_same_rows_and_source_with_no_compiler() {
    let sandbox = sandbox();
    let [rows, text] =
        ["tsv", "human"].map(|format| sandbox.run(&format!("check a.rs --format {format}")));
    sandbox.run("facts a.rs -o out").exits(0);
    std::fs::remove_file(sandbox.path("a.rs")).unwrap();
    let again = |format: &str| {
        let mut command = sandbox.command(&["check", "out", "--format", format]);
        Run::of(command.env("PATH", "").env_remove("RUSTC")).exits(1)
    };
    assert_eq!(again("tsv").rows(), rows.rows());
    assert_eq!(
        again("human").prints("3 |     drop(name);").stdout,
        text.stdout
    );
}

#[test]
fn explain_leads_to_the_line_of_the_move() {
    sandbox()
        .run("explain a.rs move_errors(_,_)")
        .exits(0)
        .prints("in a.rs::twice")
        .prints("a.rs:2");
}

#[test]
fn diff_shows_the_false_error_of_polonius() {
    let run = sandbox()
        .run("diff --rules default --rules polonius a.rs")
        .exits(1)
        .prints("a.rs::sibling");
    assert!(!run.stdout.contains("twice"), "{}", run.stdout);
}

#[test]
fn assuming_copies_turns_the_error_into_a_copy() {
    sandbox()
        .run("check a.rs --assume-copyable")
        .exits(0)
        .prints("`name` must be copied")
        .prints("a.rs:2:10");
}

#[test]
fn test_compiles_only_files_with_expected_results() {
    let sandbox = sandbox();
    sandbox.write("other.rs", "not Rust");
    sandbox.run("test --bless a.rs").exits(0);
    assert_eq!(
        sandbox
            .read("a.expected/twice/move_errors.facts")
            .lines()
            .count(),
        1
    );
    sandbox.run("test .").exits(0);
    sandbox.write("a.rs", SOURCE.replacen("drop(name)", "drop(&name)", 1));
    sandbox.run("test .").exits(1).prints("move_errors");
}
