//! `--time-limit`, `--memory-limit`, and what holds without them.

use std::process::Command;

use crate::support::{Run, Sandbox};

/// `n` has the numbers below `count`.
fn with_numbers(count: usize, rules: &str) -> Sandbox {
    let numbers = format!(".decl n(x: number) n(0). n(x + 1) :- n(x), x + 1 < {count}.");
    Sandbox::with(&[
        ("r.dl", &format!("{numbers}\n{rules}")),
        ("p.own", "block B { }"),
    ])
}

const PAIRS: &str = ".decl r(x: number, y: number) .output r r(x, y) :- n(x), n(y).";
const DOUBLING: &str = ".decl r(x: symbol) .output r r(\"ab\"). r(cat(x, x)) :- r(x).";

#[test]
fn only_a_recursion_that_makes_values_may_never_stop() {
    with_numbers(1, DOUBLING)
        .run("run r.dl --memory-limit 2")
        .exits(2)
        .complains("over the memory budget of 2 MB")
        .complains("r.dl:2 makes new values in a recursion, and may never stop; if all is well");
    with_numbers(1000, PAIRS)
        .run("run r.dl --memory-limit 2")
        .exits(2)
        .complains("the rule at r.dl:2 was at work; if all is well, raise `--memory-limit`");
}

#[test]
fn text_that_is_held_for_printing_counts() {
    // 10,000 rows are small, but each takes a kilobyte to show.
    let long = "x".repeat(1000);
    let rules = format!(".decl r(x: number, s: symbol) .output r r(x, \"{long}\") :- n(x).");
    let sandbox = with_numbers(10_000, &rules);
    sandbox.run("run r.dl --memory-limit 4").exits(0);
    for command in [
        "run r.dl -D -",
        "check --rules r.dl p.own",
        "check --rules r.dl --show r p.own",
        "check --rules r.dl --format tsv p.own",
        "check --rules r.dl --format json p.own",
        "check --rules r.dl -o out p.own",
    ] {
        sandbox
            .run(&format!("{command} --memory-limit 4"))
            .exits(2)
            .complains("over the memory budget of 4 MB");
    }
}

#[test]
fn the_time_limit_covers_reports_and_pictures() {
    // The rules have too little to do here to look at the clock.
    let sandbox = Sandbox::with(&[("p.own", "block B { def(x); consume(x); use(x); }")]);
    sandbox
        .run("check --format tsv p.own --time-limit 0")
        .exits(0);
    for command in [
        "check p.own",
        "graph p.own",
        "explain p.own copy_required(_,x,_)",
    ] {
        sandbox
            .run(&format!("{command} --time-limit 0"))
            .exits(2)
            .complains("over the time budget of 0 s")
            .complains("raise `--time-limit`");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_limit_a_small_machine_still_gets_an_error_and_no_abort() {
    let sandbox = with_numbers(30_000, PAIRS);
    sandbox.write("q.own", "block B { }");
    for command in ["run r.dl", "check --rules r.dl p.own q.own"] {
        // A third of these 600 MB of addresses can be spared.
        let script = format!("ulimit -v 614400 && exec \"$0\" -j 2 {command}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_ownlog")]);
        Run::of(shell.current_dir(sandbox.path(".")))
            .exits(2)
            .complains("over the memory budget of 200 MB")
            .complains("what this machine can spare");
    }
}
