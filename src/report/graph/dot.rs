//! A graph in Graphviz' language.

use itertools::Itertools;
use ownlog_datalog::language::Severity;

use super::picture::{Edge, Graph, Node};
use super::text::{FAINT, colour, escape};

impl Graph {
    /// The graph in the DOT language.
    pub fn to_dot(&self) -> String {
        let heading = self.heading().iter().map(|line| escape(line)).join("<br/>");
        let mut out = String::from("digraph {\n");
        out += &format!("  graph [labelloc=t, fontname=monospace, label=<{heading} >];\n");
        out += "  node [shape=box, style=rounded, fontname=monospace, fontsize=11];\n";
        out += "  edge [fontname=monospace, fontsize=10];\n";
        for (id, node) in self.nodes.iter_enumerated() {
            out += &format!("  n{id} [label=<{}>];\n", table(self, node));
        }
        for edge in &self.edges {
            out += &format!("  n{} -> n{}{};\n", edge.from, edge.to, label(edge));
        }
        out + "}\n"
    }
}

fn table(graph: &Graph, node: &Node) -> String {
    let mut out = String::from("<table border=\"0\" cellspacing=\"0\">\n");
    for row in &node.rows {
        let point = coloured(FAINT, &row.point);
        let live = coloured(FAINT, &graph.live_text(row));
        out += &table_row([&point, &escape(&row.text), &live]);
        for mark in &row.marks {
            out += &table_row(["", &coloured(colour(mark.severity), &mark.text), ""]);
        }
    }
    out + "  </table>"
}

fn table_row(cells: [&str; 3]) -> String {
    let cells = cells.map(|cell| format!(r#"<td align="left">{cell}</td>"#));
    format!("    <tr>{}</tr>\n", cells.concat())
}

fn label(edge: &Edge) -> String {
    if edge.labels.is_empty() {
        return String::new();
    }
    let line = |text: &String| coloured(colour(Severity::Listing), text);
    format!(" [label=<{}>]", edge.labels.iter().map(line).join("<br/>"))
}

fn coloured(colour: &str, text: &str) -> String {
    // Graphviz refuses a font element with nothing in it.
    if text.is_empty() {
        return String::new();
    }
    format!(r#"<font color="{colour}">{}</font>"#, escape(text))
}
