//! General Datalog programs, and seeded inputs on which each derives a few million rows.

use fastrand::Rng;

pub type Pairs = Vec<(u32, u32)>;

pub struct Workload {
    pub name: &'static str,
    pub inputs: &'static [&'static str],
    /// They derive `result`. Every relation has two numbers.
    pub rules: &'static str,
    pub generate: fn(&mut Rng) -> Vec<Pairs>,
}

const CLOSURE: &str = "result(x, y) :- edge(x, y).
                result(x, z) :- result(x, y), edge(y, z).";

pub const WORKLOADS: [Workload; 5] = [
    Workload {
        name: "dense-closure",
        inputs: &["edge"],
        rules: CLOSURE,
        generate: |random| vec![pairs(random, 10_000, 2_000)],
    },
    Workload {
        name: "sparse-closure",
        inputs: &["edge"],
        rules: CLOSURE,
        generate: short_hops,
    },
    Workload {
        name: "same-generation",
        inputs: &["edge"],
        rules: "result(x, y) :- edge(p, x), edge(p, y), x != y.
                result(x, y) :- edge(a, x), result(a, b), edge(b, y).",
        generate: |random| {
            vec![
                (1..8_000)
                    .map(|child| (random.u32(0..child), child))
                    .collect(),
            ]
        },
    },
    Workload {
        name: "points-to",
        inputs: &["address", "assign", "load", "store"],
        rules: "result(y, x) :- address(y, x).
                result(y, x) :- assign(y, z), result(z, x).\n\
                result(y, w) :- load(y, x), result(x, z), result(z, w).
                result(z, w) :- store(y, x), result(y, z), result(x, w).",
        generate: modules,
    },
    Workload {
        name: "liveness",
        inputs: &["edge", "used", "defined"],
        rules: "result(v, p) :- used(v, p).
                result(v, p) :- result(v, q), edge(p, q), !defined(v, p).",
        generate: long_graph,
    },
];

pub fn pairs(random: &mut Rng, count: usize, values: u32) -> Pairs {
    (0..count)
        .map(|_| (random.u32(0..values), random.u32(0..values)))
        .collect()
}

/// Many nodes, each of which reaches a few dozen. Their numbers are shuffled, so that the order of
/// the numbers says nothing about the graph.
fn short_hops(random: &mut Rng) -> Vec<Pairs> {
    const NODES: u32 = 200_000;
    let mut names: Vec<u32> = (0..NODES + 1_000).collect();
    random.shuffle(&mut names);
    let mut hop = || {
        let from = random.u32(0..NODES);
        (
            names[from as usize],
            names[(from + random.u32(1..1_000)) as usize],
        )
    };
    vec![(0..NODES * 95 / 100).map(|_| hop()).collect()]
}

/// Statements over modules of 400 variables each.
fn modules(random: &mut Rng) -> Vec<Pairs> {
    let mut statements = |count: usize| {
        (0..220)
            .flat_map(|module| {
                pairs(random, count, 400)
                    .into_iter()
                    .map(move |(a, b)| (400 * module + a, 400 * module + b))
            })
            .collect()
    };
    vec![
        statements(120),
        statements(400),
        statements(60),
        statements(60),
    ]
}

/// A line of 20,000 points with short jumps both ways, and variables that live over thousands of
/// them.
fn long_graph(random: &mut Rng) -> Vec<Pairs> {
    const POINTS: u32 = 20_000;
    let mut edges: Pairs = (1..POINTS).map(|point| (point - 1, point)).collect();
    for _ in 0..POINTS / 10 {
        let from = random.u32(20..POINTS - 20);
        edges.push((from, from + random.u32(0..40) - 20));
    }
    let (mut used, mut defined) = (Pairs::new(), Pairs::new());
    for variable in 0..1_000 {
        let definition = random.u32(0..POINTS / 2);
        defined.push((variable, definition));
        used.extend((0..3).map(|_| (variable, definition + random.u32(1..POINTS / 3))));
    }
    vec![edges, used, defined]
}
