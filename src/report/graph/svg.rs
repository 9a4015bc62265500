//! A graph as SVG. Each row is an element of its own, so that a page can light it up.

use layout::core::geometry::Point;
use ownlog_datalog::language::Severity;
use unicode_width::UnicodeWidthStr;

use super::layout::{CHAR_WIDTH, Curve, LINE_HEIGHT, Layout, Measures, PADDING};
use super::picture::{Graph, Node};
use super::text::{FAINT, INK, colour, escape};

const MARGIN: f64 = 12.0;

const ARROW_HEAD: &str = concat!(
    r#"<defs><marker id="arrow" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="9" "#,
    r#"markerHeight="9" markerUnits="userSpaceOnUse" orient="auto-start-reverse">"#,
    r##"<path d="M 0 0 L 10 5 L 0 10 z" fill="#616161"/></marker></defs>"##,
);

impl Graph {
    /// The graph as a picture that needs no other file.
    pub fn to_svg(&self) -> String {
        draw(self, self.heading())
    }
}

/// An `svg` element, with the lines of `heading` above the graph.
pub fn draw(graph: &Graph, mut heading: Vec<String>) -> String {
    let layout = Layout::of(graph);
    if layout.drawn_edges < graph.edges.len() {
        heading.push(format!(
            "{} of {} edges are drawn; DOT has them all",
            layout.drawn_edges,
            graph.edges.len()
        ));
    }
    let mut body = String::new();
    for curve in &layout.curves {
        body += &arrow(graph, curve);
    }
    for (node, area) in graph.nodes.iter().zip(&layout.nodes) {
        body += &node_box(graph, node, area.top_left);
    }
    for &(edge, area) in &layout.labels {
        let Point { x, y } = area.top_left;
        for (line, label) in graph.edges[edge].labels.iter().enumerate() {
            let top = y + line as f64 * LINE_HEIGHT;
            body += &text(x + CHAR_WIDTH / 2.0, top, colour(Severity::Listing), label);
        }
    }

    let bounds = layout.bounds();
    let left = bounds.top_left.x;
    let top = bounds.top_left.y - heading.len() as f64 * (LINE_HEIGHT + 2.0);
    let mut right = bounds.bottom_right.x;
    for (line, words) in heading.iter().enumerate() {
        body += &text(left, top + line as f64 * LINE_HEIGHT - PADDING, INK, words);
        right = right.max(left + words.width() as f64 * CHAR_WIDTH);
    }
    let size = Point::new(right - left, bounds.bottom_right.y - top);
    frame(Point::new(left, top), size, &body)
}

/// The element around `body`, which fills `size` from `corner`.
fn frame(corner: Point, size: Point, body: &str) -> String {
    let x = corner.x - MARGIN;
    let y = corner.y - MARGIN;
    let width = size.x + 2.0 * MARGIN;
    let height = size.y + 2.0 * MARGIN;
    let size = format!(r#"width="{width:.0}" height="{height:.0}""#);
    let view = format!(r#"viewBox="{x:.0} {y:.0} {width:.0} {height:.0}""#);
    let style = format!(r#"font-family="monospace" font-size="12" style="--width:{width:.0}px""#);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {view} {style}>
{ARROW_HEAD}
<rect x="{x:.0}" y="{y:.0}" {size} fill="white"/>
{body}</svg>
"#
    )
}

fn arrow(graph: &Graph, curve: &Curve) -> String {
    let [(start, exit), (entry, end), rest @ ..] = curve.points.as_slice() else {
        return String::new();
    };
    let at = |point: &Point| format!("{:.0} {:.0}", point.x, point.y);
    let mut path = format!("M {} C {} {} {}", at(start), at(exit), at(entry), at(end));
    for (control, point) in rest {
        path += &format!(" S {} {}", at(control), at(point));
    }
    let lights = graph.edges[curve.edge].lights.attributes();
    let head = if curve.is_reversed { "start" } else { "end" };
    let style = format!(r##"fill="none" stroke="#616161" marker-{head}="url(#arrow)""##);
    format!("<path class=\"edge\" {lights} d=\"{path}\" {style}/>\n")
}

fn node_box(graph: &Graph, node: &Node, corner: Point) -> String {
    let Measures {
        text_column,
        live_column,
        size,
    } = Measures::of(graph, node);
    let outline = r##"rx="5" fill="#fafafa" stroke="#9e9e9e""##;
    let mut out = rectangle(corner, size, outline) + "\n";
    let left = corner.x + PADDING;
    let mut top = corner.y + PADDING;
    for row in &node.rows {
        let height = (1 + row.marks.len()) as f64 * LINE_HEIGHT;
        let background = rectangle(
            Point::new(corner.x + 1.0, top),
            Point::new(size.x - 2.0, height),
            r#"fill="none""#,
        );
        out += &format!(
            "<g class=\"row\" {}>{background}\n",
            row.lights.attributes()
        );
        out += &text(left, top, FAINT, &row.point);
        out += &text(left + text_column, top, INK, &row.text);
        out += &text(left + live_column, top, FAINT, &graph.live_text(row));
        for (line, mark) in (1..).zip(&row.marks) {
            let top = top + f64::from(line) * LINE_HEIGHT;
            out += &text(left + text_column, top, colour(mark.severity), &mark.text);
        }
        out += "</g>\n";
        top += height;
    }
    out
}

fn rectangle(corner: Point, size: Point, style: &str) -> String {
    format!(
        r#"<rect x="{:.0}" y="{:.0}" width="{:.0}" height="{:.0}" {style}/>"#,
        corner.x, corner.y, size.x, size.y
    )
}

/// A line of text whose box has its corner at `x` and `top`.
fn text(x: f64, top: f64, colour: &str, words: &str) -> String {
    if words.is_empty() {
        return String::new();
    }
    let baseline = top + LINE_HEIGHT - 4.5;
    let words = escape(words);
    format!("<text x=\"{x:.0}\" y=\"{baseline:.0}\" fill=\"{colour}\">{words}</text>\n")
}
