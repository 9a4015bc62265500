//! Queries on which joining two atoms at a time, in the written order, takes quadratic time.

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::support::table::{Table, ratio, seconds};
use crate::workloads::{Pairs, pairs};
use crate::{Bench, datalog};

struct Query {
    name: &'static str,
    rule: &'static str,
    /// The rows of `edge` for a number of nodes.
    edges: fn(&mut Rng, u32) -> Pairs,
    few: &'static [(u32, u32)],
    result: &'static [(u32, u32)],
}

const QUERIES: [Query; 3] = [
    Query {
        name: "triangles around a hub",
        rule: "result(x, y) :- edge(x, y), edge(y, z), edge(z, x).",
        edges: hub_with_one_triangle,
        few: &[],
        result: &[(0, 1), (1, 2), (2, 0)],
    },
    Query {
        name: "a product written first",
        rule: "result(x, w) :- edge(x, y), edge(z, w), few(y, z).",
        edges: |_, size| (0..size).map(|node| (node, node + 1)).collect(),
        few: &[(5, 9)],
        result: &[(4, 10)],
    },
    Query {
        name: "the selective atom written last",
        rule: "result(x, w) :- edge(x, y), edge(y, z), edge(z, w), few(w, _).",
        edges: path_beside_a_hub,
        few: &[(3, 3)],
        result: &[(0, 3)],
    },
];

/// Only the hub's first neighbour has an edge to another.
fn hub_with_one_triangle(_: &mut Rng, size: u32) -> Pairs {
    let spokes = (1..size).flat_map(|node| [(0, node), (node, 0)]);
    spokes.chain([(1, 2)]).collect()
}

/// One path ends in `few`. Through the hub, every other node reaches every other.
fn path_beside_a_hub(random: &mut Rng, size: u32) -> Pairs {
    let mut edges: Pairs = (10..size).flat_map(|node| [(9, node), (node, 9)]).collect();
    edges.extend([(0, 1), (1, 2), (2, 3)]);
    for (from, to) in pairs(random, size as usize, size - 10) {
        edges.push((from + 10, to + 10));
    }
    edges
}

pub fn hard_joins(bench: &Bench<'_>) -> Result<Table> {
    let mut table = Table::new(&["Query", "20,000 nodes s", "200,000 nodes s", "Growth"]);
    for query in &QUERIES {
        let small = time(query, 20_000, bench)?;
        let large = time(query, 200_000, bench)?;
        table.push(vec![
            query.name.to_owned(),
            seconds(small),
            seconds(large),
            ratio(large / small),
        ]);
    }
    Ok(table)
}

fn time(query: &Query, size: u32, bench: &Bench<'_>) -> Result<f64> {
    let edges = (query.edges)(&mut Rng::with_seed(bench.seed), size);
    let inputs = [edges, query.few.to_vec()];
    datalog::prepare(&bench.scratch, &["edge", "few"], &inputs, query.rule)?;
    let (measured, rows) = datalog::run(&bench.scratch)?;
    ensure!(rows == query.result, "wrong rows for {}", query.name);
    Ok(measured.seconds)
}
