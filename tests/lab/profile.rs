//! `--profile`.

use crate::support::Sandbox;

/// What follows the time, in the line of the rule at `site`.
fn cost(profile: &str, site: &str) -> String {
    let line = profile
        .lines()
        .find(|line| line.contains(site))
        .unwrap_or_else(|| panic!("{profile}"));
    line.split_whitespace()
        .skip(1)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_rule_has_its_rounds_tuples_and_join_order() {
    let program =
        ".decl e(a: number, b: number) e(1, 2). e(2, 3). e(3, 4). .decl r, unused(a: number) r(1).
        r(b) :- e(a, b), r(a).
        unused(a) :- r(a). .printsize r";
    let run = Sandbox::with(&[("t.dl", program)])
        .run("run t.dl --profile")
        .exits(0);
    assert_eq!(run.stdout, "r\t4\n");
    assert_eq!(cost(&run.stderr, "t.dl:2"), "4 3 t.dl:2 r <- r, e");
    assert!(!run.stderr.contains("unused"), "{}", run.stderr);
}

#[test]
fn a_batch_adds_its_bodies_up() {
    let sandbox = Sandbox::with(&[
        (
            "t.dl",
            ".include \"schema\" .decl made(x: Place) .output made\nmade(x) :- def_at(x, _).",
        ),
        ("d/a.own", "block B0 { def(x); }"),
        ("d/b.own", "block B0 { def(y, z); }"),
    ]);
    let run = sandbox.run("check --rules t.dl --profile d").exits(0);
    assert_eq!(cost(&run.stderr, "t.dl:2"), "2 3 t.dl:2 made <- def_at");
}
