//! Rules over a whole program: `//@ gather`, and what each command makes of a file.

use std::fmt::Write;

use ownlog::{Loader, RuleSet, Severity};

use crate::sorted_lines;
use crate::support::Sandbox;

/// `even` and `odd` call each other. Only `keep` takes its parameter, so only `pass` needs to.
pub const MODULE: &str = "
    fn top  { block B { def(v); call(even, v); call(pass, v); use(v); } }
    fn even { params { n } block B { call(odd, n); } }
    fn odd  { params { n } block B { call(even, n); } }
    fn pass { params { n } block B { call(keep, n); } }
    fn keep { params { n } block B { consume(n); } }";

pub const CYCLES: &str = r#".include "default"
    .decl calls, graph, reaches(function: Function, callee: Function)
    calls(function, callee) :- call_at(callee, _), body_name(function).
    //@ gather graph from calls
    reaches(function, callee) :- graph(function, callee).
    reaches(function, last) :- reaches(function, callee), graph(callee, last).
    .decl recursive(function: Function)
    .output recursive
    recursive(function) :- reaches(function, function).
    //@ error recursive(function) "`{function}` is recursive"
    "#;

pub fn sandbox() -> Sandbox {
    Sandbox::with(&[("m.own", MODULE), ("cycles.dl", CYCLES)])
}

/// The sorted rows of one relation for `m.own`, under `default` and these further rules.
fn rows_under(rules: &str, relation: &str) -> Vec<String> {
    let sandbox = sandbox();
    sandbox.write("r.dl", format!(".include \"default\"\n{rules}\n"));
    let run = sandbox.run(&format!(
        "check --rules r.dl --format tsv --show {relation} m.own"
    ));
    sorted_lines(&run.exits(0).stdout)
}

/// Each function passes its parameter to the next, and the last consumes it.
fn chain(length: usize) -> String {
    let mut text = String::new();
    for index in 0..length {
        let next = index + 1;
        writeln!(
            text,
            "fn f{index} {{ params {{ x }} block B {{ call(f{next}, x); }} }}"
        )
        .unwrap();
    }
    text + &format!("fn f{length} {{ params {{ x }} block B {{ consume(x); }} }}")
}

#[test]
fn a_wrong_gathering_is_refused() {
    for (text, complaint) in [
        (
            "//@ gather a",
            "expected `//@ gather RELATION from RELATION`",
        ),
        (
            "//@ gather a of b",
            "expected `//@ gather RELATION from RELATION`",
        ),
        ("//@ gather a from c", "unknown relation `c`"),
        ("//@ gather a from a", "`a` cannot be gathered from itself"),
        (
            "//@ gather a from n",
            "`a(x: symbol)` must have the columns of `n(x: number)`",
        ),
        (
            "//@ gather a from b\n//@ gather a from b",
            "`a` is gathered twice",
        ),
        (
            "//@ gather a from b\na(\"x\").",
            "`a` is gathered, so it cannot have rules",
        ),
        (
            "//@ gather a from b\n.input a",
            "`a` is gathered, so it cannot be an `.input`",
        ),
        (
            "//@ gather a from b\n//@ error a(x), b(x) \"no\"",
            "`a` belongs to the whole program, so its wording cannot read a body's `b`",
        ),
    ] {
        let text = format!(".decl a, b(x: symbol) .decl n(x: number) .input b\n{text}\n");
        let error = RuleSet::parse("t.dl", &text).unwrap_err().to_string();
        assert!(
            error.contains(complaint) && error.contains("t.dl:"),
            "{error}"
        );
    }
}

#[test]
fn an_error_is_dead_only_if_its_source_is() {
    let warnings = |more: &str| {
        let text =
            format!(".decl a, b(x: symbol)\n//@ gather a from b\n//@ error a(x) \"{{x}}\"\n{more}");
        let rules = RuleSet::parse("t.dl", &text).unwrap();
        Vec::from_iter(rules.warnings().iter().map(|it| it.message().to_owned()))
    };
    assert_eq!(warnings(".input b"), [""; 0]);
    assert!(warnings("")[0].starts_with("nothing gives `b` a row"));
}

#[test]
fn prose_about_gathering_stays_a_comment() {
    let rules = RuleSet::parse("t.dl", "// @gather all the rows here\n.decl a()").unwrap();
    assert!(rules.warnings().is_empty());
}

#[test]
fn a_later_stage_sees_the_inferred_modes() {
    let rules = ".decl copies, every_copies(function: Function, n: number)
        copies(function, n) :- body_name(function), n = count : { copy_required(_, _, _) }.
        //@ gather every_copies from copies
        .decl histogram(n: number, bodies: number)
        histogram(n, bodies) :- every_copies(_, n), bodies = count : { every_copies(_, n) }.";
    // Before the modes are known, the call of `even` in `top` would need a copy too.
    assert_eq!(
        rows_under(rules, "histogram"),
        ["m.own histogram 0 4", "m.own histogram 1 1"]
    );
}

