//! Inputs on which visiting each value at each point, or each pair of consumes, is quadratic.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::support::corpus;
use crate::support::table::{Table, megabytes, ratio, seconds};
use crate::{Bench, ownlog};

const PAIRS: usize = 2_000;

pub struct Shape {
    pub name: &'static str,
    pub program: fn(usize) -> String,
    /// The copies that a program of this size needs.
    pub copies: fn(usize) -> usize,
}

fn each(size: usize, line: impl Fn(usize) -> String) -> String {
    (0..size).map(|index| line(index) + "\n").collect()
}

fn targets(prefix: &str, size: usize) -> String {
    (0..size).map(|index| format!("{prefix}{index},")).collect()
}

/// Loops within loops, each with a statement at its head and one at its end.
fn nest(size: usize, head: &str, end: &str) -> String {
    let level = |i| {
        format!(
            "block H{i} {{ {head} goto H{0}, E{i}; }}\nblock E{0} {{ {end} goto H{i}; }}",
            i + 1
        )
    };
    format!(
        "block B {{ def(x); goto H0; }}\n{}block H{size} {{ goto E{size}; }}\nblock E0 {{ }}\n",
        each(size, level)
    )
}

pub const SHAPES: [Shape; 7] = [
    Shape {
        name: "values all live at once",
        program: |size| {
            format!(
                "block B {{\n{}{}}}\n",
                each(size, |i| format!("def(v{i});")),
                each(size, |i| format!("consume(v{i});"))
            )
        },
        copies: |_| 0,
    },
    Shape {
        name: "one value consumed again and again",
        program: |size| {
            format!(
                "block B {{ def(x);\n{}}}\n",
                each(size, |_| "consume(x);".to_owned())
            )
        },
        copies: |size| size - 1,
    },
    Shape {
        name: "chained diamonds",
        program: |size| {
            let diamond = |i| {
                format!(
                    "block D{i} {{ def(y); goto L{i}, R{i}; }}\nblock L{i} {{ consume(x, y); goto D{0}; }}\nblock R{i} {{ use(x); goto D{0}; }}",
                    i + 1
                )
            };
            format!(
                "block B {{ def(x); goto D0; }}\n{}block D{size} {{ }}\n",
                each(size, diamond)
            )
        },
        copies: |size| size - 1,
    },
    Shape {
        name: "a switch of consumes into a switch of uses",
        program: |size| {
            let arms = each(size, |i| {
                format!("block C{i} {{ consume(x); goto J; }}\nblock U{i} {{ use(x); }}")
            });
            format!(
                "block B {{ def(x); goto {}; }}\nblock J {{ goto {}; }}\n{arms}",
                targets("C", size),
                targets("U", size)
            )
        },
        copies: |size| size,
    },
    Shape {
        name: "nested loops",
        program: |size| nest(size, "consume(x);", "use(x);"),
        copies: |size| size,
    },
    Shape {
        name: "nested loops that consume at their ends",
        program: |size| nest(size, "", "consume(x);"),
        copies: |size| size,
    },
    Shape {
        name: "references all live at once",
        program: |size| {
            format!(
                "block B {{\n{}{}}}\n",
                each(size, |i| format!(
                    "def(v{i}); borrow(r{i}, v{i}); consume(v{i});"
                )),
                each(size, |i| format!("use(r{i});"))
            )
        },
        copies: |size| size,
    },
];

/// How time and peak memory grow from 5,000 to 50,000: the worst over the three formats.
pub fn ten_times(bench: &mut Bench<'_>) -> Result<Table> {
    let (mut table, mut worst) = (
        Table::new(&[
            "Shape",
            "Values",
            "tsv at 50,000 s",
            "Time grows",
            "Memory grows",
        ]),
        [0f64; 2],
    );
    for (shape, is_move_only) in SHAPES
        .iter()
        .flat_map(|shape| [(shape, false), (shape, true)])
        .filter(|&(shape, is_move_only)| !is_move_only || (shape.program)(1).contains("def(x)"))
    {
        let (mut growth, mut time) = ([0f64; 2], 0.0);
        for format in ["human", "json", "tsv"] {
            let run = |size: usize| {
                let path = bench.scratch.join("shape.own");
                fs::write(
                    &path,
                    if is_move_only {
                        "move_only { x }\n"
                    } else {
                        ""
                    }
                    .to_owned()
                        + &(shape.program)(size),
                )?;
                let measured = ownlog::time(&format!("check --format {format} {{}}"), &[&path])?;
                let mut consumes: Vec<_> = measured
                    .stdout
                    .lines()
                    .filter_map(|row| {
                        row.split_once(if is_move_only {
                            "\tmove_only_errors\t"
                        } else {
                            "\tcopy_required\t"
                        })?
                        .1
                        .split('\t')
                        .next()
                    })
                    .collect();
                consumes.dedup();
                ensure!(
                    format != "tsv" || consumes.len() == (shape.copies)(size),
                    "wrong rows for {}",
                    shape.name
                );
                Ok(measured)
            };
            let (small, large) = (run(5_000)?, run(50_000)?);
            growth = [
                growth[0].max(large.seconds / small.seconds),
                growth[1].max(large.peak_bytes as f64 / small.peak_bytes as f64),
            ];
            time = large.seconds;
        }
        table.push(vec![
            shape.name.to_owned(),
            if is_move_only {
                "move-only"
            } else {
                "copyable"
            }
            .to_owned(),
            seconds(time),
            ratio(growth[0]),
            ratio(growth[1]),
        ]);
        worst = [worst[0].max(growth[0]), worst[1].max(growth[1])];
    }
    bench.conclude(
        "Ten times the input",
        "at most 15× time and memory",
        format!("at most {} and {}", ratio(worst[0]), ratio(worst[1])),
        worst[0].max(worst[1]) <= 15.0,
    );
    Ok(table)
}

/// Polonius is left out: it takes many minutes on such a table.
pub fn sparse(bench: &mut Bench<'_>) -> Result<Table> {
    let mut table = Table::new(&[
        "`static` of 2,000 string pairs",
        "Points",
        "Rules",
        "ownlog s",
        "Peak MB",
    ]);
    let mut worst = (0f64, 0);
    for (name, key_type, prefix) in [("strings", "&str", ""), ("bytes", "&[u8]", "b")] {
        let facts = static_table(name, key_type, prefix)?;
        let edges = corpus::bodies(&facts)?
            .iter()
            .map(|body| {
                Ok(fs::read_to_string(body.join("cfg_edge.facts"))?
                    .lines()
                    .count())
            })
            .sum::<Result<usize>>()?;
        for rules in ["polonius", "default"] {
            let run = ownlog::time(
                &format!("check --format tsv --rules {rules} {{}}"),
                &[&facts],
            )?;
            ensure!(run.stdout.is_empty(), "the table has no error");
            table.push(vec![
                format!("with {name} as keys"),
                (edges + 1).to_string(),
                rules.to_owned(),
                seconds(run.seconds),
                megabytes(run.peak_bytes),
            ]);
            worst = (worst.0.max(run.seconds), worst.1.max(run.peak_bytes));
        }
    }
    bench.conclude(
        "A `static` table of 2,000 string pairs",
        "under 1 s and 200 MB",
        format!("{} s, {} MB", seconds(worst.0), megabytes(worst.1)),
        worst.0 < 1.0 && worst.1 < 200_000_000,
    );
    Ok(table)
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
