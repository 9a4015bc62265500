//! A graph while marks and edges are being put on it.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::Shape;
use super::{Edge, Graph, Mark, Node, Row};
use crate::facts::Value;

/// The most marks on one row or one edge.
pub const MARKS: usize = 8;

/// A graph, with where each point and each edge of the body is in it.
pub struct Drawing {
    pub graph: Graph,
    pub rows: FxHashMap<Value, (usize, usize)>,
    pub folded: FxHashSet<Value>,
    pub edges: FxHashMap<[Value; 2], usize>,
}

impl Drawing {
    pub fn mark(&mut self, point: Value, mark: Mark) {
        if let Some(&(node, at)) = self
            .rows
            .get(&point)
            .filter(|_| !self.folded.contains(&point))
        {
            let marks = &mut self.graph.nodes[node].rows[at].marks;
            if marks.len() < MARKS && marks.iter().all(|other| other.text != mark.text) {
                marks.push(mark);
            }
        }
    }

    /// A node with neighbours that are not shown gets one `…` node for those before it, and one for those after.
    pub fn add_edges(&mut self, shape: &Shape, shown: &BTreeSet<usize>) {
        let nodes: FxHashMap<usize, usize> = shown.iter().copied().zip(0..).collect();
        let mut stubs = FxHashSet::default();
        for (&(from, to), &points) in &shape.links {
            let ends = [nodes.get(&from).copied(), nodes.get(&to).copied()];
            match ends {
                [None, None] => continue,
                [Some(_), Some(_)] => drop(self.edges.insert(points, self.graph.edges.len())),
                _ if !stubs.insert(ends) => continue,
                _ => self.graph.nodes.push(Node {
                    rows: vec![Row {
                        text: "…".to_owned(),
                        ..Row::default()
                    }],
                }),
            }
            let [from, to] = ends.map(|node| node.unwrap_or(self.graph.nodes.len() - 1));
            self.graph.edges.push(Edge {
                from,
                to,
                labels: Vec::new(),
                on_path: BTreeSet::new(),
            });
        }
    }
}
