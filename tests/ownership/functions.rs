//! Random modules, with scopes, enums, exclusive loans, holders and calls.

mod corrupt;
mod coverage;
mod generate;
mod judge;
mod mutations;
mod profile;
mod repair;
mod statements;
mod written_copies;

use std::sync::LazyLock;

use crate::module::Module;
use crate::random::{catching, seeds};
use crate::rows::{ModuleRows, compare, has_errors, show};
use crate::shrink::shrink_module;
use crate::{Outcome, engine};
use judge::is_accepted;
use profile::PROFILES;

/// How many seeds of each profile a test usually runs. Each gives two modules.
const SEEDS: u64 = 300;

/// A module, and the rows that `default` gives it.
struct Sample {
    profile: &'static str,
    seed: u64,
    module: Module,
    rows: engine::Analysed,
}

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let mut samples = Vec::new();
    for seed in seeds(SEEDS) {
        for profile in PROFILES {
            let case = repair::generate(profile, seed);
            let flawed = (case.flawed != case.repaired).then_some(case.flawed);
            for module in [case.repaired].into_iter().chain(flawed) {
                samples.push(Sample {
                    profile: profile.name,
                    seed,
                    rows: engine::module_rows("default", &module.to_string()),
                    module,
                });
            }
        }
    }
    samples
});

/// Whether there are enough samples to tell how common their features are.
fn is_a_full_run() -> bool {
    seeds(SEEDS).count() as u64 >= SEEDS
}

/// Runs `test` on every `nth` sample. A failure shows the seed, and a small part of the module that
/// still fails in that way.
fn for_samples(nth: usize, mut test: impl FnMut(&Module, &ModuleRows) -> Outcome) {
    for sample in SAMPLES.iter().step_by(nth) {
        let Err(failure) = catching(|| test(&sample.module, sample.rows.as_ref()?)) else {
            continue;
        };
        let mut afresh = |module: &Module| {
            catching(|| {
                test(
                    module,
                    &engine::module_rows("default", &module.to_string())?,
                )
            })
        };
        let kind = failure.split(':').next();
        let small = shrink_module(sample.module.clone(), |module| {
            afresh(module).is_err_and(|other| other.split(':').next() == kind)
        });
        let small_failure = afresh(&small).err().unwrap_or_default();
        panic!(
            "seed {} of the profile \"{}\"\n\n{}\n{failure}\n\nshrunk to\n\n{small}\n{small_failure}",
            sample.seed, sample.profile, sample.module
        );
    }
}

fn compare_modules(expected: &ModuleRows, actual: &ModuleRows) -> Outcome {
    if !expected.keys().eq(actual.keys()) {
        return Err(format!("other bodies: {:?}", actual.keys()));
    }
    for (name, rows) in expected {
        compare(rows, &actual[name]).map_err(|rows| format!("other rows: in {name}\n{rows}"))?;
    }
    Ok(())
}

#[test]
fn checker_accepts_the_rows() {
    let (mut functions, mut states) = (0, 0);
    for_samples(1, |module, rows| {
        states += judge::run(module, rows)?;
        functions += rows.values().filter(|rows| !has_errors(rows)).count();
        Ok(())
    });
    println!("{functions} functions with no error are run, in {states} states");
}

#[test]
fn modes_errors_and_placements_are_those_of_the_reference() {
    for_samples(1, judge::compare_with_reference);
}

#[test]
fn naive_rules_give_the_same_rows() {
    for_samples(1, |module, rows| {
        compare_modules(
            &engine::module_rows("ownership-naive", &module.to_string())?,
            rows,
        )
    });
}

#[test]
fn an_export_gives_the_same_rows() {
    for_samples(7, |module, rows| {
        compare_modules(rows, &engine::module_rows_of_export(&module.to_string())?)
    });
}

#[test]
fn annotated_text_runs_in_order_and_needs_nothing_more() {
    for_samples(1, |module, rows| {
        if !is_accepted(rows) {
            return Ok(());
        }
        let text = engine::annotate(&module.to_string());
        let with_text = |failure| format!("{failure}\nannotated:\n{text}");
        judge::run_annotated(module, rows, &text).map_err(with_text)?;
        for (name, mut more) in engine::module_rows("default", &text)
            .map_err(|e| with_text(format!("annotated {e}")))?
        {
            more.retain(|row| row[0] != "parameter_mode" || !rows[&name].contains(row));
            if !more.is_empty() {
                return Err(with_text(format!(
                    "more to add: in {name}\n{}",
                    show("", &more)
                )));
            }
        }
        Ok(())
    });
}
