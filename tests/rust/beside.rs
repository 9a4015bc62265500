//! Facts that a user's own run of rustc wrote, with and without its MIR beside them.

use std::fs;
use std::process::Command;

use crate::support::{Run, Sandbox};

/// rustc accepts this. Bare facts leave a move in `age` undecided, and a bound in the closure.
const VALID: &str = "pub struct User { name: String, age: u32 }
pub fn take(_: String) {}
pub fn age(user: User) -> u32 { take(user.name); let r = &user.age; *r }
pub fn set<'a, 'b: 'a>(x: &'b u32, o: &mut &'a u32) { let mut k = || *o = x; k() }
";

const BOTH: &str = "-Znll-facts -Zdump-mir=nll";
const UNDECIDED_MOVE: &str = "warning[undecided_move_errors]: 1 in 1 body: ";
const UNDECIDED_BOUND: &str = "warning[undecided_subset_errors]: 1 in 1 body: ";
const MISFIT: &str = "some of the MIR in mir_dump does not fit the facts";

/// Its facts are those of `VALID`, and rustc rejects it.
fn invalid() -> String {
    VALID.replace("&user.age; *r", "&user; r.age")
}

fn compile(sandbox: &Sandbox, source: &str, flags: &str) {
    sandbox.write("lib.rs", source);
    Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
        .current_dir(sandbox.path(""))
        .env("RUSTC_BOOTSTRAP", "1")
        .args(["--edition=2021", "--crate-type=lib", "--emit=metadata"])
        .args(flags.split(' '))
        .arg("lib.rs")
        .output()
        .unwrap();
}

fn compiled(source: &str, flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    compile(&sandbox, source, flags);
    sandbox
}

#[track_caller]
fn assert_all_decided(run: Run) {
    assert_eq!(run.stdout, "checked 4 bodies: 0 errors\n");
    assert_eq!(run.exits(0).stderr, "");
}

#[test]
fn what_is_undecided_is_counted_and_the_details_can_be_had() {
    let sandbox = compiled(VALID, "-Znll-facts");
    let run = sandbox.run("check nll-facts").exits(0);
    assert_eq!(run.stdout.lines().count(), 4, "{}", run.stdout);
    run.prints(UNDECIDED_MOVE)
        .prints(UNDECIDED_BOUND)
        .prints("-Zdump-mir=nll")
        .prints("add `--details`, or name one body, such as nll-facts/age\n")
        .prints("0 errors, 2 warnings");
    for line in [
        "check --details nll-facts",
        "check nll-facts/age",
        "check --format json nll-facts",
    ] {
        let run = sandbox.run(line).exits(0);
        assert!(!run.stdout.contains("1 in 1 body"), "{line}");
        run.prints("the facts do not say whether this access touches it");
    }
}

#[test]
fn a_dump_decides_everything_wherever_it_is_beside_the_facts() {
    for directory in ["mir_dump", "elsewhere", "nll-facts"] {
        let sandbox = compiled(VALID, &format!("{BOTH} -Zdump-mir-dir={directory}"));
        assert_all_decided(sandbox.run("check nll-facts"));
        let one = sandbox.run("check nll-facts/age").exits(0);
        assert_eq!(one.stdout, "checked 1 body: 0 errors\n");
    }
}

#[test]
fn an_error_has_its_source_from_any_directory() {
    let sandbox = compiled(&invalid(), BOTH);
    let run = sandbox.run("check nll-facts").exits(1);
    run.prints("--> lib.rs:3:58").prints("`user.name`");
    let mut within = sandbox.command(&["check", "."]);
    within.current_dir(sandbox.path("nll-facts/age"));
    Run::of(&mut within).exits(1).prints("../../lib.rs:3:58");
}

#[test]
fn a_source_that_is_gone_or_does_not_fit_is_done_without() {
    let sandbox = compiled(&invalid(), BOTH);
    sandbox.write("lib.rs", format!("// A new line.\n{}", invalid()));
    let edited = sandbox.run("check nll-facts").exits(1);
    assert!(!edited.stdout.contains("lib.rs"), "{}", edited.stdout);
    fs::remove_file(sandbox.path("lib.rs")).unwrap();
    assert_eq!(sandbox.run("check nll-facts"), edited);
}

