//! False errors, from source and from bare facts. The crates compile, so every error is false.

use std::path::Path;

use anyhow::{Result, ensure};
use ownlog::{Body, Loader, RuleSet, Severity};

use crate::crates::copy_of;
use crate::support::corpus;
use crate::support::table::Table;

pub const CRATES: [&str; 12] = [
    "async-lock@3.4.0",
    "async-stream@0.3.6",
    "bitflags@2.9.0",
    "futures-lite@2.6.0",
    "futures-util@0.3.31",
    "itertools@0.14.0",
    "mini-redis@0.4.1",
    "nom@7.1.3",
    "regex-syntax@0.8.5",
    "semver@1.0.26",
    "serde_json@1.0.140",
    "syn@2.0.100",
];

const HEADINGS: [&str; 7] = [
    "Crate",
    "Bodies",
    "Errors",
    "Bare bodies",
    "Bare errors",
    "Bare undecided",
    "Polonius errors",
];

/// Numbers of bodies.
#[derive(Default)]
struct Verdicts {
    all: usize,
    wrong: usize,
    undecided: usize,
}

pub fn report(crates: &[&str]) -> Result<()> {
    let default = RuleSet::builtin("default")?;
    let polonius = RuleSet::builtin("polonius")?;
    let mut table = Table::new(&HEADINGS);
    let mut totals = [0; HEADINGS.len() - 1];
    let mut false_errors = 0;
    for name in crates {
        let source = verdicts(&default, &copy_of(name)?.join("Cargo.toml"))?;
        let facts = corpus::open(name)?.root;
        let bare = verdicts(&default, &facts)?;
        let plain = verdicts(&polonius, &facts)?;
        let counts = [
            source.all,
            source.wrong,
            bare.all,
            bare.wrong,
            bare.undecided,
            plain.wrong,
        ];
        table.push(row(name, &counts));
        for (total, count) in totals.iter_mut().zip(counts) {
            *total += count;
        }
        false_errors += source.wrong;
    }
    table.push(row("all", &totals));
    println!("{table}");
    ensure!(false_errors == 0, "some bodies get an error from source");
    Ok(())
}

fn row(name: &str, counts: &[usize]) -> Vec<String> {
    let mut cells = vec![name.to_owned()];
    cells.extend(counts.iter().map(ToString::to_string));
    cells
}

fn verdicts(rules: &RuleSet, path: &Path) -> Result<Verdicts> {
    let judge = |body: Body, _| -> ownlog::Result<Verdicts> {
        let mut analysis = rules.analyse(body)?;
        Ok(Verdicts {
            all: 1,
            wrong: analysis.count_marked(Severity::Error)?.min(1),
            undecided: analysis.count_marked(Severity::Warning)?.min(1),
        })
    };
    let loader = Loader::new(rules);
    let mut total = Verdicts::default();
    for input in loader.discover(path) {
        for body in loader.each_body(&input?, judge)? {
            let body = body??;
            total.all += body.all;
            total.wrong += body.wrong;
            total.undecided += body.undecided;
        }
    }
    Ok(total)
}
