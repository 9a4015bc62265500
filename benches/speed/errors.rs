//! Bodies with errors, against Polonius' DatafrogOpt. There neither engine can stop early.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;

use crate::ownlog::{ensure_same_rows, rows};
use crate::support::corpus;
use crate::support::table::{Table, ratio, seconds};
use crate::{Bench, polonius};

/// One body in so many gets an error planted.
const PLANTED_EVERY: usize = 4;

/// The bodies in which Polonius finds a loan or a subset error, and then others with a planted one.
pub fn bodies_with_errors(bench: &Bench<'_>) -> Result<Table> {
    let found = bench.scratch.join("found");
    let planted = bench.scratch.join("planted");
    let mut random = Rng::with_seed(bench.seed);
    for (index, name) in bench.crates.iter().enumerate() {
        let root = corpus::open(name)?.root;
        let with_errors = bodies_with_loan_errors(&root)?;
        for (number, body) in corpus::bodies(&root)?.iter().enumerate() {
            let name = format!("{index}-{number}");
            if with_errors.contains(&*body.to_string_lossy()) {
                copy(body, &found.join(&name))?;
            }
            if number % PLANTED_EVERY == 0 {
                plant_error(body, &planted.join(&name), &mut random)?;
            }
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
        let peer = polonius::measure("DatafrogOpt", &root)?;
        let exact = rows("--rules polonius", &root)?;
        ensure_same_rows(&peer, &exact)?;
        table.push(vec![
            name.to_owned(),
            corpus::bodies(&root)?.len().to_string(),
            peer.stdout.lines().count().to_string(),
            seconds(peer.seconds),
            seconds(exact.seconds),
            ratio(peer.seconds / exact.seconds),
        ]);
    }
    Ok(table)
}

fn bodies_with_loan_errors(root: &Path) -> Result<BTreeSet<String>> {
    let mut bodies = BTreeSet::new();
    for row in rows("--rules polonius", root)?.stdout.lines() {
        if let [body, relation, ..] = row.split('\t').collect::<Vec<_>>()[..]
            && relation != "move_errors"
        {
            bodies.insert(body.to_owned());
        }
    }
    Ok(bodies)
}

/// Copies a body that has a loan, and invalidates that on entry to the point after its issue.
fn plant_error(body: &Path, target: &Path, random: &mut Rng) -> Result<()> {
    let issues = fs::read_to_string(body.join("loan_issued_at.facts"))?;
    let issue = random.choice(issues.lines().collect::<Vec<_>>());
    let [_, loan, point] = issue.unwrap_or("").split('\t').collect::<Vec<_>>()[..] else {
        return Ok(());
    };
    let edges = fs::read_to_string(body.join("cfg_edge.facts"))?;
    let mut edges = edges.lines().filter_map(|edge| edge.split_once('\t'));
    let Some((_, next)) = edges.find(|&(from, _)| from == point) else {
        return Ok(());
    };
    copy(body, target)?;
    let file = target.join("loan_invalidated_at.facts");
    let invalidations = fs::read_to_string(&file)?;
    fs::write(file, format!("{invalidations}{next}\t{loan}\n"))?;
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        fs::copy(entry.path(), to.join(entry.file_name()))?;
    }
    Ok(())
}
