//! SIL that swiftc 6.0.3 made of the programs beside it, against swiftc's recorded verdicts.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;
use serde_json::Value;

use crate::generate::{Dialect, program};
use crate::live::{judge, swiftc};
use crate::support::{Verdict, bodies, diagnostics, line, ownlog, programs, stems};

fn check(directory: &Path, file: &str) -> Vec<Value> {
    let run = ownlog(directory, &["check", "--format", "json", file]);
    assert!(
        matches!(run.status, Some(0 | 1)) && run.stderr.is_empty(),
        "{file}: {}",
        run.stderr
    );
    bodies(&run)
}

#[test]
fn verdicts_equal_the_recorded_ones() {
    let mut outcomes = [0, 0];
    for stem in stems(&programs(), "verdicts") {
        let read = |extension| {
            fs::read_to_string(programs().join(&stem).with_extension(extension)).unwrap()
        };
        let theirs = Verdict::of_swiftc(&read("verdicts"));
        let ours = Verdict::of_ownlog(&check(&programs(), &format!("{stem}.sil")));
        let source = read("swift");
        let starts = source
            .lines()
            .positions(|line| !line.starts_with([' ', '}']))
            .map(|index| index + 1);
        for (start, end) in starts.chain([usize::MAX]).tuple_windows() {
            assert_eq!(
                theirs.difference(&ours, &(start..end)),
                None,
                "{stem}.swift:{start}"
            );
            outcomes[usize::from(theirs.errors.range(start..end).next().is_some())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 60), "{outcomes:?}");
}

/// An instruction as newer compilers print it, without the types of its operands.
fn without_operand_types(line: &str) -> String {
    let (mut out, mut rest) = (String::new(), line);
    while let Some((before, ty)) = rest.split_once(" : $") {
        let is_operand = before
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .ends_with('%');
        let mut depth = 0;
        let end = ty.char_indices().find(|&(at, c)| {
            depth += i32::from("(<{".contains(c))
                - i32::from(")>}".contains(c) && !ty[..at].ends_with('-'));
            depth < 0
                || (depth == 0
                    && [",", " to ", " on ", " : "]
                        .iter()
                        .any(|it| ty[at..].starts_with(it)))
        });
        let end = end.map_or(ty.len(), |(at, _)| at);
        out += if is_operand {
            before
        } else {
            &rest[..before.len() + " : $".len() + end]
        };
        rest = &ty[end..];
    }
    out + rest
}

#[test]
fn verdicts_need_no_declarations_locations_or_operand_types() {
    let scratch = tempfile::tempdir().unwrap();
    let rejected = |bodies: Vec<Value>| -> BTreeSet<String> {
        let rejected = bodies
            .chunks(1)
            .filter(|body| diagnostics(body, "error").next().is_some());
        rejected
            .map(|body| {
                body[0]["body"]
                    .as_str()
                    .unwrap()
                    .split_once("::")
                    .unwrap()
                    .1
                    .to_owned()
            })
            .collect()
    };
    for file in stems(&programs(), "verdicts")
        .into_iter()
        .map(|stem| stem + ".sil")
    {
        let expected = rejected(check(&programs(), &file));
        let text = fs::read_to_string(programs().join(&file)).unwrap();
        let functions = text[text.find("\nsil ").unwrap()..]
            .lines()
            .filter(|line| !line.starts_with("//"));
        let bare = functions
            .map(|line| line.split(", loc ").next().unwrap())
            .collect_vec();
        let newer = bare.iter().map(|&line| {
            if line.starts_with(' ') {
                without_operand_types(line)
            } else {
                line.to_owned()
            }
        });
        for (form, text) in [("bare", bare.join("\n")), ("newer", { newer }.join("\n"))] {
            fs::write(scratch.path().join(&file), text).unwrap();
            let found = rejected(check(scratch.path(), &file));
            let differences = found.symmetric_difference(&expected).collect_vec();
            assert!(differences.is_empty(), "{file}, {form}: {differences:#?}");
        }
    }
}

/// Each answer is the one on the first line of the program.
#[test]
fn the_programs_that_swiftc_gets_wrong() {
    let cases = programs().join("../cases");
    let found = |stem: &str| {
        let bodies = check(&cases, &format!("{stem}.sil"));
        let describe = |it: &Value| {
            let labels = it["labels"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|label| label["role"] != "definition");
            let labels =
                labels.map(|label| format!("{} {}", label["role"].as_str().unwrap(), line(label)));
            format!(
                "{}: {}",
                it["message"].as_str().unwrap().split('`').nth(1).unwrap(),
                labels.format(", ")
            )
        };
        ["error", "note"].map(|severity| diagnostics(&bodies, severity).map(describe).join("; "))
    };
    assert_eq!(
        found("borrow_and_consume_in_one_call"),
        ["", "node: copy 9, use 9"]
    );
    assert_eq!(
        found("consume_class_field"),
        ["owner.handle: consume 7", ""]
    );
    assert_eq!(
        found("loops_after_consume"),
        ["pair: use 13, consume 11", ""]
    );
    assert_eq!(found("reassigned_var"), ["", ""]);
    assert_eq!(
        found("use_after_consume_generic"),
        ["node: use 9, consume 8", ""]
    );
}

#[test]
fn the_plain_rules_and_exported_facts_give_the_same_rows() {
    let run = ownlog(
        &programs(),
        &[
            "diff",
            "--rules",
            "default",
            "--rules",
            "ownership-naive",
            ".",
        ],
    );
    assert_eq!(run.status, Some(0), "{}{}", run.stdout, run.stderr);

    let scratch = tempfile::tempdir().unwrap();
    let exported = scratch.path().to_str().unwrap();
    assert_eq!(
        ownlog(&programs(), &["facts", "corners.sil", "-o", exported]).status,
        Some(0)
    );
    let rows = |path| -> BTreeMap<String, usize> {
        let rows = ownlog(&programs(), &["check", "--format", "tsv", path]).stdout;
        rows.lines()
            .map(|row| row.split_once('\t').unwrap().1.to_owned())
            .counts()
            .into_iter()
            .collect()
    };
    assert!(rows("corners.sil").len() > 100);
    assert_eq!(rows("corners.sil"), rows(exported));
}

/// The declarations and the functions of a program, without scopes and without most comments.
fn sil_of(directory: &Path, file: &str) -> String {
    let silgen = swiftc(directory, &format!("-emit-silgen {file}")).stdout;
    let declarations = silgen
        .split("\n\n")
        .take_while(|it| !it.starts_with("//") && !it.starts_with("sil "));
    let mut types = declarations.filter(|it| {
        ["struct ", "enum ", "class "]
            .iter()
            .any(|word| it.contains(word))
    });
    let options = "-Xllvm -sil-print-before=sil-move-only-checker -Xllvm -sil-print-debuginfo";
    let dump = swiftc(directory, &format!("-emit-sil {options} {file} -o out.sil")).stderr;
    let mut out = types.join("\n") + "\n";
    let mut lines = dump
        .split("Stack dump")
        .next()
        .unwrap()
        .split("SIL verification")
        .next()
        .unwrap()
        .lines()
        .peekable();
    while let Some(line) = lines.next() {
        let trimmed = |line: &str| {
            line.split(", scope ")
                .next()
                .unwrap()
                .split(" // ")
                .next()
                .unwrap()
                .trim_end()
                .to_owned()
        };
        if line.starts_with("// ") && lines.peek().is_some_and(|next| next.starts_with("sil ")) {
            out += &format!("{}\n", line.split(", loc ").next().unwrap());
        } else if line.starts_with("sil ") {
            let body = lines.by_ref().take_while(|line| !line.starts_with('}'));
            let code = body.filter(|line| !line.is_empty() && !line.trim_start().starts_with("//"));
            out += &format!("{line}\n{}\n}}\n", code.map(trimmed).join("\n"));
        }
    }
    out
}

#[test]
#[ignore = "needs swiftc, and rewrites the recorded files"]
fn record() {
    let scratch = tempfile::tempdir().unwrap();
    judge(scratch.path(), &program(Dialect::Errors, 0..16));
    fs::copy(
        scratch.path().join("judged.swift"),
        programs().join("random.swift"),
    )
    .unwrap();
    for directory in [programs(), programs().join("../cases")] {
        for stem in stems(&directory, "swift") {
            let (file, path) = (format!("{stem}.swift"), directory.join(stem));
            fs::copy(directory.join(&file), scratch.path().join(&file)).unwrap();
            let sil = sil_of(scratch.path(), &file);
            assert!(sil.contains("\nsil "), "{file}");
            fs::write(path.with_extension("sil"), sil).unwrap();
            if directory == programs() {
                let said = swiftc(scratch.path(), &format!("-emit-sil {file} -o out.sil")).stderr;
                let verdicts = said
                    .lines()
                    .filter(|line| line.starts_with(&file))
                    .join("\n");
                fs::write(path.with_extension("verdicts"), verdicts + "\n").unwrap();
            }
        }
    }
}
