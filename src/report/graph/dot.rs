//! A graph in Graphviz' language.

use std::fmt::Write;

use super::{Graph, escape, style};
use crate::datalog::Severity;

impl Graph {
    /// The graph in the DOT language.
    pub fn to_dot(&self) -> String {
        // Graphviz refuses a font element with nothing in it.
        let coloured = |colour: &str, text: &str| {
            if text.is_empty() {
                String::new()
            } else {
                format!(r#"<font color="{colour}">{}</font>"#, escape(text))
            }
        };
        let heading: Vec<String> = [&self.title]
            .into_iter()
            .chain(&self.remarks)
            .map(|line| escape(line))
            .collect();
        let mut out = format!(
            "digraph {{\n  graph [labelloc=t, fontname=monospace, label=<{} >];\n",
            heading.join("<br/>")
        );
        out += "  node [shape=box, style=rounded, fontname=monospace, fontsize=11];\n  edge [fontname=monospace, fontsize=10];\n";
        for (index, node) in self.nodes.iter().enumerate() {
            let _ = writeln!(
                out,
                r#"  n{index} [label=<<table border="0" cellspacing="0">"#
            );
            for row in &node.rows {
                let marks = row.marks.iter().map(|mark| {
                    [
                        String::new(),
                        coloured(style(mark.severity).1, &mark.text),
                        String::new(),
                    ]
                });
                for cells in [[
                    coloured("#757575", &row.point),
                    escape(&row.text),
                    coloured("#757575", &self.live_text(row)),
                ]]
                .into_iter()
                .chain(marks)
                {
                    let _ = writeln!(
                        out,
                        "    <tr>{}</tr>",
                        cells
                            .map(|cell| format!(r#"<td align="left">{cell}</td>"#))
                            .concat()
                    );
                }
            }
            out += "  </table>>];\n";
        }
        for edge in &self.edges {
            let lines: Vec<String> = edge
                .labels
                .iter()
                .map(|label| coloured(style(Severity::Listing).1, label))
                .collect();
            let label = if lines.is_empty() {
                String::new()
            } else {
                format!(" [label=<{}>]", lines.join("<br/>"))
            };
            let _ = writeln!(out, "  n{} -> n{}{label};", edge.from, edge.to);
        }
        out + "}\n"
    }
}
