//! The peer: polonius-engine's fastest variant on one body after another, as a process of its own.

mod load;

use std::env;
use std::ffi::OsStr;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use polonius_engine::{Algorithm, Output};

use crate::corpus;
use crate::support::process::{self, Measurement};

/// Makes this binary run [`main`] on the directory that follows.
pub const FLAG: &str = "--polonius-peer";

pub fn measure(root: &Path) -> Result<Measurement> {
    let arguments = [OsStr::new(FLAG), root.as_os_str()];
    process::measure(env::current_exe()?, &arguments, &[0])
}

/// Prints the errors of every body under `root`, as `ownlog check --format tsv` does.
pub fn main(root: &Path) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for directory in corpus::bodies(root)? {
        let (facts, names) = load::body(&directory)?;
        let output = Output::compute(&facts, Algorithm::Hybrid, false);
        let body = directory.display();
        for (relation, rows, column) in
            [("errors", &output.errors, &names.loans), ("move_errors", &output.move_errors, &names.paths)]
        {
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
