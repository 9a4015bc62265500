//! Random functions, written both in Rust and as `.own`, with rustc as the judge.
//!
//! Many functions go into one file, each on a line of its own, since to start rustc is what costs.

mod generate;
mod loans;
mod trace;
mod types;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::{Command, Output};

use crate::engine;
use crate::module::Module;
use crate::parse::parse_module;
use crate::program::{Effect, Header};
use crate::random::seeds;
use crate::rows::{Rows, has_errors, is_error, show};
use generate::{Twins, generate};
use types::TYPES;

const FUNCTIONS_IN_A_FILE: usize = 500;

/// The codes of the errors that are about loans.
const BORROW_ERRORS: [&str; 7] = [
    "E0499", "E0502", "E0503", "E0505", "E0506", "E0597", "E0713",
];

fn files(count: u64, has_loans: bool) -> impl Iterator<Item = Vec<Twins>> {
    let mut seeds = seeds(count);
    std::iter::from_fn(move || {
        let of_file = seeds.by_ref().take(FUNCTIONS_IN_A_FILE);
        let file = Vec::from_iter(of_file.map(|seed| generate(seed, has_loans)));
        (!file.is_empty()).then_some(file)
    })
}

fn own_text(file: &[Twins]) -> String {
    let functions = file.iter().map(|twins| twins.function.clone()).collect();
    format!("{}{}", Module { functions }, loans::DECLARATIONS)
}

/// Compiles the functions, which are its first lines, and `main`.
fn rustc(directory: &Path, file: &[Twins], main: &str, flags: &[&str]) -> Output {
    let mut text = String::from_iter(file.iter().map(|twins| format!("{}\n", twins.rust)));
    text += include_str!("rustc/prelude.rs");
    text.extend(TYPES.map(|of| of.definition()));
    text += &format!("fn main() {{ {main} }}");
    std::fs::write(directory.join("twins.rs"), text).unwrap();
    Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
        .current_dir(directory)
        .env("RUSTC_BOOTSTRAP", "1")
        .args([
            "--edition=2021",
            "--error-format=short",
            "--cap-lints=allow",
            "twins.rs",
        ])
        .args(flags)
        .output()
        .unwrap()
}

/// A line for each path of each function: its name, its choices and its events.
fn printed_by_rust(file: &[Twins]) -> String {
    let mut main = String::new();
    for Twins { function, .. } in file {
        let parameters = function.body.declared(Header::Params);
        let arguments = Vec::from_iter(parameters.map(|place| format!(r#"new("{place}")"#)));
        let name = &function.name;
        main += &format!(
            r#"each_path("{name}", || {name}({}));"#,
            arguments.join(", ")
        );
    }
    let scratch = tempfile::tempdir().unwrap();
    let compiled = rustc(
        scratch.path(),
        file,
        &main,
        &["-Cpanic=abort", "-o", "twins"],
    );
    assert!(
        compiled.status.success(),
        "{}",
        String::from_utf8_lossy(&compiled.stderr)
    );
    let run = Command::new(scratch.path().join("twins")).output().unwrap();
    assert!(run.status.success());
    String::from_utf8(run.stdout).unwrap()
}

/// For each function, the codes of its errors.
fn refusals_of_rustc(file: &[Twins]) -> Vec<Vec<String>> {
    let scratch = tempfile::tempdir().unwrap();
    let output = rustc(
        scratch.path(),
        file,
        "",
        &["--emit=metadata", "-Zpolonius=legacy"],
    );
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)), "{stderr}");
    let mut refusals = vec![Vec::new(); file.len()];
    for message in stderr
        .lines()
        .filter_map(|line| line.strip_prefix("twins.rs:"))
    {
        let line: usize = message.split(':').next().unwrap().parse().unwrap();
        let code = BORROW_ERRORS
            .iter()
            .find(|&code| message.contains(&format!("error[{code}]")));
        let code = code.unwrap_or_else(|| {
            panic!(
                "{message}\n{:?}",
                file.get(line - 1).map(|twins| &twins.rust)
            )
        });
        refusals[line - 1].push((*code).to_owned());
    }
    refusals
}

