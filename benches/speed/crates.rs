//! ownlog against polonius-engine on the facts of real crates.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};

use crate::support::corpus;
use crate::support::process::{Measurement, median_seconds};
use crate::support::table::{Table, geometric_mean, megabytes, ratio, seconds};
use crate::{Bench, ownlog, polonius};

/// A ratio is the time of Polonius' Hybrid, on one thread as it runs, over that of ownlog.
pub fn whole_crates(bench: &mut Bench<'_>) -> Result<Table> {
    let mut table = Table::new(&[
        "Crate",
        "Bodies",
        "MB",
        "Polonius s",
        "Peak MB",
        "ownlog s",
        "Peak MB",
        "Ratio",
        "`-j 1`",
        "`polonius`",
        "Over reading",
    ]);
    let (mut ratios, mut memory) = (Vec::new(), 0f64);
    for name in bench.crates.clone() {
        let corpus = corpus::open(name)?;
        // Reading comes first, so that it fills the page cache for both engines.
        let reading = median_seconds(|| read_all(&corpus.files))?;
        let peer = polonius::measure("Hybrid", &corpus.root)?;
        let [default, one_thread, exact] = ["", "-j 1", "--rules polonius"].map(|options| {
            ownlog::time(
                &format!("check --format tsv {options} {{}}"),
                &[&corpus.root],
            )
        });
        let (default, one_thread, exact) = (default?, one_thread?, exact?);
        ensure_same_rows(&peer.stdout, &exact.stdout)?;
        ensure_same_rows(&default.stdout, &one_thread.stdout)?;
        ensure_shown(&peer, &default)?;
        let row = [
            peer.seconds / default.seconds,
            peer.seconds / one_thread.seconds,
            peer.seconds / exact.seconds,
            default.seconds / reading,
        ];
        let costs = [&peer, &default]
            .into_iter()
            .flat_map(|run| [seconds(run.seconds), megabytes(run.peak_bytes)]);
        table.push(
            [
                name.to_owned(),
                corpus.bodies.to_string(),
                megabytes(corpus.bytes),
            ]
            .into_iter()
            .chain(costs)
            .chain(row.map(ratio))
            .collect(),
        );
        memory = memory.max(default.peak_bytes as f64 / peer.peak_bytes as f64);
        ratios.push(row);
    }
    let means = [0, 1, 2, 3].map(|column| geometric_mean(ratios.iter().map(|row| row[column])));
    table.push(
        ["Geometric mean", "", "", "", "", "", ""]
            .map(str::to_owned)
            .into_iter()
            .chain(means.map(ratio))
            .collect(),
    );
    let least = ratios.iter().map(|row| row[0]).fold(f64::MAX, f64::min);
    bench.conclude(
        "Whole crates against Hybrid",
        "35×, none under 20×",
        format!("{}, least {}", ratio(means[0]), ratio(least)),
        means[0] >= 35.0 && least >= 20.0,
    );
    bench.conclude(
        "Their peak memory",
        "at most half",
        format!("at most {memory:.2}"),
        memory <= 0.5,
    );
    Ok(table)
}

/// On one thread: the same rules on both engines, and then both rule sets on ownlog's. The naive rules
/// are slow, so this takes the two smallest crates.
pub fn engine_and_rules(bench: &mut Bench<'_>) -> Result<Table> {
    let mut table = Table::new(&[
        "Crate",
        "Polonius' Naive s",
        "`polonius-naive` s",
        "`polonius` s",
        "Engine",
        "Rules",
    ]);
    let mut corpora = bench
        .crates
        .iter()
        .map(|&name| Ok((name, corpus::open(name)?)))
        .collect::<Result<Vec<_>>>()?;
    corpora.sort_by_key(|(_, corpus)| corpus.bytes);
    for (name, corpus) in corpora.iter().take(2) {
        let time = |rules: &str| {
            ownlog::time(
                &format!("check --format tsv -j 1 --rules {rules} {{}}"),
                &[&corpus.root],
            )
        };
        let (sparse, naive, peer) = (
            time("polonius")?,
            time("polonius-naive")?,
            polonius::measure("Naive", &corpus.root)?,
        );
        ensure_same_rows(&peer.stdout, &naive.stdout)?;
        let times = [peer.seconds, naive.seconds, sparse.seconds];
        let gains = [times[0] / times[1], times[1] / times[2]];
        table.push(
            [(*name).to_owned()]
                .into_iter()
                .chain(times.map(seconds))
                .chain(gains.map(ratio))
                .collect(),
        );
    }
    Ok(table)
}

