//! Comparisons with a Swift toolchain, whose `swiftc` and `sil-opt` must be on the PATH:
//!
//! ```sh
//! cargo test --test swift -- --ignored --nocapture live::
//! ```
//!
//! `FUNCTIONS` sets how many functions are generated, and `SEED` the first of them.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;

use crate::excuses;
use crate::generate::{Dialect, Program, program};
use crate::support::{Run, Verdict, bodies, diagnostics, line, ownlog, programs, run, stems};

/// The functions in one run of the compiler.
const BATCH: u64 = 100;
/// The passes that resolve variables, and then those that remove copies.
const RESOLVE: &str = "-silgen-cleanup -definite-init -raw-sil-inst-lowering \
                       -allocbox-to-stack -noreturn-folding -diagnose-unreachable";
const PROPAGATE: &str = "-opt-mode=speed -enable-lexical-lifetimes=false \
                         -sil-lexical-lifetime-eliminator -copy-propagation";

fn batches(default: u64) -> impl Iterator<Item = Range<u64>> {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (first, count) = (number("SEED", 0), number("FUNCTIONS", default));
    (first..first + count)
        .step_by(BATCH as usize)
        .map(move |start| start..(start + BATCH).min(first + count))
}

fn tool(directory: &Path, line: &str) -> Run {
    let mut words = line.split_whitespace();
    run(Command::new(words.next().unwrap())
        .args(words)
        .current_dir(directory))
}

#[track_caller]
fn succeed(directory: &Path, line: &str) -> Run {
    let run = tool(directory, line);
    assert_eq!(run.status, Some(0), "{line}\n{}", run.stderr);
    run
}

pub fn swiftc(directory: &Path, arguments: &str) -> Run {
    tool(
        directory,
        &format!(
            "swiftc -parse-as-library -module-name m -suppress-warnings \
             -diagnostic-style llvm {arguments}"
        ),
    )
}

fn listing(program: &Program, lines: &Range<usize>) -> String {
    lines
        .clone()
        .map(|line| format!("{line:5} {}", program.lines[line - 1]))
        .join("\n")
}

/// swiftc's diagnostics, and the functions that had to be left out because it crashes on them.
pub fn judge(directory: &Path, program: &Program) -> (String, Vec<String>) {
    let (mut lines, mut crashes) = (program.lines.clone(), Vec::new());
    loop {
        fs::write(directory.join("judged.swift"), lines.join("\n")).unwrap();
        let run = swiftc(directory, "-emit-sil judged.swift -o judged.sil");
        if matches!(run.status, Some(0 | 1)) && !run.stderr.contains("Stack dump:") {
            return (run.stderr, crashes);
        }
        let is_blamed = |name: &str| {
            run.stderr
                .lines()
                .any(|line| line.contains("While ") && line.contains(name))
        };
        let (name, range) = program
            .functions
            .iter()
            .find(|(name, _)| is_blamed(name))
            .expect(&run.stderr);
        range.clone().for_each(|line| lines[line - 1].clear());
        crashes.push(name.clone());
    }
}

#[test]
#[ignore = "needs swiftc"]
fn verdicts_equal_swiftcs() {
    let scratch = tempfile::tempdir().unwrap();
    let mut tally: BTreeMap<String, usize> = BTreeMap::new();
    for seeds in batches(2000) {
        let program = program(Dialect::Errors, seeds);
        let (said, crashes) = judge(scratch.path(), &program);
        let run = ownlog(
            scratch.path(),
            &["check", "--format", "json", "judged.swift"],
        );
        assert!(matches!(run.status, Some(0 | 1)), "{}", run.stderr);
        if !crashes.is_empty() {
            fs::write(scratch.path().join("whole.swift"), program.lines.join("\n")).unwrap();
            let whole = ownlog(
                scratch.path(),
                &["check", "--format", "json", "whole.swift"],
            );
            // Past its crash, swiftc may find overlapping accesses, which makes the status 2.
            assert!(
                whole.stderr.contains("swiftc crashed") && !whole.stderr.contains("not analysed"),
                "{}",
                whole.stderr
            );
            assert!(
                crashes.iter().all(|name| whole.stdout.contains(name)),
                "a function that swiftc crashes on is missing"
            );
        }
        let bodies = bodies(&run);
        let (theirs, ours) = (Verdict::of_swiftc(&said), Verdict::of_ownlog(&bodies));
        for (name, lines) in &program.functions {
            let number = |line: &str| {
                line.strip_prefix("judged.swift:")?
                    .split(':')
                    .next()?
                    .parse::<usize>()
                    .ok()
            };
            let said = said
                .lines()
                .filter(|line| number(line).is_some_and(|line| lines.contains(&line)))
                .join("\n");
            let outcome = match theirs.difference(&ours, lines) {
                _ if crashes.contains(name) => "no verdict: swiftc crashes".to_owned(),
                None if said.contains("error: ") => "agreed: an error".to_owned(),
                None => "agreed: no error".to_owned(),
                Some(difference) => {
                    let source = listing(&program, lines);
                    let errors = diagnostics(&bodies, "error")
                        .filter(|it| lines.contains(&line(&it["labels"][0])));
                    let cause = excuses::verdict(&said, &errors.collect_vec(), &program.lines);
                    let ours = ours.consumes.range(lines.clone()).join(", ");
                    println!(
                        "{name}: {difference} ({cause:?})\n{source}\n{said}\n\
                         ownlog blames: {ours}\n"
                    );
                    cause.map_or("UNEXPLAINED".to_owned(), |cause| {
                        format!("differs: {cause}")
                    })
                }
            };
            *tally.entry(outcome).or_default() += 1;
        }
        *tally
            .entry("(lines of consumes that swiftc blames)".to_owned())
            .or_default() += theirs.consumes.len();
    }
    println!("{tally:#?}");
    assert!(!tally.contains_key("UNEXPLAINED"));
}

