//! `ownlog test`, and expected files.

use crate::support::Sandbox;

const UNUSED: &str = "block B {\n    def(x);\n}\n";
const ROW: &str = "\"Mid(B[0])\"\t\"x\"\n";

fn names(sandbox: &Sandbox, directory: &str) -> Vec<String> {
    sandbox.files(directory).into_keys().collect()
}

#[test]
fn the_examples_give_their_expected_rows() {
    let sandbox = Sandbox::with_examples();
    for rules in ["default", "ownership-naive"] {
        sandbox
            .run(&format!("test facts --rules {rules}"))
            .exits(0)
            .prints(" compared, 0 mismatched\n");
    }
}

#[test]
fn a_mismatch_shows_both_sides_with_their_source() {
    let sandbox = Sandbox::with(&[
        ("p.own", UNUSED),
        ("p.expected/destroy_after_def.facts", "Mid(B[7]) x\n"),
    ]);
    let expected = "\
mismatch: p.own
  destroy_after_def
    missing:    destroy_after_def(Mid(B[7]), x)
    unexpected: destroy_after_def(Mid(B[0]), x)  at p.own:2:5: def(x)
tested 1 body: 1 file compared, 1 mismatched
";
    assert_eq!(
        sandbox.run("test .").exits(1).stdout.replace("./", ""),
        expected
    );
}

#[test]
fn files_are_sets_of_any_relation() {
    let sandbox = Sandbox::with(&[
        ("p.own", UNUSED),
        (
            "p.expected/destroy_after_def.facts",
            "\u{feff}Mid(B[0])  x\r\n\r\n\"Mid(B[0])\"\t\"x\"",
        ),
        ("p.expected/defines.facts", "x Mid(B[0])\n"),
    ]);
    sandbox
        .run("test p.own")
        .exits(0)
        .prints("2 files compared");
    sandbox.write("p.expected/defines.facts", "");
    sandbox
        .run("test p.own")
        .exits(1)
        .prints("unexpected: defines(x, Mid(B[0]))");
}

#[test]
fn rows_need_a_file_and_a_run_must_compare_something() {
    let sandbox = Sandbox::with(&[
        ("p.own", UNUSED),
        ("p.expected/errors.facts", ""),
        ("q.own", "block B { }"),
    ]);
    sandbox
        .run("test p.own")
        .exits(1)
        .prints("destroy_after_def (has rows, but no expected file)");
    sandbox
        .run("test q.own")
        .exits(1)
        .complains("nothing was compared");
}

#[test]
fn a_bad_expected_file_is_bad_input() {
    for (name, text, message) in [
        (
            "destroy_after_def",
            "Mid(B[0])\n",
            "destroy_after_def.facts:1: wrong number of columns",
        ),
        (
            "destroy_after_def",
            "\npoint\tplace\n",
            "destroy_after_def.facts:2: this looks like a header row",
        ),
        (
            "destroy_after_deff",
            ROW,
            "did you mean `destroy_after_def`?",
        ),
    ] {
        let sandbox = Sandbox::with(&[
            ("p.own", UNUSED),
            (&format!("p.expected/{name}.facts"), text),
        ]);
        sandbox.run("test p.own").exits(2).complains(message);
    }
}

#[test]
fn bless_writes_what_is_derived_and_removes_the_rest() {
    let sandbox = Sandbox::with(&[
        ("p.own", UNUSED),
        ("p.expected/copy_required.facts", "Mid(B[0]) x 0\n"),
        ("p.expected/defines.facts", ""),
        ("p.expected/notes.txt", "mine"),
    ]);
    sandbox.run("test --bless p.own").exits(0);
    assert_eq!(
        names(&sandbox, "p.expected"),
        ["defines.facts", "destroy_after_def.facts", "notes.txt"]
    );
    assert_eq!(sandbox.read("p.expected/destroy_after_def.facts"), ROW);
    sandbox.run("test p.own").exits(0);
}

#[test]
fn the_files_of_a_body_that_is_gone_are_stale() {
    let program = |second: &str| format!("fn f {{ {UNUSED} }} fn {second} {{ block B {{ }} }}");
    let sandbox = Sandbox::with(&[("p.own", &program("g"))]);
    sandbox.run("test --bless p.own").exits(0);
    sandbox.write("p.own", program("h"));
    sandbox
        .run("test p.own")
        .exits(1)
        .prints("p.expected/g/errors.facts belongs to no body");
    sandbox
        .run("test --bless p.own")
        .exits(0)
        .prints("removed 1 file");
    assert_eq!(
        names(&sandbox, "p.expected"),
        ["f/destroy_after_def.facts", "h/errors.facts"]
    );
}

#[test]
fn bless_keeps_the_files_of_a_body_that_fails() {
    let sandbox = Sandbox::with(&[("p.own", &format!("fn f {{ {UNUSED} }} fn g {{ {UNUSED} }}"))]);
    sandbox.run("test --bless p.own").exits(0);
    let before = sandbox.files("p.expected");
    sandbox.write(
        "p.own",
        format!("fn f {{ {UNUSED} }} fn g {{ block B {{ deff(x); }} }}"),
    );
    sandbox.run("test --bless p.own").exits(2);
    assert_eq!(sandbox.files("p.expected"), before);
}

#[test]
fn results_from_check_serve_as_expected_files() {
    let sandbox = Sandbox::with_examples();
    for (input, expected) in [
        ("facts/retry", "facts/retry/expected"),
        (
            "facts/programs/functions.own",
            "facts/programs/functions.expected",
        ),
    ] {
        std::fs::remove_dir_all(sandbox.path(expected)).unwrap();
        sandbox
            .run(&format!("check {input} -o {expected}"))
            .exits(0);
        sandbox.run(&format!("test {input}")).exits(0);
    }
}
