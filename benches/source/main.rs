//! False errors in published crates, from source and from bare facts, and ownlog's share of the time.
//!
//! ```sh
//! cargo bench --bench source [-- NAME@VERSION ...]
//! ```
//!
//! The crates compile, so every error is false. Times are CPU seconds, user and system.

#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, mem};

use anyhow::{Context, Result, ensure};
use ownlog::{Body, Loader, RuleSet, Severity};
use support::corpus;
use support::table::Table;

const DEFAULT_CRATES: [&str; 12] = [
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

/// Numbers of bodies.
#[derive(Default)]
struct Verdicts {
    all: usize,
    wrong: usize,
    undecided: usize,
}

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let mut crates: Vec<&str> = arguments.iter().map(String::as_str).collect();
    // `cargo bench` passes this flag. `cargo test --all-targets` does not, and wants no benchmark.
    if !crates.contains(&"--bench") {
        return Ok(());
    }
    crates.retain(|&name| name != "--bench");
    if crates.is_empty() {
        crates.extend(DEFAULT_CRATES);
    }

    let (default, polonius) = (RuleSet::builtin("default")?, RuleSet::builtin("polonius")?);
    let counts = [
        "Bodies",
        "Errors",
        "Bare bodies",
        "Bare errors",
        "Bare undecided",
        "Polonius errors",
    ];
    let mut table = Table::new(&[&["Crate"], &counts[..], &["ownlog (s)", "cargo (s)"]].concat());
    let mut add = |name: &str, counts: [usize; 6], times: [f64; 2]| {
        let figures = counts
            .map(|count| count.to_string())
            .into_iter()
            .chain(times.map(|time| format!("{time:.2}")));
        table.push([name.to_owned()].into_iter().chain(figures).collect());
    };
    let (mut all_counts, mut all_times) = ([0; 6], [0.0; 2]);
    for name in crates {
        let manifest = fetch(name)?;
        let before = cpu_seconds();
        let source = verdicts(&default, &manifest)?;
        let after = cpu_seconds();
        let facts = corpus::open(name)?.root;
        let (bare, plain) = (verdicts(&default, &facts)?, verdicts(&polonius, &facts)?);
        let counts = [
            source.all,
            source.wrong,
            bare.all,
            bare.wrong,
            bare.undecided,
            plain.wrong,
        ];
        let times = [after[0] - before[0], after[1] - before[1]];
        add(name, counts, times);
        all_counts
            .iter_mut()
            .zip(counts)
            .for_each(|(total, count)| *total += count);
        all_times
            .iter_mut()
            .zip(times)
            .for_each(|(total, time)| *total += time);
    }
    add("all", all_counts, all_times);
    print!("{table}");
    ensure!(
        all_counts[1] * 2000 <= all_counts[0],
        "more than 1 body in 2,000 gets an error from source"
    );
    Ok(())
}

/// The manifest of `NAME@VERSION`, where cargo unpacks it.
fn fetch(package: &str) -> Result<PathBuf> {
    let (name, version) = package
        .split_once('@')
        .with_context(|| format!("{package} is not NAME@VERSION"))?;
    let scratch = tempfile::tempdir()?;
    let manifest = format!(
        "[package]\nname = \"ownlog-corpus\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n\
         [dependencies]\n\"{name}\" = \"={version}\"\n[workspace]\n"
    );
    fs::write(scratch.path().join("Cargo.toml"), manifest)?;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    let output = cargo
        .args(["metadata", "--format-version=1"])
        .current_dir(scratch.path())
        .output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let mut packages = metadata["packages"].as_array().into_iter().flatten();
    let found = packages.find(|other| other["name"] == name && other["version"] == version);
    Ok(found
        .and_then(|found| found["manifest_path"].as_str())
        .context("cargo did not list it")?
        .into())
}

fn verdicts(rules: &RuleSet, path: &Path) -> Result<Verdicts> {
    let judge = |body: Body, _| -> ownlog::Result<_> {
        let mut analysis = rules.analyse(body)?;
        Ok((
            analysis.count_marked(Severity::Error)? > 0,
            analysis.count_marked(Severity::Warning)? > 0,
        ))
    };
    let (loader, mut verdicts) = (Loader::new(rules), Verdicts::default());
    for input in loader.discover(path) {
        for body in loader.each_body(&input?, judge)? {
            let (is_wrong, is_undecided) = body??;
            verdicts.all += 1;
            verdicts.wrong += usize::from(is_wrong);
            verdicts.undecided += usize::from(is_undecided);
        }
    }
    Ok(verdicts)
}

/// Of this process, and of the processes that it has waited for.
fn cpu_seconds() -> [f64; 2] {
    [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(|who| {
        // SAFETY: `rusage` holds only integers, for which zero is valid.
        let mut usage: libc::rusage = unsafe { mem::zeroed() };
        // SAFETY: the pointer is to a live `rusage`.
        assert_eq!(unsafe { libc::getrusage(who, &raw mut usage) }, 0);
        [usage.ru_utime, usage.ru_stime]
            .iter()
            .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
            .sum()
    })
}
