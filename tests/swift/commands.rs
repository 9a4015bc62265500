//! The commands on SIL, bad input, and compilers that fail.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::support::{Run, ownlog, programs, run};

/// It gives one object away twice.
const TWICE: &str = "sil [ossa] @twice : $@convention(thin) (@owned Node) -> () {
bb0(%0 : @owned $Node):
  debug_value %0, let, name \"node\"
  %2 = function_ref @give : $@convention(thin) (@owned Node) -> ()
  %3 = copy_value %0
  %4 = apply %2(%3) : $@convention(thin) (@owned Node) -> ()
  %5 = copy_value %0
  %6 = apply %2(%5) : $@convention(thin) (@owned Node) -> ()
  destroy_value %0
  %8 = tuple ()
  return %8
}
";

fn with(files: &[(&str, &str)]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    files
        .iter()
        .for_each(|(name, text)| fs::write(directory.path().join(name), text).unwrap());
    directory
}

fn on_sil(text: &str, arguments: &[&str]) -> Run {
    ownlog(with(&[("f.sil", text)]).path(), arguments)
}

#[track_caller]
fn expect(run: &Run, status: i32, texts: &[&str]) {
    let all = format!("{}{}", run.stdout, run.stderr);
    assert_eq!(run.status, Some(status), "{all}");
    texts
        .iter()
        .for_each(|text| assert!(all.contains(text), "no {text:?} in\n{all}"));
}

#[test]
fn a_copy_comes_with_its_cause_and_the_table() {
    let words = [
        "`node` must be copied, because it is consumed again later",
        "f.sil:6:3",
        "consumed again here",
        "2         1  twice",
    ];
    expect(&on_sil(TWICE, &["check", "f.sil"]), 0, &words);
    expect(
        &on_sil(
            TWICE,
            &["check", "--format", "tsv", "--show", "copy_count", "f.sil"],
        ),
        0,
        &["copy_count\t2\t1"],
    );
    expect(
        &on_sil(TWICE, &["explain", "f.sil", "copy_required(_, node, _)"]),
        0,
        &["consume_at", "bb0[3]"],
    );
}

#[test]
fn test_compares_with_expected_files() {
    let directory = with(&[("f.sil", TWICE)]);
    expect(&ownlog(directory.path(), &["test", "--bless", "."]), 0, &[]);
    expect(&ownlog(directory.path(), &["test", "."]), 0, &[]);
    fs::write(
        directory.path().join("f.sil"),
        TWICE.replace("apply %2(%5)", "apply %2(undef)"),
    )
    .unwrap();
    expect(
        &ownlog(directory.path(), &["test", "."]),
        1,
        &["copy_required"],
    );
}

#[test]
fn annotate_marks_the_swift_source() {
    let run = ownlog(
        &programs().join("../cases"),
        &["annotate", "borrow_and_consume_in_one_call.sil"],
    );
    expect(
        &run,
        0,
        &[
            "    let node = make()\n    link(node, node)  // ",
            "copy node",
            "destroy node",
        ],
    );
}

#[test]
fn a_function_can_be_picked_by_its_swift_name() {
    let run = ownlog(
        &programs(),
        &["explain", "corners.sil::k6", "move_only_errors(_, a, _)"],
    );
    expect(&run, 0, &["consumed_in_loop"]);
}

#[test]
fn lines_are_given_without_the_swift_file() {
    let sil = fs::read_to_string(programs().join("../cases/loops_after_consume.sil")).unwrap();
    expect(
        &on_sil(&sil, &["check", "f.sil"]),
        1,
        &["loops_after_consume.swift:13:"],
    );
    expect(
        &on_sil(&sil, &["annotate", "f.sil"]),
        2,
        &["cannot find `loops_after_consume.swift`"],
    );
}

#[test]
fn an_unknown_instruction_costs_only_its_function() {
    let text = TWICE
        .replace("@twice", "@odd")
        .replace("destroy_value", "teleport")
        + TWICE;
    let words = [
        "`odd` is not analysed",
        "`teleport`",
        "f.sil:9:3",
        "checked 1 body: 0 errors, 1 copy; 1 input failed",
    ];
    expect(&on_sil(&text, &["check", "f.sil"]), 2, &words);
}

