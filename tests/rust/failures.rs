//! A compiler that does not get through borrow checking never gives a clean result.

use crate::support::{Run, Sandbox};

fn check(source: &str, options: &str) -> Run {
    Sandbox::with(&[("a.rs", source)]).run(&format!("check a.rs {options}"))
}

#[test]
fn an_earlier_error_is_quoted() {
    check("pub fn f( {", "")
        .exits(2)
        .complains("as far as borrow checking")
        .complains("unclosed delimiter");
    check("pub fn f() {}\npub fn g() -> u8 { \"\" }", "")
        .exits(2)
        .complains("E0308")
        .complains("a.rs:2");
}

#[test]
fn a_file_with_no_body_is_fine() {
    check("pub struct S;", "")
        .exits(0)
        .prints("checked 0 bodies");
}

#[test]
fn the_edition_decides_what_a_closure_captures() {
    let source = "pub fn f(x: (String, String)) { let c = || drop(x.0); drop(x.1); c() }";
    check(source, "").exits(0);
    check(source, "--edition 2018").exits(1);
    check(source, "--edition 1999").exits(2).complains("1999");
}

#[test]
fn a_missing_compiler_is_named() {
    let sandbox = Sandbox::with(&[("a.rs", "pub fn f() {}"), ("p/Cargo.toml", "")]);
    for (input, tool) in [("a.rs", "`rustc`"), ("p", "`cargo`")] {
        let mut command = sandbox.command(&["check", input]);
        Run::of(
            command
                .env("PATH", "")
                .env_remove("RUSTC")
                .env_remove("CARGO"),
        )
        .exits(2)
        .complains(tool);
    }
}

/// Each mock first lets the real compiler write complete facts.
#[cfg(unix)]
#[test]
fn a_compiler_that_dies_is_not_believed() {
    use std::os::unix::fs::PermissionsExt;

    let endings = [
        (
            "echo \"thread 'rustc' panicked\" >&2; exit 101",
            "rustc crashed",
        ),
        ("kill -KILL $$", "rustc crashed"),
        ("exit 3", "the compiler failed"),
    ];
    let manifest =
        "[package]\nname = \"p\"\nedition = \"2021\"\n[lib]\npath = \"a.rs\"\n[workspace]\n";
    let sandbox = Sandbox::with(&[("a.rs", "pub fn f() {}"), ("Cargo.toml", manifest)]);
    for (ending, message) in endings {
        sandbox.write(
            "mock",
            format!("#!/bin/sh\nrustc \"$@\"\ncase \"$*\" in *nll-facts*) {ending};; esac\n"),
        );
        std::fs::set_permissions(sandbox.path("mock"), PermissionsExt::from_mode(0o755)).unwrap();
        for input in ["a.rs", "."] {
            let mut command = sandbox.command(&["check", input]);
            Run::of(command.env("RUSTC", sandbox.path("mock")))
                .exits(2)
                .complains(message);
        }
    }
}

#[cfg(unix)]
#[test]
fn an_old_compiler_is_named_as_such() {
    use std::os::unix::fs::PermissionsExt;

    let mock = "#!/bin/sh\nrustc \"$@\" | sed 's/^release: .*/release: 1.89.0/'\n";
    let manifest = "[package]\nname = \"p\"\n[lib]\npath = \"a.rs\"\n[workspace]\n";
    let sandbox = Sandbox::with(&[("a.rs", ""), ("Cargo.toml", manifest), ("mock", mock)]);
    std::fs::set_permissions(sandbox.path("mock"), PermissionsExt::from_mode(0o755)).unwrap();
    for input in ["a.rs", "."] {
        Run::of(
            sandbox
                .command(&["check", input])
                .env("RUSTC", sandbox.path("mock")),
        )
        .exits(2)
        .complains("rustc 1.89.0 is too old: ownlog needs Rust 1.90 or later");
    }
}
