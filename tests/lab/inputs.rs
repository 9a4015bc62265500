//! The options of `.input` in a fact directory, and inputs that a kind of body cannot supply.

use crate::support::Sandbox;

const LISTED: &str = r#".include "schema"
.decl r(x: Place, p: Point)
.input r(filename="list.csv", delimiter=",", headers=true)
.output r"#;

fn sandbox(rules: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    sandbox.write("t.dl", rules);
    sandbox.write("f/cfg_edge.facts", "a b\n");
    sandbox
}

#[test]
fn options_are_honoured_in_a_fact_directory() {
    let sandbox = sandbox(LISTED, &[("f/list.csv", "x,p\nmy file,b\n")]);
    sandbox.run("run t.dl -F f").exits(0);
    assert_eq!(sandbox.read("r.csv"), "my file\tb\n");
    let run = sandbox.run("check --rules t.dl --format tsv f").exits(0);
    assert_eq!(run.rows(), ["r my file b"]);
    assert_eq!(run.stderr, "");
}

#[test]
fn a_named_file_must_be_there_and_fit_the_body() {
    let sandbox = sandbox(LISTED, &[]);
    for command in ["run t.dl -F f", "check --rules t.dl --show entry f"] {
        let run = sandbox.run(command).exits(2);
        run.complains("f/list.csv: this file is missing");
    }
    sandbox.write("f/list.csv", "x,p\nx,a\nx,c\n");
    let run = sandbox.run("check --rules t.dl f").exits(2);
    run.complains("f/list.csv:3: the point `c` in column 2 is in no edge");
}

#[test]
fn a_named_file_is_not_written_over() {
    let rules = LISTED.replace("schema", "default");
    let rules = rules.replace("list.csv", "list.dot");
    let sandbox = sandbox(&rules, &[("f/list.dot", "x,p\n")]);
    let run = sandbox.run("graph --rules t.dl f -o f/list.dot");
    run.exits(2).complains("which is an input");
    assert_eq!(sandbox.read("f/list.dot"), "x,p\n");
}

