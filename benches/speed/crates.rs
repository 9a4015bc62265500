//! ownlog against polonius-engine on the facts of real crates.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use crate::ownlog::{ensure_same_rows, rows};
use crate::support::corpus::{self, Corpus};
use crate::support::process::Measurement;
use crate::support::table::{Table, geometric_mean, megabytes, ratio, seconds};
use crate::{Bench, floor, polonius};

const HEADINGS: [&str; 11] = [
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
];

/// The runs on one crate.
struct Runs {
    reading: f64,
    peer: Measurement,
    default: Measurement,
    one_thread: Measurement,
    exact: Measurement,
}

impl Runs {
    fn of(corpus: &Corpus) -> Result<Self> {
        // Reading comes first, so that it fills the page cache for both engines.
        let runs = Self {
            reading: floor::reading(&corpus.files)?,
            peer: polonius::measure("Hybrid", &corpus.root)?,
            default: rows("", &corpus.root)?,
            one_thread: rows("-j 1", &corpus.root)?,
            exact: rows("--rules polonius", &corpus.root)?,
        };
        ensure_same_rows(&runs.peer, &runs.exact)?;
        ensure_same_rows(&runs.default, &runs.one_thread)?;
        ensure_shown(&runs.peer, &runs.default)?;
        Ok(runs)
    }

    /// The last four columns.
    fn ratios(&self) -> [f64; 4] {
        [
            self.peer.seconds / self.default.seconds,
            self.peer.seconds / self.one_thread.seconds,
            self.peer.seconds / self.exact.seconds,
            self.default.seconds / self.reading,
        ]
    }
}

/// A ratio is the time of Polonius' Hybrid, on one thread as it runs, over that of ownlog.
pub fn whole_crates(bench: &Bench<'_>) -> Result<Table> {
    let mut table = Table::new(&HEADINGS);
    let mut ratios = Vec::new();
    for &name in &bench.crates {
        let corpus = corpus::open(name)?;
        let runs = Runs::of(&corpus)?;
        let mut cells = vec![
            name.to_owned(),
            corpus.bodies.to_string(),
            megabytes(corpus.bytes),
        ];
        for run in [&runs.peer, &runs.default] {
            cells.extend([seconds(run.seconds), megabytes(run.peak_bytes)]);
        }
        cells.extend(runs.ratios().map(ratio));
        table.push(cells);
        ratios.push(runs.ratios());
    }
    let means = [0, 1, 2, 3].map(|column| geometric_mean(ratios.iter().map(|row| row[column])));
    table.push_total("Geometric mean", &means.map(ratio));
    Ok(table)
}

/// On one thread: the same rules on both engines, and then both rule sets on ownlog's.
///
/// The naive rules are slow, so this takes the two smallest crates.
pub fn engine_and_rules(bench: &Bench<'_>) -> Result<Table> {
    let mut table = Table::new(&[
        "Crate",
        "Polonius' Naive s",
        "`polonius-naive` s",
        "`polonius` s",
        "Engine",
        "Rules",
    ]);
    let mut corpora = Vec::new();
    for &name in &bench.crates {
        corpora.push((name, corpus::open(name)?));
    }
    corpora.sort_by_key(|(_, corpus)| corpus.bytes);
    for (name, corpus) in corpora.iter().take(2) {
        let sparse = rows("-j 1 --rules polonius", &corpus.root)?;
        let naive = rows("-j 1 --rules polonius-naive", &corpus.root)?;
        let peer = polonius::measure("Naive", &corpus.root)?;
        ensure_same_rows(&peer, &naive)?;
        table.push(vec![
            (*name).to_owned(),
            seconds(peer.seconds),
            seconds(naive.seconds),
            seconds(sparse.seconds),
            ratio(peer.seconds / naive.seconds),
            ratio(naive.seconds / sparse.seconds),
        ]);
    }
    Ok(table)
}

/// The default rules show each row of Polonius', as an error or as undecided.
fn ensure_shown(peer: &Measurement, default: &Measurement) -> Result<()> {
    let shown = default.stdout.replace("\tundecided_", "\t");
    let shown: BTreeSet<&str> = shown.lines().collect();
    let lost = peer.stdout.lines().find(|row| !shown.contains(row));
    ensure!(lost.is_none(), "the default rules do not show {lost:?}");
    Ok(())
}
