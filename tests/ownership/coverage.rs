//! Names what a program and its rows exercise, so that a generator gone narrow fails a test.

use std::collections::BTreeSet;

use crate::program::{Block, Effect, Exit, Header, Program, Statement};
use crate::rows::{Rows, every_relation};

const KINDS: [&str; 8] = [
    "consumed_in_loop",
    "consumed_twice",
    "used_after_consume",
    "inout_not_reinitialized",
    "consumed_and_used",
    "consumed_while_borrowed",
    "borrowed_consumed",
    "partial_consume_of_deinit",
];

/// Each feature that the random programs should have, and whether this one has it.
pub fn features(program: &Program, rows: &Rows) -> Vec<(&'static str, bool)> {
    let block = |test: &dyn Fn(&Block) -> bool| program.blocks.iter().any(test);
    let deinits = || program.declared(Header::HasDeinit);
    let reached = reached_avoiding(program, None);
    let mut features = vec![
        (
            "loop to the entry",
            block(&|b| b.targets().contains(&program.blocks[0].name)),
        ),
        ("self loop", block(&|b| b.targets().contains(&b.name))),
        (
            "duplicate target",
            block(&|b| b.targets().windows(2).any(|pair| pair[0] == pair[1])),
        ),
        ("empty block", block(&|b| b.statements.is_empty())),
        ("dead end", block(&|b| b.exit == Exit::Unreachable)),
        ("unreached block", reached.len() < program.blocks.len()),
        ("irreducible flow", is_irreducible(program, reached)),
        ("swap", program.statements().any(swaps)),
        (
            "nested has_deinit",
            deinits().any(|p| deinits().any(|q| p.strictly_contains(q))),
        ),
        ("destroy on entry", rows.iter().any(|row| row[1] == "Entry")),
    ];
    features.extend(Header::PLAIN.map(|h| (h.keyword(), program.declared(h).next().is_some())));
    for name in every_relation().into_iter().chain(KINDS) {
        features.push((name, rows.iter().flatten().any(|column| column == name)));
    }
    features
}

fn swaps(statement: &Statement) -> bool {
    statement.iter().any(|effect| match effect {
        Effect::Borrow { reference, target } if reference != target => {
            let (reference, target) = (target.clone(), reference.clone());
            statement.contains(&Effect::Borrow { reference, target })
        }
        _ => false,
    })
}

fn successors(program: &Program, block: usize) -> impl Iterator<Item = usize> {
    let targets = program.blocks[block].targets().iter();
    targets.filter_map(|name| program.block_index(name))
}

fn reached_avoiding(program: &Program, avoided: Option<usize>) -> BTreeSet<usize> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![0]);
    while let Some(block) = pending.pop() {
        if Some(block) != avoided && reached.insert(block) {
            pending.extend(successors(program, block));
        }
    }
    reached
}

/// Whether a cycle is left once every edge to a dominator is gone.
fn is_irreducible(program: &Program, mut blocks: BTreeSet<usize>) -> bool {
    let dominates = |above, below| !reached_avoiding(program, Some(above)).contains(&below);
    let is_sink = |from: usize, blocks: &BTreeSet<usize>| {
        successors(program, from).all(|to| !blocks.contains(&to) || dominates(to, from))
    };
    while let Some(&sink) = blocks.iter().find(|&&block| is_sink(block, &blocks)) {
        blocks.remove(&sink);
    }
    !blocks.is_empty()
}
