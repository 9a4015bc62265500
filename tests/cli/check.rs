//! `ownlog check`: formats, options and exit statuses.

use serde_json::json;

use crate::support::{Sandbox, on_program};

const COPY: &str = "block B0 {\n    def(x);\n    consume(x);\n    use(x);\n}\n";

#[test]
fn exit_status_tells_errors_from_bad_input() {
    let sandbox = Sandbox::with_examples();
    for format in ["human", "tsv", "json"] {
        let check = |path: &str| sandbox.run(&format!("check --format {format} {path}"));
        check("facts/diamond/two-consumes.own").exits(0);
        check("facts/diamond/move-only.own").exits(1);
        check("absent.own").exits(2).complains("absent.own");
        check("facts/diamond/move-only.own absent.own")
            .exits(2)
            .prints("move-only.own");
    }
    for usage in [
        "",
        "check",
        "check --format xml facts",
        "check -j 0 facts",
        "check --time-limit=-1 facts",
    ] {
        assert_eq!(sandbox.run(usage).exits(2).stdout, "");
    }
}

#[test]
fn human_output_lists_destroys_and_ends_in_a_summary() {
    let run = on_program("check", COPY)
        .exits(0)
        .prints("note[copy_required]");
    let end =
        "p.own:4:5: destroy `x` after its last use\nchecked 1 body: 0 errors, 1 copy, 1 destroy\n";
    assert!(run.stdout.ends_with(end), "{}", run.stdout);
    assert_eq!(run.stderr, "");
}

#[test]
fn tsv_names_the_body_of_each_row() {
    let run = on_program("check --format tsv", COPY);
    assert_eq!(
        run.stdout,
        "p.own\tcopy_required\tMid(B0[1])\tx\t0\np.own\tdestroy_after_use\tMid(B0[2])\tx\n"
    );
    let two = "fn f { block B { def(x); } } fn g { block B { def(y); } }";
    assert_eq!(
        on_program("check --format tsv", two).stdout,
        "p.own::f\tdestroy_after_def\tMid(B[0])\tx\np.own::g\tdestroy_after_def\tMid(B[0])\ty\n"
    );
}

#[test]
fn json_has_typed_rows_and_located_labels() {
    let [body] = &on_program("check --format json", COPY).json()[..] else {
        panic!("not one object")
    };
    assert_eq!(body["body"], "p.own");
    assert_eq!(
        body["relations"]["copy_required"],
        json!([["Mid(B0[1])", "x", 0]])
    );
    assert_eq!(body["relations"]["errors"], json!([]));
    assert_eq!(body["diagnostics"][0]["severity"], "note");
    assert_eq!(
        body["diagnostics"][0]["labels"][0],
        json!({"role": "copy", "point": "Mid(B0[1])", "text": "copied here", "file": "p.own", "line": 3, "column": 5})
    );
}

#[test]
fn a_program_can_come_from_standard_input() {
    let run = Sandbox::new().pipe(COPY, "check --format tsv -").exits(0);
    assert_eq!(run.rows(), on_program("check --format tsv", COPY).rows());
}

#[test]
fn show_replaces_the_outputs_but_not_the_verdict() {
    let program = "move_only { x } block B0 { def(x); consume(x); use(x); consume(x); }";
    let run = on_program(
        "check --format tsv --show consume_reaches_consume --show consume_reaches_use",
        program,
    );
    assert_eq!(
        run.exits(1).rows(),
        [
            "consume_reaches_consume Mid(B0[1]) x Mid(B0[3])",
            "consume_reaches_use Mid(B0[1]) x Mid(B0[2])"
        ]
    );
    on_program("check --show def_at", program).prints("p.own: def_at(x, Mid(B0[0]))\n");
    on_program("check --show copy_requierd", program)
        .exits(2)
        .complains("did you mean `copy_required`?");
}

#[test]
fn output_directory_has_a_subdirectory_only_for_several_bodies() {
    let sandbox = Sandbox::with(&[
        ("in/a.own", COPY),
        ("in/b.own", "fn f { block B {} } fn g { block B {} }"),
    ]);
    sandbox.run("check in/a.own -o one").exits(0);
    assert_eq!(
        sandbox.read("one/copy_required.facts"),
        "\"Mid(B0[1])\"\t\"x\"\t\"0\"\n"
    );
    assert_eq!(sandbox.read("one/errors.facts"), "");
    sandbox.run("check in --show entry -o all").exits(0);
    let files: Vec<String> = sandbox.files("all").into_keys().collect();
    assert_eq!(
        files,
        [
            "a.own/entry.facts",
            "b.own/f/entry.facts",
            "b.own/g/entry.facts"
        ]
    );
}

#[test]
fn rule_sets_agree_on_the_examples() {
    let sandbox = Sandbox::with_examples();
    let rows = |rules: &str, path: &str| {
        sandbox
            .run(&format!("check --format tsv --rules {rules} {path}"))
            .exits(1)
    };
    sandbox.write("copy.dl", sandbox.run("rules default").exits(0).stdout);
    assert_eq!(rows("copy.dl", "facts"), rows("default", "facts"));
    assert_eq!(rows("ownership-naive", "facts"), rows("default", "facts"));
    for rules in ["polonius", "polonius-naive"] {
        assert_eq!(
            rows(rules, "facts/polonius"),
            rows("default", "facts/polonius")
        );
    }
    sandbox
        .run("check --rules polonious facts")
        .exits(2)
        .complains("did you mean `polonius`?");
}

#[test]
fn a_relation_of_the_users_is_an_effect_a_header_and_an_error() {
    let rules = r#"
        .type Point <: symbol
        .decl locks(mutex: symbol, point: Point)
        .decl banned(mutex: symbol)
        .input locks, banned
        .decl bad_lock(point: Point, mutex: symbol)
        .output bad_lock
        bad_lock(p, m) :- locks(m, p), banned(m).
        //@ error bad_lock(p, m) "`{m}` may not be locked"
    "#;
    let program = "banned { b }\nblock B0 { locks(a); locks(b); }";
    let run =
        Sandbox::with(&[("mine.dl", rules), ("p.own", program)]).run("check --rules mine.dl p.own");
    run.exits(1)
        .prints("error[bad_lock]: `b` may not be locked")
        .prints("p.own:2:22");
}

#[test]
fn output_does_not_depend_on_the_number_of_threads() {
    let sandbox = Sandbox::with_examples();
    for format in ["human", "tsv", "json"] {
        let run = |jobs: u8| {
            sandbox
                .run(&format!(
                    "check facts --slowest 0 --format {format} -j {jobs}"
                ))
                .exits(1)
        };
        assert_eq!([run(2), run(7)], [run(1), run(1)]);
    }
}
