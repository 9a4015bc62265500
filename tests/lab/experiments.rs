//! The experiments in `examples/`.

use crate::support::{Run, Sandbox};

fn rules(experiment: &str) -> String {
    format!(
        "{}/examples/{experiment}/{experiment}.dl",
        env!("CARGO_MANIFEST_DIR")
    )
}

/// The rows of the relations whose names start with `prefix`.
fn rows(experiment: &str, prefix: &str, program: &str) -> Vec<String> {
    let sandbox = Sandbox::with(&[("p.own", program)]);
    let run = sandbox.run_arguments(&[
        "check",
        "--rules",
        &rules(experiment),
        "--format",
        "tsv",
        "p.own",
    ]);
    assert_ne!(run.status, 2, "{}", run.stderr);
    run.rows()
        .into_iter()
        .filter(|row| row.starts_with(prefix))
        .collect()
}

#[test]
fn each_gives_its_expected_files() {
    for experiment in ["linear", "late-destroys", "borrowable", "recursion"] {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&[
            "test",
            "--rules",
            &rules(experiment),
            &format!("examples/{experiment}"),
        ]);
        let run = Run::of(command.current_dir(env!("CARGO_MANIFEST_DIR")))
            .exits(0)
            .prints(" 0 mismatched");
        assert_eq!(run.stderr, "", "{experiment}");
    }
}

#[test]
fn a_linear_value_is_consumed_exactly_once() {
    let with = |prefix: &str, body: &str| {
        rows(
            "linear",
            prefix,
            &format!("linear {{ f }} block B0 {{ {body} }}"),
        )
    };
    assert_eq!(with("", "def(f); use(f); consume(f);"), [""; 0]);
    assert_eq!(
        with("leaked", "def(f); def(f); consume(f);"),
        ["leaked Mid(B0[0]) f"]
    );
    assert_eq!(
        with("leaked", "def(f); consume(f.a); use(f.b);"),
        ["leaked Mid(B0[2]) f"]
    );
    assert_eq!(
        with("move_only", "def(f); consume(f); consume(f);"),
        ["move_only_errors Mid(B0[1]) f consumed_twice"]
    );
}

#[test]
fn late_destroys_wait_for_an_overwrite_or_the_return() {
    let with = |program: &str| rows("late-destroys", "destroy", program);
    assert_eq!(
        with("block B0 { def(x); use(x); def(x); ; }"),
        [
            "destroy_after_def Mid(B0[3]) x",
            "destroy_after_use Mid(B0[2]) x"
        ]
    );
    assert_eq!(
        with("inout { x } borrowed { y } block B0 { use(x, y); }"),
        [""; 0]
    );
    assert_eq!(with("owned { x } block B0 { consume(x); ; }"), [""; 0]);
}

#[test]
fn a_parameter_is_borrowable_unless_a_part_is_taken_or_replaced() {
    let program = "owned { read, unused, taken, part, set } block B0 { use(read); consume(taken); consume(part.a); def(set); }";
    assert_eq!(
        rows("borrowable", "could", program),
        ["could_be_borrowed read", "could_be_borrowed unused"]
    );
}
