//! The ownership analysis on random programs, against two judges that share no code with it.
//!
//! The [`reference`] says which rows the definitions give. The [`checker`] says whether those rows
//! make a program that runs correctly. All contact with ownlog goes through [`engine`].
//!
//! The tests here are on single bodies. [`functions`] has those on modules with scopes, enums,
//! exclusive loans and calls, and [`rustc`] has a third judge for them.

mod builder;
mod checker;
mod corrupt;
mod coverage;
mod dice;
mod engine;
mod exports;
mod functions;
mod generate;
mod module;
mod mutations;
mod parse;
mod print;
mod program;
#[allow(dead_code, unused_imports, reason = "only its seeds are needed")]
#[path = "../random/mod.rs"]
mod random;
mod reference;
mod rows;
mod rustc;
mod shrink;
#[path = "../support/mod.rs"]
mod support;
mod wording;
mod written_copies;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use checker::{Wrong, check_rows, check_text};
use corrupt::{Corruption, corruptions};
use generate::{MOSTLY_VALID, PROFILES, Profile, generate};
use parse::parse;
use program::Program;
use random::seeds;
use rows::{PLACEMENTS, Rows, compare, every_relation, has_errors, results, row, select, show};

const RULE_SETS: [&str; 2] = ["default", "ownership-naive"];

/// How many programs of each profile a test usually runs.
const SEEDS: u64 = 1000;

type Outcome = Result<(), String>;

/// Whether a test has run enough programs to tell how common their features are.
fn is_a_full_run() -> bool {
    seeds(SEEDS).count() as u64 >= SEEDS
}

/// Runs `test` on the program of each of the usual `count` seeds. A failure shows the seed, the
/// program, and a small part of it that still fails.
fn for_programs(profile: &Profile, count: u64, mut test: impl FnMut(&Program) -> Outcome) {
    let mut test = |program: &Program| {
        catch_unwind(AssertUnwindSafe(|| test(program))).unwrap_or(Err("panicked".to_owned()))
    };
    for seed in seeds(count) {
        let program = generate(profile, seed);
        if let Err(failure) = test(&program) {
            let small = shrink::shrink(program.clone(), |program| test(program).is_err());
            let small_failure = test(&small).err().unwrap_or_default();
            panic!(
                "seed {seed} of the profile \"{}\"\n\n{program}\n{failure}\n\n\
                 shrunk to\n\n{small}\n{small_failure}",
                profile.name
            );
        }
    }
}

/// Runs `test` on thousands of programs in which the reference finds no error, with their rows.
fn for_valid_programs(test: impl Fn(&Program, &Rows) -> Outcome) {
    let mut valid = 0;
    for profile in PROFILES {
        let share = if profile.name == MOSTLY_VALID.name {
            3
        } else {
            1
        };
        for_programs(profile, share * SEEDS, |program| {
            let rows = reference::rows(program);
            if has_errors(&rows) {
                return Ok(());
            }
            valid += 1;
            test(program, &rows)
        });
    }
    assert!(
        valid >= 2 * SEEDS || !is_a_full_run(),
        "only {valid} programs have no error"
    );
}

fn accept_rows(program: &Program, rows: &Rows) -> Outcome {
    check_rows(program, rows)
        .map_err(|wrong| format!("{wrong}\n{}", show("", &select(rows, &PLACEMENTS))))
}

fn agree_with_the_reference(rule_set: &str) {
    for profile in PROFILES {
        for_programs(profile, SEEDS, |program| {
            let actual = engine::rows(rule_set, &program.to_string(), &every_relation());
            compare(&reference::rows(program), &actual)
        });
    }
}

#[test]
fn default_rules_give_the_rows_of_the_reference() {
    agree_with_the_reference("default");
}

#[test]
fn naive_rules_give_the_rows_of_the_reference() {
    agree_with_the_reference("ownership-naive");
}

#[test]
fn checker_accepts_the_rows_of_the_engine() {
    for_valid_programs(|program, _| {
        accept_rows(
            program,
            &engine::rows("default", &program.to_string(), &PLACEMENTS),
        )
    });
}

#[test]
fn checker_accepts_the_annotated_text() {
    for_valid_programs(|program, _| {
        let text = engine::annotate(&program.to_string());
        check_text(program, &text).map_err(|wrong| format!("{wrong}\n{text}"))
    });
}

#[test]
fn annotated_text_needs_nothing_more() {
    for_valid_programs(|program, _| {
        let text = engine::annotate(&program.to_string());
        let rows = engine::rows("default", &text, &results());
        compare(&Rows::new(), &rows).map_err(|rows| format!("{rows}\n{text}"))
    });
}

