//! A graph as SVG. The `layout-rs` crate places the boxes and routes the edges; the text is drawn here,
//! so that each row is an element that a page can light up.

use std::collections::BTreeSet;
use std::fmt::Write;

use itertools::Itertools;
use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use unicode_width::UnicodeWidthStr;

use super::{Graph, Node, escape, style};
use crate::datalog::Severity;

/// Of a 12-pixel monospace font.
const CHAR_WIDTH: f64 = 7.3;
const LINE_HEIGHT: f64 = 17.0;
const PADDING: f64 = 6.0;
const MARGIN: f64 = 12.0;
/// The edges that are drawn beside one into each node. The time of the layout grows steeply with them.
const EXTRA_EDGES: usize = 40;

/// The attributes by which a page finds what to light up.
pub(super) fn data(live: &BTreeSet<usize>, on_path: &BTreeSet<usize>) -> String {
    format!(
        r#"data-live="{}" data-path="{}""#,
        live.iter().format(" "),
        on_path.iter().format(" ")
    )
}

/// Keeps the curve of each edge, by the number that is given as its properties, and draws nothing.
#[derive(Default)]
struct Curves(Vec<Curve>);

/// An edge, its points with their control points, and whether it runs from its end to its start.
type Curve = (usize, Vec<(Point, Point)>, bool);

