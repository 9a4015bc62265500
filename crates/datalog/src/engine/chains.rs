//! Cuts a graph into chains, and numbers its nodes along them.
//!
//! Positions are a reverse postorder, so a chain is a run of consecutive positions, and every cycle
//! has an edge to a position that is not greater. A chain is named by the position of its first
//! node.

use crate::data::Value;

/// The rows that `.chains` gives for these edges: a node, its chain and its position.
///
/// ```
/// use ownlog_datalog::engine::chains;
///
/// // 7 goes on to 5 alone, and then the way forks.
/// let rows = chains([[7, 5], [5, 8], [5, 9]].into_iter());
/// assert_eq!(rows, [[5, 0, 1], [7, 0, 0], [8, 2, 2], [9, 3, 3]]);
/// ```
pub fn chains(edges: impl Iterator<Item = [Value; 2]>) -> Vec<[Value; 3]> {
    let mut edges: Vec<[Value; 2]> = edges.collect();
    edges.sort_unstable();
    edges.dedup();
    Graph::new(edges).chains(&[])
}

/// Symbols are dense enough to index by. Numbers may not be.
fn is_dense(largest: Value, edge_count: usize) -> bool {
    largest as usize <= 8 * edge_count + 1024
}

/// Numbers the values of a graph from zero, in their order.
enum Nodes {
    /// Each value below this is its own number.
    Dense(usize),
    Sparse(Vec<Value>),
}

impl Nodes {
    fn of(edges: &[[Value; 2]]) -> Self {
        let largest = edges.as_flattened().iter().copied().max().unwrap_or(0);
        if is_dense(largest, edges.len()) {
            return Self::Dense(largest as usize + 1);
        }
        let mut values = edges.as_flattened().to_vec();
        values.sort_unstable();
        values.dedup();
        Self::Sparse(values)
    }

    fn len(&self) -> usize {
        match self {
            Self::Dense(len) => *len,
            Self::Sparse(values) => values.len(),
        }
    }

    fn find(&self, value: Value) -> Option<usize> {
        match self {
            Self::Dense(len) => Some(value as usize).filter(|node| node < len),
            Self::Sparse(values) => values.binary_search(&value).ok(),
        }
    }

    fn value(&self, node: usize) -> Value {
        match self {
            Self::Dense(_) => node as Value,
            Self::Sparse(values) => values[node],
        }
    }
}

pub struct Graph {
    nodes: Nodes,
    /// Sorted, and between the numbers of nodes.
    edges: Vec<[u32; 2]>,
    /// Where the edges from each node start.
    offsets: Vec<u32>,
    /// How many edges end at each node.
    incoming: Vec<u32>,
}

/// A node that the search has entered and not left.
struct Visit<'g> {
    node: u32,
    untried: &'g [[u32; 2]],
}

#[derive(Clone, Copy)]
struct Numbering {
    chain: Value,
    position: Value,
}

impl Graph {
    /// About the most memory that `new` and `chains` take for these edges.
    pub fn working_bytes(edges: impl ExactSizeIterator<Item = [Value; 2]>) -> usize {
        const NODE_BYTES: usize = 40;
        const EDGE_BYTES: usize = size_of::<[u32; 2]>() + size_of::<Visit<'_>>();
        let edge_count = edges.len();
        let largest = edges.map(|[from, to]| from.max(to)).max().unwrap_or(0);
        let node_count = if is_dense(largest, edge_count) {
            largest as usize + 1
        } else {
            2 * edge_count
        };
        node_count * NODE_BYTES + edge_count * EDGE_BYTES
    }

    /// `edges` must be sorted and free of duplicates.
    pub fn new(mut edges: Vec<[Value; 2]>) -> Self {
        let nodes = Nodes::of(&edges);
        if let Nodes::Sparse(values) = &nodes {
            for end in edges.as_flattened_mut() {
                *end = values.partition_point(|value| value < end) as u32;
            }
        }
        let mut offsets = vec![0; nodes.len() + 1];
        let mut incoming = vec![0; nodes.len()];
        for &[from, to] in &edges {
            offsets[from as usize + 1] += 1;
            incoming[to as usize] += 1;
        }
        for node in 0..nodes.len() {
            offsets[node + 1] += offsets[node];
        }
        Self {
            nodes,
            edges,
            offsets,
            incoming,
        }
    }

    /// A node, its chain and its position, for each node in order. Each of `starts` begins a chain.
    pub fn chains(&self, starts: &[Value]) -> Vec<[Value; 3]> {
        let starts: Vec<usize> = starts
            .iter()
            .filter_map(|&start| self.nodes.find(start))
            .collect();
        let continues = self.continuations(&starts);

        // A search that enters each chain at its first node finishes the chain's nodes in one run.
        let all = 0..self.nodes.len();
        let sources = all.clone().filter(|&node| self.incoming[node] == 0);
        let heads = all.clone().filter(|&node| continues[node].is_none());
        let postorder = self.postorder(starts.into_iter().chain(sources).chain(heads).chain(all));

        let mut numberings = vec![None; self.nodes.len()];
        let mut chain = 0;
        let mut previous = None;
        for (position, &node) in (0..).zip(postorder.iter().rev()) {
            if continues[node as usize] != previous {
                chain = position;
            }
            previous = Some(node);
            numberings[node as usize] = Some(Numbering { chain, position });
        }
        let mut rows = Vec::with_capacity(postorder.len());
        for (node, numbering) in numberings.into_iter().enumerate() {
            if let Some(Numbering { chain, position }) = numbering {
                rows.push([self.nodes.value(node), chain, position]);
            }
        }
        rows
    }

    fn edges_from(&self, node: usize) -> &[[u32; 2]] {
        &self.edges[self.offsets[node] as usize..self.offsets[node + 1] as usize]
    }

    /// For each node, the one whose chain it continues: they are each other's only neighbours.
    fn continuations(&self, starts: &[usize]) -> Vec<Option<u32>> {
        let mut continues = vec![None; self.nodes.len()];
        for node in 0..self.nodes.len() {
            if let &[[from, to]] = self.edges_from(node)
                && self.incoming[to as usize] == 1
            {
                continues[to as usize] = Some(from);
            }
        }
        for &start in starts {
            continues[start] = None;
        }
        continues
    }

    /// The nodes that have an edge, as a depth-first search from each root in turn leaves them.
    fn postorder(&self, roots: impl Iterator<Item = usize>) -> Vec<u32> {
        let visit = |node: usize| Visit {
            node: node as u32,
            untried: self.edges_from(node),
        };
        let mut is_seen = vec![false; self.nodes.len()];
        let mut postorder = Vec::with_capacity(self.nodes.len());
        let mut path = Vec::new();
        for root in roots {
            if is_seen[root] || (self.incoming[root] == 0 && self.edges_from(root).is_empty()) {
                continue;
            }
            is_seen[root] = true;
            path.push(visit(root));
            while let Some(current) = path.last_mut() {
                let Some(&[_, next]) = current.untried.split_off_last() else {
                    postorder.push(current.node);
                    path.pop();
                    continue;
                };
                if !is_seen[next as usize] {
                    is_seen[next as usize] = true;
                    path.push(visit(next as usize));
                }
            }
        }
        postorder
    }
}