#[test]
fn diamond_variants_give_the_documented_rows() {
    let diamond = |header: &str, left: &str, right: &str| {
        format!(
            "{header}
             block B0 {{ def(x); goto B1, B2; }}
             block B1 {{ {left} goto B3; }}
             block B2 {{ use(x); {right} goto B3; }}
             block B3 {{ }}"
        )
    };
    let twice = "consume(x); consume(x);";
    let left_destroy = "destroy_after_use Mid(B1[0]) x";
    let copy = "copy_required Mid(B2[1]) x 0";
    let variants: [(String, &[&str]); 5] = [
        (
            diamond("", "use(x);", ""),
            &[left_destroy, "destroy_after_use Mid(B2[0]) x"],
        ),
        (diamond("", "use(x);", "consume(x);"), &[left_destroy]),
        (diamond("", "use(x);", twice), &[left_destroy, copy]),
        (
            diamond("move_only { x }", "use(x);", twice),
            &[
                left_destroy,
                "move_only_errors Mid(B2[1]) x consumed_twice",
                "move_errors Mid(B2[2]) x",
            ],
        ),
        (
            diamond("", "", twice),
            &["destroy_on_edge Mid(B0[0]) Start(B1[0]) x", copy],
        ),
    ];
    for (text, expected) in variants {
        let expected: Rows = expected.iter().copied().map(row).collect();
        let reference = select(&reference::rows(&parse(&text).unwrap()), &results());
        assert_eq!(reference, expected, "the reference on {text}");
        for rule_set in RULE_SETS {
            let actual = engine::rows(rule_set, &text, &results());
            assert_eq!(actual, expected, "{rule_set} on {text}");
        }
    }
}

// The rest test the judges and the generator, without the engine.

#[test]
fn checker_accepts_the_rows_of_the_reference() {
    for_valid_programs(accept_rows);
}

#[test]
fn checker_rejects_corrupted_rows() {
    let mut tried = BTreeMap::from(Corruption::ALL.map(|corruption| (corruption, 0)));
    for_programs(&MOSTLY_VALID, SEEDS / 2, |program| {
        let rows = reference::rows(program);
        if has_errors(&rows) {
            return Ok(());
        }
        let rows = select(&rows, &PLACEMENTS);
        for (corruption, corrupted) in corruptions(program, &rows) {
            *tried.entry(corruption).or_default() += 1;
            // `Malformed` would mean that the rows were never run.
            if let verdict @ (Ok(()) | Err(Wrong::Malformed(_))) = check_rows(program, &corrupted) {
                let change = compare(&rows, &corrupted).unwrap_err();
                return Err(format!("{corruption:?} gives {verdict:?}\n{change}"));
            }
        }
        Ok(())
    });
    let is_enough = tried.values().all(|&count| count >= 200);
    assert!(is_enough || !is_a_full_run(), "{tried:?}");
}

#[test]
fn checker_names_what_is_wrong() {
    // Each case is a body, an annotation of it, and the start of the verdict.
    let cases = [
        (
            "consume(x); use(x);",
            "consume(x); use(x);",
            "unsafe: x is used while dead",
        ),
        ("consume(x, x);", "consume(x, x);", "unsafe: x dies twice"),
        ("use(x);", "use(x);", "unsafe: x leaks"),
        (
            "def(x);",
            "def(x); destroy(x);",
            "unsafe: the old value of x leaks",
        ),
        (
            "borrow(r, x); use(r);",
            "borrow(r, x); destroy(x); use(r);",
            "unsafe: r is read while it dangles",
        ),
        (
            "consume(x);",
            "consume(copy(x)); destroy(x);",
            "needless copy: x",
        ),
        (
            "use(x.a); use(x.b);",
            "use(x.a); use(x.b); destroy(x);",
            "late destroy: x.a",
        ),
        (
            "use(x); unreachable;",
            "use(x); unreachable;",
            "late destroy: x",
        ),
        ("use(x);", "destroy(x);", "malformed: block B changed"),
    ];
    let verdict = |headers: &str, body: &str, annotated: &str| {
        let text = |body| format!("{headers} block B {{ {body} }}");
        let verdict = check_text(&parse(&text(body)).unwrap(), &text(annotated));
        verdict.expect_err(annotated).to_string()
    };
    for (body, annotated, expected) in cases {
        let verdict = verdict("owned { x }", body, annotated);
        assert!(verdict.starts_with(expected), "{annotated} gives {verdict}");
    }
    // Each body is unsafe as it stands because of its headers.
    for (headers, body, expected) in [
        (
            "borrowed { x }",
            "consume(x);",
            "x dies though it is borrowed",
        ),
        ("inout { x }", "consume(x);", "x is not given back"),
        (
            "owned { x } has_deinit { x }",
            "consume(x.a);",
            "x.a is split",
        ),
        (
            "inout { x } move_only { x.a }",
            "consume(copy(x));",
            "move-only x is copied",
        ),
    ] {
        let verdict = verdict(headers, body, body);
        assert!(verdict.contains(expected), "{headers} gives {verdict}");
    }
}

#[test]
fn random_programs_cover_every_shape_relation_and_kind() {
    let mut counts = BTreeMap::new();
    for profile in PROFILES {
        for_programs(profile, SEEDS, |program| {
            assert_eq!(parse(&program.to_string()).as_ref(), Ok(program));
            for (feature, present) in coverage::features(program, &reference::rows(program)) {
                *counts.entry(feature).or_insert(0) += u64::from(present);
            }
            Ok(())
        });
    }
    counts.retain(|_, count| *count < SEEDS / 20);
    assert!(
        counts.is_empty() || !is_a_full_run(),
        "too rare: {counts:?}"
    );
}
