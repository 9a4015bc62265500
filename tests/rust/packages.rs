//! Cargo packages and workspaces.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use crate::support::{Run, Sandbox};

const RIGHT: &str = "pub fn right(s: String) { drop(s) }\n";
const WRONG: &str = "pub fn wrong(s: String) {\n    drop(s);\n    drop(s);\n}\n";

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n{rest}\n")
}

/// The package `p`, with these files beside its manifest.
fn package(rest: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(&[(
        "p/Cargo.toml",
        &manifest("my-p", &format!("{rest}\n[workspace]")),
    )]);
    files
        .iter()
        .for_each(|(path, text)| sandbox.write(&format!("p/{path}"), text));
    sandbox
}

fn snapshot(directory: &Path) -> BTreeMap<PathBuf, (SystemTime, Vec<u8>)> {
    let mut files = BTreeMap::new();
    for path in directory
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let bytes = if path.is_dir() {
            files.extend(snapshot(&path));
            Vec::new()
        } else {
            std::fs::read(&path).unwrap()
        };
        files.insert(
            path.clone(),
            (path.metadata().unwrap().modified().unwrap(), bytes),
        );
    }
    files
}

/// Runs a command, and asserts that it changed no file.
fn run(sandbox: &Sandbox, line: &str) -> Run {
    let before = snapshot(&sandbox.path(""));
    let run = sandbox.run(line);
    assert!(
        before == snapshot(&sandbox.path("")),
        "`{line}` changed the tree"
    );
    run
}

#[test]
fn a_library_is_checked_by_its_directory_or_its_manifest() {
    let sandbox = package(
        "",
        &[("src/lib.rs", "pub mod inner;"), ("src/inner.rs", WRONG)],
    );
    for input in ["p", "p/Cargo.toml"] {
        run(&sandbox, &format!("check {input}"))
            .exits(1)
            .prints("--> p/src/inner.rs:3:10");
    }
    run(&sandbox, "explain p/Cargo.toml move_errors(_,_)")
        .exits(0)
        .prints("p/src/inner.rs:3");
}

#[test]
fn a_cached_build_and_a_stale_lock_file_stay_as_they_are() {
    let sandbox = package("", &[("src/lib.rs", RIGHT)]);
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["check", "--quiet", "--target-dir=target"])
        .current_dir(sandbox.path("p"));
    assert!(cargo.status().unwrap().success());
    run(&sandbox, "check p").exits(0).prints("checked 1 body");
    sandbox.write(
        "p/Cargo.toml",
        sandbox.read("p/Cargo.toml").replace("0.1.0", "0.2.0"),
    );
    run(&sandbox, "check p").exits(0).prints("checked 1 body");
}

#[test]
fn a_library_and_its_binaries_are_all_checked() {
    let main = format!("fn main() {{ my_p::right(String::new()) }}\n{WRONG}");
    let gated =
        "[features]\nextra = []\n[[bin]]\nname = \"gated\"\nrequired-features = [\"extra\"]";
    let files = [
        ("src/lib.rs", RIGHT),
        ("src/main.rs", &main),
        ("src/bin/gated.rs", "not Rust"),
    ];
    let run = run(&package(gated, &files), "check p").exits(1);
    run.prints("--> p/src/main.rs:4:10")
        .prints("checked 3 bodies: 1 error");
}

#[test]
fn an_error_in_the_library_is_a_finding_though_it_blocks_the_binary() {
    let sandbox = package(
        "",
        &[("src/lib.rs", WRONG), ("src/main.rs", "fn main() {}")],
    );
    run(&sandbox, "check p")
        .exits(1)
        .prints("p/src/lib.rs:3")
        .complains("the binary `my-p` is not checked");
}

#[test]
fn a_binary_that_does_not_compile_is_named() {
    let sandbox = package(
        "",
        &[
            ("src/lib.rs", RIGHT),
            ("src/main.rs", "fn main() { missing() }"),
        ],
    );
    run(&sandbox, "check p")
        .exits(2)
        .complains("the binary `my-p` does not compile")
        .complains("E0425");
}

#[test]
fn a_workspace_stands_for_its_members_and_a_member_for_itself() {
    let derive = "#[proc_macro]\npub fn same(input: proc_macro::TokenStream) -> proc_macro::TokenStream { input }";
    let sandbox = Sandbox::with(&[
        (
            "w/Cargo.toml",
            "[workspace]\nresolver = \"2\"\nmembers = [\"app\", \"mac\"]",
        ),
        (
            "w/mac/Cargo.toml",
            &manifest("mac", "[lib]\nproc-macro = true"),
        ),
        ("w/mac/src/lib.rs", derive),
        (
            "w/app/Cargo.toml",
            &manifest("app", "[dependencies]\nmac.path = \"../mac\""),
        ),
        (
            "w/app/src/main.rs",
            &format!("fn main() {{}}\nmac::same! {{ {WRONG} }}"),
        ),
    ]);
    let bodies = |input: &str| {
        let run = run(&sandbox, &format!("check --format json {input}"))
            .exits(1)
            .prints("app/src/main.rs");
        run.json()
            .iter()
            .map(|body| body["body"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert!(bodies("w").contains(&"w::mac.same".to_owned()));
    assert_eq!(bodies("w/app"), ["w/app::main", "w/app::wrong"]);
}

#[test]
fn a_dependency_is_built_but_not_checked() {
    let sandbox = package(
        "[dependencies]\nd.path = \"../d\"",
        &[("src/lib.rs", "pub fn f() {}")],
    );
    sandbox.write("d/Cargo.toml", manifest("d", ""));
    sandbox.write("d/src/lib.rs", RIGHT);
    run(&sandbox, "check p").exits(0).prints("checked 1 body");
    sandbox.write("d/src/lib.rs", WRONG);
    run(&sandbox, "check p")
        .exits(2)
        .complains("depends on a crate that does not compile");
}

#[test]
fn a_build_script_runs_and_its_failure_is_reported() {
    let script = format!(
        "fn main() {{ std::fs::write(std::env::var(\"OUT_DIR\").unwrap() + \"/made.rs\", {WRONG:?}).unwrap() }}"
    );
    let library = "include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));";
    let sandbox = package("", &[("build.rs", &script), ("src/lib.rs", library)]);
    run(&sandbox, "check p")
        .exits(1)
        .prints("--> $OUT_DIR/made.rs:3:10")
        .prints("checked 1 body");
    sandbox.write("p/build.rs", "fn main() { panic!(\"no such luck\") }");
    run(&sandbox, "check p").exits(2).complains("no such luck");
}

#[test]
fn a_broken_manifest_is_bad_input() {
    run(&package("[lib", &[]), "check p")
        .exits(2)
        .complains("cargo cannot read this package");
}