#[test]
fn a_cycle_counts_as_empty() {
    let rules = ".decl first, seen(function: Function)
        first(function) :- body_name(function), !seen(_), function < \"o\".
        //@ gather seen from first";
    assert_eq!(
        rows_under(rules, "seen"),
        ["m.own seen even", "m.own seen keep"]
    );
    assert_eq!(rows_under(rules, "first"), [""; 0]);
}

#[test]
fn a_body_with_no_calls_gives_rows_in_a_later_stage() {
    let rules = r#".include "schema"
        .decl callee, called, idle, every_idle(function: Function)
        callee(function) :- call_at(function, _).
        //@ gather called from callee
        idle(function) :- body_name(function), called(function), !call_at(_, _).
        //@ gather every_idle from idle"#;
    let rules = RuleSet::parse("t.dl", rules).unwrap();
    let text = "fn f { block B { call(g); } } fn g { block B { } } fn h { block B { } }";
    let body = rules.program("m.own", text).unwrap().remove(0);
    let mut analysis = rules.analyse(body).unwrap();
    assert_eq!(analysis.rows("every_idle").unwrap().to_vec(), [["g"]]);
}

#[test]
fn a_gathering_can_be_overridden_and_its_name_reused() {
    let rules = ".override every_change\nevery_change(\"even\", 0).";
    let modes = rows_under(rules, "parameter_mode");
    assert!(
        modes.contains(&"m.own::odd parameter_mode n owned".to_owned()),
        "{modes:?}"
    );
    let rules = ".decl every_change(x: number) every_change(1).";
    assert_eq!(
        rows_under(rules, "parameter_mode"),
        rows_under("", "parameter_mode")
    );
}

#[test]
fn the_printed_rules_gather_too() {
    let sandbox = sandbox();
    sandbox.write("flat.dl", sandbox.run("rules default").stdout);
    let run = sandbox.run("check --rules flat.dl --format tsv --show parameter_mode m.own::pass");
    assert_eq!(run.exits(0).rows(), ["parameter_mode n owned"]);
}

#[test]
fn the_program_is_reported_once() {
    let sandbox = sandbox();
    let run = sandbox.run("check --rules cycles.dl m.own -o out").exits(1);
    assert_eq!(run.stdout.matches("`even` is recursive").count(), 1);
    run.prints("checked 5 bodies: 2 errors");
    let mut written = sandbox.files("out");
    written.retain(|path, _| path.contains("recursive") || path.contains("%program"));
    assert_eq!(
        Vec::from_iter(written),
        [(
            "%program/recursive.facts".to_owned(),
            "\"even\"\n\"odd\"\n".to_owned()
        )]
    );

    for path in ["m.own", "m.own::keep"] {
        let run = sandbox.run(&format!(
            "check --rules cycles.dl --format tsv --show recursive {path}"
        ));
        assert_eq!(
            run.exits(1).stdout,
            "m.own\trecursive\teven\nm.own\trecursive\todd\n"
        );
    }

    let objects = sandbox
        .run("check --rules cycles.dl --format json m.own")
        .json();
    let (program, bodies) = objects.split_last().unwrap();
    assert_eq!(program["program"], "m.own");
    assert_eq!(
        program["relations"],
        serde_json::json!({ "recursive": [["even"], ["odd"]] })
    );
    assert_eq!(program["diagnostics"].as_array().unwrap().len(), 2);
    assert_eq!(bodies.len(), 5);
    assert!(
        bodies
            .iter()
            .all(|it| it["relations"].get("recursive").is_none())
    );

    let run = sandbox.run("annotate --rules cycles.dl m.own").exits(1);
    assert_eq!(run.stderr.matches("`odd` is recursive").count(), 1);
    run.prints("call(pass, copy(v))");
}

#[test]
fn one_body_reports_its_program_itself() {
    let sandbox = sandbox();
    sandbox.write("f.own", "fn f { block B { call(f); } }");
    let run = sandbox.run("check --rules cycles.dl --format tsv f.own -o out");
    assert_eq!(run.exits(1).stdout, "f.own\trecursive\tf\n");
    assert_eq!(sandbox.read("out/recursive.facts"), "\"f\"\n");
    sandbox.run("facts f.own -o d").exits(0);
    sandbox.run("run cycles.dl -F d -D rows").exits(0);
    assert_eq!(sandbox.read("rows/recursive.csv"), "f\n");
}

