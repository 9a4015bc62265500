//! Inputs whose copies cannot be judged, and rules that cannot judge them.

use super::{TWICE, diagnostics};
use crate::support::{Run, Sandbox, on_program};

#[track_caller]
fn assert_refused(run: Run, cause: &str) {
    let run = run.exits(2).complains(cause);
    assert!(!(run.stdout + &run.stderr).contains("needless,"));
}

#[test]
fn a_program_with_an_error_has_that_shown_and_no_findings() {
    let program = format!("fn f {{ {TWICE} }} fn g {{ block B {{ use(y); }} }}");
    let run = on_program("copies", &program).complains("error[");
    assert_eq!(run.stdout, "");
    assert_refused(run, "p.own: this does not compile");
    let run = on_program("copies --format json", &program).exits(2);
    let severities: Vec<_> = diagnostics(&run)
        .iter()
        .map(|it| it["severity"].clone())
        .collect();
    assert_eq!(severities, ["error"]);
    assert_refused(on_program("copies", "block B { def(x) }"), "expected");
}

#[test]
fn the_other_inputs_are_judged_but_not_fixed() {
    let sandbox = Sandbox::with(&[("good.own", TWICE), ("bad.own", "block B { use(y); }")]);
    sandbox
        .run("copies . --fix --allow-no-vcs")
        .exits(2)
        .complains("nothing is fixed")
        .prints("2 copies, 1 needless, 1 fixable; 1 input failed");
    assert_eq!(sandbox.read("good.own"), TWICE);
}

#[test]
fn a_fact_directory_with_an_error_is_refused() {
    let sandbox = Sandbox::with(&[("d/cfg_edge.facts", "a\tb\n"), ("d/use_at.facts", "x\tb\n")]);
    assert_refused(sandbox.run("copies d"), "does not compile");
}

#[test]
fn swift_is_refused_before_any_compiler_runs() {
    let sandbox = Sandbox::with(&[("a.swift", "func f() {}"), ("a.sil", "sil_stage raw")]);
    for file in ["a.swift", "a.sil"] {
        let run = Run::of(sandbox.command(&["copies", file]).env("PATH", ""));
        assert_refused(run, "Swift and SIL cannot be judged");
    }
}

#[test]
fn bare_facts_of_rustc_are_refused() {
    let source = "pub fn f(s: String) -> String { s.clone() }";
    let sandbox = Sandbox::with(&[("a.rs", source)]);
    let mut rustc = std::process::Command::new("rustc");
    rustc
        .args(["a.rs", "--crate-type=lib", "--emit=metadata"])
        .args(["-Znll-facts", "-Znll-facts-dir=d"])
        .env("RUSTC_BOOTSTRAP", "1")
        .current_dir(sandbox.path(""));
    Run::of(&mut rustc).exits(0);
    assert_refused(
        sandbox.run("copies d"),
        "name the `.rs` file or the package",
    );
}

#[test]
fn rules_need_only_the_relations_that_are_asked_for() {
    let least = r#".include "schema"
        .decl written_copy(point: Point, place: Place)
        .decl needless_copy(point: Point, place: Place, reason: symbol)
        written_copy(point, place) :- copy_at(place, point).
        needless_copy(point, place, "mine") :- written_copy(point, place), point = "Mid(B[1])"."#;
    let wrong = ".decl needless_copy(point: symbol)";
    let sandbox = Sandbox::with(&[("p.own", TWICE), ("least.dl", least), ("wrong.dl", wrong)]);
    let run = |options: &str| sandbox.run(&format!("copies p.own --rules {options}"));
    run("least.dl")
        .exits(1)
        .prints("needless_copy(Mid(B[1]), x, mine)")
        .prints("2 copies, 1 needless, 0 fixable");
    assert_refused(run("least.dl --required"), "no `required_copy(");
    run("least.dl --fix")
        .exits(2)
        .complains("no `fixable_copy(");
    assert_refused(run("default"), "no `needless_copy(point, place, reason)`");
    assert_refused(run("wrong.dl"), "must have the columns");
}

#[test]
fn standard_input_cannot_be_fixed() {
    let run = Sandbox::new().pipe(TWICE, "copies - --fix --allow-no-vcs");
    run.exits(2).complains("not a file");
}
