//! ownlog removes or replaces only what it wrote: exports, results and pictures.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::support::{Run, Sandbox};

const CLEAN: &str = "block B { def(x); }";
const FAULTY: &str = "move_only { x } block B { def(x); consume(x); use(x); }";
const RUST: &str = "pub fn f(s: String) { drop(s); }";

fn sandbox() -> Sandbox {
    Sandbox::with(&[("clean.own", CLEAN), ("faulty.own", FAULTY)])
}

#[test]
fn anothers_source_json_stays_and_the_export_can_be_checked() {
    for line in ["facts faulty.own -o d", "reduce faulty.own -o d"] {
        for text in [r#"{"mine": true}"#, r#"{"files":["a"]}"#, "not JSON"] {
            let sandbox = sandbox();
            sandbox.write("d/source.json", text);
            sandbox.run(line).exits(0);
            assert_eq!(sandbox.read("d/source.json"), text);
            sandbox.run("check d").exits(1);
        }
    }
}

#[test]
fn only_a_source_map_of_ownlogs_is_replaced_or_removed() {
    let sandbox = sandbox();
    sandbox.write("a.rs", RUST);
    sandbox.write("mine/source.json", "{}");
    let before = sandbox.files("mine");
    let run = sandbox.run("facts a.rs -o mine").exits(2);
    run.complains("ownlog did not write this file");
    assert_eq!(sandbox.files("mine"), before);

    sandbox.run("facts a.rs -o d").exits(0);
    sandbox.run("facts a.rs -o d").exits(0);
    let map = sandbox.read("d/source.json");
    sandbox.write("d/source.json", &map[..map.len() / 2]);
    for line in ["check d", "facts clean.own -o d"] {
        sandbox.run(line).exits(2).complains("source map");
    }
    sandbox.write("d/source.json", map);
    sandbox.run("facts clean.own -o d").exits(0);
    assert!(!sandbox.path("d/source.json").exists());
}

#[test]
fn facts_written_by_hand_are_not_replaced() {
    let sandbox = sandbox();
    sandbox.write("hand/cfg_edge.facts", "p q\n");
    sandbox.write("hand/def_at.facts", "x p\n");
    sandbox.run("facts clean.own -o added").exits(0);
    sandbox.write("added/move_only.facts", "x\n");
    sandbox.write("old/killed.facts", "");
    sandbox.run("facts clean.own -o export").exits(0);
    let before = sandbox.files("");
    for (line, cause) in [
        ("facts clean.own -o hand", "ownlog did not write"),
        ("reduce faulty.own -o hand", "ownlog did not write"),
        ("facts clean.own -o added", "added/move_only.facts"),
        ("facts clean.own -o old", "the same relation"),
        ("check faulty.own --show def_at -o hand", "change its body"),
        (
            "check faulty.own --show use_at -o export",
            "change its body",
        ),
    ] {
        sandbox.run(line).exits(2).complains(cause);
        assert_eq!(sandbox.files(""), before, "{line}");
    }
}

#[test]
fn an_export_names_the_fact_files_that_are_no_part_of_it() {
    let sandbox = sandbox();
    sandbox.write("d/notes.facts", "mine\n");
    let run = sandbox.run("facts clean.own -o d").exits(0);
    run.complains("no part of the export: d/notes.facts");
    assert_eq!(sandbox.read("d/notes.facts"), "mine\n");
}

#[test]
fn a_link_is_written_through_and_a_mode_is_kept() {
    let sandbox = sandbox();
    let picture = sandbox.run("graph clean.own").stdout;
    sandbox.write("real/old.dot", "old");
    let private = Permissions::from_mode(0o600);
    fs::set_permissions(sandbox.path("real/old.dot"), private).unwrap();
    for (link, target) in [("a.dot", "real/old.dot"), ("dangling.dot", "real/new.dot")] {
        sandbox.link(link, target);
        sandbox.run(&format!("graph clean.own -o {link}")).exits(0);
        assert!(sandbox.path(link).is_symlink());
        assert_eq!(sandbox.read(target), picture);
    }
    let replaced = sandbox.path("real/old.dot").metadata().unwrap();
    assert_eq!(replaced.permissions().mode() & 0o777, 0o600);

    sandbox.link("out", "real/out");
    sandbox.run("facts faulty.own -o out/").exits(0);
    assert!(sandbox.path("out").is_symlink());
    sandbox.run("check real/out").exits(1);
    sandbox.link("loop.dot", "loop.dot/../loop.dot");
    let run = sandbox.run("graph clean.own -o loop.dot").exits(2);
    run.complains("symbolic links");
}

