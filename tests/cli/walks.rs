//! A search takes every input, or says what it left out.

use crate::support::Sandbox;

const CLEAN: &str = "block B { def(x); }";
const FAULTY: &str = "move_only { x } block B { def(x); consume(x); use(x); }";

#[test]
fn a_fact_directory_hides_no_input() {
    for faulty in ["top/t/bad.own", "top/t/sub/bad.own"] {
        let sandbox = Sandbox::with(&[("top/t/ok.own", CLEAN)]);
        sandbox.run("facts top/t/ok.own -o top/t").exits(0);
        sandbox.write(faulty, FAULTY);
        for path in ["top/t", "top"] {
            let run = sandbox.run(&format!("check {path}")).exits(1);
            run.prints("checked 3 bodies: 1 error");
        }
        for _ in 0..2 {
            sandbox.run("facts top/t -o out").exits(0);
            sandbox.run("check out").prints("checked 3 bodies: 1 error");
        }
        sandbox.run("test --bless top").exits(0);
        sandbox.run("test top").exits(0).prints("tested 3 bodies");
        let run = sandbox.run("explain top/t destroy_after_def(_,_)").exits(0);
        run.prints("in top/t:");
    }
}

#[test]
fn what_is_passed_over_is_named() {
    let sandbox = Sandbox::with(&[
        ("t/a.own", CLEAN),
        ("t/b.rs", ""),
        ("t/c.swift", ""),
        ("t/p/Cargo.toml", ""),
        ("t/p/target/CACHEDIR.TAG", ""),
        ("t/target/d.own", FAULTY),
    ]);
    let run = sandbox
        .run("check t")
        .exits(0)
        .complains("passed over 4 paths");
    run.complains(": t/b.rs, t/c.swift, t/p/Cargo.toml, t/target\n");
    for index in 0..100 {
        sandbox.write(&format!("t/src/{index}.rs"), "");
    }
    let run = sandbox.run("check t").complains("passed over 104 paths");
    assert!(run.stderr.len() < 300, "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_is_named() {
    let sandbox = Sandbox::with(&[("t/a.own", CLEAN)]);
    sandbox.link("t/corpus", "../unmounted");
    sandbox.run("check t").exits(0).complains("t/corpus");
}

#[test]
fn a_directory_with_misnamed_edges_is_not_overlooked() {
    let sandbox = Sandbox::with(&[("t/a.own", CLEAN), ("t/d/cfg_edge.facts.txt", "p q\n")]);
    let run = sandbox.run("check t").exits(2);
    run.complains("name it `cfg_edge.facts`");
}

#[test]
fn an_export_has_no_directory_that_a_search_leaves_out() {
    let paths = [".hidden/a.own", "target/a.own", "b.expected/a.own"];
    let sandbox = Sandbox::with(&paths.map(|path| (path, CLEAN)));
    let line = format!("facts {} -o out", paths.join(" "));
    sandbox.run(&line).exits(0);
    sandbox.run("check out").exits(0).prints("checked 3 bodies");
}

#[cfg(unix)]
#[test]
fn a_directory_that_changes_after_the_search_is_read_as_it_then_is() {
    use std::time::{Duration, SystemTime};

    let sandbox = Sandbox::with(&[("a.own", "block B { def(x); consume(x); use(x); }")]);
    sandbox.run("facts a.own -o d").exits(0);
    // Only of a directory that has been at rest does a search remember the files.
    let directory = std::fs::File::open(sandbox.path("d")).unwrap();
    let rest = || directory.set_modified(SystemTime::now() - Duration::from_secs(60));
    rest().unwrap();
    let rules = ownlog::RuleSet::builtin("default").unwrap();
    let loader = ownlog::Loader::new(&rules);
    let input = loader.discover(&sandbox.path("d")).remove(0).unwrap();
    let copies = || {
        let body = loader.bodies(&input).unwrap().remove(0);
        rules.analyse(body).unwrap().count("copy_required").unwrap()
    };
    assert_eq!(copies(), 1);
    sandbox.write("d/move_only.facts", "x\n");
    assert_eq!(copies(), 0);

    sandbox.write("d/def_ta.facts", "");
    rest().unwrap();
    sandbox.run("check d").exits(2).complains("`def_ta`");
}
