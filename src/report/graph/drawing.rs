//! A picture while it is being made, with where each point and each edge of the body is in it.

use ownlog_text::counted;
use rustc_hash::{FxHashMap, FxHashSet};

use super::picture::{Edge, EdgeId, Graph, Lights, Mark, Node, NodeId, Row};
use super::selection::Selection;
use super::shape::{RunId, Shape, Spot};
use super::statements::Statements;
use crate::facts::schema::{CfgEdge, Point};

/// The most marks on one row or one edge.
const MARKS: usize = 8;

/// The row that shows a point.
#[derive(Clone, Copy)]
struct Shown {
    node: NodeId,
    row: usize,
    /// Whether the row stands for other statements too.
    is_folded: bool,
}

pub struct Drawing {
    pub graph: Graph,
    points: FxHashMap<Point, Shown>,
    edges: FxHashMap<CfgEdge, EdgeId>,
}

impl Drawing {
    /// The boxes and arrows, with nothing on them yet.
    pub fn new(
        title: String,
        shape: &Shape<'_>,
        selection: &Selection,
        statements: &Statements<'_, '_>,
    ) -> Self {
        let mut drawing = Self {
            graph: Graph::new(title, selection.remarks.clone()),
            points: FxHashMap::default(),
            edges: FxHashMap::default(),
        };
        let mut nodes = FxHashMap::default();
        for &run in &selection.runs {
            nodes.insert(run, drawing.add_node(shape, selection, statements, run));
        }
        drawing.add_edges(shape, &nodes);
        drawing
    }

    fn add_node(
        &mut self,
        shape: &Shape<'_>,
        selection: &Selection,
        statements: &Statements<'_, '_>,
        run: RunId,
    ) -> NodeId {
        let may_fold = |index| selection.may_fold(shape, Spot { run, index });
        let numbered: Vec<_> = shape.runs[run].iter().copied().enumerate().collect();
        let mut rows = Vec::new();
        for group in numbered.chunk_by(|&(a, _), &(b, _)| may_fold(a) && may_fold(b)) {
            let shown = Shown {
                node: self.graph.nodes.next_idx(),
                row: rows.len(),
                is_folded: group.len() > 1,
            };
            for &point in group.iter().flat_map(|&(_, statement)| statement) {
                self.points.insert(point, shown);
            }
            rows.push(match group {
                [(_, statement)] => statements.row(statement),
                _ => Row::ellipsis(format!("… {} …", counted(group.len(), "statement"))),
            });
        }
        self.graph.nodes.push(Node { rows })
    }

    /// A node with neighbours that are not shown gets one `…` node for those before it, and one
    /// for those after.
    fn add_edges(&mut self, shape: &Shape<'_>, nodes: &FxHashMap<RunId, NodeId>) {
        let mut has_stub_before = FxHashSet::default();
        let mut has_stub_after = FxHashSet::default();
        for ((from, to), &edge) in &shape.links {
            match (nodes.get(from), nodes.get(to)) {
                (Some(&from), Some(&to)) => {
                    let id = self.add_edge(from, to);
                    self.edges.insert(edge, id);
                }
                (Some(&from), None) if has_stub_after.insert(from) => {
                    let stub = self.add_stub();
                    self.add_edge(from, stub);
                }
                (None, Some(&to)) if has_stub_before.insert(to) => {
                    let stub = self.add_stub();
                    self.add_edge(stub, to);
                }
                _ => {}
            }
        }
    }

    fn add_stub(&mut self) -> NodeId {
        let rows = vec![Row::ellipsis("…".to_owned())];
        self.graph.nodes.push(Node { rows })
    }

    fn add_edge(&mut self, from: NodeId, to: NodeId) -> EdgeId {
        self.graph.edges.push(Edge {
            from,
            to,
            labels: Vec::new(),
            lights: Lights::default(),
        })
    }

    pub fn shows(&self, point: Point) -> bool {
        self.points.contains_key(&point)
    }

    /// The row that shows a point, if one does.
    pub fn row(&mut self, point: Point) -> Option<&mut Row> {
        let shown = self.points.get(&point)?;
        Some(&mut self.graph.nodes[shown.node].rows[shown.row])
    }

    /// The arrow that shows an edge, if one does.
    pub fn arrow(&mut self, edge: CfgEdge) -> Option<&mut Edge> {
        Some(&mut self.graph.edges[*self.edges.get(&edge)?])
    }

    /// Writes below a statement, if it has a row of its own with room.
    pub fn mark(&mut self, point: Point, mark: Mark) {
        let Some(shown) = self.points.get(&point).filter(|shown| !shown.is_folded) else {
            return;
        };
        let marks = &mut self.graph.nodes[shown.node].rows[shown.row].marks;
        if marks.len() < MARKS && marks.iter().all(|other| other.text != mark.text) {
            marks.push(mark);
        }
    }
}

impl Edge {
    /// Writes on the arrow. One `…` stands for all that has no room.
    pub fn label(&mut self, text: String) {
        match self.labels.len() {
            0..MARKS => self.labels.push(text),
            MARKS => self.labels.push("…".to_owned()),
            _ => {}
        }
    }
}
