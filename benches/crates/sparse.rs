//! Inputs in which thousands of values stay live over thousands of points. An analysis that
//! visits each value at each point is quadratic on them, so Polonius is left out.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::support::table::{Table, megabytes, seconds};
use crate::{corpus, ownlog};

const PAIRS: usize = 2_000;
const VALUES: usize = 50_000;

pub fn table() -> Result<Table> {
    let (facts, program) = (static_table()?, long_program()?);
    let pairs = format!("`static` table of {PAIRS} string pairs");
    let values = format!("{VALUES} values defined, then consumed");
    let mut table = Table::new(&["Input", "Rules", "ownlog s", "Peak MB"]);
    for (name, rules, input) in
        [(&pairs, "polonius", &facts), (&pairs, "default", &facts), (&values, "default", &program)]
    {
        let run = ownlog::check(&["--rules", rules], input)?;
        table.push(vec![name.clone(), rules.to_owned(), seconds(run.seconds), megabytes(run.peak_bytes)]);
    }
    Ok(table)
}

fn static_table() -> Result<PathBuf> {
    corpus::cached_facts(&format!("table-of-{PAIRS}"), |scratch| {
        let pair = |index| format!("    (\"key{index}\", \"value{index}\"),\n");
        let pairs: String = (0..PAIRS).map(pair).collect();
        let source = format!("pub static TABLE: [(&str, &str); {PAIRS}] = [\n{pairs}];\n");
        fs::write(scratch.join("table.rs"), source)?;
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args(["--edition=2021", "--crate-type=lib", "--emit=metadata", "table.rs"]);
        Ok(rustc)
    })
}

fn long_program() -> Result<PathBuf> {
    let each = |effect| (0..VALUES).map(move |index| format!("    {effect}(v{index});\n"));
    let statements: String = each("def").chain(each("consume")).collect();
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("many-values.own");
    fs::write(&path, format!("block B0 {{\n{statements}}}\n"))?;
    Ok(path)
}
