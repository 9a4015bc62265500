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

/// The files below `directory`, but for ownlog's own folder and the lock file, which is cargo's.
fn snapshot(directory: &Path) -> BTreeMap<PathBuf, (SystemTime, Vec<u8>)> {
    let mut files = BTreeMap::new();
    for entry in directory.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.ends_with("target/ownlog") || path.ends_with("Cargo.lock") {
            continue;
        } else if path.is_dir() {
            files.extend(snapshot(&path));
        } else {
            let modified = path.metadata().unwrap().modified().unwrap();
            files.insert(path.clone(), (modified, std::fs::read(&path).unwrap()));
        }
    }
    files
}

/// Runs a command, and asserts that it changed none of the user's files.
fn run(sandbox: &Sandbox, line: &str) -> Run {
    let before = snapshot(&sandbox.path(""));
    let arguments: Vec<&str> = line.split_whitespace().collect();
    let run = Run::of(sandbox.command(&arguments).env_remove("CARGO_TARGET_DIR"));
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
fn the_build_of_cargo_stays_as_it_is_and_so_does_a_locked_lock_file() {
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
    let locked = sandbox.read("p/Cargo.lock");
    run(&sandbox, "check p --locked")
        .exits(2)
        .complains("--locked");
    assert_eq!(sandbox.read("p/Cargo.lock"), locked);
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

#[test]
fn features_are_unified_as_cargo_unifies_them() {
    let needs_extra = "[dependencies]\nbase = { path = \"../base\", features = [\"extra\"] }";
    let sandbox = Sandbox::with(&[
        (
            "w/Cargo.toml",
            "[workspace]\nresolver = \"2\"\nmembers = [\"base\", \"app\"]",
        ),
        (
            "w/base/Cargo.toml",
            &manifest("base", "[features]\nextra = []"),
        ),
        (
            "w/base/src/lib.rs",
            &format!("{RIGHT}#[cfg(feature = \"extra\")] {WRONG}"),
        ),
        ("w/app/Cargo.toml", &manifest("app", needs_extra)),
        ("w/app/src/main.rs", "fn main() {}"),
    ]);
    for (arguments, status) in [
        ("w", 1),
        ("w -p base", 0),
        ("w -p app", 1),
        ("w/base", 0),
        ("w/base --workspace", 1),
        ("w/base --features extra", 1),
        ("w/base --all-features", 1),
        ("w/base --no-default-features", 0),
        ("w -p bsae", 2),
        ("w/base --features missing", 2),
        ("w/base --target no-such-platform", 2),
    ] {
        let run = run(&sandbox, &format!("check {arguments}"));
        assert_eq!(run.status, status, "{arguments}: {run:?}");
    }
}

#[test]
fn all_targets_adds_tests_and_examples_and_repeats_no_body() {
    let library = format!("{RIGHT}#[cfg(test)] {WRONG}");
    let example = format!("{WRONG}fn main() {{}}");
    let sandbox = package("", &[("src/lib.rs", &library), ("examples/e.rs", &example)]);
    run(&sandbox, "check p").exits(0).prints("checked 1 body");
    let bodies = run(&sandbox, "check p --all-targets --format json")
        .exits(1)
        .json();
    let names: Vec<_> = bodies
        .iter()
        .map(|body| body["body"].as_str().unwrap())
        .collect();
    let ending_in = |end: &str| {
        names
            .iter()
            .filter(|name| name.ends_with(end))
            .copied()
            .collect::<Vec<_>>()
    };
    assert_eq!(ending_in("right"), ["p::my_p.right"]);
    assert_eq!(
        ending_in("wrong"),
        ["p::my_p.test.wrong", "p::e.example.wrong"]
    );
}

#[test]
fn a_build_script_sees_the_stable_compiler() {
    let script = r#"fn main() {
        assert!(std::env::var_os("RUSTC_BOOTSTRAP").is_none());
        let [wrapper, rustc] = ["RUSTC_WORKSPACE_WRAPPER", "RUSTC"].map(|it| std::env::var(it).unwrap());
        let unstable = |command: &mut std::process::Command| command.arg("-Zhelp").output().unwrap();
        let direct = unstable(&mut std::process::Command::new(&rustc));
        assert_eq!(unstable(std::process::Command::new(wrapper).arg(rustc)), direct);
    }"#;
    let sandbox = package("", &[("build.rs", script), ("src/lib.rs", RIGHT)]);
    Run::of(
        sandbox
            .command(&["check", "p"])
            .env_remove("RUSTC_BOOTSTRAP"),
    )
    .exits(0);
}

#[test]
fn the_build_is_kept_and_follows_edits() {
    let script = "fn main() {
        println!(\"cargo::rerun-if-changed=build.rs\");
        std::fs::File::create_new(\"../ran\").unwrap();
    }";
    let sandbox = package("", &[("build.rs", script), ("src/lib.rs", RIGHT)]);
    sandbox.run("check p").exits(0);
    sandbox.run("check p").exits(0).prints("checked 1 body");
    sandbox.write("p/src/lib.rs", WRONG);
    sandbox.run("check p").exits(1).prints("checked 1 body");
    sandbox.run("check p").exits(1);
    sandbox.write("p/src/lib.rs", RIGHT);
    sandbox.run("check p").exits(0).prints("checked 1 body");
}

#[test]
fn two_runs_at_once_both_give_the_verdict() {
    let sandbox = package("", &[("src/lib.rs", WRONG)]);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                sandbox
                    .run("check p")
                    .exits(1)
                    .prints("checked 1 body: 1 error")
            });
        }
    });
}