#[test]
fn bad_sil_is_named_with_its_line() {
    for (old, new, words) in [
        (
            "copy_value %0\n  %4",
            "copy_value %9\n  %4",
            ["f.sil:5:", "`%9` is not defined"],
        ),
        (
            "%5 = copy",
            "%3 = copy",
            ["f.sil:7:", "`%3` is defined twice"],
        ),
        ("return %8", "br bb7", ["f.sil:11:", "`bb7` is not defined"]),
        (
            "  return %8\n",
            "",
            ["f.sil:10:", "does not end with a terminator"],
        ),
        ("%2(%3)", "%2(%3", ["f.sil:6:", "found the end of the line"]),
        (
            "%2(%3)",
            "%2()",
            ["f.sil:6:", "passes 0 of the 1 arguments"],
        ),
        (
            "%3 = copy_value %0",
            "%3 = copy_value",
            ["f.sil:5:", "lacks an operand"],
        ),
        ("}\n", "", ["f.sil:1:", "`twice` has no closing `}`"]),
        (
            "destroy_value %0",
            "assign %0 to %0",
            ["raw SILGen", "-sil-print-before=sil-move-only-checker"],
        ),
        ("[ossa] ", "", ["f.sil", "no ownership"]),
        (TWICE, "sil_stage raw\n", ["f.sil", "no body here"]),
    ] {
        expect(
            &on_sil(&TWICE.replace(old, new), &["check", "f.sil"]),
            2,
            &words,
        );
    }
}

#[test]
fn damaged_sil_never_panics() {
    let text = fs::read_to_string(programs().join("corners.sil")).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let words: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
    let mut damaged = String::new();
    for _ in 0..8 {
        for (index, &word) in words.iter().enumerate() {
            // A word of the same sort keeps the function parsing, so that the damage gets further.
            let mut alike = words
                .iter()
                .cycle()
                .skip(index + 1)
                .take(200)
                .filter(|other| {
                    other.starts_with(char::is_alphabetic) == word.starts_with(char::is_alphabetic)
                        && other.starts_with('%') == word.starts_with('%')
                        && other.ends_with('\n') == word.ends_with('\n')
                });
            damaged += match rng.u16(..600) {
                0 => "",
                1..6 => alike.nth(rng.usize(..8)).unwrap_or(&"é"),
                _ => word,
            };
        }
    }
    // With this heading, a stray `assign` costs only its own function.
    expect(
        &on_sil(
            &format!("*** SIL function before\n{damaged}"),
            &["check", "f.sil"],
        ),
        2,
        &["\nchecked "],
    );
}

fn with_path(directory: &Path, arguments: &[&str]) -> Run {
    run(Command::new(env!("CARGO_BIN_EXE_ownlog"))
        .args(arguments)
        .current_dir(directory)
        .env("PATH", directory))
}

#[test]
fn a_compiler_is_needed_only_for_a_swift_file_that_is_asked_for() {
    let directory = with(&[("f.swift", "func f() {}"), ("g.sil", TWICE)]);
    expect(
        &with_path(directory.path(), &["check", "."]),
        0,
        &["checked 1 body"],
    );
    expect(
        &with_path(directory.path(), &["check", "f.swift"]),
        2,
        &["f.swift: cannot run `swiftc`"],
    );
}

#[cfg(unix)]
#[test]
fn a_compiler_that_fails_is_never_a_clean_result() {
    use std::os::unix::fs::PermissionsExt;
    let dump = format!("echo '  *** SIL function before\n{TWICE}' >&2");
    let past_silgen = "case $1 in -emit-silgen) exit 0;; esac;";
    for (script, status, words) in [
        (
            "echo 'input.swift:1:6: error: no such type' >&2; exit 1".to_owned(),
            2,
            "f.swift:1:6: no such type",
        ),
        ("exit 139".to_owned(), 2, "swiftc crashed"),
        ("exit 0".to_owned(), 2, "swiftc gave no function"),
        (
            format!("{past_silgen} {dump}; exit 134"),
            2,
            "swiftc crashed",
        ),
        (
            format!("{past_silgen} echo 'input.swift:1:1: error: early' >&2; {dump}; exit 1"),
            2,
            "f.swift:1:1: early",
        ),
        // What the compiler's own checker says counts for nothing.
        (
            format!("{past_silgen} {dump}; echo 'input.swift:1:1: error: late' >&2; exit 1"),
            0,
            "0 errors, 1 copy",
        ),
    ] {
        let directory = with(&[
            ("f.swift", "func f() {}"),
            ("swiftc", &format!("#!/bin/sh\n{script}\n")),
        ]);
        fs::set_permissions(
            directory.path().join("swiftc"),
            fs::Permissions::from_mode(0o755),
        )
        .unwrap();
        expect(
            &with_path(directory.path(), &["check", "f.swift"]),
            status,
            &[words],
        );
        assert_eq!(
            directory.path().read_dir().unwrap().count(),
            2,
            "it left a file behind"
        );
    }
}
