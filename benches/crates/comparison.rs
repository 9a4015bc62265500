//! Both engines on each input: first that their rows are equal, then how long they take.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::corpus::{self, Corpus};
use crate::support::process::{Measurement, median_seconds};
use crate::support::table::{Table, geometric_mean, megabytes, ratio, seconds};
use crate::{ownlog, peer};

pub const LEGEND: &str = "\
A ratio is the time of Polonius (Hybrid, one thread) over that of ownlog: with `--rules polonius`,
then also with `-j 1`, then with the default rules. Reading is of every file, on one thread.
";

const HEADINGS: [&str; 11] = [
    "Input",
    "Bodies",
    "MB",
    "Polonius s",
    "Peak MB",
    "ownlog s",
    "Peak MB",
    "Ratio",
    "`-j 1`",
    "Default",
    "Reading s",
];

pub fn table(inputs: &[&str]) -> Result<Table> {
    let mut table = Table::new(&HEADINGS);
    let mut all_ratios = Vec::new();
    for &input in inputs {
        let corpus = corpus::open(input)?;
        eprintln!("timing {input}");
        let timings = Timings::of(&corpus).with_context(|| format!("on {input}"))?;
        let mut cells = vec![input.to_owned(), corpus.bodies.to_string(), megabytes(corpus.bytes)];
        for run in [&timings.peer, &timings.polonius] {
            cells.extend([seconds(run.seconds), megabytes(run.peak_bytes)]);
        }
        cells.extend(timings.ratios().map(ratio));
        cells.push(seconds(timings.reading));
        table.push(cells);
        all_ratios.push(timings.ratios());
    }

    let mut cells = vec!["Geometric mean".to_owned()];
    cells.resize(7, String::new());
    cells.extend((0..3).map(|kind| ratio(geometric_mean(all_ratios.iter().map(|r| r[kind])))));
    cells.push(String::new());
    table.push(cells);
    Ok(table)
}

struct Timings {
    reading: f64,
    peer: Measurement,
    polonius: Measurement,
    one_thread: Measurement,
    default: Measurement,
}

impl Timings {
    fn of(corpus: &Corpus) -> Result<Timings> {
        // Reading comes first, so that it fills the page cache for both engines.
        let reading = median_seconds(|| read_all(&corpus.files))?;
        let peer = peer::measure(&corpus.root)?;
        let polonius = ownlog::check(&["--rules", "polonius"], &corpus.root)?;
        ensure_same_rows(&peer, &polonius)?;
        let one_thread = ownlog::check(&["--rules", "polonius", "-j", "1"], &corpus.root)?;
        ensure_same_rows(&peer, &one_thread)?;
        Ok(Timings { reading, peer, polonius, one_thread, default: ownlog::check(&[], &corpus.root)? })
    }

    fn ratios(&self) -> [f64; 3] {
        [&self.polonius, &self.one_thread, &self.default].map(|run| self.peer.seconds / run.seconds)
    }
}

fn read_all(files: &[PathBuf]) -> Result<f64> {
    let start = Instant::now();
    let mut buffer = vec![0; 1 << 16];
    for path in files {
        let mut file = File::open(path)?;
        while file.read(&mut buffer)? > 0 {}
    }
    Ok(start.elapsed().as_secs_f64())
}

fn ensure_same_rows(peer: &Measurement, ownlog: &Measurement) -> Result<()> {
    let expected: BTreeSet<_> = peer.stdout.lines().collect();
    let actual: BTreeSet<_> = ownlog.stdout.lines().collect();
    let some = |these: &BTreeSet<&str>, those: &BTreeSet<&str>| {
        let rows: Vec<_> = these.difference(those).copied().collect();
        format!("{} rows\n{}", rows.len(), rows[..rows.len().min(10)].join("\n"))
    };
    ensure!(
        expected == actual,
        "the engines disagree\nonly Polonius: {}\nonly ownlog: {}",
        some(&expected, &actual),
        some(&actual, &expected),
    );
    Ok(())
}