#[test]
fn destroys_on_each_path_are_the_drops_of_rust() {
    const COUNT: u64 = 200;
    let mut counts = BTreeMap::<&str, usize>::new();
    for file in files(COUNT, false) {
        let text = own_text(&file);
        for (name, rows) in engine::module_rows("default", &text).unwrap() {
            let rust = file
                .iter()
                .find(|twins| twins.function.name == name)
                .map(|twins| &twins.rust);
            assert!(!has_errors(&rows), "{rust:?}\n{}", show("", &rows));
        }
        let annotated = parse_module(&engine::annotate(&text)).unwrap();
        let mut paths = BTreeSet::new();
        for line in printed_by_rust(&file).lines() {
            let [name, script, printed] = line.split('\t').collect::<Vec<_>>()[..] else {
                panic!("not a path: {line}");
            };
            let index = file
                .iter()
                .position(|twins| twins.function.name == name)
                .unwrap();
            let (twins, body) = (&file[index], &annotated.functions[index].body);
            let trace::Trace { events, blocks } = trace::follow(body, &twins.variables, script);
            assert_eq!(
                events.join(" "),
                printed,
                "with the choices {script}\n{}\n{body}",
                twins.rust
            );
            *counts.entry("runs").or_default() += 1;
            paths.insert((index, blocks));
            *counts.entry("drops").or_default() +=
                events.iter().filter(|event| event.starts_with('v')).count();
        }
        *counts.entry("paths").or_default() += paths.len();
        let visited = BTreeSet::from_iter(
            paths
                .iter()
                .flat_map(|(index, blocks)| blocks.iter().map(move |block| (index, block))),
        );
        *counts.entry("blocks on a path").or_default() += visited.len();
        for (twins, function) in file.iter().zip(&annotated.functions) {
            *counts.entry("blocks").or_default() += function.body.blocks.len();
            let body = &function.body;
            let moves_a_part = |effect: &Effect| {
                matches!(effect, Effect::Consume(_)) && effect.places()[0].parent().is_some()
            };
            for (feature, present) in [
                ("functions", true),
                (
                    "with a flag",
                    body.effects()
                        .any(|effect| matches!(effect, Effect::DestroyIfHeld(_))),
                ),
                (
                    "with a match",
                    body.effects()
                        .any(|effect| matches!(effect, Effect::Case { .. })),
                ),
                ("with a partial move", body.effects().any(moves_a_part)),
                ("with a loop", twins.rust.contains("while")),
            ] {
                *counts.entry(feature).or_default() += usize::from(present);
            }
        }
    }
    println!("{counts:?}");
    let is_enough = counts.values().all(|&count| count >= COUNT as usize / 5)
        && counts["blocks on a path"] * 10 >= counts["blocks"] * 9;
    assert!(is_enough || seeds(COUNT).count() == 1, "{counts:?}");
}

#[test]
fn verdicts_on_loans_are_those_of_legacy_polonius() {
    const COUNT: u64 = 1000;
    let mut counts = BTreeMap::<String, u64>::new();
    let mut disagreements = Vec::new();
    for file in files(COUNT, true) {
        let rows = engine::module_rows("default", &own_text(&file)).unwrap();
        for (twins, codes) in file.iter().zip(refusals_of_rustc(&file)) {
            let errors = Rows::from_iter(
                rows[&twins.function.name]
                    .iter()
                    .filter(|row| is_error(row))
                    .cloned(),
            );
            if errors.is_empty() != codes.is_empty() {
                let (rust, own) = (&twins.rust, &twins.function.body);
                disagreements.push(format!(
                    "{rust}\nrustc: {codes:?}\n{own}{}",
                    show("ownlog: ", &errors)
                ));
            }
            let verdict = if codes.is_empty() {
                "accepted"
            } else {
                "refused"
            };
            *counts.entry(verdict.to_owned()).or_default() += 1;
            for code in BTreeSet::from_iter(codes) {
                *counts.entry(code).or_default() += 1;
            }
        }
    }
    println!("{counts:?}");
    disagreements.sort_by_key(String::len);
    let shortest = &disagreements[..disagreements.len().min(3)];
    assert!(
        shortest.is_empty(),
        "{} disagree, such as\n\n{}",
        disagreements.len(),
        shortest.join("\n")
    );
    let has = |key: &str, least| counts.get(key).is_some_and(|&count| count >= least);
    let is_enough = ["accepted", "refused"]
        .iter()
        .all(|verdict| has(verdict, COUNT / 4))
        && ["E0499", "E0502", "E0505", "E0506", "E0597"]
            .iter()
            .all(|code| has(code, COUNT / 200));
    assert!(is_enough || seeds(COUNT).count() == 1, "{counts:?}");
}
