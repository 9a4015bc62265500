//! ownlog beside its peers in one run, with the results checked.
//!
//! ```sh
//! cargo bench --bench speed [-- SECTION ... NAME@VERSION ... DIR ... SEED]
//! ```
//!
//! Times are of whole processes, loading included, with the files in the page cache.

mod ascent;
mod commands;
mod crates;
mod datalog;
mod errors;
mod floor;
mod functions;
mod joins;
mod library;
mod ownlog;
mod polonius;
mod scaling;
mod shapes;
mod sparse;
#[path = "../support/mod.rs"]
mod support;
mod workloads;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use support::table::Table;

const CRATES: [&str; 7] = [
    "clap@2.34.0",
    "regex-syntax@0.8.5",
    "serde_json@1.0.140",
    "semver@1.0.26",
    "itertools@0.10.5",
    "nom@7.1.3",
    "toml@0.5.11",
];

type Section = fn(&Bench<'_>) -> Result<Table>;

const SECTIONS: [(&str, Section); 10] = [
    ("crates", crates::whole_crates),
    ("gains", crates::engine_and_rules),
    ("errors", errors::bodies_with_errors),
    ("sparse", sparse::static_tables),
    ("datalog", datalog::against_ascent),
    ("joins", joins::hard_joins),
    ("scaling", scaling::ten_times),
    ("functions", functions::real_functions),
    ("commands", commands::against_check),
    ("small", library::small_bodies),
];

/// What the sections share.
pub struct Bench<'a> {
    pub crates: Vec<&'a str>,
    pub seed: u64,
    /// An empty directory for generated inputs and for outputs.
    pub scratch: PathBuf,
}

fn main() -> Result<()> {
    support::process::serve_as_launcher()?;
    let arguments: Vec<String> = env::args().skip(1).collect();
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match words[..] {
        [polonius::FLAG, algorithm, directory] => {
            return polonius::main(algorithm, Path::new(directory));
        }
        [ascent::FLAG, workload, mode, inputs, outputs] => {
            return ascent::main(workload, mode, Path::new(inputs), Path::new(outputs));
        }
        // `cargo bench` passes this flag, and `cargo test --all-targets` does not.
        _ if !words.contains(&"--bench") => return Ok(()),
        _ => {}
    }
    let (sections, rest): (Vec<&str>, Vec<&str>) = words
        .iter()
        .filter(|&&word| word != "--bench")
        .partition(|&&word| SECTIONS.iter().any(|&(name, _)| name == word));
    let (seeds, crates): (Vec<&str>, Vec<&str>) =
        rest.iter().partition(|word| word.parse::<u64>().is_ok());
    let crates = if crates.is_empty() {
        CRATES.to_vec()
    } else {
        crates
    };
    let seed = seeds.first().map_or(Ok(1), |seed| seed.parse())?;
    let mut bench = Bench {
        crates,
        seed,
        scratch: PathBuf::new(),
    };
    for (name, section) in SECTIONS
        .into_iter()
        .filter(|(name, _)| sections.is_empty() || sections.contains(name))
    {
        let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        bench.scratch = scratch.path().to_owned();
        println!("## {name}\n\n{}", section(&bench)?);
    }
    Ok(())
}
