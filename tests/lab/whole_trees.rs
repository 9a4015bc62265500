//! Which fact directories are one program.

use std::fs;

use crate::sorted_lines;
use crate::support::Sandbox;
use crate::whole::{MODULE, sandbox};

const MODES: &str = "check --format tsv --show parameter_mode";

/// A function, written by hand, that passes its parameter to `callee`, or else consumes it.
fn write_function(sandbox: &Sandbox, directory: &str, callee: Option<&str>) {
    sandbox.write(&format!("{directory}/cfg_edge.facts"), "p\tq\n");
    sandbox.write(&format!("{directory}/parameter_index.facts"), "x\t0\n");
    match callee {
        Some(callee) => {
            sandbox.write(
                &format!("{directory}/call_at.facts"),
                format!("{callee}\tq\n"),
            );
            sandbox.write(
                &format!("{directory}/argument_at.facts"),
                format!("x\tq\t0\t{callee}\t0\n"),
            );
        }
        None => sandbox.write(&format!("{directory}/consume_at.facts"), "x\tq\t0\n"),
    }
}

#[test]
fn exports_of_several_files_do_not_mix() {
    let sandbox = sandbox();
    sandbox.write("src/a.own", MODULE);
    sandbox.write("src/b.own", MODULE.replace("consume(n)", "use(n)"));
    sandbox.write(
        "src/c.own",
        "fn keep { params { n } block B { call(keep, n); } }",
    );
    sandbox.write(
        "src/d.own",
        "fn keep { params { n } block B { consume(n); } }",
    );
    sandbox.write("src/e.own", "fn target { params { n } block B { consume(n); } } fn f { params { n } block B { call(target, n); } }");
    let source = sandbox
        .run("check --rules cycles.dl --format tsv src")
        .exits(1);
    let expected = sorted_lines(&source.stdout.replace("src/", "").replace("::", "/"));
    assert!(expected.contains(&"a.own/pass parameter_mode n owned".to_owned()));
    assert!(expected.contains(&"b.own/pass parameter_mode n borrowed".to_owned()));

    sandbox.run("facts src -o out").exits(0);
    sandbox.run("facts out -o again").exits(0);
    for root in ["out", "again"] {
        let run = sandbox
            .run(&format!("check --rules cycles.dl --format tsv {root}"))
            .exits(1);
        let text = run.stdout.replace(&format!("{root}/"), "").replace('%', "");
        assert_eq!(sorted_lines(&text), expected);
    }
}

#[test]
fn a_body_of_an_export_is_a_part_of_it() {
    let sandbox = sandbox();
    sandbox.run("facts m.own -o d").exits(0);
    let run = sandbox.run(&format!("{MODES} d/pass d/odd")).exits(0);
    assert_eq!(
        run.rows(),
        ["parameter_mode n borrowed", "parameter_mode n owned"]
    );
    sandbox
        .run("explain d/pass parameter_mode")
        .exits(0)
        .prints("[gathered from keep]");
    sandbox.run("graph d/top").exits(0).prints("copied");
    sandbox
        .run("check --rules cycles.dl d/pass -o rows")
        .exits(1);
    assert_eq!(
        sandbox.read("rows/%program/recursive.facts"),
        "\"even\"\n\"odd\"\n"
    );
}

#[test]
fn directories_are_named_after_their_functions() {
    let sandbox = Sandbox::new();
    write_function(&sandbox, "t/app/f", Some("g"));
    write_function(&sandbox, "t/lib/g", None);
    let run = sandbox.run(&format!("{MODES} t")).exits(0);
    assert_eq!(run.rows(), ["parameter_mode x owned"; 2]);
    for alone in ["t/app/f", "t/app t/lib"] {
        sandbox
            .run(&format!("check {alone}"))
            .exits(1)
            .prints("unknown_callees");
    }
}

#[test]
fn namesakes_are_refused_until_they_are_told_apart() {
    let sandbox = Sandbox::new();
    write_function(&sandbox, "t/a/f", Some("g"));
    write_function(&sandbox, "t/a/g", None);
    write_function(&sandbox, "t/b/g", Some("g"));
    let run = sandbox.run(&format!("{MODES} t")).exits(2);
    assert_eq!(run.stdout, "");
    assert_eq!(run.stderr.matches("two bodies are called `g`").count(), 1);
    run.complains("t/a/g and t/b/g");

    let apart = [
        "t/a/f parameter_mode x owned",
        "t/a/g parameter_mode x owned",
        "t/b/g parameter_mode x borrowed",
    ];
    assert_eq!(
        sorted_lines(&sandbox.run(&format!("{MODES} t/a t/b")).exits(0).stdout),
        apart
    );
    sandbox.write("t/b/.whole-program", "");
    assert_eq!(
        sorted_lines(&sandbox.run(&format!("{MODES} t")).exits(0).stdout),
        apart
    );
}

#[test]
fn namesakes_whose_name_is_not_gathered_do_no_harm() {
    let sandbox = Sandbox::with(&[
        ("t/a/main/cfg_edge.facts", "p\tq\n"),
        ("t/b/main/cfg_edge.facts", "p\tq\n"),
    ]);
    write_function(&sandbox, "t/g", None);
    sandbox.run("check t").exits(0).prints("checked 3 bodies");
}

#[test]
fn each_file_in_a_tree_is_its_own_program() {
    let sandbox = Sandbox::with(&[("t/g.own", "fn g { params { x } block B { use(x); } }")]);
    write_function(&sandbox, "t/f", Some("g"));
    write_function(&sandbox, "t/g", None);
    assert_eq!(
        sorted_lines(&sandbox.run(&format!("{MODES} t")).exits(0).stdout),
        [
            "t/f parameter_mode x owned",
            "t/g parameter_mode x owned",
            "t/g.own parameter_mode x borrowed"
        ]
    );
}

#[test]
fn a_bad_directory_stops_those_that_it_could_change() {
    let sandbox = Sandbox::with(&[("t/other/cfg_edge.facts", "one_column\n")]);
    write_function(&sandbox, "t/f", Some("g"));
    write_function(&sandbox, "t/g", None);
    let run = sandbox.run(&format!("{MODES} t")).exits(2);
    assert_eq!(run.rows(), ["parameter_mode x owned"; 2]);

    fs::remove_dir_all(sandbox.path("t/other")).unwrap();
    sandbox.write("t/g/consume_at.facts", "x\n");
    let run = sandbox.run(&format!("{MODES} t")).exits(2);
    assert_eq!(run.stdout, "");
    assert_eq!(run.stderr.matches("consume_at.facts:1").count(), 1);
}

#[test]
fn a_tree_has_expected_files_for_its_program() {
    let sandbox = sandbox();
    sandbox.run("facts m.own -o d").exits(0);
    sandbox.run("test --rules cycles.dl --bless d").exits(0);
    assert_eq!(
        sandbox.read("d/%program.expected/recursive.facts"),
        "\"even\"\n\"odd\"\n"
    );
    sandbox
        .run("test --rules cycles.dl d")
        .exits(0)
        .prints("tested 5 bodies");
    sandbox.write("d/%program.expected/recursive.facts", "");
    sandbox
        .run("test --rules cycles.dl d")
        .exits(1)
        .prints("mismatch: d\n");
    sandbox.run("check --rules cycles.dl d -o rows").exits(1);
    assert_eq!(
        sandbox.read("rows/%program/recursive.facts"),
        "\"even\"\n\"odd\"\n"
    );
}