#[test]
fn a_stale_dump_decides_nothing_even_if_the_facts_are_the_same() {
    let sandbox = compiled(VALID, BOTH);
    compile(&sandbox, &invalid(), "-Znll-facts");
    let run = sandbox.run("check nll-facts").exits(0);
    run.prints(UNDECIDED_MOVE).complains(MISFIT);
}

#[test]
fn dumps_of_other_code_get_one_warning() {
    // One body has other statements, and one borrows another field by the same statements.
    let other = VALID
        .replace("let mut k = || *o = x; k()", "*o = x;")
        .replace("&user.age; *r", "&user.name; user.age");
    let sandbox = compiled(&other, "-Zdump-mir=nll");
    compile(&sandbox, VALID, "-Znll-facts");
    fs::remove_file(sandbox.path("lib.rs")).unwrap();
    let run = sandbox.run("check nll-facts").exits(0);
    assert_eq!(run.stderr.matches(MISFIT).count(), 1, "{}", run.stderr);
    run.prints(UNDECIDED_MOVE).prints(UNDECIDED_BOUND);
}

#[test]
fn a_renumber_dump_leaves_the_bounds_of_a_closure_undecided() {
    for spans in ["on", "off"] {
        let flags = format!("-Znll-facts -Zdump-mir=renumber -Zmir-include-spans={spans}");
        let sandbox = compiled(VALID, &flags);
        sandbox.run("facts nll-facts -o out/export").exits(0);
        for path in ["nll-facts", "out/export"] {
            let run = sandbox.run(&format!("check {path}")).exits(0);
            run.prints(UNDECIDED_BOUND).prints("0 errors, 1 warning");
        }
    }
}

#[test]
fn an_export_is_left_alone() {
    let sandbox = compiled(&invalid(), "-Zdump-mir=nll");
    sandbox.write("lib.rs", VALID);
    sandbox.run("facts lib.rs -o export").exits(0);
    assert_all_decided(sandbox.run("check export"));
}

#[test]
fn polonius_keeps_its_rows() {
    let sandbox = compiled(VALID, BOTH);
    let line = "check --rules polonius --format tsv nll-facts";
    let with_dump = sandbox.run(line).exits(1);
    fs::remove_dir_all(sandbox.path("mir_dump")).unwrap();
    assert_eq!(with_dump, sandbox.run(line));
}

/// The check of a shift for overflow uses an operand that the dump does not print.
#[test]
fn a_fresh_dump_fits_whatever_the_statements() {
    let source = "pub fn shift(x: i64) -> i64 { x >> 63 }
        pub fn index(v: &[u8], i: usize) -> u8 { v[i] / 2 }
        pub fn parts(a: [String; 3]) -> String { let [first, _rest @ ..] = a; first }
        pub union U { a: std::mem::ManuallyDrop<String>, n: u8 }
        pub fn union(u: U) -> String { unsafe { std::mem::ManuallyDrop::into_inner(u.a) } }";
    assert_all_decided(compiled(source, BOTH).run("check nll-facts"));
}

#[test]
fn the_origins_of_a_signature_are_known_as_they_are_from_source() {
    let source = "pub fn set<'a, 'b>(o: &mut &'a u8, x: std::cell::Ref<'b, &'b u8>) { *o = *x; }";
    let sandbox = compiled(source, BOTH);
    let run = sandbox.run("check nll-facts").exits(1);
    run.prints("`'b` must outlive `'a`");
    let invariant = |path| {
        let line = format!("check --show invariant_origin --format tsv {path}");
        sandbox.run(&line).rows()
    };
    assert_eq!(invariant("nll-facts").len(), 1);
    assert_eq!(invariant("nll-facts"), invariant("lib.rs"));
}

#[test]
fn a_diff_has_one_line_for_a_missing_bound_at_the_statement_that_needs_it() {
    let source = "pub fn f<'a>(x: &'a u8) -> &'static u8 {\n    let _n = 1;\n    x\n}";
    let sandbox = compiled(source, BOTH);
    let run = sandbox.run("diff --rules default --rules nll nll-facts");
    assert_eq!(run.stdout.matches("only ").count(), 1, "{}", run.stdout);
    run.exits(1)
        .prints("at lib.rs:3:5: x  -- ")
        .prints("nll reports this too");
}
