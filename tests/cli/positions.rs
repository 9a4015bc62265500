//! Diagnostics that point into the source of a user's own language.

use crate::support::Sandbox;

const SOURCE: &str = "let größe = open()\n  send(größe)\n  read(größe)\n";

/// `x` is consumed at 2:8 of `file`, and then used at `later`.
fn program(file: &str, later: &str) -> String {
    format!(
        r#"move_only {{ x }} block B {{
            def(x), at("{file}", 1, 5);
            at("{file}", 2, 8, 2, 13) / consume(x);
            use(x), at("{file}", {later});
            end(x), at("{file}", 4, 1);
        }}"#
    )
}

/// Each label of the first diagnostic, as `role file:line:column`.
fn labels(sandbox: &Sandbox, input: &str) -> Vec<String> {
    let bodies = sandbox
        .run(&format!("check --format json {input}"))
        .exits(1)
        .json();
    let mut labels = Vec::new();
    for label in bodies[0]["diagnostics"][0]["labels"].as_array().unwrap() {
        let [role, file] = ["role", "file"].map(|key| label[key].as_str().unwrap());
        labels.push(format!(
            "{role} {file}:{}:{}",
            label["line"], label["column"]
        ));
    }
    labels.sort();
    labels
}

/// The program `out/p.own` and its export have the labels of [`program`], and print the same.
#[track_caller]
fn printed(sandbox: &Sandbox, file: &str, later: &str) -> String {
    let expected = [
        format!("consume out/{file}:2:8"),
        format!("definition out/{file}:1:5"),
        format!("use out/{file}:{later}"),
    ];
    assert_eq!(labels(sandbox, "out/p.own"), expected);
    let direct = sandbox.run("check out/p.own").exits(1);
    sandbox.run("facts out/p.own -o export").exits(0);
    sandbox.run("facts export -o again").exits(0);
    for export in ["export", "again"] {
        assert_eq!(labels(sandbox, export), expected);
        assert_eq!(sandbox.run(&format!("check {export}")), direct);
    }
    direct.stdout
}

#[test]
fn a_diagnostic_quotes_the_file_beside_the_program() {
    let own = program("main.toy", "3, 8");
    let sandbox = Sandbox::with(&[("out/p.own", &own), ("out/main.toy", SOURCE)]);
    let text = printed(&sandbox, "main.toy", "3:8");
    assert!(
        text.contains("2 |   send(größe)\n  |        -----"),
        "{text}"
    );
    assert!(
        text.contains("3 |   read(größe)\n  |        ^ used"),
        "{text}"
    );
    sandbox
        .run("graph out/p.own")
        .exits(0)
        .prints("größe = open()");
    sandbox.run("graph out/p.own -o p.html").exits(0);
    assert!(sandbox.read("p.html").contains("<i>3</i>  read(größe)"));
}

#[test]
fn a_position_needs_no_text() {
    for (file, later) in [
        ("gone.toy", "3, 8"),
        ("main.toy", "4000000000, 8"),
        ("main.toy", "3, 80"),
    ] {
        let own = program(file, later);
        let sandbox = Sandbox::with(&[("out/p.own", &own), ("out/main.toy", SOURCE)]);
        let later = later.replace(", ", ":");
        let text = printed(&sandbox, file, &later);
        assert!(
            text.contains(&format!("--> out/{file}:{later}\n")),
            "{text}"
        );
        assert!(
            text.contains(&format!("out/{file}:{later}: used here")),
            "{text}"
        );
        sandbox.run("graph out/p.own").exits(0).prints("use(x)");
        sandbox.run("graph out/p.own -o p.html").exits(0);
    }
}

#[cfg(unix)]
#[test]
fn only_a_regular_file_is_read() {
    for file in ["pipe", "folder"] {
        let own = program(file, "3, 8");
        let sandbox = Sandbox::with(&[("out/p.own", &own), ("out/folder/a", "")]);
        sandbox.fifo("out/pipe");
        assert!(printed(&sandbox, file, "3:8").contains(":2:8: consumed here"));
    }
}

#[test]
fn annotate_edits_the_program() {
    let own =
        r#"block B { def(x), at("main.toy", 1, 5); consume(x), at("main.toy", 2, 8); use(x); }"#;
    let sandbox = Sandbox::with(&[("p.own", own), ("main.toy", SOURCE)]);
    let expected = own
        .replace("consume(x)", "consume(copy(x))")
        .replace("use(x);", "use(x); destroy(x);");
    assert_eq!(
        sandbox.run("annotate p.own").exits(0).stdout.trim_end(),
        expected
    );
}

fn facts_with(source_json: &str) -> Sandbox {
    Sandbox::with(&[
        ("f/cfg_edge.facts", "a b\nb c"),
        ("f/def_at.facts", "v1 a"),
        ("f/consume_at.facts", "v1 b 0"),
        ("f/use_at.facts", "v1 c"),
        ("f/move_only.facts", "v1"),
        ("f/main.toy", SOURCE),
        ("f/source.json", source_json),
    ])
}

#[test]
fn a_directory_can_list_its_positions() {
    let sandbox = facts_with(
        r#"{ "names": { "v1": "größe" }, "positions": [
            { "point": "a", "file": "main.toy", "line": 1, "column": 5 },
            { "point": "b", "file": "main.toy", "line": 2, "column": 3 },
            { "point": "b", "place": "v1", "file": "main.toy", "line": 2, "column": 8, "end_column": 13 },
            { "point": "c", "file": "gone.toy", "line": 3, "column": 8 }
        ] }"#,
    );
    sandbox.run("facts f -o export").exits(0);
    for input in ["f", "export"] {
        let expected = [
            "consume f/main.toy:2:8",
            "definition f/main.toy:1:5",
            "use f/gone.toy:3:8",
        ];
        assert_eq!(labels(&sandbox, input), expected);
        let run = sandbox
            .run(&format!("check {input}"))
            .prints("`größe`")
            .prints("-----");
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn a_fault_in_a_list_of_positions_is_a_warning() {
    let list = |entry: &str| format!(r#"{{"positions": [{{"file": "main.toy", {entry}}}]}}"#);
    for (text, cause) in [
        (
            list(r#""point": "z", "line": 1, "column": 1"#),
            "the point `z` is in no edge",
        ),
        (
            list(r#""place": "z", "line": 1, "column": 1"#),
            "no row has `z`",
        ),
        (
            list(r#""line": 1, "column": 1"#),
            "neither a `point` nor a `place`",
        ),
        (
            list(r#""point": "a", "line": 0, "column": 1"#),
            "counted from 1",
        ),
        (
            list(r#""point": "a", "line": 1, "col": 1"#),
            "unknown field `col`",
        ),
        ("{ \"positions\": [\n{,".to_owned(), "source.json:2:"),
    ] {
        facts_with(&text).run("check f").exits(1).complains(cause);
    }
    assert_eq!(
        facts_with(r#"{"origin": "ci"}"#)
            .run("check f")
            .exits(1)
            .stderr,
        ""
    );
}