#[test]
fn the_program_has_expected_files() {
    let sandbox = sandbox();
    sandbox.run("test --rules cycles.dl --bless m.own").exits(0);
    assert_eq!(
        sandbox.read("m.expected/%program/recursive.facts"),
        "\"even\"\n\"odd\"\n"
    );
    sandbox
        .run("test --rules cycles.dl m.own")
        .exits(0)
        .prints("tested 5 bodies");
    sandbox.write("m.expected/%program/recursive.facts", "even\n");
    let run = sandbox.run("test --rules cycles.dl m.own").exits(1);
    run.prints("mismatch: m.own\n")
        .prints("recursive(odd)")
        .prints(" 1 mismatched");
}

#[test]
fn diff_gathers_for_each_rule_set() {
    let sandbox = sandbox();
    sandbox.write(
        "more.dl",
        ".include \"cycles.dl\" calls(\"keep\", \"keep\").",
    );
    sandbox.run("facts m.own -o d").exits(0);
    for path in ["m.own", "d"] {
        let run = sandbox.run(&format!(
            "diff --rules cycles.dl --rules more.dl --format tsv {path}"
        ));
        assert_eq!(
            run.exits(1).stdout,
            format!("{path}\tmore.dl\trecursive\tkeep\n")
        );
    }
}

#[test]
fn explain_goes_on_to_the_bodies_that_gave_the_rows() {
    let sandbox = sandbox();
    let run = sandbox
        .run("explain m.own::pass parameter_mode(n,owned)")
        .exits(0);
    run.prints("[gathered from pass]")
        .prints("[gathered from keep]");
    let run = sandbox
        .run("explain --rules cycles.dl m.own recursive(odd)")
        .exits(0);
    assert_eq!(run.stderr, "");
    run.prints("in m.own:\n")
        .prints("graph(even, odd)  [gathered from even]");
    let run = sandbox
        .run("explain --rules cycles.dl m.own graph(odd,top)")
        .exits(0);
    run.prints("no body gave it as a row of `calls`");
}

#[test]
fn reduce_keeps_the_bodies_that_the_row_needs() {
    let sandbox = sandbox();
    sandbox
        .run("reduce m.own::pass parameter_mode(n,owned) -o small")
        .exits(0);
    let run = sandbox.run("check --format tsv --show parameter_mode small");
    assert_eq!(
        sorted_lines(&run.stdout),
        [
            "small/keep parameter_mode n owned",
            "small/pass parameter_mode n owned"
        ]
    );
    let again = sandbox.run("reduce m.own::keep parameter_mode -o small");
    again
        .exits(2)
        .complains("would become a part of the reduced program");

    sandbox
        .run("reduce --rules cycles.dl m.own -o cycle")
        .exits(0)
        .prints(" facts to 4\n");
    let run = sandbox.run("check --rules cycles.dl --format tsv --show recursive cycle");
    assert_eq!(run.exits(1).rows(), ["recursive even", "recursive odd"]);
}

#[test]
fn a_bad_body_stops_its_program_and_no_other() {
    let sandbox = sandbox();
    sandbox.write("bad.own", MODULE.replace("consume(n)", "consume()"));
    let run = sandbox.run("check --format tsv bad.own m.own").exits(2);
    assert!(!run.stdout.contains("bad.own"), "{}", run.stdout);
    run.complains("needs at least one place")
        .complains("no other body of this program is analysed")
        .prints("m.own::pass\tparameter_mode\tn\towned");
    // With no calls, nothing is gathered, and each body stands alone.
    sandbox.write(
        "bad.own",
        "fn f { block B { consume(); } } fn g { block B { def(x); } }",
    );
    sandbox
        .run("check --format tsv bad.own")
        .exits(2)
        .prints("bad.own::g\tdestroy_after_def");
}

#[test]
fn budgets_cover_the_program() {
    let sandbox = sandbox();
    let endless = ".include \"cycles.dl\"
        .decl depth(function: Function, n: number) .decl own(n: number) .output own
        depth(function, 0) :- graph(function, _).
        depth(callee, n + 1) :- depth(function, n), graph(function, callee).
        own(n) :- body_name(function), depth(function, n).";
    sandbox.write("endless.dl", endless);
    let run = sandbox
        .run("check --rules endless.dl --memory-limit 1 m.own")
        .exits(2);
    run.complains("the whole program: over the memory budget")
        .complains("may never stop");

    let wide = ".include \"schema\" .decl n(x: number) .decl row, all(f: Function, x: number)
        n(0). n(x + 1) :- n(x), x < 5000. row(f, x) :- body_name(f), n(x). .output all
        //@ gather all from row\n";
    sandbox.write("wide.dl", wide);
    sandbox.write("long.own", chain(40));
    let run = sandbox
        .run("check --rules wide.dl --memory-limit 1 long.own")
        .exits(2);
    run.complains("what the rules gather: over the memory budget");
}

