//! A large `static` table: many points and origins, and nothing to find.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::shapes::each;
use crate::support::corpus;
use crate::support::table::{Table, megabytes, seconds};
use crate::{Bench, ownlog};

const PAIRS: usize = 2_000;

/// Polonius is left out: it takes many minutes on such a table.
pub fn static_tables(_: &Bench<'_>) -> Result<Table> {
    let mut table = Table::new(&[
        "`static` of 2,000 string pairs",
        "Points",
        "Rules",
        "ownlog s",
        "Peak MB",
    ]);
    for (name, key_type, prefix) in [("strings", "&str", ""), ("bytes", "&[u8]", "b")] {
        let facts = static_table(name, key_type, prefix)?;
        for rules in ["polonius", "default"] {
            let run = ownlog::rows(&format!("--rules {rules}"), &facts)?;
            ensure!(run.stdout.is_empty(), "the table has no error");
            table.push(vec![
                format!("with {name} as keys"),
                (edge_count(&facts)? + 1).to_string(),
                rules.to_owned(),
                seconds(run.seconds),
                megabytes(run.peak_bytes),
            ]);
        }
    }
    Ok(table)
}

fn edge_count(facts: &Path) -> Result<usize> {
    let mut count = 0;
    for body in corpus::bodies(facts)? {
        count += fs::read_to_string(body.join("cfg_edge.facts"))?
            .lines()
            .count();
    }
    Ok(count)
}

fn static_table(name: &str, key_type: &str, prefix: &str) -> Result<PathBuf> {
    corpus::cached_facts(&format!("table-{name}"), |scratch| {
        let pairs = each(PAIRS, |index| {
            format!("    ({prefix}\"key{index}\", \"value{index}\"),")
        });
        fs::write(
            scratch.join("table.rs"),
            format!("pub static TABLE: [({key_type}, &str); {PAIRS}] = [\n{pairs}];\n"),
        )?;
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args([
            "--edition=2021",
            "--crate-type=lib",
            "--emit=metadata",
            "table.rs",
        ]);
        Ok(rustc)
    })
}
