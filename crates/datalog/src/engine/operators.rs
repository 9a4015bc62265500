//! The two operators that let a flow analysis skip the points where nothing happens.

use itertools::Itertools;

use super::row::{Layout, Row};
use crate::data::Value;

/// Each row with the next greater last column among the rows that agree on the others.
pub fn successor<R: Row>(rows: &[R], arity: usize, layout: Layout) -> Vec<R> {
    let last = arity - 1;
    let mut result = Vec::with_capacity(rows.len());
    for group in rows.chunk_by(|a, b| a.ceiling(last, layout) >= *b) {
        // Rows sort as unsigned, which puts negative numbers last.
        let (from_zero, negative) =
            group.split_at(group.partition_point(|row| row.get(last, layout) as i32 >= 0));
        let pairs = negative.iter().chain(from_zero).tuple_windows();
        result.extend(pairs.map(|(row, next)| row.with(arity, next.get(last, layout), layout)));
    }
    result
}

/// Rows of a node, its chain and its position, from sorted edges.
///
/// Positions are a reverse postorder, so a chain is a run of consecutive positions, and every cycle
/// has an edge to a position that is not greater. A chain is named by the position of its first node.
pub fn chains<R: Row>(edges: &[R], starts: &[R], layout: Layout) -> Vec<R> {
    let mut edges: Vec<[Value; 2]> = edges
        .iter()
        .map(|edge| [edge.get(0, layout), edge.get(1, layout)])
        .collect();
    let largest = edges.as_flattened().iter().copied().max().unwrap_or(0);
    // Symbols are dense enough to index by. Numbers may not be.
    let is_dense = largest as usize <= 8 * edges.len() + 1024;
    let values: Vec<Value> = if is_dense {
        (0..=largest).collect()
    } else {
        edges
            .as_flattened()
            .iter()
            .copied()
            .sorted()
            .dedup()
            .collect()
    };
    let node = |value: Value| {
        if is_dense {
            (value <= largest).then_some(value as usize)
        } else {
            values.binary_search(&value).ok()
        }
    };
    edges
        .as_flattened_mut()
        .iter_mut()
        .for_each(|value| *value = node(*value).unwrap_or_default() as Value);

    let (mut offsets, mut incoming) = (vec![0u32; values.len() + 1], vec![0u32; values.len()]);
    for &[from, to] in &edges {
        offsets[from as usize + 1] += 1;
        incoming[to as usize] += 1;
    }
    (0..values.len()).for_each(|node| offsets[node + 1] += offsets[node]);
    let successors = |node: usize| &edges[offsets[node] as usize..offsets[node + 1] as usize];
    let mut continues = vec![None; values.len()];
    for from in 0..values.len() {
        if let &[[_, to]] = successors(from)
            && incoming[to as usize] == 1
        {
            continues[to as usize] = Some(from as u32);
        }
    }
    let starts: Vec<usize> = starts
        .iter()
        .filter_map(|start| node(start.get(0, layout)))
        .collect();
    starts.iter().for_each(|&start| continues[start] = None);

    // A search that enters each chain at its first node finishes the chain's nodes in one run.
    let nodes = 0..values.len();
    let sources = nodes.clone().filter(|&node| incoming[node] == 0);
    let heads = nodes.clone().filter(|&node| continues[node].is_none());
    let (mut seen, mut finished, mut stack) = (
        vec![false; values.len()],
        Vec::with_capacity(values.len()),
        Vec::new(),
    );
    for root in starts
        .iter()
        .copied()
        .chain(sources)
        .chain(heads)
        .chain(nodes)
    {
        if incoming[root] as usize + successors(root).len() > 0
            && !std::mem::replace(&mut seen[root], true)
        {
            stack.push((root, successors(root)));
        }
        while let Some((node, untried)) = stack.last_mut() {
            match untried.split_off_last() {
                Some(&[_, next]) if !std::mem::replace(&mut seen[next as usize], true) => {
                    stack.push((next as usize, successors(next as usize)))
                }
                Some(_) => {}
                None => {
                    finished.push(*node as u32);
                    stack.pop();
                }
            }
        }
    }

    let mut rows = vec![None; values.len()];
    let (mut chain, mut previous) = (0, None);
    for (position, &node) in (0..).zip(finished.iter().rev()) {
        if continues[node as usize] != previous {
            chain = position;
        }
        previous = Some(node);
        rows[node as usize] = Some(R::pack([values[node as usize], chain, position], layout));
    }
    rows.into_iter().flatten().collect()
}
