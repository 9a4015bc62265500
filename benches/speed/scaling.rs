//! How time and peak memory grow with ten times the input.

use std::fs;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::shapes::{SHAPES, Shape};
use crate::support::process::Measurement;
use crate::support::table::{Table, ratio, seconds};
use crate::{Bench, ownlog};

/// What a consume that is not the last comes to.
struct Values {
    name: &'static str,
    header: &'static str,
    relation: &'static str,
}

const COPYABLE: Values = Values {
    name: "copyable",
    header: "",
    relation: "copy_required",
};

const MOVE_ONLY: Values = Values {
    name: "move-only",
    header: "move_only { x }\n",
    relation: "move_only_errors",
};

pub fn ten_times(bench: &Bench<'_>) -> Result<Table> {
    let mut table = Table::new(&[
        "Shape",
        "Values",
        "tsv at 50,000 s",
        "Time grows",
        "Memory grows",
    ]);
    for shape in &SHAPES {
        table.push(growth(shape, &COPYABLE, bench)?);
        if shape.copies_only_x {
            table.push(growth(shape, &MOVE_ONLY, bench)?);
        }
    }
    Ok(table)
}

/// From 5,000 to 50,000: the worst over the three formats.
fn growth(shape: &Shape, values: &Values, bench: &Bench<'_>) -> Result<Vec<String>> {
    let mut time_growth = 0f64;
    let mut memory_growth = 0f64;
    let mut last_seconds = 0.0;
    for format in ["human", "json", "tsv"] {
        let small = run(shape, values, 5_000, format, bench)?;
        let large = run(shape, values, 50_000, format, bench)?;
        time_growth = time_growth.max(large.seconds / small.seconds);
        memory_growth = memory_growth.max(large.peak_bytes as f64 / small.peak_bytes as f64);
        last_seconds = large.seconds;
    }
    Ok(vec![
        shape.name.to_owned(),
        values.name.to_owned(),
        seconds(last_seconds),
        ratio(time_growth),
        ratio(memory_growth),
    ])
}

fn run(
    shape: &Shape,
    values: &Values,
    size: usize,
    format: &str,
    bench: &Bench<'_>,
) -> Result<Measurement> {
    let path = bench.scratch.join("shape.own");
    fs::write(&path, values.header.to_owned() + &(shape.program)(size))?;
    let measured = ownlog::time(&format!("check --format {format} {{}}"), &[&path])?;
    if format == "tsv" {
        let count = point_count(&measured.stdout, values.relation);
        ensure!(
            count == (shape.copies)(size),
            "wrong rows for {}",
            shape.name
        );
    }
    Ok(measured)
}

/// The number of points in the first column of a relation.
fn point_count(rows: &str, relation: &str) -> usize {
    let mut points = Vec::new();
    for row in rows.lines() {
        if let Some((_body, name, point)) = row.split('\t').next_tuple()
            && name == relation
        {
            points.push(point);
        }
    }
    points.dedup();
    points.len()
}
