//! `.chains`, tested by its properties: it may order the chains, and cut a cycle, as it likes.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::engine;
use crate::random::{Fact, Rows, Verdict, catching, listing, seeds, shrink};

#[test]
fn chains_are_maximal_and_numbered_consecutively() {
    for seed in seeds(2000) {
        let mut rng = Rng::with_seed(seed);
        let (symbols, with_starts, derived) = (rng.bool(), rng.bool(), rng.bool());
        let program = program(symbols, with_starts, derived);
        let facts = graph(&mut rng, with_starts);
        let check = |facts: &[Fact]| {
            catching(|| verify(facts, &engine::rows(&program, facts, &["numbered"])))
        };
        let Err(first) = check(&facts) else { continue };
        let facts = shrink(facts, |rest| check(rest).is_err());
        let failure = check(&facts).err().unwrap_or(first);
        let facts = listing(&facts);
        panic!("OWNLOG_SEED={seed}, shrunk:\n{program}\nwith the facts\n{facts}{failure}");
    }
}

/// With `derived`, the operator's operands and result are other rules' heads and bodies.
fn program(symbols: bool, with_starts: bool, derived: bool) -> String {
    let node = if symbols { "symbol" } else { "number" };
    let (out, edges, starts) = if derived {
        ("chained", "edge_copy", "start_copy")
    } else {
        ("numbered", "edge", "start")
    };
    let operands = if with_starts {
        format!("{edges}, {starts}")
    } else {
        edges.to_owned()
    };
    let mut text = format!(
        ".decl edge(a: {node}, b: {node})\n.input edge\n\
         .decl start(a: {node})\n.input start\n\
         .decl numbered(node: {node}, chain: number, position: number)\n.output numbered\n"
    );
    if derived {
        text += &format!(
            ".decl chained(node: {node}, chain: number, position: number)\n\
             .decl edge_copy(a: {node}, b: {node})\n\
             .decl start_copy(a: {node})\n\
             numbered(n, c, p) :- chained(n, c, p).\n\
             edge_copy(a, b) :- edge(a, b).\n\
             start_copy(a) :- start(a).\n"
        );
    }
    text + &format!(".chains {out}({operands})\n")
}

/// Lines and rings, joined by a few stray edges. Some rows repeat, and some starts are in no edge.
fn graph(rng: &mut Rng, with_starts: bool) -> Vec<Fact> {
    let count = if rng.u8(..50) == 0 {
        3000
    } else {
        rng.usize(1..30)
    };
    let (first, stride) = [(0, 1), (0, 1), (-20, 3), (5, 700_000)][rng.usize(..4)];
    let name = |index| (first + index as i32 * stride).to_string();
    let mut nodes: Vec<_> = (0..count).map(name).collect();
    rng.shuffle(&mut nodes);

    let mut edges = Vec::new();
    let mut first = 0;
    while first < count {
        let last = rng.usize(first..count.min(first + 2 + count / 3));
        edges.extend((first..last).map(|node| (node, node + 1)));
        if rng.u8(..4) == 0 {
            edges.push((last, first));
        }
        first = last + 1;
    }
    for _ in 0..rng.usize(0..=count / 4) {
        edges.push((rng.usize(..count), rng.usize(..count)));
    }
    edges.extend(rng.choice(edges.clone()));

    let edge = |(a, b): (usize, usize)| ("edge", vec![nodes[a].clone(), nodes[b].clone()]);
    let mut facts: Vec<Fact> = edges.into_iter().map(edge).collect();
    if with_starts {
        for _ in 0..rng.usize(0..=1 + count / 5) {
            facts.push(("start", vec![nodes[rng.usize(..count)].clone()]));
        }
    }
    rng.shuffle(&mut facts);
    facts
}

fn verify(facts: &[Fact], rows: &Rows) -> Verdict {
    let links = links(facts);
    let number = |text: &String| {
        text.parse::<usize>()
            .expect("a position is a natural number")
    };
    let numbered: BTreeMap<&str, (usize, usize)> = rows
        .iter()
        .map(|row| (row[1].as_str(), (number(&row[2]), number(&row[3]))))
        .collect();
    let fail = |problem: String| Err(format!("{problem} in {rows:?}"));

    if rows.len() != links.len() || !numbered.keys().eq(links.keys()) {
        return fail("not one row for each node of an edge".to_owned());
    }
    let positions: BTreeSet<_> = numbered.values().map(|&(_, position)| position).collect();
    if !positions.into_iter().eq(0..rows.len()) {
        return fail("the positions are not 0, 1, 2 and so on".to_owned());
    }
    for (&node, &previous) in &links {
        let (chain, position) = numbered[node];
        let correct = match previous {
            None => chain == position,
            // Only a ring may be cut at a link, and only once: its chain then holds all of it.
            Some(_) if chain == position => {
                ring(&links, node).is_some_and(|ring| ring.iter().all(|n| numbered[n].0 == chain))
            }
            Some(previous) => position > 0 && numbered[previous] == (chain, position - 1),
        };
        if !correct {
            return fail(format!("{node}, which follows {previous:?}, is misplaced"));
        }
    }
    Ok(())
}

type Links<'a> = BTreeMap<&'a str, Option<&'a str>>;

/// Every node of an edge, with the node whose chain it continues.
fn links(facts: &[Fact]) -> Links<'_> {
    let mut successors: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    let mut predecessors = successors.clone();
    let mut starts = BTreeSet::new();
    for (_, columns) in facts {
        if let [a, b] = &columns[..] {
            successors.entry(a).or_default().insert(b);
            predecessors.entry(b).or_default().insert(a);
            predecessors.entry(a).or_default();
        } else {
            starts.insert(columns[0].as_str());
        }
    }
    let links = predecessors.iter().map(|(&node, before)| {
        let straight = |a: &&str| before.len() == 1 && successors[a].len() == 1;
        let previous = before.first().copied().filter(straight);
        (node, previous.filter(|_| !starts.contains(node)))
    });
    links.collect()
}

/// The nodes met on following links from `node` back to itself, if they lead there.
fn ring<'a>(links: &Links<'a>, node: &'a str) -> Option<Vec<&'a str>> {
    let mut ring = vec![links[node]?];
    while ring[ring.len() - 1] != node {
        ring.push(links[ring[ring.len() - 1]]?);
    }
    Some(ring)
}
