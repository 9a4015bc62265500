//! `ownlog run` on general Datalog. Both sides run the same rules, so this measures the engine alone.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::support::process::{Measurement, measure};
use crate::support::table::{Table, geometric_mean, megabytes, ratio, seconds};
use crate::workloads::{Pairs, WORKLOADS, pairs};
use crate::{Bench, ascent, ownlog};

/// Writes a program with these inputs into a new directory.
fn prepare(directory: PathBuf, inputs: &[&str], rows: &[Pairs], rules: &str) -> Result<PathBuf> {
    fs::create_dir_all(&directory)?;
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
    Ok(directory)
}

fn run(directory: &Path) -> Result<(Measurement, Pairs)> {
    Ok((
        ownlog::time(
            "run {} -F {} -D {}",
            &[&directory.join("rules.dl"), directory, directory],
        )?,
        take_result(directory)?,
    ))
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

pub fn against_ascent(bench: &mut Bench<'_>) -> Result<Table> {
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
    let (mut ratios, mut memory) = (Vec::new(), 0f64);
    for workload in WORKLOADS {
        let inputs = (workload.generate)(&mut Rng::with_seed(bench.seed));
        let directory = prepare(
            bench.scratch.join(workload.name),
            workload.inputs,
            &inputs,
            workload.rules,
        )?;
        let (ours, rows) = run(&directory)?;
        let peer = |mode: &str| {
            let words = [ascent::FLAG, workload.name, mode].map(OsStr::new);
            let measured = measure(
                env::current_exe()?,
                &[&words[..], &[directory.as_os_str(); 2]].concat(),
                &[0],
            )?;
            ensure!(
                take_result(&directory)? == rows,
                "ownlog and Ascent disagree on {}",
                workload.name
            );
            Ok(measured)
        };
        let (serial, parallel) = (peer("serial")?, peer("parallel")?);
        let (gain, least_bytes) = (
            serial.seconds.min(parallel.seconds) / ours.seconds,
            serial.peak_bytes.min(parallel.peak_bytes),
        );
        let times = [
            seconds(serial.seconds),
            seconds(parallel.seconds),
            megabytes(least_bytes),
            seconds(ours.seconds),
            megabytes(ours.peak_bytes),
            ratio(gain),
        ];
        table.push(
            [
                workload.name.to_owned(),
                format!("{:.1}", rows.len() as f64 / 1e6),
            ]
            .into_iter()
            .chain(times)
            .collect(),
        );
        ratios.push(gain);
        memory = memory.max(ours.peak_bytes as f64 / least_bytes as f64);
    }
    let (mean, least) = (
        geometric_mean(ratios.iter().copied()),
        ratios.iter().copied().fold(f64::MAX, f64::min),
    );
    bench.conclude(
        "General Datalog against Ascent",
        "2×, none under 1×",
        format!("{}, least {}", ratio(mean), ratio(least)),
        mean >= 2.0 && least >= 1.0,
    );
    bench.conclude(
        "Its peak memory",
        "no more",
        format!("at most {memory:.2}"),
        memory <= 1.0,
    );
    Ok(table)
}

/// Queries on which joining two atoms at a time, in the written order, takes quadratic time or worse.
pub fn hard_joins(bench: &mut Bench<'_>) -> Result<Table> {
    type Case = (
        &'static str,
        &'static str,
        fn(&mut Rng, u32) -> (Pairs, Pairs, Pairs),
    );
    let cases: [Case; 3] = [
        (
            "triangles around a hub",
            "result(x, y) :- edge(x, y), edge(y, z), edge(z, x).",
            |_, size| {
                // Only the hub's first neighbour has an edge to another.
                let spokes = (1..size).flat_map(|node| [(0, node), (node, 0)]);
                (
                    spokes.chain([(1, 2)]).collect(),
                    Pairs::new(),
                    vec![(0, 1), (1, 2), (2, 0)],
                )
            },
        ),
        (
            "a product written first",
            "result(x, w) :- edge(x, y), edge(z, w), few(y, z).",
            |_, size| {
                (
                    (0..size).map(|node| (node, node + 1)).collect(),
                    vec![(5, 9)],
                    vec![(4, 10)],
                )
            },
        ),
        (
            "the selective atom written last",
            "result(x, w) :- edge(x, y), edge(y, z), edge(z, w), few(w, _).",
            |random, size| {
                // One path ends in `few`, beside a hub through which every other node reaches every other.
                let mut edges: Pairs = (10..size)
                    .flat_map(|node| [(9, node), (node, 9)])
                    .chain([(0, 1), (1, 2), (2, 3)])
                    .collect();
                edges.extend(
                    pairs(random, size as usize, size - 10)
                        .into_iter()
                        .map(|(a, b)| (a + 10, b + 10)),
                );
                (edges, vec![(3, 3)], vec![(0, 3)])
            },
        ),
    ];
    let (mut table, mut worst) = (
        Table::new(&["Query", "20,000 nodes s", "200,000 nodes s", "Growth"]),
        0f64,
    );
    for (index, (name, rule, generate)) in cases.into_iter().enumerate() {
        let time = |size: u32| {
            let (edges, few, expected) = generate(&mut Rng::with_seed(bench.seed), size);
            let (measured, rows) = run(&prepare(
                bench.scratch.join(format!("{index}-{size}")),
                &["edge", "few"],
                &[edges, few],
                rule,
            )?)?;
            ensure!(
                HashSet::<_>::from_iter(&rows) == HashSet::from_iter(&expected),
                "wrong rows for {name}"
            );
            Ok(measured.seconds)
        };
        let (small, large) = (time(20_000)?, time(200_000)?);
        table.push(vec![
            name.to_owned(),
            seconds(small),
            seconds(large),
            ratio(large / small),
        ]);
        worst = worst.max(large / small);
    }
    bench.conclude(
        "Skewed triangles and bad atom orders, at ten times the input",
        "no blow-up",
        format!("at most {}", ratio(worst)),
        worst <= 15.0,
    );
    Ok(table)
}
