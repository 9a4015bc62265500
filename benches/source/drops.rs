//! How often ownlog's destroys are rustc's drops, as a check on the lowering of MIR.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::crates::copy_of;
use crate::elaboration::{self, Fate, Site, Verdict};
use crate::support::table::Table;

pub const CRATES: [&str; 5] = [
    "mini-redis@0.4.1",
    "regex-syntax@0.8.5",
    "serde_json@1.0.140",
    "syn@2.0.100",
    "tera@1.20.0",
];

pub fn report(crates: &[&str]) -> Result<()> {
    let mut table = Table::new(&[
        "Crate",
        "Both certain",
        "Both removed",
        "Both flagged",
        "Only ownlog flags",
        "Only rustc flags",
        "Opposite",
        "Unpaired",
        "Agreement",
    ]);
    let mut all = Vec::new();
    for name in crates {
        let verdicts = verdicts_on(&copy_of(name)?)?;
        table.push(row(name, &verdicts));
        all.extend(verdicts);
    }
    table.push(row("all", &all));
    println!("{table}");
    Ok(())
}

/// It leaves a list of the disagreements in the package.
fn verdicts_on(package: &Path) -> Result<Vec<Verdict>> {
    // The new name makes cargo compile again.
    let scratch = tempfile::tempdir_in(package)?;
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(package);
    cargo.args(["rustc", "--quiet", "--lib", "--profile=check", "--"]);
    elaboration::add_flags(&mut cargo, scratch.path());
    let status = cargo.status()?;
    ensure!(status.success(), "{cargo:?} ended with {status}");
    let verdicts = elaboration::compare(scratch.path())?;

    let mut list = String::new();
    for Verdict {
        site,
        ownlog,
        rustc,
    } in verdicts.iter().filter(|it| it.rustc != Some(it.ownlog))
    {
        let Site {
            body,
            line,
            place,
            part,
        } = site;
        writeln!(
            list,
            "{body}, line {line}, {part} of {place}: {ownlog:?} against {rustc:?}"
        )?;
    }
    let file = package.join("drops.txt");
    fs::write(&file, list)?;
    eprintln!("the disagreements are in {}", file.display());
    Ok(verdicts)
}

fn row(name: &str, verdicts: &[Verdict]) -> Vec<String> {
    let mut counts = [0; 7];
    for verdict in verdicts {
        let column = match (verdict.ownlog, verdict.rustc) {
            (Fate::Certain, Some(Fate::Certain)) => 0,
            (Fate::Removed, Some(Fate::Removed)) => 1,
            (Fate::Flagged, Some(Fate::Flagged)) => 2,
            (Fate::Flagged, Some(_)) => 3,
            (_, Some(Fate::Flagged)) => 4,
            (_, Some(_)) => 5,
            (_, None) => 6,
        };
        counts[column] += 1;
    }
    let paired = verdicts.iter().filter(|it| it.rustc.is_some());
    let agreed = paired.clone().filter(|it| it.rustc == Some(it.ownlog));
    let share = 100.0 * agreed.count() as f64 / paired.count() as f64;
    let mut cells = vec![name.to_owned()];
    cells.extend(counts.map(|count: usize| count.to_string()));
    cells.push(format!("{share:.2}%"));
    cells
}