#[test]
fn a_pipe_is_written_in_place() {
    let sandbox = sandbox();
    let picture = sandbox.run("graph clean.own").stdout;
    for (line, name, expected) in [
        ("graph clean.own -o p.dot", "p.dot", picture.as_str()),
        (
            "check clean.own -o d",
            "d/destroy_after_def.facts",
            "\"Mid(B[0])\"\t\"x\"\n",
        ),
    ] {
        sandbox.fifo(name);
        let path = sandbox.path(name);
        let reader = std::thread::spawn(move || fs::read_to_string(path).unwrap());
        sandbox.run(line).exits(0);
        assert!(sandbox.path(name).metadata().unwrap().file_type().is_fifo());
        assert_eq!(reader.join().unwrap(), expected);
    }
}

#[test]
fn a_name_for_standard_output_continues_the_file_behind_it() {
    let sandbox = sandbox();
    let picture = sandbox.run("graph clean.own").stdout;
    sandbox.link("out.dot", "/dev/fd/1");
    sandbox.write("log", "before\n");
    let log = File::options().append(true).open(sandbox.path("log"));
    let mut command = sandbox.command(&["graph", "clean.own", "-o", "out.dot"]);
    Run::of(command.stdout(log.unwrap())).exits(0);
    assert_eq!(sandbox.read("log"), format!("before\n{picture}"));
}

#[test]
fn a_read_only_file_stops_the_whole_export() {
    let sandbox = sandbox();
    sandbox.run("facts faulty.own -o d").exits(0);
    let read_only = Permissions::from_mode(0o444);
    fs::set_permissions(sandbox.path("d/use_at.facts"), read_only).unwrap();
    let before = sandbox.files("d");
    let run = sandbox.run("facts clean.own -o d").exits(2);
    run.complains("d/use_at.facts: this file is read-only");
    assert_eq!(sandbox.files("d"), before);
}

#[test]
fn no_name_for_an_input_or_a_rule_file_is_written_to() {
    let sandbox = sandbox();
    sandbox.write("rules.dot", ".include \"part.dl\"");
    sandbox.write("part.dl", ".include \"default\"");
    sandbox.write("results/errors.facts", ".include \"default\"");
    sandbox.run("facts faulty.own -o body").exits(0);
    sandbox.link("program.dot", "faulty.own");
    sandbox.link("part.dot", "part.dl");
    sandbox.link("linked/errors.facts", "../body/def_at.facts");
    sandbox.run("facts faulty.own -o lender").exits(0);
    sandbox.link("borrower/cfg_edge.facts", "../lender/cfg_edge.facts");
    let before = sandbox.files("");
    for line in [
        "graph faulty.own -o program.dot",
        "graph faulty.own --rules rules.dot -o rules.dot",
        "graph faulty.own --rules rules.dot -o part.dot",
        "check faulty.own --rules results/errors.facts -o results",
        "check body -o linked",
        "check body -o nowhere/../body",
        "facts borrower -o lender",
    ] {
        sandbox.run(line).exits(2).complains("which is an input");
        assert_eq!(sandbox.files(""), before, "{line}");
    }
}

#[test]
fn the_other_names_of_a_replaced_file_keep_its_contents() {
    let sandbox = sandbox();
    fs::hard_link(sandbox.path("clean.own"), sandbox.path("g.dot")).unwrap();
    sandbox.run("graph clean.own -o g.dot").exits(0);
    assert_eq!(sandbox.read("clean.own"), CLEAN);
    assert!(sandbox.read("g.dot").contains("digraph"));
}

#[test]
fn two_bodies_never_share_a_directory() {
    let sandbox = sandbox();
    sandbox.write("two.own", format!("fn f {{ {FAULTY} }} fn g {{ {CLEAN} }}"));
    sandbox.write("out/f/notes.txt", "");
    sandbox.link("out/g", "f");
    let run = sandbox.run("facts two.own -o out").exits(2);
    run.complains("would share this directory");
    sandbox.run("facts two.own ./two.own -o twice").exits(0);
}

