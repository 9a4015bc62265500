//! The files that `run` reads and writes, and those that a program includes.

use crate::support::Sandbox;
use crate::{run, sorted_lines};

#[test]
fn fact_and_output_directories() {
    let program =
        ".decl e, back(a: symbol, b: symbol) .input e .output back back(b, a) :- e(a, b).";
    let sandbox = Sandbox::with(&[("t.dl", program), ("in/e.facts", "x y\t\"z\"\n")]);
    sandbox.run("run t.dl -F in -D out").exits(0);
    assert_eq!(sandbox.read("out/back.csv"), "\"z\"\tx y\n");
    sandbox.run("run t.dl").exits(2).complains("e.facts");
}

#[test]
fn options_name_the_file_and_its_format() {
    let program = r#".decl n(name: symbol, value: number)
        .input n(IO=file, filename="n.txt", delimiter=",", headers=true)
        .output n(filename="copy.txt", delimiter=" | ", headers=true)
        .printsize n
        n("b", 2)."#;
    let sandbox = Sandbox::with(&[("t.dl", program), ("n.txt", "name,value\na,-1\n")]);
    assert_eq!(sandbox.run("run t.dl").exits(0).stdout, "n\t2\n");
    assert_eq!(
        sorted_lines(&sandbox.read("copy.txt")),
        ["a | -1", "b | 2", "name | value"]
    );
}

#[test]
fn standard_output() {
    let table = "---------------\nn\nx\n===============\n1\n===============\n";
    assert_eq!(
        run(".decl n(x: number) n(1). .output n").exits(0).stdout,
        table
    );
    let sandbox = Sandbox::with(&[("t.dl", ".decl n(x: number) n(1). .output n(IO=stdout)")]);
    assert_eq!(sandbox.run("run t.dl").exits(0).stdout, table);
    assert_eq!(sandbox.files(".").len(), 1);
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    let sandbox = Sandbox::with(&[
        ("t.dl", ".decl n(x: number) .input n .output n"),
        ("n.facts", "1\ntwo\n"),
    ]);
    sandbox.run("run t.dl").exits(2).complains("n.facts:2");
}

#[test]
fn an_output_never_replaces_an_input() {
    let program = r#".decl n(x: number) .input n .output n(filename="n.facts") n(2)."#;
    let sandbox = Sandbox::with(&[("t.dl", program), ("n.facts", "1\n")]);
    sandbox
        .run("run t.dl")
        .exits(2)
        .complains("would overwrite");
    assert_eq!(sandbox.read("n.facts"), "1\n");
}

#[test]
fn a_file_is_included_once_from_beside_its_includer() {
    let sandbox = Sandbox::with(&[
        (
            "t.dl",
            ".include \"lib/a.dl\"\n#include \"lib/b.dl\"\n.output n",
        ),
        ("lib/a.dl", ".include \"b.dl\" n(1)."),
        ("lib/b.dl", ".include \"../t.dl\" .decl n(x: number) n(2)."),
    ]);
    sandbox.run("run t.dl").exits(0);
    assert_eq!(sorted_lines(&sandbox.read("n.csv")), ["1", "2"]);
}

/// Otherwise it would get the built-in file of that name, which need not fit the user's others.
#[test]
fn a_path_is_found_from_the_main_file_before_the_built_in_one() {
    let sandbox = Sandbox::with(&[
        ("t.dl", ".include \"parts/a.dl\" .output n"),
        ("parts/a.dl", ".include \"parts/places.dl\" n(1)."),
        ("parts/places.dl", ".decl n(x: number) n(2)."),
    ]);
    sandbox.run("run t.dl").exits(0);
    assert_eq!(sorted_lines(&sandbox.read("n.csv")), ["1", "2"]);
}

#[test]
fn override_replaces_the_included_rules_of_one_relation() {
    let sandbox = Sandbox::with(&[
        ("t.dl", ".include \"base.dl\" .override a a(5)."),
        (
            "base.dl",
            ".decl a, b(x: number) .output b a(1), b(1) :- true. b(x * 2) :- a(x).",
        ),
    ]);
    sandbox.run("run t.dl").exits(0);
    assert_eq!(sorted_lines(&sandbox.read("b.csv")), ["1", "10"]);
}
