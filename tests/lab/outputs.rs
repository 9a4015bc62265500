//! `run` loses no file, under whatever name an output reaches it.

#![cfg(unix)]

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::{Run, Sandbox};

/// With `t.dl`, which writes `a` and `b` to these files.
fn two_outputs(first: &str, second: &str) -> Sandbox {
    let program = format!(
        r#".decl a, b(x: number) a(1). b(2).
        .output a(filename="{first}")
        .output b(filename="{second}")"#
    );
    Sandbox::with(&[("t.dl", &program)])
}

#[test]
fn two_outputs_cannot_share_a_file() {
    for second in ["o", "./o", "new/../o", "link", "here/o", "o/inner"] {
        let sandbox = two_outputs("o", second);
        symlink("o", sandbox.path("link")).unwrap();
        symlink(".", sandbox.path("here")).unwrap();
        let run = sandbox.run("run t.dl").exits(2);
        run.complains("would overwrite").complains("the output of");
        assert_eq!(fs::read_dir(sandbox.path(".")).unwrap().count(), 3);
    }
}

#[test]
fn a_default_name_counts_too() {
    let shared = r#".decl a, b(x: number) a(1). .output a .output b(filename="a.csv")"#;
    let two_forms = ".decl a(x: number) a(1). .output a .output a(headers=true)";
    for program in [shared, two_forms] {
        let sandbox = Sandbox::with(&[("t.dl", program)]);
        let run = sandbox.run("run t.dl -D out").exits(2);
        run.complains("`out/a.csv`, which is the output of `a`");
        assert!(!sandbox.path("out").exists());
        sandbox.run("run t.dl -D -").exits(0);
    }
}

#[test]
fn one_output_may_be_named_twice() {
    let program = r#".decl a(x: number) a(1). .output a .output a(filename="./a.csv")"#;
    let sandbox = Sandbox::with(&[("t.dl", program)]);
    sandbox.run("run t.dl").exits(0);
    assert_eq!(sandbox.read("a.csv"), "1\n");
}

#[test]
fn an_output_never_replaces_the_program() {
    for name in ["t.dl", "lib/types.dl", "link"] {
        let program = format!(
            r#".include "lib/types.dl" .decl a, b(x: N) .output a .output b(filename="{name}")"#
        );
        let sandbox = Sandbox::with(&[("t.dl", &program), ("lib/types.dl", ".type N <: number")]);
        symlink("t.dl", sandbox.path("link")).unwrap();
        let before = sandbox.files(".");
        let run = sandbox.run("run t.dl").exits(2);
        run.complains("which is a file of the program");
        assert_eq!(sandbox.files("."), before);
    }
}

#[test]
fn an_output_never_replaces_a_file_of_the_fact_directory() {
    for name in ["cfg_edge.facts", "killed.facts", "source.json"] {
        let program = format!(r#".include "schema" .output entry(filename="{name}")"#);
        let sandbox = Sandbox::with(&[("t.dl", &program), ("p.own", "block B { def(x); }")]);
        sandbox.run("facts p.own -o f").exits(0);
        sandbox.write("f/source.json", "{}");
        let [new, old] = ["f/loan_killed_at.facts", "f/killed.facts"].map(|it| sandbox.path(it));
        fs::rename(new, old).unwrap();
        let before = sandbox.files(".");
        let run = sandbox.run("run t.dl -F f -D f").exits(2);
        run.complains("which is an input");
        assert_eq!(sandbox.files("."), before);
    }
}

#[test]
fn an_output_that_cannot_be_written_stops_the_others() {
    let sandbox = two_outputs("o", "folder");
    fs::create_dir(sandbox.path("folder")).unwrap();
    sandbox.run("run t.dl").exits(2).complains("folder");
    assert!(!sandbox.path("o").exists());
}

#[test]
fn standard_output_keeps_its_order_under_any_name() {
    let program = r#".decl a, b, c(x: number) a(1). b(2). c(3). .printsize c
        .output a(filename="link") .output b(IO=stdout) .output c(filename="link")"#;
    let expected = "c\t1\n1\n---------------\nb\nx\n===============\n2\n===============\n3\n";
    for target in ["/dev/fd/1", "log"] {
        let sandbox = Sandbox::with(&[("t.dl", program)]);
        symlink(target, sandbox.path("link")).unwrap();
        let log = File::create(sandbox.path("log")).unwrap();
        Run::of(sandbox.command(&["run", "t.dl"]).stdout(log)).exits(0);
        assert_eq!(sandbox.read("log"), expected, "{target}");
        assert!(sandbox.path("link").is_symlink());
    }
    let sandbox = Sandbox::with(&[("t.dl", program)]);
    symlink("/dev/fd/1", sandbox.path("link")).unwrap();
    assert_eq!(sandbox.run("run t.dl").exits(0).stdout, expected);
}

#[test]
fn outputs_that_share_a_pipe_reach_its_one_reader() {
    let sandbox = two_outputs("pipe", "./pipe");
    let pipe = sandbox.path("pipe");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let reader = std::thread::spawn(|| fs::read_to_string(pipe).unwrap());
    sandbox.run("run t.dl").exits(0);
    assert_eq!(reader.join().unwrap(), "1\n2\n");
}

#[test]
fn strings_from_a_recursion_come_in_one_order_on_any_number_of_threads() {
    // The rule that is large enough to share makes no string, and feeds the one that does.
    let program = r#".decl n(x: number) n(0). n(x + 1) :- n(x), x < 9999.
        .decl r(x: number, stage: number, s: symbol)
        r(x, 0, "a") :- n(x).
        r(y, 1, s) :- r(x, 0, s), n(y), y <= x, y > x - 3.
        r(x, 2, to_string(x)) :- r(x, 1, _).
        .decl made(s: symbol) .output made(filename="/dev/stdout")
        made(s) :- r(_, 2, s)."#;
    let sandbox = Sandbox::with(&[("t.dl", program)]);
    let alone = sandbox.run("run t.dl -j 1").exits(0).stdout;
    assert_eq!(alone.lines().count(), 10_000);
    for threads in [2, 4, 8] {
        let shared = sandbox.run(&format!("run t.dl -j {threads}")).exits(0);
        assert!(shared.stdout == alone, "{threads} threads");
    }
}