impl RenderBackend for Curves {
    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        heads: (bool, bool),
        _: &StyleAttr,
        edge: Option<String>,
        _: &str,
    ) {
        self.0.extend(
            edge.and_then(|edge| edge.parse().ok())
                .map(|edge| (edge, path.to_vec(), heads.0)),
        );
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

impl Graph {
    /// Where a node's second and third columns start, and its size.
    fn measure(&self, node: &Node) -> ([f64; 2], Point) {
        let widest = |texts: &mut dyn Iterator<Item = usize>| {
            texts
                .max()
                .filter(|&width| width > 0)
                .map_or(0.0, |width| (width + 2) as f64 * CHAR_WIDTH)
        };
        let points = widest(&mut node.rows.iter().map(|row| row.point.width()));
        let texts = widest(&mut node.rows.iter().map(|row| row.text.width()));
        let live = widest(&mut node.rows.iter().map(|row| self.live_text(row).width()));
        let marks = widest(
            &mut node
                .rows
                .iter()
                .flat_map(|row| &row.marks)
                .map(|mark| mark.text.width()),
        );
        let lines: usize = node.rows.iter().map(|row| 1 + row.marks.len()).sum();
        (
            [points, points + texts],
            Point::new(
                points + marks.max(texts + live) + PADDING,
                lines as f64 * LINE_HEIGHT + 2.0 * PADDING,
            ),
        )
    }

    /// The graph as a picture that needs no other file.
    pub fn to_svg(&self) -> String {
        let heading: Vec<&String> = [&self.title].into_iter().chain(&self.remarks).collect();
        self.draw(&heading)
    }

    /// One edge into each node, then those that say something, then others while there is room.
    fn drawn_edges(&self) -> BTreeSet<usize> {
        let all = 0..self.edges.len();
        let mut drawn: BTreeSet<usize> =
            all.clone().unique_by(|&edge| self.edges[edge].to).collect();
        let others = all.filter(|edge| !drawn.contains(edge));
        let others = others.sorted_by_key(|&edge| {
            (
                self.edges[edge].on_path.is_empty(),
                self.edges[edge].labels.is_empty(),
            )
        });
        drawn.extend(others.take(EXTRA_EDGES));
        drawn
    }

    pub(super) fn draw(&self, heading: &[&String]) -> String {
        let drawn = self.drawn_edges();
        let remark = format!(
            "{} of {} edges are drawn; DOT has them all",
            drawn.len(),
            self.edges.len()
        );
        let heading = heading
            .iter()
            .copied()
            .chain((drawn.len() < self.edges.len()).then_some(&remark))
            .collect_vec();
        let (mut layout, mut curves) = (
            VisualGraph::new(Orientation::TopToBottom),
            Curves::default(),
        );
        let mut add = |size: Point| {
            layout.add_node(Element::create(
                ShapeKind::new_box(""),
                StyleAttr::simple(),
                Orientation::TopToBottom,
                size,
            ))
        };
        let nodes = self
            .nodes
            .iter()
            .map(|node| add(self.measure(node).1))
            .collect_vec();
        // A label is a box of its own in the middle of its edge, so that the layout makes room for it.
        let size = |lines: &[String]| {
            Some(Point::new(
                (lines.iter().map(|line| line.width()).max()? + 1) as f64 * CHAR_WIDTH,
                lines.len() as f64 * LINE_HEIGHT,
            ))
        };
        let labels = drawn
            .iter()
            .map(|&edge| size(&self.edges[edge].labels).map(&mut add))
            .collect_vec();
        for (&index, label) in drawn.iter().zip(&labels) {
            let edge = &self.edges[index];
            for (from, to) in [nodes[edge.from]]
                .into_iter()
                .chain(*label)
                .chain([nodes[edge.to]])
                .tuple_windows()
            {
                layout.add_edge(
                    Arrow::simple_with_properties("", index.to_string()),
                    from,
                    to,
                );
            }
        }
        if !nodes.is_empty() {
            layout.do_it(false, false, false, &mut curves);
        }

        let (mut body, mut corners) = (String::new(), Vec::new());
        for (edge, path, is_reversed) in &curves.0 {
            let [(start, exit), (entry, end), rest @ ..] = path.as_slice() else {
                continue;
            };
            let at = |point: &Point| format!("{:.0} {:.0}", point.x, point.y);
            let onwards = rest
                .iter()
                .map(|(control, point)| format!(" S {} {}", at(control), at(point)))
                .join("");
            let (data, head) = (
                data(&BTreeSet::new(), &self.edges[*edge].on_path),
                if *is_reversed { "start" } else { "end" },
            );
            let _ = writeln!(
                body,
                r##"<path class="edge" {data} d="M {} C {} {} {}{onwards}" fill="none" stroke="#616161" marker-{head}="url(#arrow)"/>"##,
                at(start),
                at(exit),
                at(entry),
                at(end)
            );
            corners.extend(path.iter().flat_map(|&(a, b)| [a, b]));
        }
        for (node, &handle) in self.nodes.iter().zip(&nodes) {
            let (corner, opposite) = layout.pos(handle).bbox(false);
            self.draw_node(&mut body, node, corner);
            corners.extend([corner, opposite]);
        }
        for (edge, label) in drawn.iter().map(|&edge| &self.edges[edge]).zip(labels) {
            let Some((corner, opposite)) = label.map(|label| layout.pos(label).bbox(false)) else {
                continue;
            };
            body.extend((0..).zip(&edge.labels).map(|(line, label)| {
                text(
                    corner.x + CHAR_WIDTH / 2.0,
                    corner.y + f64::from(line) * LINE_HEIGHT,
                    style(Severity::Listing).1,
                    label,
                )
            }));
            corners.extend([corner, opposite]);
        }

        let extent = |of: fn(&Point) -> f64| {
            corners
                .iter()
                .map(of)
                .minmax()
                .into_option()
                .unwrap_or_default()
        };
        let ((left, right), (top, bottom)) = (extent(|point| point.x), extent(|point| point.y));
        let top = top - heading.len() as f64 * (LINE_HEIGHT + 2.0);
        let right = heading
            .iter()
            .map(|line| left + line.width() as f64 * CHAR_WIDTH)
            .fold(right, f64::max);
        body.extend((0..).zip(heading).map(|(line, words)| {
            text(
                left,
                top + f64::from(line) * LINE_HEIGHT - PADDING,
                "#212121",
                words,
            )
        }));
        let (x, y, width, height) = (
            left - MARGIN,
            top - MARGIN,
            right - left + 2.0 * MARGIN,
            bottom - top + 2.0 * MARGIN,
        );
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="{x:.0} {y:.0} {width:.0} {height:.0}" font-family="monospace" font-size="12" style="--width:{width:.0}px">
<defs><marker id="arrow" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto-start-reverse"><path d="M 0 0 L 10 5 L 0 10 z" fill="#616161"/></marker></defs>
<rect x="{x:.0}" y="{y:.0}" width="{width:.0}" height="{height:.0}" fill="white"/>
{body}</svg>
"##
        )
    }

    fn draw_node(&self, out: &mut String, node: &Node, Point { x, y }: Point) {
        let ([second, third], size) = self.measure(node);
        let _ = writeln!(
            out,
            r##"<rect x="{x:.0}" y="{y:.0}" width="{:.0}" height="{:.0}" rx="5" fill="#fafafa" stroke="#9e9e9e"/>"##,
            size.x, size.y
        );
        let (left, mut top) = (x + PADDING, y + PADDING);
        for row in &node.rows {
            let (data, height) = (
                data(&row.live, &row.on_path),
                (1 + row.marks.len()) as f64 * LINE_HEIGHT,
            );
            let _ = writeln!(
                out,
                r#"<g class="row" {data}><rect x="{:.0}" y="{top:.0}" width="{:.0}" height="{height:.0}" fill="none"/>"#,
                x + 1.0,
                size.x - 2.0
            );
            out.extend([
                text(left, top, "#757575", &row.point),
                text(left + second, top, "#212121", &row.text),
                text(left + third, top, "#757575", &self.live_text(row)),
            ]);
            out.extend((1..).zip(&row.marks).map(|(line, mark)| {
                text(
                    left + second,
                    top + f64::from(line) * LINE_HEIGHT,
                    style(mark.severity).1,
                    &mark.text,
                )
            }));
            *out += "</g>\n";
            top += height;
        }
    }
}

/// A line of text whose box has its corner at `x` and `top`.
fn text(x: f64, top: f64, colour: &str, words: &str) -> String {
    if words.is_empty() {
        String::new()
    } else {
        format!(
            "<text x=\"{x:.0}\" y=\"{:.0}\" fill=\"{colour}\">{}</text>\n",
            top + LINE_HEIGHT - 4.5,
            escape(words)
        )
    }
}
