//! Many bodies in one run: finding them, budgets, and going on after a bad one.

use crate::support::Sandbox;

const GOOD: &str = "block B { def(x); }";

/// Counts without end in a body that has a `move_only` place.
const RUNAWAY: &str = "
    .decl move_only(place: symbol)
    .decl def_at(place: symbol, point: symbol)
    .input move_only, def_at
    .decl counter(n: number)
    .output counter
    counter(0) :- def_at(_, _).
    counter(n + 1) :- counter(n), move_only(_).";

fn bodies(tsv: &str) -> Vec<&str> {
    tsv.lines()
        .map(|line| line.split('\t').next().unwrap())
        .collect()
}

#[test]
fn a_tree_is_walked_in_order_past_what_is_not_input() {
    let sandbox = Sandbox::with(&[
        ("t/b/cfg_edge.facts", "p q\n"),
        ("t/b/def_at.facts", "x p\n"),
        ("t/notes.md", ""),
    ]);
    for path in [
        "c.own",
        "a/z.own",
        "target/x.own",
        "expected/x.own",
        "c.expected/x.own",
        ".git/x.own",
    ] {
        sandbox.write(&format!("t/{path}"), GOOD);
    }
    let run = sandbox.run("check --format tsv t t/c.own").exits(0);
    assert_eq!(bodies(&run.stdout), ["t/a/z.own", "t/b", "t/c.own"]);
}

#[test]
fn a_path_with_no_inputs_is_bad_input() {
    let sandbox = Sandbox::with(&[("t/notes.md", "")]);
    for command in ["check", "test", "facts -o out"] {
        sandbox
            .run(&format!("{command} t"))
            .exits(2)
            .complains("t: no inputs here");
    }
    sandbox
        .run("check t/notes.md")
        .exits(2)
        .complains("not a kind of file that ownlog reads");
}

#[test]
fn the_rest_finish_after_a_bad_body() {
    let sandbox = Sandbox::with(&[
        ("t/a.own", "block B { def }"),
        (
            "t/b.own",
            &format!("fn bad {{ block B {{ nonsense(x); }} }} fn good {{ {GOOD} }}"),
        ),
        ("t/c/cfg_edge.facts", "p\n"),
        ("t/d.own", GOOD),
    ]);
    let run = sandbox
        .run("check --format tsv t")
        .exits(2)
        .complains("checked 2 bodies");
    let run = run
        .complains("t/a.own:1:15")
        .complains("t/b.own:1:20")
        .complains("t/c/cfg_edge.facts:1");
    assert_eq!(
        bodies(&run.complains("3 inputs failed").stdout),
        ["t/b.own::good", "t/d.own"]
    );
}

#[test]
fn a_runaway_body_is_named_and_the_rest_finish() {
    let wild = format!("move_only {{ x }} {GOOD}");
    let sandbox = Sandbox::with(&[
        ("r.dl", RUNAWAY),
        ("t/a.own", GOOD),
        ("t/b.own", &wild),
        ("t/c.own", GOOD),
    ]);
    for (limit, message) in [
        ("--time-limit 1", "time budget of 1 s"),
        ("--memory-limit 1", "memory budget of 1 MB"),
    ] {
        let run = sandbox
            .run(&format!("check --rules r.dl --format tsv {limit} t"))
            .exits(2);
        let run = run.complains(&format!("t/b.own: over the {message}"));
        assert_eq!(bodies(&run.stdout), ["t/a.own", "t/c.own"]);
    }
}

#[test]
fn a_batch_names_its_slowest_bodies_on_standard_error() {
    let sandbox = Sandbox::new();
    (0..12).for_each(|index| sandbox.write(&format!("t/{index}.own"), GOOD));
    let run = sandbox
        .run("check t")
        .prints("checked 12 bodies: 0 errors, 12 destroys\n");
    assert_eq!(
        run.complains("slowest: t/").stderr.matches(" ms)").count(),
        3
    );
    assert_eq!(sandbox.run("check --format tsv t").stderr, "");
    assert_eq!(
        sandbox
            .run("check --format tsv --slowest 5 t")
            .stderr
            .matches(" ms)")
            .count(),
        5
    );
}

#[cfg(unix)]
#[test]
fn links_and_pipes_in_a_tree_do_not_stop_the_walk() {
    let sandbox = Sandbox::with(&[("t/z.own", GOOD)]);
    std::os::unix::fs::symlink(".", sandbox.path("t/again")).unwrap();
    std::os::unix::fs::symlink("nowhere", sandbox.path("t/dead.own")).unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(sandbox.path("t/pipe.own"))
            .status()
            .unwrap()
            .success()
    );
    let run = sandbox
        .run("check --format tsv t")
        .exits(2)
        .complains("t/dead.own: ");
    assert_eq!(
        bodies(
            &run.complains("t/pipe.own: this is not a regular file")
                .stdout
        ),
        ["t/z.own"]
    );
}
