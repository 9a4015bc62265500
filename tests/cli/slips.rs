//! Slips that would switch a check off: each is named, and what is legitimate is left alone.

use serde_json::{Value, json};

use crate::support::{Sandbox, on_program};

const TWICE: &str = "block B { def(file); consume(file); consume(file); }";

#[test]
fn a_declared_place_that_nothing_mentions_is_a_warning() {
    let field_twice = "block B { def(p); consume(p.file); consume(p.file); }";
    for (header, written, blocks, meant) in [
        ("move_only", "fiel", TWICE, "file"),
        ("move_only", "File", TWICE, "file"),
        ("has_deinit", "fiel", TWICE, "file"),
        ("move_only", "fiel.handle", TWICE, "file"),
        ("move_only", "p.fiel", field_twice, "p.file"),
        ("move_only", "p.fiel.handle", field_twice, "p.file"),
        ("move_only", "p.fiel", "block B { def(p.file); }", "p.file"),
    ] {
        let column = header.len() + 4;
        on_program("check", &format!("{header} {{ {written} }} {blocks}"))
            .exits(0)
            .complains(&format!(
                "warning: `{header}` lists `{written}`, which no statement mentions"
            ))
            .complains(&format!("p.own:1:{column}\n"))
            .complains(&format!("did you mean `{meant}`?"));
    }
}

#[test]
fn so_is_one_in_an_input_of_a_users_rules() {
    let sandbox = Sandbox::with(&[
        ("linear.dl", include_str!("../../examples/linear/linear.dl")),
        ("p.own", "linear { fiel } block B { def(file); }"),
    ]);
    sandbox
        .run("check --rules linear.dl p.own")
        .exits(0)
        .complains("`linear` lists `fiel`")
        .complains("did you mean `file`?");
}

#[test]
fn a_block_with_effects_that_cannot_be_reached_is_a_warning() {
    for (before, effect, help) in [
        ("block A { def(x); }", "consume(x)", "is `goto B;` missing"),
        ("block A { }", "consume_at(x, 0)", "is `goto B;` missing"),
        (
            "block A { borrow(r, x); }",
            "use(r)",
            "is `goto B;` missing",
        ),
        ("block A { goto A; }", "def(x)", "no `goto` names it"),
        (
            "block A { } block C { goto B; }",
            "def(x)",
            "cannot be reached either",
        ),
    ] {
        let program = format!("{before}\nblock B {{ {effect}; }}");
        let run = on_program("check", &program)
            .complains("warning: the block `B` cannot be reached, so it is not checked")
            .complains("p.own:2:7\n")
            .complains(help);
        assert_eq!(run.stderr.matches("warning:").count(), 1, "{program}");
    }
}

#[test]
fn a_misspelt_goto_gets_the_name_of_the_block_that_it_misses() {
    on_program("check", "block A { goto Sned; } block Send { def(x); }")
        .exits(0)
        .complains("did you mean `Send`?")
        .complains("the block `Send` cannot be reached");
}

#[test]
fn many_warnings_of_one_kind_are_counted() {
    let dead = (0..30).map(|number| format!("block Dead{number} {{ def(x); }} "));
    let program = format!("block A {{ }} {}", dead.collect::<String>());
    let run = on_program("check", &program)
        .exits(0)
        .complains("`Dead20` cannot be reached, so it is not checked (and 9 more of this kind)");
    assert_eq!(run.stderr.matches("warning:").count(), 21);
}

#[test]
fn what_a_generator_may_mean_gets_no_warning() {
    for program in [
        "owned { x } borrowed { y } inout { z } block B { }",
        "owned { x } move_only { x, x.a } has_deinit { x } block B { }",
        "move_only { p } block B { def(p.a); }",
        "move_only { p.a, p.item2 } block B { def(p); use(p.b, p.item1); }",
        "move_only { x } block B { path_moved_at_base(x); }",
        "block A { } block Dead { ; goto A; }",
        "block A { } block Dead { loan_issued_at('a, L); use('a); }",
        "block A { } block Second { entry(); def(x); }",
    ] {
        let sandbox = Sandbox::with(&[("p.own", program)]);
        sandbox.run("facts p.own -o export").exits(0);
        for path in ["p.own", "export"] {
            let run = sandbox.run(&format!("check {path}")).exits(0);
            assert_eq!(run.stderr, "", "{path}: {program}");
        }
    }
}

/// `timer` and `request` are each consumed twice, and `file` has these rows.
fn directory(file: &str, rows: &str) -> Sandbox {
    let consumes = "timer b 0\ntimer b 1\nrequest b 2\nrequest b 3\n";
    Sandbox::with(&[
        ("f/cfg_edge.facts", "a b\n"),
        ("f/def_at.facts", "timer a\nrequest a\n"),
        ("f/consume_at.facts", consumes),
        (&format!("f/{file}.facts"), rows),
    ])
}

#[test]
fn mentioned_places_joined_in_one_row_are_refused() {
    for file in ["move_only", "has_deinit", "owned", "borrowed", "inout"] {
        for row in ["timer,request", "timer;request;", "\"timer, request\""] {
            directory(file, &format!("\n{row}\n"))
                .run("check f")
                .exits(2)
                .complains(&format!("f/{file}.facts:2: "))
                .complains("is 2 places in one row");
        }
    }
}

#[test]
fn a_row_that_may_be_a_list_is_a_warning() {
    for file in ["move_only", "owned"] {
        for row in ["timer|request", "timer,", "timer,unused"] {
            directory(file, &format!("\n{row}\n"))
                .run("check f")
                .exits(0)
                .complains(&format!("`{file}` lists `{row}`"))
                .complains(&format!("f/{file}.facts:2: "))
                .complains("on a line of its own");
        }
    }
}

#[test]
fn a_place_may_have_a_comma_in_its_name() {
    let sandbox = directory("move_only", "timer,request\n");
    sandbox.write("f/def_at.facts", "timer a\nrequest a\ntimer,request a\n");
    assert_eq!(sandbox.run("check f").exits(0).stderr, "");
}

#[test]
fn effects_that_no_edge_leads_to_are_a_warning() {
    let sandbox = directory("entry", "start\n");
    sandbox.write("f/cfg_edge.facts", "start a\nb end\n");
    sandbox
        .run("check f")
        .exits(0)
        .complains("the point `b` cannot be reached from the entry, which leaves 4 effects")
        .complains("f/consume_at.facts:1: ");
}

/// The warning about the input in the JSON for `path`.
fn warning_in_json(sandbox: &Sandbox, path: &str) -> Value {
    let bodies = sandbox.run(&format!("check --format json {path}")).json();
    let mut diagnostics = bodies[0]["diagnostics"].as_array().unwrap().iter();
    let warning = diagnostics.find(|it| it["kind"] == "input").unwrap();
    assert_eq!(warning["severity"], "warning");
    warning.clone()
}

#[test]
fn json_has_the_warning_with_its_position_and_its_help() {
    let program = Sandbox::with(&[("p.own", &format!("move_only {{\nfiel }} {TWICE}"))]);
    let warning = warning_in_json(&program, "p.own");
    assert_eq!(warning["help"], json!(["did you mean `file`?"]));
    assert_eq!(warning["labels"][0]["file"], "p.own");
    assert_eq!(warning["labels"][0]["line"], 2);

    let warning = warning_in_json(&directory("move_only", "\ntimre\n"), "f");
    assert_eq!(warning["help"], json!(["did you mean `timer`?"]));
    assert_eq!(
        warning["message"],
        "f/move_only.facts:2: `move_only` lists `timre`, which no statement mentions"
    );
}
