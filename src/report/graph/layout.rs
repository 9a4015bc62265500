//! Where the boxes and arrows of a picture go. The `layout-rs` crate decides that.

use std::collections::BTreeSet;

use index_vec::IndexVec;
use itertools::Itertools;
use layout::adt::dag::NodeHandle;
use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use unicode_width::UnicodeWidthStr;

use super::picture::{EdgeId, Graph, Node, NodeId};

/// Of a 12-pixel monospace font.
pub const CHAR_WIDTH: f64 = 7.3;
pub const LINE_HEIGHT: f64 = 17.0;
/// Between a box and its text.
pub const PADDING: f64 = 6.0;
/// The edges that are drawn beside one into each node. The layout's time grows steeply with them.
const EXTRA_EDGES: usize = 40;

pub struct Layout {
    pub nodes: IndexVec<NodeId, Area>,
    /// Of the edges that are drawn and have labels.
    pub labels: Vec<(EdgeId, Area)>,
    pub curves: Vec<Curve>,
    pub drawn_edges: usize,
}

#[derive(Clone, Copy)]
pub struct Area {
    pub top_left: Point,
    pub bottom_right: Point,
}

/// An edge, or the half of it on one side of its label.
pub struct Curve {
    pub edge: EdgeId,
    /// The start and its control point, and then each further control point and its point.
    pub points: Vec<(Point, Point)>,
    /// Whether it runs from the head of the arrow to its tail.
    pub is_reversed: bool,
}

/// The sizes of a node.
pub struct Measures {
    /// Where the column of statements starts.
    pub text_column: f64,
    /// Where the column of live places starts.
    pub live_column: f64,
    pub size: Point,
}

impl Measures {
    pub fn of(graph: &Graph, node: &Node) -> Self {
        let rows = || node.rows.iter();
        let points = column_width(rows().map(|row| &row.point));
        let texts = column_width(rows().map(|row| &row.text));
        let live = column_width(rows().map(|row| graph.live_text(row)));
        let marks = column_width(rows().flat_map(|row| &row.marks).map(|mark| &mark.text));
        let lines: usize = rows().map(|row| 1 + row.marks.len()).sum();
        Self {
            text_column: points,
            live_column: points + texts,
            size: Point::new(
                points + marks.max(texts + live) + PADDING,
                lines as f64 * LINE_HEIGHT + 2.0 * PADDING,
            ),
        }
    }
}

/// With a gap after it, unless it is empty.
fn column_width(texts: impl Iterator<Item = impl AsRef<str>>) -> f64 {
    match texts.map(|text| text.as_ref().width()).max() {
        None | Some(0) => 0.0,
        Some(width) => (width + 2) as f64 * CHAR_WIDTH,
    }
}

impl Layout {
    pub fn of(graph: &Graph) -> Self {
        let mut visual = VisualGraph::new(Orientation::TopToBottom);
        let mut nodes: IndexVec<NodeId, NodeHandle> = IndexVec::new();
        for node in &graph.nodes {
            nodes.push(add_box(&mut visual, Measures::of(graph, node).size));
        }
        // A label is a box in the middle of its edge, so that the layout makes room for it.
        let mut edges = Vec::new();
        for id in edges_to_draw(graph) {
            let size = label_size(&graph.edges[id].labels);
            edges.push((id, size.map(|size| add_box(&mut visual, size))));
        }
        for &(id, label) in &edges {
            let from = nodes[graph.edges[id].from];
            let to = nodes[graph.edges[id].to];
            let arrow = || Arrow::simple_with_properties("", id.to_string());
            if let Some(label) = label {
                visual.add_edge(arrow(), from, label);
            }
            visual.add_edge(arrow(), label.unwrap_or(from), to);
        }
        let mut curves = Curves::default();
        if !nodes.is_empty() {
            visual.do_it(false, false, false, &mut curves);
        }
        let area = |handle: NodeHandle| {
            let (top_left, bottom_right) = visual.pos(handle).bbox(false);
            Area {
                top_left,
                bottom_right,
            }
        };
        let labels = edges.iter().filter_map(|&(id, it)| Some((id, area(it?))));
        Self {
            nodes: nodes.into_iter().map(area).collect(),
            labels: labels.collect(),
            curves: curves.0,
            drawn_edges: edges.len(),
        }
    }

    /// The smallest area that holds it all.
    pub fn bounds(&self) -> Area {
        let mut points = Vec::new();
        for &(a, b) in self.curves.iter().flat_map(|curve| &curve.points) {
            points.extend([a, b]);
        }
        let labels = self.labels.iter().map(|(_, area)| area);
        for area in self.nodes.iter().chain(labels) {
            points.extend([area.top_left, area.bottom_right]);
        }
        let extent = |coordinate: fn(&Point) -> f64| {
            let least_and_most = points.iter().map(coordinate).minmax();
            least_and_most.into_option().unwrap_or_default()
        };
        let (left, right) = extent(|point| point.x);
        let (top, bottom) = extent(|point| point.y);
        Area {
            top_left: Point::new(left, top),
            bottom_right: Point::new(right, bottom),
        }
    }
}

/// One edge into each node, then those that say something, then others while there is room.
fn edges_to_draw(graph: &Graph) -> BTreeSet<EdgeId> {
    let all = || graph.edges.indices();
    let mut drawn: BTreeSet<EdgeId> = all().unique_by(|&id| graph.edges[id].to).collect();
    let mut others: Vec<EdgeId> = all().filter(|id| !drawn.contains(id)).collect();
    others.sort_by_key(|&id| {
        let edge = &graph.edges[id];
        (edge.lights.on_path.is_empty(), edge.labels.is_empty())
    });
    drawn.extend(others.into_iter().take(EXTRA_EDGES));
    drawn
}

fn label_size(lines: &[String]) -> Option<Point> {
    let widest = lines.iter().map(|line| line.width()).max()?;
    let width = (widest + 1) as f64 * CHAR_WIDTH;
    Some(Point::new(width, lines.len() as f64 * LINE_HEIGHT))
}

fn add_box(visual: &mut VisualGraph, size: Point) -> NodeHandle {
    let shape = ShapeKind::new_box("");
    let element = Element::create(shape, StyleAttr::simple(), Orientation::TopToBottom, size);
    visual.add_node(element)
}

/// Keeps each curve, and draws nothing. The crate hands an arrow's number back as its properties.
#[derive(Default)]
struct Curves(Vec<Curve>);

impl RenderBackend for Curves {
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        (has_head_at_start, _): (bool, bool),
        _: &StyleAttr,
        properties: Option<String>,
        _: &str,
    ) {
        if let Some(Ok(number)) = properties.map(|number| number.parse()) {
            self.0.push(Curve {
                edge: EdgeId::new(number),
                points: path.to_vec(),
                is_reversed: has_head_at_start,
            });
        }
    }

    fn draw_rect(
        &mut self,
        _: Point,
        _: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
    }
    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}
    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}
    fn draw_text(&mut self, _: Point, _: &str, _: &StyleAttr) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
