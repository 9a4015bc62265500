//! Programs and rules that have their own use for a word of the language, or that do not know it.

use crate::support::{Sandbox, on_program};

const EFFECTS: [&str; 7] = [
    "end",
    "destroy_if_held",
    "case",
    "borrow_mut",
    "holds",
    "call",
    "at",
];

/// For each feature, a program that has it and the input that it needs.
const FEATURES: [(&str, &str); 7] = [
    ("block B { def(x); end(x); }", "end_at"),
    (
        "block B { def(x); destroy_if_held(x); }",
        "destroy_if_held_at",
    ),
    ("enum { e } block B { def(e); case(e.A); }", "case_at"),
    ("block B { def(x); borrow_mut(r, x); }", "exclusive_loan"),
    (
        "block B { def(x); borrow(r, x); def(g), holds(g, r); }",
        "holder",
    ),
    (
        "fn f { params { x } owned { x } } fn g { block B { def(x); call(f, x); } }",
        "argument_at",
    ),
    ("params { x } block B { use(x); }", "parameter_index"),
];

#[test]
fn the_words_can_be_names() {
    let program =
        "fn call { owned { params, enum } block end { consume(params, enum), def(at.case);
                   borrow(holds, at); goto case; } block case { use(holds); } }";
    let rows = on_program("check --format tsv", program).exits(0).rows();
    assert_eq!(rows, ["destroy_after_use Mid(case[0]) at"]);
}

#[test]
fn a_users_input_takes_a_word() {
    let mut rules =
        ".include \"default.dl\"\n.decl seen(word: symbol, value: symbol) .output seen\n"
            .to_owned();
    let mut effects = String::new();
    for word in EFFECTS {
        rules += &format!(".decl {word}(value: symbol, point: Point) .input {word}\n");
        rules += &format!("seen(\"{word}\", value) :- {word}(value, _).\n");
        effects += &format!("{word}(x), ");
    }
    for word in ["enum", "params"] {
        rules += &format!(".decl {word}(value: symbol) .input {word}\n");
        rules += &format!("seen(\"{word}\", value) :- {word}(value).\n");
    }
    let program =
        format!("enum {{ x }} params {{ x }} block B {{ def(x); {effects} consume(x); use(x); }}");
    let sandbox = Sandbox::with(&[("mine.dl", &rules), ("p.own", &program)]);

    let words = EFFECTS.iter().chain(&["enum", "params"]);
    let mut expected: Vec<_> = words.map(|word| format!("seen {word} x")).collect();
    expected.push("copy_required Mid(B[1]) x 0".to_owned());
    expected.push("destroy_after_use Mid(B[2]) x".to_owned());
    expected.sort();
    sandbox
        .run("facts --rules mine.dl p.own -o export")
        .exits(0);
    for input in ["p.own", "export"] {
        let run = sandbox.run(&format!("check --format tsv --rules mine.dl {input}"));
        assert_eq!(run.exits(0).rows(), expected);
    }
    let annotated = sandbox.run("annotate --rules mine.dl p.own").exits(0);
    annotated.prints(&format!("{effects} consume(copy(x)); use(x); destroy(x);"));
}

#[test]
fn a_users_input_that_has_a_new_inputs_name_and_columns_keeps_its_rows() {
    let rules = ".decl reference(name: symbol) .input reference .output reference
                 .decl holder(name: symbol) .input holder .output holder";
    let program = "owned { x } reference { x } holder { p.a } block B { use(x, p.a); }";
    let sandbox = Sandbox::with(&[("mine.dl", rules), ("p.own", program)]);
    let run = sandbox
        .run("check --format tsv --rules mine.dl p.own")
        .exits(0);
    assert_eq!(run.rows(), ["holder p.a", "reference x"]);
    assert_eq!(run.stderr, "");
}

#[test]
fn an_export_that_has_no_file_for_an_input_is_refused() {
    let rules = ".include \"default.dl\"\n.decl holder(name: symbol, age: number) .input holder";
    let program = "block B { def(m); borrow(r, m); def(g), holds(g, r); end(m); end(g); }";
    let sandbox = Sandbox::with(&[("mine.dl", rules), ("p.own", program)]);
    sandbox.run("check --rules mine.dl p.own").exits(1);
    let export = sandbox.run("facts --rules mine.dl p.own -o export");
    export.exits(2).complains("the built-in `holder`");
}

#[test]
fn rules_that_place_copies_must_know_what_a_body_uses() {
    let rules = ".decl consume_at(place: symbol, point: symbol, operand: number) .input consume_at
        .decl copy_required(point: symbol, place: symbol, operand: number) .output copy_required
        copy_required(point, place, operand) :- consume_at(place, point, operand).";
    for (program, input) in FEATURES {
        let sandbox = Sandbox::with(&[("old.dl", rules), ("p.own", program)]);
        let cause = format!("they have no input `{input}`");
        let run = sandbox.run("check --rules old.dl p.own");
        run.exits(2).complains("p.own:1:").complains(&cause);
        sandbox.run("facts p.own -o export").exits(0);
        let run = sandbox.run("check --rules old.dl export");
        run.exits(2)
            .complains(&format!("{input}.facts:1:"))
            .complains(&cause);
    }
}

#[test]
fn other_rules_say_what_they_leave_unchecked() {
    for (program, input) in FEATURES {
        for rules in ["polonius", "nll"] {
            let run = on_program(&format!("check --rules {rules}"), program);
            run.exits(0)
                .complains(&format!("these rules do not read `{input}`"));
        }
        assert_eq!(
            on_program("check --rules ownership-naive", program).stderr,
            ""
        );
    }
}