/// Runs `line` as if the disk were full once a file has 1000 bytes.
fn on_a_full_disk(sandbox: &Sandbox, line: &str) -> Run {
    let mut command = sandbox.command(&line.split(' ').collect::<Vec<_>>());
    let limit = libc::rlimit {
        rlim_cur: 1000,
        rlim_max: 1000,
    };
    // SAFETY: both are plain system calls, which may be made between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            libc::setrlimit(libc::RLIMIT_FSIZE, &limit);
            Ok(())
        });
    }
    Run::of(&mut command)
}

#[test]
fn a_full_disk_leaves_the_earlier_files_as_they_were() {
    let sandbox = sandbox();
    sandbox.run("facts faulty.own -o export").exits(0);
    sandbox.run("check faulty.own -o results").exits(1);
    sandbox.run("test --bless faulty.own").exits(0);
    // Its edges fit, and its definitions do not.
    let definitions: Vec<String> = (0..200).map(|index| format!("def(x{index})")).collect();
    sandbox.write(
        "faulty.own",
        format!("block B {{ {}; }}", definitions.join(", ")),
    );
    let before = sandbox.files("");
    for line in [
        "facts faulty.own -o export",
        "facts faulty.own -o new",
        "check faulty.own -o results",
        "test --bless faulty.own",
    ] {
        on_a_full_disk(&sandbox, line).exits(2).complains("large");
        assert_eq!(sandbox.files(""), before, "{line}");
    }
}

#[test]
fn exports_at_the_same_time_leave_one_of_them_whole() {
    let sandbox = sandbox();
    sandbox.write(
        "other.own",
        "move_only { y } block C { def(y); consume(y); use(y); }",
    );
    sandbox.run("facts faulty.own -o first").exits(0);
    sandbox.run("facts other.own -o second").exits(0);
    let wholes = [sandbox.files("first"), sandbox.files("second")];
    for round in 0..20 {
        // Every other round meets the export of the one before.
        let out = format!("out{}", round / 2);
        let children = ["faulty.own", "other.own", "faulty.own", "other.own"].map(|program| {
            let mut command = sandbox.command(&["facts", program, "-o", &out]);
            command.stdout(Stdio::null()).spawn().unwrap()
        });
        for mut child in children {
            assert!(child.wait().unwrap().success());
        }
        assert!(wholes.contains(&sandbox.files(&out)));
    }
}

#[test]
fn an_export_that_a_crash_cut_short_is_refused_and_can_be_made_again() {
    let sandbox = sandbox();
    sandbox.run("facts clean.own -o t/d").exits(0);
    sandbox.write("t/fine.own", CLEAN);
    // This file is absent for as long as any other is being replaced.
    fs::remove_file(sandbox.path("t/d/cfg_edge.facts")).unwrap();
    let run = sandbox.run("check t").exits(2);
    run.complains("`cfg_edge.facts` is missing");
    sandbox.run("facts faulty.own -o t/d").exits(0);
    sandbox.run("check t").exits(1);
}

#[test]
fn check_names_the_results_that_it_did_not_write() {
    let program = |second: &str| format!("fn f {{ {CLEAN} }} fn {second} {{ {CLEAN} }}");
    let sandbox = Sandbox::with(&[("p.own", &program("g"))]);
    for _ in 0..2 {
        assert_eq!(sandbox.run("check p.own -o out").exits(0).stderr, "");
    }
    sandbox.write("p.own", program("h"));
    let run = sandbox.run("check p.own -o out").exits(0);
    run.complains("did not write are left in out/g\n");
    assert!(sandbox.path("out/g/errors.facts").exists());
}

#[test]
fn annotating_one_body_leaves_the_others_as_they_are() {
    let program = "fn f { block B { def(x); } }\nfn g { block B { def(y); } }\n";
    let sandbox = Sandbox::with(&[("two.own", program)]);
    assert_eq!(
        sandbox.run("annotate two.own::g").exits(0).stdout,
        "fn f { block B { def(x); } }\nfn g { block B { def(y); destroy(y); } }\n"
    );
}
