//! A user's own facts, errors and wording on top of a built-in rule set.

use crate::support::Sandbox;

const RULES: &str = r#".include "default"
.decl secret(x: Place)
.decl log(x: Place, p: Point)
.input secret, log
.decl exposed(p: Point, x: Place)
.output exposed
exposed(p, x) :- log(x, p), secret(x).
//@ error[secret_logged] exposed(p, x) "`{x}` is secret"
//@ label use(p) "logged here"
//@ label definition(d, x) "defined here" before def_at(x, d)
//@ help "do not log `{x}`"
"#;

const PROGRAM: &str = "secret { key }\nblock B0 {\n    def(key, name);\n    log(name);\n    log(key);\n    log(key);\n}\n";

fn sandbox(more_rules: &str) -> Sandbox {
    Sandbox::with(&[
        ("mine.dl", &format!("{RULES}{more_rules}")),
        ("p.own", PROGRAM),
    ])
}

#[test]
fn a_declared_input_is_a_header_or_an_effect() {
    let run =
        sandbox("").run("check --rules mine.dl --format tsv --show secret --show exposed p.own");
    assert_eq!(
        run.rows(),
        [
            "exposed Mid(B0[2]) key",
            "exposed Mid(B0[3]) key",
            "secret key"
        ]
    );
}

#[test]
fn an_undeclared_fact_suggests_the_nearest() {
    let sandbox = sandbox("");
    sandbox.write("typo.own", "secrets { key } block B0 { def(key); }");
    sandbox
        .run("check --rules mine.dl typo.own")
        .exits(2)
        .complains("did you mean `secret`?");
    sandbox.run("check p.own").exits(2).complains("p.own:1:");
}

#[test]
fn new_facts_survive_an_export() {
    let sandbox = sandbox("");
    sandbox.run("facts --rules mine.dl p.own -o dir").exits(0);
    let rows = |path: &str| {
        sandbox
            .run(&format!("check --rules mine.dl --format tsv {path}"))
            .exits(1)
            .rows()
    };
    assert_eq!(rows("dir"), rows("p.own"));
}

#[test]
fn a_new_error_gets_a_diagnostic() {
    let sandbox = sandbox("");
    let run = sandbox.run("check --rules mine.dl p.own").exits(1);
    run.prints("error[secret_logged]: `key` is secret")
        .prints("help: do not log `key`")
        .prints("2 errors");
    let body = sandbox
        .run("check --rules mine.dl --format json p.own")
        .json()
        .remove(0);
    let labels = body["diagnostics"][0]["labels"].as_array().unwrap();
    let labels: Vec<String> = labels
        .iter()
        .map(|label| format!("{} {}", label["role"], label["line"]))
        .collect();
    assert_eq!(labels, ["\"use\" 5", "\"definition\" 3"]);
}

#[test]
fn per_joins_rows_into_one_diagnostic() {
    let run = sandbox("//@ per x\n")
        .run("check --rules mine.dl p.own")
        .exits(1);
    assert_eq!(run.stdout.matches("error[secret_logged]").count(), 1);
    assert_eq!(run.stdout.matches("logged here").count(), 2);
}

#[test]
fn only_an_error_fails_the_check() {
    let sandbox = Sandbox::with(&[
        ("mine.dl", &RULES.replace("//@ error", "//@ warning")),
        ("p.own", PROGRAM),
    ]);
    sandbox
        .run("check --rules mine.dl p.own")
        .exits(0)
        .prints("warning[secret_logged]");
}

#[test]
fn an_including_file_rewords_and_replaces() {
    let sandbox = Sandbox::with(&[
        (
            "words.dl",
            ".include \"default\"\n//@ error move_only_errors(_, x, _) \"hands off `{x}`\"\n",
        ),
        ("lax.dl", ".include \"default\"\n.override noncopyable\n"),
        (
            "p.own",
            "move_only { x } block B0 { def(x); consume(x); consume(x); }",
        ),
    ]);
    sandbox
        .run("check --rules words.dl p.own")
        .exits(1)
        .prints("hands off `x`");
    let run = sandbox
        .run("check --rules lax.dl --format tsv p.own")
        .exits(0);
    assert_eq!(run.rows(), ["copy_required Mid(B0[1]) x 0"]);
}

#[test]
fn a_name_of_a_built_in_helper_can_be_taken() {
    let program = "block B { def(x); taken(by_me); consume(x); }";
    let declaration = ".decl taken(who: symbol, p: Point)\n.input taken\n.output taken";
    for rules in [
        format!(".include \"default\"\n{declaration}"),
        format!("{declaration}\n.include \"default\""),
    ] {
        let sandbox = Sandbox::with(&[("mine.dl", &rules), ("p.own", program)]);
        // If the built-in rules read the user's `taken`, they would destroy `x`.
        let run = sandbox
            .run("check --rules mine.dl --format tsv p.own")
            .exits(0)
            .complains("keep theirs");
        assert_eq!(run.stdout, "p.own\ttaken\tby_me\tMid(B[1])\n");
    }
    let sandbox = Sandbox::with(&[
        ("mine.dl", ".include \"default\"\n.decl errors(n: number)"),
        ("p.own", "block B { }"),
    ]);
    sandbox
        .run("check --rules mine.dl p.own")
        .exits(2)
        .complains("mine.dl:2")
        .complains("declared twice");
}
