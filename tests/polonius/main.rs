//! The built-in rule sets against polonius-engine, and against each other, on random facts.

mod cfg;
mod engine;
mod generate;
mod oracle;
#[path = "../random/mod.rs"]
mod random;
mod runner;
#[path = "../support/mod.rs"]
mod support;

use polonius_engine::Algorithm;

use random::{Fact, Verdict, same_rows};
use runner::for_each_body;

const ERRORS: &[&str] = &["errors", "subset_errors", "move_errors"];

const INTERMEDIATE: &[&str] = &[
    "var_live_on_entry",
    "var_drop_live_on_entry",
    "origin_live_on_entry",
    "path_maybe_initialized_on_exit",
    "path_maybe_uninitialized_on_exit",
    "subset",
    "origin_contains_loan_on_entry",
    "loan_live_at",
];

const INSENSITIVE: &[&str] = &["errors", "move_errors", "potential_subset_errors"];

const OWNERSHIP: &[&str] = &[
    "errors",
    "subset_errors",
    "move_errors",
    "undecided_errors",
    "undecided_move_errors",
    "undecided_subset_errors",
    "copy_required",
];

fn agrees(rule_set: &str, algorithm: Algorithm, facts: &[Fact], relations: &[&str]) -> Verdict {
    same_rows(
        &oracle::rows(algorithm, facts, relations),
        &engine::rows(rule_set, facts, relations),
    )
}

/// `facts` and the nullary facts named in `flags`.
fn with_flags(facts: &[Fact], flags: &[&'static str]) -> Vec<Fact> {
    let flags = flags.iter().map(|&flag| (flag, Vec::new()));
    facts.iter().cloned().chain(flags).collect()
}

/// Agreement means little if nearly every body, or nearly none, has errors.
#[test]
fn each_kind_of_error_is_often_present_and_often_absent() {
    const BODIES: u64 = 1000;
    let results: Vec<_> = (0..BODIES)
        .map(|seed| oracle::rows(Algorithm::Naive, &generate::body(seed), ERRORS))
        .collect();
    for kind in ERRORS {
        let has_kind = |rows: &&random::Rows| rows.iter().any(|row| row[0] == *kind);
        let percent = results.iter().filter(has_kind).count() as u64 * 100 / BODIES;
        println!("{kind}: {percent}% of bodies");
        assert!((25..=75).contains(&percent), "{kind} in {percent}%");
    }
}

#[test]
fn polonius_gives_the_errors_of_naive() {
    for_each_body(4000, |facts| {
        agrees("polonius", Algorithm::Naive, facts, ERRORS)
    });
}

#[test]
fn polonius_naive_gives_the_errors_of_naive() {
    for_each_body(2000, |facts| {
        agrees("polonius-naive", Algorithm::Naive, facts, ERRORS)
    });
}

#[test]
fn polonius_naive_gives_the_intermediate_relations_of_naive() {
    for_each_body(1000, |facts| {
        agrees("polonius-naive", Algorithm::Naive, facts, INTERMEDIATE)
    });
}

#[test]
fn polonius_insensitive_gives_the_rows_of_location_insensitive() {
    let algorithm = Algorithm::LocationInsensitive;
    for_each_body(2000, |facts| {
        agrees("polonius-insensitive", algorithm, facts, INSENSITIVE)
    });
}

#[test]
fn default_equals_ownership_naive() {
    let settings: [&[&str]; 4] = [
        &[],
        &["assume_copyable"],
        &["is_closure"],
        &["assume_copyable", "is_closure"],
    ];
    for_each_body(1000, |facts| {
        settings.iter().try_for_each(|flags| {
            let facts = with_flags(facts, flags);
            same_rows(
                &engine::rows("ownership-naive", &facts, OWNERSHIP),
                &engine::rows("default", &facts, OWNERSHIP),
            )
            .map_err(|difference| format!("default with {flags:?}: {difference}"))
        })
    });
}

#[test]
fn default_keeps_every_polonius_error_at_least_as_undecided() {
    let settings: [&[&str]; 2] = [&[], &["is_closure"]];
    for_each_body(1000, |facts| {
        let expected = oracle::rows(Algorithm::Naive, facts, ERRORS);
        settings.iter().try_for_each(|flags| {
            let actual = engine::rows("default", &with_flags(facts, flags), OWNERSHIP);
            expected.iter().try_for_each(|row| {
                let mut twin = row.clone();
                twin[0].insert_str(0, "undecided_");
                if actual.contains(row) || actual.contains(&twin) {
                    Ok(())
                } else {
                    Err(format!("default with {flags:?} loses {row:?}"))
                }
            })
        })
    });
}
