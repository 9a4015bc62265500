//! `ownlog reduce`.

use crate::support::Sandbox;

/// Hundreds of edges, around a copy of `x` and a move-only error of `m`.
fn sandbox() -> Sandbox {
    let padding = "def(y); use(y); ".repeat(40);
    let program = format!(
        "move_only {{ m }} block B0 {{ def(x, m); consume(x); consume(m); {padding} goto B1, B2; }}
         block B1 {{ {padding} use(x); }} block B2 {{ {padding} use(m); }}"
    );
    Sandbox::with(&[
        ("p.own", &program),
        ("lax.dl", ".include \"default\" .override noncopyable"),
    ])
}

#[test]
fn a_row_is_kept_and_the_result_reads_back() {
    let sandbox = sandbox();
    let run = sandbox
        .run("reduce p.own copy_required(_,x,_) -o small")
        .exits(0);
    assert_eq!(
        run.stdout.lines().take(3).collect::<Vec<_>>(),
        [
            "cfg_edge(Mid(B0[1]), Mid(B1[80]))",
            "use_at(x, Mid(B1[80]))",
            "consume_at(x, Mid(B0[1]), 0)",
        ]
    );
    run.prints(" facts to 3\n");
    let rows = sandbox
        .run("check --format tsv --show copy_required small")
        .rows();
    assert_eq!(rows, ["copy_required Mid(B0[1]) x 0"]);
}

/// A lone use would be smaller, and an error too, but of another kind.
#[test]
fn an_error_stays_in_its_relation() {
    let sandbox = sandbox();
    let run = sandbox
        .run("reduce p.own -o small")
        .exits(0)
        .complains("keeping `move_only_errors`");
    run.prints(" facts to 4\n");
    let rows = sandbox
        .run("check --format tsv --show move_only_errors small")
        .rows();
    assert_eq!(rows, ["move_only_errors Mid(B0[2]) m used_after_consume"]);
}

#[test]
fn a_disagreement_is_kept() {
    let sandbox = sandbox();
    sandbox
        .run("reduce --rules default --rules lax.dl p.own -o small")
        .exits(0)
        .prints(" facts to 4\n");
    sandbox
        .run("diff --rules default --rules lax.dl small")
        .exits(1)
        .prints("copy_required(Mid(B0[2]), m, 0)");
}

#[test]
fn an_earlier_result_is_replaced_whole() {
    let sandbox = sandbox();
    sandbox.run("reduce p.own -o small").exits(0);
    for directory in ["small", "fresh"] {
        sandbox
            .run(&format!("reduce p.own copy_required -o {directory}"))
            .exits(0);
    }
    let rows = |directory: &str| {
        sandbox
            .run(&format!(
                "check --format tsv --show move_only --show use_at {directory}"
            ))
            .rows()
    };
    assert_eq!(rows("small"), rows("fresh"));
}

#[test]
fn there_must_be_something_to_keep() {
    let sandbox = sandbox();
    sandbox
        .run("reduce p.own copy_required(_,y,_)")
        .exits(2)
        .complains("no such row to keep");
    sandbox
        .run("reduce --rules lax.dl p.own")
        .exits(2)
        .complains("no error to keep");
    sandbox
        .run("reduce --rules default --rules ownership-naive p.own")
        .exits(2)
        .complains("no difference to keep");
}

#[test]
fn the_input_is_never_overwritten() {
    let sandbox = sandbox();
    sandbox.run("facts p.own -o dir").exits(0);
    let before = sandbox.files("dir");
    sandbox
        .run("reduce dir -o dir")
        .exits(2)
        .complains("would write over the input");
    assert_eq!(sandbox.files("dir"), before);
}