#[test]
fn a_named_file_may_look_like_a_slip() {
    for name in ["list.facts", "r.csv", "def_at.txt", "./sub/../list.facts"] {
        let rules =
            format!(r#".include "schema" .decl r(x: Place) .input r(filename="{name}") .output r"#);
        let sandbox = sandbox(&rules, &[(&format!("f/{name}"), "\"x\"\n")]);
        let run = sandbox.run("check --rules t.dl --format tsv f").exits(0);
        assert_eq!(run.rows(), ["r x"], "{name}");
    }
}

#[test]
fn a_fact_file_that_a_filename_hides_is_named() {
    let sandbox = sandbox(LISTED, &[("f/list.csv", ""), ("f/r.facts", "x a\n")]);
    for command in ["run t.dl -F f", "check --rules t.dl f"] {
        let run = sandbox.run(command).exits(0);
        run.complains("warning: f/r.facts: this file is not read");
    }
}

#[test]
fn a_built_in_input_may_have_a_second_file() {
    let rules = r#".include "schema" .output child_path
        .input child_path(filename="more.csv", rfc4180=true, headers=true)"#;
    let files = [
        ("f/child_path.facts", "p.a p\n"),
        ("f/more.csv", "child,parent\np.b,p\n"),
    ];
    let sandbox = sandbox(rules, &files);
    let run = sandbox.run("check --rules t.dl --format tsv f").exits(0);
    assert_eq!(run.rows(), ["child_path p.a p", "child_path p.b p"]);
    sandbox.write("f/more.csv", "child,parent\np.b,p\n\np.a,q\n");
    let run = sandbox.run("check --rules t.dl f").exits(2);
    run.complains("f/more.csv:4:");
}

#[test]
fn diff_honours_the_options_of_either_rule_set() {
    let sandbox = sandbox(LISTED, &[("f/list.csv", "x,p\ny,b\n")]);
    let declared = r#".include "schema" .decl r(x: Place, p: Point) .output r"#;
    sandbox.write("none.dl", declared);
    for rules in [
        "--rules none.dl --rules t.dl",
        "--rules t.dl --rules none.dl",
    ] {
        let run = sandbox.run(&format!("diff {rules} --format tsv f"));
        run.exits(1).prints("y\tb");
    }
    sandbox.write("other.dl", format!("{declared} .input r"));
    let run = sandbox.run("diff --rules t.dl --rules other.dl f").exits(2);
    run.complains("read `r` with different options");
}

#[test]
fn an_input_that_cannot_be_supplied_gets_one_warning() {
    let sil = "sil_stage raw\n\
        sil [ossa] @f : $@convention(thin) () -> () {\n\
        bb0:\n  %0 = tuple ()\n  return %0 : $()\n}\n";
    let program = "block B { def(x); }";
    let files = [("p.own", program), ("q.own", program), ("s.sil", sil)];
    let sandbox = sandbox(LISTED, &files);
    sandbox.write(
        "plain.dl",
        ".include \"schema\" .decl r(x: Place) .input r .output r",
    );
    for (command, warning) in [
        (
            "check --rules t.dl p.own q.own",
            "`list.csv` is not read for a `.own` program",
        ),
        (
            "explain --rules t.dl p.own def_at",
            "`list.csv` is not read for a `.own` program",
        ),
        (
            "check --rules t.dl s.sil p.own",
            "`list.csv` is not read for Swift",
        ),
        (
            "check --rules plain.dl s.sil",
            "`r` gets no rows from Swift",
        ),
    ] {
        let run = sandbox.run(command).exits(0).complains(warning);
        assert_eq!(run.stderr.matches("warning").count(), 1, "{}", run.stderr);
    }
    for command in ["check --rules plain.dl p.own f", "check s.sil"] {
        assert_eq!(sandbox.run(command).exits(0).stderr, "");
    }
}

/// Rules that read `def_at` and nothing else.
const DEFINED: &str = r#".include "schema" .decl r(x: Place) .output r r(x) :- def_at(x, _)."#;

#[test]
fn a_file_that_the_rules_do_not_read_still_makes_a_body_valid() {
    let sandbox = sandbox(DEFINED, &[("f/def_at.facts", "x b\n")]);
    sandbox.write("f/cfg_edge.facts", "a b\nb a\n");
    sandbox.write("f/entry.facts", "a\n");
    sandbox.run("check --rules t.dl f").exits(0);
    // Only `var_used_at` shows that `from` is a point, and that `my x` is one name.
    sandbox.write("f/cfg_edge.facts", "from to\na b\n");
    sandbox.write("f/move_only.facts", "my x\n");
    sandbox.write("f/var_used_at.facts", "my x\tfrom\n");
    sandbox.run("check --rules t.dl f").exits(0);
}

#[test]
fn a_file_that_the_rules_do_not_read_still_makes_a_body_invalid() {
    let files = [("f/def_at.facts", "x b\n"), ("f/borrowed.facts", "x\n")];
    let sandbox = sandbox(DEFINED, &files);
    let run = sandbox.run("check --rules t.dl f").exits(2);
    run.complains("f/def_at.facts:1").complains("`borrowed`");
    sandbox.write("g/cfg_edge.facts", "Start(bb0[0]) Mid(bb0[0])\n");
    sandbox.write("g/subset_base.facts", "'?1 '?2 Mid(bb0[0])\n");
    let run = sandbox.run("check --rules t.dl g").exits(2);
    run.complains("lacks some of its eighteen files");
}

#[test]
fn a_place_that_only_an_unread_file_mentions_is_no_slip() {
    let files = [
        ("f/move_only.facts", "x\n"),
        ("f/path_moved_at_base.facts", "x a\n"),
    ];
    let run = sandbox(DEFINED, &files).run("check --rules t.dl f");
    assert_eq!(run.exits(0).stderr, "");
}

#[test]
fn rustc_is_recognised_whatever_the_rules_read() {
    let rules = r#".include "schema" .output from_rustc"#;
    let sandbox = sandbox(rules, &[("f/universal_region.facts", "'?0\n")]);
    let run = sandbox.run("check --rules t.dl --format tsv f").exits(0);
    assert_eq!(run.rows(), ["from_rustc"]);
}

#[test]
fn a_bulky_file_that_nothing_reads_is_not_opened() {
    let sandbox = sandbox(DEFINED, &[("f/subset_base.facts", "damaged\n")]);
    sandbox.run("check --rules t.dl f").exits(0);
}

#[test]
fn a_warning_about_a_whole_file_names_it_in_json() {
    let sandbox = sandbox(LISTED, &[("f/list.csv", "x,p\n"), ("f/r.facts", "")]);
    let run = sandbox.run("check --rules t.dl --format json f").exits(0);
    let body: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(
        body["diagnostics"][0]["message"],
        "f/r.facts: this file is not read: `r` has a `filename`"
    );
}
