//! The peer: polonius-engine on one body after another, as a process of its own.

mod load;

use std::env;
use std::ffi::OsStr;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use polonius_engine::{Algorithm, Output};

use crate::support::corpus;
use crate::support::process::{self, Measurement};

/// Makes this binary run [`main`] with the algorithm and the directory that follow.
pub const FLAG: &str = "--polonius-peer";

pub fn measure(algorithm: &str, root: &Path) -> Result<Measurement> {
    let arguments = [OsStr::new(FLAG), OsStr::new(algorithm), root.as_os_str()];
    process::measure(env::current_exe()?, &arguments, &[0])
}

/// Prints the errors of every body under `root`, as `ownlog check --format tsv` does.
pub fn main(algorithm: &str, root: &Path) -> Result<()> {
    let algorithm: Algorithm = algorithm.parse().map_err(anyhow::Error::msg)?;
    let mut out = BufWriter::new(io::stdout().lock());
    for directory in corpus::bodies(root)? {
        let (facts, names) = load::body(&directory)?;
        let output = Output::compute(&facts, algorithm, false);
        let body = directory.display();
        for (relation, rows, column) in [
            ("errors", &output.errors, &names.loans),
            ("move_errors", &output.move_errors, &names.paths),
        ] {
            for (&point, values) in rows {
                for &value in values {
                    let (point, value) = (names.points.name(point), column.name(value));
                    writeln!(out, "{body}\t{relation}\t{point}\t{value}")?;
                }
            }
        }
        for (&point, pairs) in &output.subset_errors {
            for &(a, b) in pairs {
                let point = names.points.name(point);
                let (a, b) = (names.origins.name(a), names.origins.name(b));
                writeln!(out, "{body}\tsubset_errors\t{point}\t{a}\t{b}")?;
            }
        }
    }
    Ok(out.flush()?)
}
