//! The peer for general Datalog: the workloads' rules compiled by Ascent, as a process of its own.

#![allow(clippy::all, reason = "the code that Ascent generates")]

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::workloads::Pairs;

/// Makes this binary run [`main`] with the four arguments that follow.
pub const FLAG: &str = "--ascent-peer";

/// Defines `serial` and `parallel` in a module, from one text of the rules.
macro_rules! program {
    ($name:ident($($input:ident),*) { $($rules:tt)* }) => {
        mod $name {
            program!(@mode serial ascent $($input)* { $($rules)* });
            program!(@mode parallel ascent_par $($input)* { $($rules)* });
        }
    };
    (@mode $mode:ident $compile:ident $($input:ident)* { $($rules:tt)* }) => {
        pub fn $mode(inputs: &std::path::Path, outputs: &std::path::Path) -> anyhow::Result<()> {
            ::ascent::$compile! {
                struct Program;
                $(relation $input(u32, u32);)*
                $($rules)*
            }
            let mut program = Program::default();
            $(program.$input = super::read(inputs, stringify!($input))?.into_iter().collect();)*
            program.run();
            super::write(outputs, program.result.iter())?;
            // Freeing the indexes is no part of the job.
            std::process::exit(0)
        }
    };
}

program!(closure(edge) {
    relation result(u32, u32);
    result(x, y) <-- edge(x, y);
    result(x, z) <-- result(x, y), edge(y, z);
});

program!(same_generation(edge) {
    relation result(u32, u32);
    result(x, y) <-- edge(p, x), edge(p, y), if x != y;
    result(x, y) <-- edge(a, x), result(a, b), edge(b, y);
});

program!(points_to(address, assign, load, store) {
    relation result(u32, u32);
    result(y, x) <-- address(y, x);
    result(y, x) <-- assign(y, z), result(z, x);
    result(y, w) <-- load(y, x), result(x, z), result(z, w);
    result(z, w) <-- store(y, x), result(y, z), result(x, w);
});

program!(liveness(edge, used, defined) {
    relation result(u32, u32);
    result(v, p) <-- used(v, p);
    result(v, p) <-- result(v, q), edge(p, q), !defined(v, p);
});

pub fn main(workload: &str, mode: &str, inputs: &Path, outputs: &Path) -> Result<()> {
    let [serial, parallel] = match workload {
        "dense-closure" | "sparse-closure" => [closure::serial, closure::parallel],
        "same-generation" => [same_generation::serial, same_generation::parallel],
        "points-to" => [points_to::serial, points_to::parallel],
        "liveness" => [liveness::serial, liveness::parallel],
        _ => bail!("no workload is called {workload}"),
    };
    if mode == "serial" {
        serial(inputs, outputs)
    } else {
        parallel(inputs, outputs)
    }
}

fn read(directory: &Path, relation: &str) -> Result<Pairs> {
    let pair = |line: &str| {
        let (first, second) = line.split_once('\t').context("a row has two columns")?;
        Ok((first.parse()?, second.parse()?))
    };
    fs::read_to_string(directory.join(format!("{relation}.facts")))?
        .lines()
        .map(pair)
        .collect()
}

fn write<'a>(directory: &Path, rows: impl Iterator<Item = &'a (u32, u32)>) -> Result<()> {
    let (mut out, mut digits) = (
        BufWriter::with_capacity(1 << 16, File::create(directory.join("result.csv"))?),
        itoa::Buffer::new(),
    );
    for &(first, second) in rows {
        for (value, end) in [(first, b"\t"), (second, b"\n")] {
            out.write_all(digits.format(value).as_bytes())?;
            out.write_all(end)?;
        }
    }
    Ok(out.flush()?)
}