/// All the rows of the program would take each body over this budget.
#[test]
fn a_body_is_handed_only_its_own_rows() {
    let rules = r#".include "schema"
        .decl n(x: number) .decl names(f: Function) .decl big(f: Function, x: number)
        //@ gather names from body_name
        n(0). n(x + 1) :- n(x), x < 999.
        big(f, x) :- names(f), n(x).
        .decl own, callees(total: number)
        own(total) :- body_name(f), total = count : { big(f, _) }.
        callees(total) :- call_at(f, _), total = count : { big(f, _) }."#;
    let mut rules = RuleSet::parse("t.dl", rules).unwrap();
    let body = rules.program("m.own", &chain(100)).unwrap().remove(0);
    rules.budget.memory = 200_000;
    let mut analysis = rules.analyse(body).unwrap();
    assert_eq!(analysis.rows("own").unwrap().to_vec(), [["1000"]]);
    assert_eq!(analysis.rows("callees").unwrap().to_vec(), [["1000"]]);
    assert!(analysis.count("big").is_err());
}

#[test]
fn threads_do_not_show() {
    let sandbox = sandbox();
    sandbox.write("long.own", chain(200));
    let line = "check --format tsv --show inferred_mode --show parameter_mode long.own";
    let one = sandbox.run(&format!("-j 1 {line}")).exits(0);
    assert_eq!(one.stdout.matches("\towned\n").count(), 2 * 201);
    assert_eq!(one, sandbox.run(&format!("-j 4 {line}")));
}

#[test]
fn a_body_is_named_by_its_function_or_its_file() {
    let sandbox = Sandbox::with(&[
        ("a.own", "block B { }"),
        ("b.own", "fn f { block B { } }"),
        ("c/cfg_edge.facts", "p\tq\n"),
    ]);
    let run = sandbox.run("check --format tsv --show body_name a.own b.own c");
    assert_eq!(
        run.exits(0).rows(),
        ["body_name a", "body_name c", "body_name f"]
    );
    let rules = RuleSet::builtin("default").unwrap();
    let mut analysis = rules.analyse(rules.facts()).unwrap();
    assert_eq!(analysis.rows("body_name").unwrap().to_vec(), [["main"]]);
    assert!(analysis.into_facts().is_empty());
}

#[test]
fn the_library_needs_no_extra_step() {
    let default = RuleSet::builtin("default").unwrap();
    let cycles = RuleSet::parse("cycles.dl", CYCLES).unwrap();
    let pass = default.program("m.own", MODULE).unwrap().remove(3);
    for rules in [&default, &cycles] {
        let mut analysis = rules.analyse(pass.clone()).unwrap();
        assert_eq!(
            analysis.rows("parameter_mode").unwrap().to_vec(),
            [["n", "owned"]]
        );
        assert_eq!(analysis.count_marked(Severity::Error).unwrap(), 0);
    }
    let mut program = cycles.analyse(pass.program().unwrap()).unwrap();
    assert_eq!(program.count_marked(Severity::Error).unwrap(), 2);

    let sandbox = sandbox();
    sandbox.run("facts m.own -o d").exits(0);
    let loader = Loader::new(&default);
    let input = loader.discover(&sandbox.path("d/pass")).remove(0).unwrap();
    let pass = loader.bodies(&input).unwrap().remove(0);
    let error = cycles.analyse(pass.clone()).err().unwrap();
    assert!(error.to_string().contains("not read for them"), "{error}");
    let mut analysis = default.analyse(pass).unwrap();
    assert_eq!(
        analysis.rows("parameter_mode").unwrap().to_vec(),
        [["n", "owned"]]
    );
}

#[test]
fn a_crate_and_a_sil_file_are_programs() {
    let sandbox = Sandbox::with(&[
        (
            "names.dl",
            ".include \"schema\" .decl all(f: Function) .output all\n//@ gather all from body_name\n",
        ),
        (
            "c.rs",
            "pub fn b() {} pub mod m { pub fn b() {} } pub fn a() {}",
        ),
    ]);
    let function = |name: &str| {
        format!(
            "sil [ossa] @{name} : $@convention(thin) () -> () {{\nbb0:\n  %0 = tuple ()\n  return %0 : $()\n}}\n"
        )
    };
    sandbox.write("s.sil", function("g") + &function("f"));
    let run = sandbox
        .run("check --rules names.dl --format tsv c.rs s.sil")
        .exits(0);
    assert_eq!(
        sorted_lines(&run.stdout.replace('\t', " ")),
        [
            "c.rs all a",
            "c.rs all b",
            "c.rs all m-b",
            "s.sil all f",
            "s.sil all g"
        ]
    );
}