/// Against DatafrogOpt: the bodies in which Polonius finds a loan or a subset error, and then all those
/// that have loans, with an error planted in each.
pub fn bodies_with_errors(bench: &mut Bench<'_>) -> Result<Table> {
    let (found, planted) = (bench.scratch.join("found"), bench.scratch.join("planted"));
    let mut random = fastrand::Rng::with_seed(bench.seed);
    for (index, name) in bench.crates.iter().enumerate() {
        let root = corpus::open(name)?.root;
        let rows = ownlog::time("check --format tsv --rules polonius {}", &[&root])?.stdout;
        let with_errors: BTreeSet<&str> = rows
            .lines()
            .filter(|row| !row.contains("\tmove_errors\t"))
            .filter_map(|row| row.split('\t').next())
            .collect();
        for (number, body) in corpus::bodies(&root)?.iter().enumerate() {
            if with_errors.contains(&*body.to_string_lossy()) {
                copy(body, &found.join(format!("{index}-{number}")))?;
            }
            // A loan is live on entry to the point after the one that issues it.
            let (issues, edges) = (
                fs::read_to_string(body.join("loan_issued_at.facts"))?,
                fs::read_to_string(body.join("cfg_edge.facts"))?,
            );
            let Some(issue) = random
                .choice(issues.lines().collect::<Vec<_>>())
                .filter(|_| number % 4 == 0)
            else {
                continue;
            };
            let [_, loan, point] = issue.split('\t').collect::<Vec<_>>()[..] else {
                continue;
            };
            let Some(next) = edges
                .lines()
                .find_map(|edge| edge.strip_prefix(point)?.strip_prefix('\t'))
            else {
                continue;
            };
            let target = planted.join(format!("{index}-{number}"));
            copy(body, &target)?;
            let invalidations = fs::read_to_string(body.join("loan_invalidated_at.facts"))?;
            fs::write(
                target.join("loan_invalidated_at.facts"),
                format!("{invalidations}{next}\t{loan}\n"),
            )?;
        }
    }
    let mut table = Table::new(&[
        "Errors",
        "Bodies",
        "Rows",
        "DatafrogOpt s",
        "ownlog s",
        "Ratio",
    ]);
    for (name, root) in [("found in the crates", found), ("planted", planted)] {
        let (peer, exact) = (
            polonius::measure("DatafrogOpt", &root)?,
            ownlog::time("check --format tsv --rules polonius {}", &[&root])?,
        );
        ensure_same_rows(&peer.stdout, &exact.stdout)?;
        let (bodies, rows, gain) = (
            corpus::bodies(&root)?.len(),
            peer.stdout.lines().count(),
            peer.seconds / exact.seconds,
        );
        table.push(vec![
            name.to_owned(),
            bodies.to_string(),
            rows.to_string(),
            seconds(peer.seconds),
            seconds(exact.seconds),
            ratio(gain),
        ]);
        bench.conclude(
            &format!("Bodies with errors, {name}"),
            "20× DatafrogOpt",
            ratio(gain),
            gain >= 20.0,
        );
    }
    Ok(table)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        fs::copy(entry.path(), to.join(entry.file_name()))?;
    }
    Ok(())
}

/// The time to read the files and do nothing with them, on one thread.
pub fn read_all(files: &[PathBuf]) -> Result<f64> {
    let start = Instant::now();
    let mut buffer = vec![0; 1 << 16];
    for path in files {
        let mut file = File::open(path)?;
        while file.read(&mut buffer)? > 0 {}
    }
    Ok(start.elapsed().as_secs_f64())
}

fn ensure_same_rows(expected: &str, actual: &str) -> Result<()> {
    let [expected, actual] = [expected, actual].map(|rows| rows.lines().collect::<BTreeSet<_>>());
    let differing: Vec<_> = expected.symmetric_difference(&actual).take(10).collect();
    ensure!(
        differing.is_empty(),
        "the rows differ, for one in {differing:#?}"
    );
    Ok(())
}

/// The default rules show each row of Polonius', as an error or as undecided.
fn ensure_shown(peer: &Measurement, default: &Measurement) -> Result<()> {
    let shown = default.stdout.replace("\tundecided_", "\t");
    let shown: BTreeSet<&str> = shown.lines().collect();
    let lost = peer.stdout.lines().find(|row| !shown.contains(row));
    ensure!(lost.is_none(), "the default rules do not show {lost:?}");
    Ok(())
}