/// The text of each function in a SIL module, by its symbol.
fn functions(sil: &str) -> BTreeMap<&str, &str> {
    let named = |text| {
        Some((
            str::split_once(text, '@')?.1.split_once(' ')?.0,
            text.split_once("\n} // end sil")?.0,
        ))
    };
    sil.split("\nsil ").skip(1).filter_map(named).collect()
}

#[test]
#[ignore = "needs swiftc and sil-opt"]
fn copies_are_no_more_than_copy_propagation_leaves() {
    let scratch = tempfile::tempdir().unwrap();
    let directory = scratch.path();
    let mut tally: BTreeMap<String, usize> = BTreeMap::new();
    for (dialect, label) in [
        (Dialect::PlainValues, "plain"),
        (Dialect::ForwardedValues, "forwarded"),
    ] {
        for seeds in batches(500) {
            let program = program(dialect, seeds);
            fs::write(directory.join("f.swift"), program.lines.join("\n")).unwrap();
            succeed(
                directory,
                "swiftc -emit-sibgen -parse-as-library -module-name m f.swift -o f.sib",
            );
            succeed(
                directory,
                &format!("sil-opt -module-name m f.sib {RESOLVE} {PROPAGATE} -o after.sil"),
            );
            let after = fs::read_to_string(directory.join("after.sil")).unwrap();
            let run = ownlog(directory, &["check", "--format", "json", "f.swift"]);
            assert_eq!(run.status, Some(0), "{}", run.stderr);
            let (bodies, after) = (bodies(&run), functions(&after));
            for (name, lines) in &program.functions {
                let (symbol, text) = after
                    .iter()
                    .find(|(symbol, _)| symbol.contains(name))
                    .unwrap();
                let body = bodies
                    .iter()
                    .find(|body| body["body"].as_str().unwrap().ends_with(symbol))
                    .unwrap();
                let ours = body["relations"]["copy_required"].as_array().unwrap().len();
                let theirs = text.matches("= copy_value ").count();
                let spare = excuses::spare_copies(text);
                let outcome = if ours == theirs {
                    "equal"
                } else if ours < theirs
                    && theirs - ours <= spare.iter().map(|(_, count)| count).sum::<usize>()
                {
                    for (reason, _) in spare.iter().filter(|&&(_, count)| count > 0) {
                        *tally
                            .entry(format!("{label}: (among the fewer: {reason})"))
                            .or_default() += 1;
                    }
                    "fewer"
                } else {
                    println!(
                        "{name}: {ours} against {theirs} (None)\n{}\n",
                        listing(&program, lines)
                    );
                    "UNEXPLAINED"
                };
                for (key, count) in [
                    (outcome, 1),
                    ("(ownlog's copies)", ours),
                    ("(sil-opt's copies)", theirs),
                ] {
                    *tally.entry(format!("{label}: {key}")).or_default() += count;
                }
            }
        }
    }
    println!("{tally:#?}");
    assert!(!tally.keys().any(|key| key.contains("UNEXPLAINED")));
}

/// An instruction without its comment, and without the identifiers that differ from run to run.
fn instruction_key(text: &str) -> String {
    text.split("//")
        .next()
        .unwrap()
        .split('"')
        .step_by(2)
        .join("")
        .trim()
        .to_owned()
}

