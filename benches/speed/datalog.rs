//! `ownlog run` against Ascent. Both run the same rules, so this measures the engine alone.

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::support::process::{Measurement, measure};
use crate::support::table::{Table, geometric_mean, megabytes, ratio, seconds};
use crate::workloads::{Pairs, WORKLOADS};
use crate::{Bench, ascent, ownlog};

/// Writes a program with these inputs into a new directory.
pub fn prepare(directory: &Path, inputs: &[&str], rows: &[Pairs], rules: &str) -> Result<()> {
    fs::create_dir_all(directory)?;
    let mut program = String::new();
    for (name, rows) in inputs.iter().zip(rows) {
        writeln!(program, ".decl {name}(a: number, b: number)\n.input {name}")?;
        fs::write(
            directory.join(format!("{name}.facts")),
            rows.iter()
                .map(|(a, b)| format!("{a}\t{b}\n"))
                .collect::<String>(),
        )?;
    }
    fs::write(
        directory.join("rules.dl"),
        format!("{program}.decl result(a: number, b: number)\n.output result\n{rules}\n"),
    )?;
    Ok(())
}

/// Runs the program that [`prepare`] wrote, and gives its rows in order.
pub fn run(directory: &Path) -> Result<(Measurement, Pairs)> {
    let rules = directory.join("rules.dl");
    let measured = ownlog::time("run {} -F {} -D {}", &[&rules, directory, directory])?;
    Ok((measured, take_result(directory)?))
}

fn take_result(directory: &Path) -> Result<Pairs> {
    let text = fs::read_to_string(directory.join("result.csv"))?;
    fs::remove_file(directory.join("result.csv"))?;
    let mut rows = text
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .map(|(a, b)| Ok((a.parse()?, b.parse()?)))
        .collect::<Result<Pairs>>()?;
    rows.sort_unstable();
    Ok(rows)
}

pub fn against_ascent(bench: &Bench<'_>) -> Result<Table> {
    let mut table = Table::new(&[
        "Workload",
        "Million rows",
        "Ascent serial s",
        "Parallel s",
        "Peak MB",
        "ownlog s",
        "Peak MB",
        "Ratio",
    ]);
    let mut gains = Vec::new();
    for workload in WORKLOADS {
        let inputs = (workload.generate)(&mut Rng::with_seed(bench.seed));
        let directory = bench.scratch.join(workload.name);
        prepare(&directory, workload.inputs, &inputs, workload.rules)?;
        let (ours, rows) = run(&directory)?;
        let serial = run_ascent(workload.name, "serial", &directory, &rows)?;
        let parallel = run_ascent(workload.name, "parallel", &directory, &rows)?;
        let gain = serial.seconds.min(parallel.seconds) / ours.seconds;
        table.push(vec![
            workload.name.to_owned(),
            format!("{:.1}", rows.len() as f64 / 1e6),
            seconds(serial.seconds),
            seconds(parallel.seconds),
            megabytes(serial.peak_bytes.min(parallel.peak_bytes)),
            seconds(ours.seconds),
            megabytes(ours.peak_bytes),
            ratio(gain),
        ]);
        gains.push(gain);
    }
    let mean = geometric_mean(gains.into_iter());
    table.push_total("Geometric mean", &[ratio(mean)]);
    Ok(table)
}

fn run_ascent(workload: &str, mode: &str, directory: &Path, rows: &Pairs) -> Result<Measurement> {
    let mut arguments = [ascent::FLAG, workload, mode].map(OsStr::new).to_vec();
    arguments.extend([directory.as_os_str(); 2]);
    let measured = measure(env::current_exe()?, &arguments, &[0])?;
    ensure!(
        take_result(directory)? == *rows,
        "ownlog and Ascent disagree on {workload}"
    );
    Ok(measured)
}
