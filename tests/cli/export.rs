//! `ownlog facts`, and where `-o` may write.

use crate::support::Sandbox;

#[test]
fn every_example_reads_back_with_the_same_rows() {
    let sandbox = Sandbox::with_examples();
    sandbox.run("facts facts -o export").exits(0);
    for rules in ["default", "polonius"] {
        let rows = |path: &str| {
            sandbox
                .run(&format!("check --format tsv --rules {rules} {path}"))
                .exits(1)
                .rows()
        };
        assert_eq!(rows("export"), rows("facts"));
    }
    sandbox.run("facts export -o again").exits(0);
    assert_eq!(sandbox.files("again"), sandbox.files("export"));
}

#[test]
fn awkward_names_survive() {
    let sandbox = Sandbox::with(&[
        ("f/cfg_edge.facts", "first point\tπ\\2\n"),
        ("f/def_at.facts", "\"say \\\"x\\\"\\t\"\t\"π\\\\2\"\n"),
    ]);
    sandbox.run("facts f -o export").exits(0);
    for path in ["f", "export"] {
        let body = sandbox
            .run(&format!("check --format json {path}"))
            .json()
            .remove(0);
        assert_eq!(
            body["relations"]["destroy_after_def"],
            serde_json::json!([["π\\2", "say \"x\"\t"]])
        );
    }
}

#[test]
fn a_closure_stays_one_under_another_name() {
    let sandbox = Sandbox::with(&[(
        "p.own",
        "placeholders { 'a, 'b } block B { outlives('a: 'b); }",
    )]);
    sandbox.run("facts p.own -o f-{closure#0}").exits(0);
    sandbox.run("facts f-{closure#0} -o renamed").exits(0);
    let run = sandbox.run("check --format tsv renamed").exits(0);
    assert_eq!(run.rows(), ["undecided_subset_errors Mid(B[0]) 'a 'b"]);
}

#[test]
fn an_export_leaves_no_rows_of_an_earlier_one() {
    let sandbox = Sandbox::with(&[
        ("a.own", "owned { x } block B { use(x); }"),
        ("b.own", "block B { }"),
    ]);
    sandbox.run("facts a.own -o export").exits(0);
    sandbox.run("facts b.own -o export").exits(0);
    assert_eq!(sandbox.run("check --format tsv export").exits(0).stdout, "");
}

#[test]
fn bodies_with_the_names_of_skipped_directories_are_found_again() {
    let body = "{ block B { def(x); } }";
    let sandbox = Sandbox::with(&[("p.own", &format!("fn target {body} fn expected {body}"))]);
    sandbox.run("facts p.own -o export").exits(0);
    sandbox.run("check export").prints("checked 2 bodies");
}

#[test]
fn inputs_are_never_overwritten() {
    let sandbox = Sandbox::with_examples();
    let before = sandbox.files("facts");
    for line in [
        "facts facts/retry -o facts/retry",
        "check facts/retry --show def_at -o facts/errors/../retry/.",
        "check facts/diamond -o facts/diamond",
        "facts facts -o facts",
        "facts facts/programs/functions.own -o facts/programs/functions.own",
    ] {
        sandbox.run(line).exits(2);
        assert_eq!(sandbox.files("facts"), before, "{line}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_an_input_is_that_input() {
    let sandbox = Sandbox::with_examples();
    std::os::unix::fs::symlink("facts/retry", sandbox.path("link")).unwrap();
    sandbox
        .run("facts facts/retry -o link")
        .exits(2)
        .complains("which is an input");
}

const TWO: &str =
    "fn first { block A { def(x); consume(x); use(x); } } fn second { block A { def(y); } }";

#[test]
fn a_used_directory_hides_nothing_in_silence() {
    let sandbox = Sandbox::with(&[("two.own", TWO), ("one.own", "block A { def(x); }")]);
    sandbox.run("facts one.own -o single").exits(0);
    sandbox
        .run("facts two.own -o single")
        .exits(2)
        .complains("would hide");
    sandbox.run("facts two.own -o several").exits(0);
    sandbox
        .run("facts two.own::first -o several")
        .exits(0)
        .complains("1 other body");
}

#[test]
fn a_path_can_name_one_body() {
    let sandbox = Sandbox::with(&[("two.own", TWO)]);
    sandbox
        .run("check two.own::second")
        .exits(0)
        .prints("checked 1 body");
    sandbox
        .run("check two.own::secnod")
        .exits(2)
        .complains("no body `secnod`")
        .complains("`second`");
    sandbox.run("test --bless two.own").exits(0);
    let blessed = sandbox.files("two.expected");
    sandbox.run("test --bless two.own::second").exits(0);
    assert_eq!(sandbox.files("two.expected"), blessed);
}