#[test]
#[ignore = "needs swiftc and sil-opt"]
fn the_operand_table_agrees_with_the_ownership_dumper() {
    let scratch = tempfile::tempdir().unwrap();
    let directory = scratch.path();
    let ordinary = programs().join("../ordinary");
    let read = |stem: String| fs::read_to_string(ordinary.join(stem + ".swift")).unwrap();
    let generated = program(Dialect::Errors, 0..BATCH).lines.join("\n");
    let (mut agreed, mut opcodes, mut differences) =
        (0, std::collections::BTreeSet::new(), Vec::new());
    for source in stems(&ordinary, "swift")
        .into_iter()
        .map(read)
        .chain([generated])
    {
        // swiftc cannot serialise the raw SIL of a property wrapper.
        if source.contains("@propertyWrapper") {
            continue;
        }
        // `sil-opt` cannot read back an entry point.
        fs::write(directory.join("f.swift"), source.replace("@main", "")).unwrap();
        succeed(
            directory,
            "swiftc -emit-sibgen -parse-as-library -module-name m f.swift -o f.sib",
        );
        // Outside the compiler, these passes fail on some initialisers. The raw SIL then has to do.
        let dumper = |passes: &str| {
            format!("sil-opt -module-name m f.sib {passes} -ownership-dumper -o f.sil")
        };
        let resolved = Some(tool(
            directory,
            &dumper(&format!("{RESOLVE} -closure-lifetime-fixup")),
        ))
        .filter(|run| run.status == Some(0));
        let dump = resolved
            .unwrap_or_else(|| succeed(directory, &dumper("")))
            .stdout;
        // For each function and instruction, whether each operand ends a lifetime.
        let mut theirs: BTreeMap<(&str, String), Vec<bool>> = BTreeMap::new();
        for function in dump.split("*** Dumping Function: '").skip(1) {
            for visit in function.split("Visiting: ").skip(1) {
                let key = (
                    function.split('\'').next().unwrap(),
                    instruction_key(visit.lines().next().unwrap()),
                );
                let constraints = visit
                    .lines()
                    .filter(|line| line.starts_with("Constraint: "));
                theirs.insert(
                    key,
                    constraints
                        .map(|line| line.contains(":LifetimeEnding"))
                        .collect(),
                );
            }
        }
        let sil = fs::read_to_string(directory.join("f.sil")).unwrap();
        for (function, text, ours) in ownlog::sil_operand_ownership(&sil).unwrap() {
            let Some(theirs) = theirs.get(&(&function, instruction_key(&text))) else {
                assert!(
                    ours.iter().all(Option::is_none),
                    "the dumper has no `{text}` in {function}"
                );
                continue;
            };
            for (index, ends) in ours
                .into_iter()
                .enumerate()
                .filter_map(|(index, ends)| Some((index, ends?)))
            {
                // The dumper leaves out the operands that only a type depends on.
                if theirs.get(index).copied().unwrap_or(false) == ends {
                    agreed += 1;
                    opcodes.insert(
                        text.split(" = ")
                            .last()
                            .unwrap()
                            .split(' ')
                            .next()
                            .unwrap()
                            .to_owned(),
                    );
                } else {
                    differences.push(format!(
                        "operand {index} of `{text}` in {function}: the table says {ends}"
                    ));
                }
            }
        }
    }
    println!(
        "{agreed} owned operands agree, and {} do not. {} opcodes: {opcodes:?}",
        differences.len(),
        opcodes.len()
    );
    assert!(
        agreed > 1000 && differences.is_empty(),
        "{}",
        differences.join("\n")
    );
}

#[test]
#[ignore = "needs swiftc"]
fn ordinary_swift_is_analysed_without_an_error() {
    let ordinary = programs().join("../ordinary");
    let (mut lines, mut functions) = (0, 0);
    for file in stems(&ordinary, "swift")
        .into_iter()
        .map(|stem| stem + ".swift")
    {
        let run = ownlog(&ordinary, &["check", "--format", "json", &file]);
        let bodies = bodies(&run);
        assert_eq!(
            run.status,
            Some(0),
            "{file}: {}{:#?}",
            run.stderr,
            diagnostics(&bodies, "error").collect_vec()
        );
        lines += fs::read_to_string(ordinary.join(file))
            .unwrap()
            .lines()
            .count();
        functions += bodies.len();
    }
    println!("{lines} lines, {functions} functions: all analysed, with no error");
}