#[test]
fn remapped_paths_still_lead_to_the_source() {
    let sandbox = package("", &[("src/lib.rs", WRONG)]);
    for flags in [
        "--remap-path-prefix=src=/gone",
        "--remap-path-prefix src=/gone",
    ] {
        Run::of(sandbox.command(&["check", "p"]).env("RUSTFLAGS", flags))
            .exits(1)
            .prints("--> p/src/lib.rs:3:10");
    }
}

#[test]
fn a_run_is_not_clean_while_a_target_is_unchecked() {
    let sandbox = package(
        "",
        &[("src/lib.rs", WRONG), ("src/main.rs", "fn main() {}")],
    );
    run(&sandbox, "check p --assume-copyable")
        .exits(2)
        .complains("is not checked");
}

#[test]
fn every_command_takes_the_directory() {
    let sandbox = package("", &[("src/lib.rs", WRONG)]);
    for (line, status) in [
        ("explain p move_errors", 0),
        ("diff --rules default --rules nll p", 0),
        ("reduce p", 0),
        ("graph p", 0),
        ("facts p -o out", 0),
        ("test --bless p", 0),
        ("test p", 0),
    ] {
        sandbox.run(line).exits(status);
    }
}

#[test]
fn the_library_needs_no_binary_to_check_a_package() {
    let sandbox = package("", &[("src/lib.rs", WRONG)]);
    let rules = ownlog::RuleSet::builtin("default").unwrap();
    let loader = ownlog::Loader::new(&rules);
    let input = loader
        .discover(&sandbox.path("p/Cargo.toml"))
        .remove(0)
        .unwrap();
    let body = loader.bodies(&input).unwrap().remove(0);
    assert_eq!(
        rules.analyse(body).unwrap().count("move_errors").unwrap(),
        1
    );
}

#[test]
fn targets_of_one_name_give_bodies_of_two() {
    let rules = ".include \"schema\" .decl all(function: Function) .output all
        //@ gather all from body_name\n";
    let sandbox = Sandbox::with(&[
        ("names.dl", rules),
        ("w/Cargo.toml", "[workspace]\nmembers = [\"a\", \"b\"]\n"),
    ]);
    for name in ["a", "b"] {
        sandbox.write(&format!("w/{name}/Cargo.toml"), manifest(name, ""));
        sandbox.write(&format!("w/{name}/src/bin/tool.rs"), "fn main() {}");
    }
    let run = run(
        &sandbox,
        "check --rules names.dl --format tsv --workspace w",
    );
    assert_eq!(
        run.exits(0).rows(),
        ["all tool.bin.2.main", "all tool.bin.main"]
    );
}
